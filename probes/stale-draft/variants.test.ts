import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { runProbe } from "../../dist/probe.js";
import { CHECKOUT, Project } from "../../test/project.ts";

/** Each is the kernel with one fault: in `file`, `from` becomes `to`. Then that row of that arm must be violated. */
const VARIANTS = [
  {
    fault: "freshness that counts the messages and reads none",
    file: "binding.ts",
    from: "sameMessages(binding.messages, shown)",
    to: "binding.messages.length === shown.length",
    red: ["edits", "posted while stale"],
  },
  {
    fault: "a retry of a send whose outcome is unknown",
    file: "standing.ts",
    from: "if (book.unsettled)",
    to: "if (false)",
    red: ["death-after-post", "posted before settling"],
  },
];

test.each(VARIANTS)("$fault turns its arm red", async ({ file, from, to, red: [arm, row] }) => {
  const folder = new Project().write({ "package.json": { type: "module" } });
  copyFileSync(join(CHECKOUT, "dist/stale-draft-forge.cjs"), folder.path("stale-draft-forge.cjs"));
  let planted = 0;
  const transform = (source, id) =>
    id === join(CHECKOUT, "src/kernel/drafts", file) ? source.replaceAll(from, () => (planted++, to)) : null;
  await build({
    input: join(CHECKOUT, "probes/stale-draft/probe.ts"),
    platform: "node",
    plugins: [{ name: "fault", transform }],
    output: { file: folder.path("probe.js"), codeSplitting: false },
  });
  const { arms } = await runProbe(folder.path("probe.js"), { arms: [arm] });
  expect([planted, arms[0].status, arms[0].reason]).toEqual([1, "valid", undefined]);
  expect(arms[0].rows.find(({ name }) => name === row).verdict).toBe("VIOLATED");
});
