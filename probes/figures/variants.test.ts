import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { parseBaseline } from "../../src/ratchet/format.ts";
import { judge } from "../../src/ratchet/judge.ts";
import { CHECKOUT, scratch } from "../../test/project.ts";

/** Each is the kernel with one fault: in a file, one text becomes another. Then the probe must say the last thing. */
const VARIANTS = [
  ["tool-surface", "a longer schema", "tools/toolbox.ts", "delete parameters.$schema;", "", "cost kernel schemas"],
  [
    "tool-surface",
    "a request that names its workspace",
    "conversation.ts",
    "[this.#surroundings.settings.system,",
    "[this.#surroundings.settings.system, this.#surroundings.settings.workspace,",
    "contract kernel two projects send the same prefix",
  ],
  [
    "tool-surface",
    "contextual tools among the stable ones",
    "tools/toolbox.ts",
    "[...listed.filter((tool) => !tool.admit), ...listed.filter((tool) => tool.admit?.(facts))]",
    "listed.filter((tool) => tool.admit?.(facts) ?? true)",
    "contract kernel a contextual tool goes to the tail",
  ],
  ["fanout", "waiters that leave in order", "delegation/scheduler.ts", "b.chain - a.chain", "0", "gain fleet speed-up"],
  [
    "fanout",
    "answers that are recorded and not sent",
    "delegation/runner.ts",
    "withUpstream(opening.prompt, upstream)",
    "opening.prompt",
    "contract fleet the answers in the journal reach",
  ],
  ["fanout", "one slot always", "delegation/scheduler.ts", ">= this.#limits.slots", ">= 1", "control does not differ"],
  ["lease", "a slower poll", "lease.ts", "POLL_MS = 25", "POLL_MS = 400", "cost shared waited"],
  ["lease", "a lease that keeps no one out", "lease.ts", "tryLock(folder)", "() => {}", "control does not differ"],
  ["lease", "a lease that is never let go", "lease.ts", "    unlock();", "", "the scenario is stuck"],
  ["lease", "a torn tail that goes unseen", "store/log.ts", '.trim() !== ""', ' === "x"', "contract truncated"],
  [
    "recall",
    "a search of the newest hundred messages",
    "talk/recall.ts",
    "index >= 0",
    "index >= Math.max(0, covered - 100)",
    "contract search a search finds the folded fact",
  ],
  [
    "recall",
    "a fold that keeps the fact",
    "talk/folds.ts",
    "[view[0]!, digest,",
    "[view[0]!, this.#transcript.messages[2], digest,",
    "the fact is still in the request",
  ],
];

async function faultyGate(probe, file, from, to) {
  const output = join(scratch(), "gate.mjs");
  let planted = 0;
  const transform = (source, id) =>
    id === join(CHECKOUT, "src/kernel", file) ? source.replaceAll(from, () => (planted++, to)) : null;
  await build({
    input: join(CHECKOUT, "probes", probe, "gate.ts"),
    platform: "node",
    external: ["openai"],
    plugins: [{ name: "fault", transform }],
    output: { file: output },
  });
  expect(planted, `places in ${file} that hold the text to replace`).toBe(1);
  return Object.values(await import(output))[0]();
}

test.each(VARIANTS)("%s catches %s", async (probe, _, file, from, to, said) => {
  const gate = await faultyGate(probe, file, from, to);
  const { entries } = parseBaseline(readFileSync(join(CHECKOUT, "baselines", `${probe}.json`), "utf8"), probe);
  const red = (measurement) =>
    judge(entries, measurement, gate.rules({}))
      .filter(({ needs }) => needs !== "nothing")
      .map(({ entry, finding = entry }) => `${finding.rule} ${finding.file} ${finding.subject}`);
  expect(String(await gate.measure({}, { flags: {} }).then(red, String))).toContain(said);
});
