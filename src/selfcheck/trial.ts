import { causeOf } from "../errors.ts";
import type { Gate, GateContext, Measurement, Sabotage } from "../gate.ts";
import { judge } from "../ratchet/judge.ts";
import type { Entry, Rule } from "../ratchet/model.ts";
import { overlay } from "../repo/overlay.ts";
import type { Repo } from "../repo/repo.ts";
import { inScratchCopy } from "../repo/scratch.ts";
import { Git } from "../repo/git.ts";
import { workingTree } from "../repo/tree.ts";

/** What came of planting a fault for one rule. */
export interface Trial {
  gate: string;
  rule: string;
  fault: string;
  /** Why it proved nothing. Absent if the rule went red. */
  problem: string | undefined;
}

/** A gate that is green untouched. */
export interface Subject {
  gate: Gate;
  config: unknown;
  rules: Rule[];
  entries: Entry[];
  repo: Repo;
  context: GateContext;
}

const CRASHED = "it crashed, which is not red";

/** A source gate sees the fault in memory. Any other gate runs in a copy of the tree. */
async function measureWith<T>(
  { files, config }: Sabotage,
  subject: Subject,
  use: (measurement: Measurement) => T,
): Promise<T> {
  const { gate, repo, context } = subject;
  const measure = async (changed: Partial<GateContext>): Promise<T> =>
    use(await gate.measure(config ?? subject.config, { ...context, view: "trial", ...changed }));
  if (gate.reads === "source") return measure({ snapshot: async () => overlay(await context.snapshot(), files) });
  return inScratchCopy(repo, files, (root) => {
    const { snapshot } = workingTree({ ...repo, root, git: repo.git && new Git(root) });
    return measure({ root, snapshot });
  });
}

async function problemOf(sabotage: Sabotage, subject: Subject): Promise<string | undefined> {
  try {
    const movements = await measureWith(sabotage, subject, (measurement) =>
      judge(subject.entries, measurement, subject.rules),
    );
    const red = new Set(
      movements.flatMap(({ needs, entry, finding }) => (needs === "nothing" ? [] : (finding ?? entry)!.rule)),
    );
    if (red.has(sabotage.rule)) return undefined;
    return red.size === 0 ? "it stayed green" : `it went red only for ${[...red].join(", ")}`;
  } catch (error) {
    return `${CRASHED}: ${causeOf(error)}`;
  }
}

/** Plants a rule's faults one at a time, until one turns that rule red or crashes the gate. */
export async function tryRule(rule: string, sabotages: Sabotage[], subject: Subject): Promise<Trial> {
  let first: Trial | undefined;
  for (const sabotage of sabotages.filter((each) => each.rule === rule)) {
    const trial = { gate: subject.gate.name, rule, fault: sabotage.fault, problem: await problemOf(sabotage, subject) };
    if (trial.problem === undefined || trial.problem.startsWith(CRASHED)) return trial;
    first ??= trial;
  }
  return first ?? { gate: subject.gate.name, rule, fault: "none", problem: "it has no fault that can be planted here" };
}
