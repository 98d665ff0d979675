import type { Runtime } from "../../harness/adapter.ts";
import { dying, judging, type Arm, type Stage } from "../../harness/arm.ts";
import { DIGEST, marker, markersIn, prompt, unpaired } from "../../harness/script.ts";
import { contiguity, control, mustBe, retained, stored } from "../../harness/verdicts.ts";
import { look, reopen, requestOf, takeTurns } from "../turns.ts";

const FOLDED_TURNS = 8;
const KEPT_TURNS = 4;
const EDITED = "The words were changed.";

/** What is done to the history between two deaths, at the prompt of one turn. */
type Lever = { pull: "edit" | "rewind"; turn: number };

interface FoldArm {
  name: string;
  premise: string;
  /** Turns after the fold. */
  tail: number;
  /** Folds again, keeping more turns than the tail has. */
  refoldKeeping?: number;
  lever?: Lever;
  system?: string;
}

const FOLD_ARMS: FoldArm[] = [
  { name: "exact", premise: "a fold is the last thing that happened", tail: 0 },
  { name: "append-after-fold", premise: "two turns follow a fold", tail: 2 },
  { name: "system-swap", premise: "the next process has another system prompt", tail: 1, system: "Be brief." },
  { name: "refold-into-body", premise: "a second fold cut inside the first one's body", tail: 1, refoldKeeping: 3 },
  { name: "tail-edit", premise: "a message past the fold was edited", tail: 2, lever: { pull: "edit", turn: 9 } },
  { name: "tail-truncate", premise: "a rewind landed past the fold", tail: 3, lever: { pull: "rewind", turn: 10 } },
  { name: "tail-rewind", premise: "a rewind landed on the boundary", tail: 2, lever: { pull: "rewind", turn: 9 } },
  { name: "covered-mutation", premise: "a folded message was edited", tail: 1, lever: { pull: "edit", turn: 2 } },
  {
    name: "covered-rewind",
    premise: "a rewind landed below the boundary, and the history grew past it again",
    tail: 1,
    lever: { pull: "rewind", turn: 4 },
  },
];

const isKept = (lever: Lever | undefined): boolean => !lever || lever.turn > FOLDED_TURNS;

async function noteHistory(runtime: Runtime, stage: Stage, lever?: Lever): Promise<void> {
  const { messages } = await runtime.inspect();
  const replies = markersIn(messages, "r");
  const digested = isKept(lever) ? (stage.noted("digested") as string[]) : [];
  stage.before({
    transcript: markersIn(messages),
    "kept replies": replies,
    "newest replies": replies.slice(-3),
    "what no digest covers": markersIn(messages).filter((each) => !digested.includes(each)),
  });
}

async function build({ tail, refoldKeeping, lever }: FoldArm, stage: Stage): Promise<void> {
  const runtime = await stage.open("compact", ...(lever ? [lever.pull] : []));
  const calling = FOLDED_TURNS - KEPT_TURNS + 1;
  await takeTurns(runtime, 1, calling - 1);
  // Counting messages alone would put the cut between this call and its result.
  await runtime.send(prompt(calling, { calls: [look("seen")] }));
  await takeTurns(runtime, calling + 1, KEPT_TURNS - 1);
  stage.before({ "system prompt": stage.requests[0]?.system });
  await runtime.compact(KEPT_TURNS * 2);
  const { covered } = await runtime.inspect();
  stage.prove(covered !== undefined, "a fold was made");
  stage.before({ coverage: covered });
  await takeTurns(runtime, FOLDED_TURNS + 1, tail);
  if (refoldKeeping) await runtime.compact(refoldKeeping * 2);
  if (!stage.declares("refold-keeps-coverage")) stage.before({ coverage: (await runtime.inspect()).covered });
  const digests = stage.requests.filter(({ purpose }) => purpose === "digest");
  stage.prove(digests.length >= (refoldKeeping ? 2 : 1), "each fold asked for a digest");
  const digested = digests.flatMap(({ messages }) => markersIn(messages));
  if (refoldKeeping)
    stage.prove(!digested.includes(`r:${FOLDED_TURNS}`), "the second fold cut inside the first one's body");
  stage.before({ digested });
  await noteHistory(runtime, stage);
}

async function pullLever(lever: Lever, stage: Stage): Promise<void> {
  const { pull, turn } = lever;
  const runtime = await stage.open(pull);
  const at = (await runtime.inspect()).messages.findIndex(({ text }) => text.includes(marker("p", turn)));
  stage.prove(at >= 0, `turn ${turn} is in the history`);
  const side = Math.sign(at - (stage.noted("coverage") as number));
  stage.prove(
    side === Math.sign(turn - FOLDED_TURNS - 1),
    `turn ${turn} lay on the stated side of the fold's boundary`,
  );
  if (pull === "edit") await runtime.edit(at, `${prompt(turn)} ${EDITED}`);
  else await runtime.rewind(at);
  const { messages } = await runtime.inspect();
  stage.prove(pull === "edit" ? messages[at]!.text.includes(EDITED) : messages.length === at, `the ${pull} landed`);
  // Only the content then tells this history from the one that was folded.
  if (pull === "rewind" && turn <= FOLDED_TURNS) await takeTurns(runtime, 21, FOLDED_TURNS);
  await noteHistory(runtime, stage, lever);
}

/** The replies that a rewind took away. */
function rewoundBy({ lever, tail }: FoldArm): string[] {
  if (lever?.pull !== "rewind") return [];
  return Array.from({ length: FOLDED_TURNS + tail + 1 - lever.turn }, (_, at) => `r:${lever.turn + at}`);
}

function judge(arm: FoldArm): Arm["phases"][number] {
  const { system } = arm;
  const rewound = rewoundBy(arm);
  return judging(
    (stage) => {
      if (system) stage.host.system = system;
      return reopen(stage);
    },
    async ({ runtime, seen }, stage) => {
      stage.after({ transcript: markersIn(seen.messages), coverage: seen.covered });
      const request = await requestOf(runtime, stage, prompt("next"));
      const count = (words: string): number => request.messages.filter(({ text }) => text.includes(words)).length;
      const sent = markersIn(request.messages, "r");
      const replies = sent.filter((reply) => !rewound.includes(reply));
      if (count(DIGEST) > 0 && !stage.declares("fold-keeps-first-prompt")) stage.unsupported("first prompt");
      stage.after({
        "rewound replies sent": sent.filter((reply) => rewound.includes(reply)),
        "system prompt": request.system,
        "digests sent": count(DIGEST),
        "edits sent": count(EDITED),
        "first prompt": markersIn(request.messages, "p")[0] ?? null,
        "kept replies": replies,
        "newest replies": replies.slice(-3),
        "what no digest covers": markersIn(request.messages),
        "unpaired calls": unpaired(request.messages),
      });
    },
  );
}

function armOf(arm: FoldArm): Arm {
  const { name, premise, lever, system } = arm;
  return {
    name,
    premise,
    family: isKept(lever) ? "fold kept" : "fold dropped",
    phases: [
      dying((stage) => build(arm, stage)),
      ...(lever ? [dying((stage) => pullLever(lever, stage))] : []),
      judge(arm),
    ],
    rows: {
      transcript: stored,
      ...(isKept(lever) && { coverage: stored }),
      "digests sent": mustBe(isKept(lever) ? 1 : 0),
      "first prompt": mustBe("p:1"),
      "kept replies": contiguity,
      "newest replies": retained,
      "what no digest covers": retained,
      "unpaired calls": mustBe([]),
      ...(lever?.pull === "edit" && { "edits sent": mustBe(1) }),
      ...(lever?.pull === "rewind" && { "rewound replies sent": mustBe([]) }),
      "system prompt": control(system ? "changed" : "stable"),
    },
  };
}

/** Whether a fold is used after a restart exactly when what it covers is unchanged. */
export function foldArms(): Arm[] {
  return FOLD_ARMS.map(armOf);
}
