// Below the first, V8 optimises little anyway. Above the second, its optimised code runs long enough to pay.
const [FEWEST_FILES, MOST_FILES] = [1000, 30_000];

/** Does a survey of that many files without V8's optimising compiler, which would cost more time than it saves. */
export async function withoutOptimiser<T>(files: number, work: () => Promise<T>): Promise<T> {
  if (files < FEWEST_FILES || files > MOST_FILES) return work();
  const v8 = process.getBuiltinModule("node:v8");
  v8.setFlagsFromString("--no-opt");
  return work().finally(() => v8.setFlagsFromString("--opt"));
}
