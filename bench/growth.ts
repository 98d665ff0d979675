import { own, sampled } from "./harness.ts";

/** One command, to be timed on each input. */
export interface Job<Input> {
  /** What follows `pawl`. */
  words: string;
  note?: string;
  prepare?: (input: Input) => void;
  rounds?: number;
}

/** Prints the time of each job whose name matches, on an input and on one ten times its size. */
export async function printGrowth<Input extends { root: string }>(
  jobs: Job<Input>[],
  inputs: [once: Input, tenfold: Input],
  only = "",
): Promise<void> {
  console.log("| pawl | Once | Ten times | Growth |\n|---|---|---|---|");
  for (const { words, note, prepare, rounds = 3 } of jobs) {
    const name = `\`${words}\`${note ? `, ${note}` : ""}`;
    if (!new RegExp(only).test(name)) continue;
    const contenders = inputs.map((input) => ({
      name,
      commands: [["sh", "-c", `cd "$0" && exec node "$1" ${words}`, input.root, own("dist/pawl.cjs")]],
      succeeds: [0, 1],
      prepare: () => prepare?.(input),
    }));
    const cells = await sampled(contenders, ".", rounds).then(
      (samples) => [
        ...samples.map(({ ms, peakMb }) => `${ms.toFixed(0)} ms, ${peakMb.toFixed(0)} MB`),
        `${(samples[1]!.ms / samples[0]!.ms).toFixed(1)}×`,
      ],
      (error: unknown) => [String(error).trim()],
    );
    console.log(`| ${name} | ${cells.join(" | ")} |`);
  }
}
