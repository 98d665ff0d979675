import { expect, test } from "vitest";
import { project } from "../../test/project.ts";

test("the probes give the same bytes twice, hold their baselines, and go red on each planted fault", () => {
  const repo = project({ "pawl.json": { "tool-surface": {}, fanout: {}, lease: {}, recall: {} } });
  const details = (command) => repo.json(command).gates.map((gate) => [gate.status, JSON.stringify(gate.details)]);
  const first = details("pawl update");
  expect(first.map(([status]) => status)).toEqual(["held", "held", "held", "held"]);
  expect(details("pawl check --frozen")).toEqual(first);
  expect(repo.json("pawl selfcheck")).toMatchObject({ code: 0, examined: { rules: 9 } });
});
