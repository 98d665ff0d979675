import { isDeepStrictEqual } from "node:util";
import { sameJson } from "../../../src/json.ts";
import { applyEvent, type SessionEvent } from "../../../src/kernel/index.ts";
import { dying, judging, type Arm } from "../../harness/arm.ts";
import { prompt } from "../../harness/script.ts";
import { derived, fate, mustBe } from "../../harness/verdicts.ts";
import { kernel, openKernel } from "../kernel-adapter.ts";
import { callInTurn, reader, statesOf } from "../scene.ts";
import { MIXED, MIXED_STATES } from "./graph.ts";

const build = dying(async (stage) => {
  const session = openKernel(stage.host, { slots: 1 });
  callInTurn(session, "fleet", MIXED);
  await stage.settled();
  stage.prove(sameJson(statesOf(session), MIXED_STATES), "the fleet reached its mixed states");
  stage.before({ "old nodes": Object.keys(MIXED_STATES), "the running item": "running" });
});

const judge = judging(
  async (stage) => {
    const session = openKernel(stage.host);
    const watermark = session.watermark();
    const picture = session.snapshot();
    const { nodes } = picture.graph;
    stage.after({
      "old nodes": nodes.map(({ id }) => id),
      "the running item": nodes.find(({ id }) => id === "x1/live")?.state ?? null,
      "drawn live": nodes.filter(({ state }) => /^(?:pending|queued|running)$/.test(state)).map(({ id }) => id),
    });
    return { session, watermark, picture };
  },
  async ({ session, watermark, picture }, stage) => {
    const events: SessionEvent[] = [];
    // From the very start of the stream, so that anything published on load is seen too.
    session.subscribe((event) => events.push(event), { ...watermark, seq: 0 });
    session.subscribe((event) => applyEvent(picture, event), watermark);
    await session.send(prompt("new", { calls: [{ name: "task", input: reader("child") }] }));
    stage.after({
      "node deltas": events.flatMap((event) => (event.type === "node" ? [`${event.node.id} ${event.node.state}`] : [])),
      "message deltas": events.filter(({ type }) => type === "message").length,
      "numbered without a gap": events.every(({ seq }, at) => seq === at + 1),
      "client equals snapshot": isDeepStrictEqual(picture, session.snapshot()),
    });
  },
);

/** What a client draws after a restart. */
export function clientArms(): Arm[] {
  const rows = {
    "old nodes": derived,
    "the running item": fate,
    "drawn live": mustBe([]),
    "node deltas": mustBe(["x2 pending", "x2 running", "x2 completed"]),
    "message deltas": mustBe(4),
    "numbered without a gap": mustBe(true),
    "client equals snapshot": mustBe(true),
  };
  const premise = "a fleet is in mixed states; the next process has a client, and new work";
  return [{ name: "ui-graph-mixed", family: "client", premise, only: kernel.name, phases: [build, judge], rows }];
}
