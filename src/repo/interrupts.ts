export const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Has a signal run `tidy` before it ends the process, until the returned function is called.
 * What was set up last is tidied first, and a promise is waited for.
 */
export function onInterrupt(tidy: () => unknown): () => void {
  const release = (): void => {
    for (const signal of INTERRUPTS) process.off(signal, listener);
  };
  const listener = (signal: NodeJS.Signals): void => {
    const end = (): void => {
      release();
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    };
    const tidying = tidy();
    if (tidying instanceof Promise) tidying.then(end, end);
    else end();
  };
  for (const signal of INTERRUPTS) process.prependListener(signal, listener);
  return release;
}
