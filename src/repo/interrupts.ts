export const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Has a signal run `tidy` before it ends the process, until the returned function is called.
 * What was set up last is tidied first.
 */
export function onInterrupt(tidy: () => void): () => void {
  const release = (): void => {
    for (const signal of INTERRUPTS) process.off(signal, listener);
  };
  const listener = (signal: NodeJS.Signals): void => {
    tidy();
    release();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  for (const signal of INTERRUPTS) process.prependListener(signal, listener);
  return release;
}
