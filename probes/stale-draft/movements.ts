import type { ThreadMessage } from "../../src/kernel/index.ts";
import { dying, judging, type Arm } from "../harness/arm.ts";
import { mustBe } from "../harness/verdicts.ts";
import { BOUND, DETAIL, drafted, DRAFTED, OFFER, RAISED, said, sceneOf, spelled, TARGET, type Relay } from "./scene.ts";

/** What the forge shows at the moment of sending, then the reason and the review that must come of it. */
type Case = [shown: ThreadMessage[] | null, reason: string, ...since: string[]];

const LATER = said("eli", 3, "I offer €120");
const EDIT = "edited [0] €100 for the bike → €150 for the bike";
const AMBIGUOUS = "the thread is missing, reordered or ambiguous";

const CASES: Record<string, Record<string, Case>> = {
  arrivals: {
    "every arrival": [
      [...BOUND, LATER, said("me", 4, "Wait")],
      "eli wrote [2] after it was drafted (and 1 more)",
      "new [2] I offer €120",
      "yours [3] Wait",
    ],
    "yours from elsewhere": [[...BOUND, said("me", 2, "Done")], "you sent [2] after it was drafted", "yours [2] Done"],
    "a twin after the end": [[...BOUND, DETAIL], "dana wrote [2] after it was drafted", "new [2] It has new tyres"],
    "in the middle": [[OFFER, LATER, DETAIL], "eli wrote [1] after it was drafted", "new [1] I offer €120"],
  },
  edits: {
    "an edit": [[RAISED, DETAIL], "dana edited [0] after it was drafted", EDIT],
    "an edit is named first": [
      [LATER, RAISED],
      "dana edited [1] after it was drafted (and 2 more)",
      "new [0] I offer €120",
      EDIT.replace("[0]", "[1]"),
      "no-longer-shown [1] It has new tyres",
    ],
    "a deletion": [[DETAIL], "[0] from dana is no longer shown", "no-longer-shown [0] €100 for the bike"],
    "a slid window": [
      [DETAIL, LATER],
      "eli wrote [1] after it was drafted (and 1 more)",
      "no-longer-shown [0] €100 for the bike",
      "new [1] I offer €120",
    ],
  },
  ambiguity: {
    "no time": [[{ ...RAISED, at: "" }, DETAIL], AMBIGUOUS],
    "a duplicate": [[RAISED, DETAIL, DETAIL], AMBIGUOUS],
    "a changed order": [[DETAIL, OFFER], AMBIGUOUS],
    "a missing thread": [null, AMBIGUOUS],
  },
};

function armOf(name: string, cases: Record<string, Case>, relay: Relay): Arm {
  const judge = judging(
    async (stage) => {
      const scene = sceneOf(stage, relay);
      stage.after({ "before it moves": (await scene.desk.show(scene.id)).says });
      return scene;
    },
    async (scene, stage) => {
      for (const [row, [shown]] of Object.entries(cases)) {
        scene.show(shown);
        const sending = await scene.desk.send(scene.id);
        stage.after({ [row]: [sending.outcome, sending.says, ...spelled(sending)] });
      }
      stage.after({ "posted while stale": scene.posts() });
      // The control: the same draft does go out when only `mine` differs.
      scene.show(BOUND.map((message) => ({ ...message, mine: true })));
      await scene.desk.send(scene.id);
      stage.after({ "posted when only mine differs": scene.posts() });
    },
  );
  const rows = Object.entries(cases).map(([row, [, reason, ...since]]) => [
    row,
    mustBe(["refused", `Draft is stale: ${reason}`, ...since]),
  ]);
  return {
    name,
    family: "What moved",
    premise: "a fresh draft is kept, and its conversation moves after a look at it",
    phases: [dying((stage) => drafted(stage, sceneOf(stage, relay))), judge],
    rows: {
      "before it moves": mustBe("Draft is fresh"),
      ...Object.fromEntries(rows),
      "posted while stale": mustBe([]),
      "posted when only mine differs": mustBe([`${TARGET}: ${DRAFTED}`]),
    },
  };
}

/** Each way in which a conversation moves under a draft. */
export function movementArms(relay: Relay): Arm[] {
  return Object.entries(CASES).map(([name, cases]) => armOf(name, cases, relay));
}
