import { checked, KernelError } from "../errors.ts";
import { grantOf } from "../tools/grant.ts";
import type { Opening } from "./records.ts";
import { fleetSchema, skillRunSchema, taskSchema } from "./specs.ts";
import type { FleetSpec, Skill, SkillSpec, TaskSpec } from "./specs.ts";

/** Anything that can be delegated. */
export type Work = TaskSpec | SkillSpec | FleetSpec;

export const INHERIT = "inherit";

/** The record of some work before it runs. The first opening is the run itself, and the rest are a fleet's items. */
interface Opened {
  openings: Opening[];
  ephemeral: boolean;
}

type Origin = Pick<Opening, "id" | "parentCall" | "owner">;

function blank(origin: Origin, kind: Opening["kind"]): Opening {
  const links = { parent: null, dependsOn: [], wantsContext: false, adopts: null };
  return { ...origin, kind, ...links, skill: null, prompt: "", grant: [], model: null, effort: null };
}

function asked(spec: Partial<TaskSpec>, workspace: string): Partial<Opening> {
  const { prompt = "", model = INHERIT, effort = INHERIT } = spec;
  return { prompt, model, effort, grant: grantOf(workspace, spec) };
}

function fleetOpenings({ items }: FleetSpec, origin: Origin, workspace: string): Opening[] {
  const full = (name: string): string => `${origin.id}/${name}`;
  const members = items.map((item): Opening => {
    const member = { ...blank({ ...origin, id: full(item.id) }, "item"), parent: origin.id };
    if (item.adopt !== undefined) return { ...member, adopts: item.adopt };
    const dependsOn = [...new Set(item.dependsOn)].map(full);
    return { ...member, ...asked(item, workspace), dependsOn, wantsContext: item.context !== false };
  });
  return [blank(origin, "fleet"), ...members];
}

/** Checks some work and says what would be opened for it. */
export function openingsOf(work: Work, origin: Origin, workspace: string, skills: Skill[]): Opened {
  if ("items" in work) {
    return { openings: fleetOpenings(checked(fleetSchema, work, "run.invalid"), origin, workspace), ephemeral: false };
  }
  const skill = "skill" in work ? skills.find(({ name }) => name === work.skill) : undefined;
  if ("skill" in work && !skill) throw new KernelError("run.unknown_skill", `there is no skill ${work.skill}`);
  const spec = skill
    ? { ...skill, prompt: checked(skillRunSchema, work, "run.invalid").prompt }
    : checked(taskSchema, work, "run.invalid");
  if (spec.ephemeral && !spec.readOnly) throw new KernelError("run.invalid", "an ephemeral run must be read-only");
  const opening = { ...blank(origin, skill ? "skill" : "task"), ...asked(spec, workspace), skill: skill?.name ?? null };
  return { openings: [opening], ephemeral: spec.ephemeral === true };
}
