import { createHook } from "node:async_hooks";

/** Runs a user's code in the command's own process. What it prints goes to stderr, and what it leaves open cannot keep the command alive. */
export async function quietly<T>(work: () => Promise<T>): Promise<T> {
  const { stdout, stderr } = process;
  const { write } = stdout;
  const opened: { unref?: () => void }[] = [];
  const hook = createHook({
    init(_id, _type, _trigger, resource) {
      if ("unref" in resource) opened.push(resource as (typeof opened)[number]);
    },
  }).enable();
  stdout.write = stderr.write.bind(stderr);
  try {
    return await work();
  } finally {
    stdout.write = write;
    hook.disable();
    for (const resource of opened) resource.unref?.();
  }
}
