export type {
  About,
  Adapter,
  Declaration,
  EffectInput,
  Host,
  HostState,
  HostTool,
  Inspection,
  Runtime,
} from "./adapter.ts";
export type { ProbeCall, ProbeMessage, ProbeRequest } from "./adapter.ts";
export {
  defineProbe,
  dying,
  judging,
  TEAR,
  type Ability,
  type Arm,
  type OwnArm,
  type Phase,
  type Probe,
  type Stage,
} from "./arm.ts";
export { loadProbe } from "./load.ts";
export { versionsIn } from "./packages.ts";
export type { ArmResult, RowResult } from "./results.ts";
export { runProbe, type ProbeResult, type RunOptions } from "./run.ts";
export { DIGEST, marker, markersIn, prompt, unpaired, type Move } from "./script.ts";
export {
  contiguity,
  control,
  derived,
  derivedAs,
  fate,
  mustBe,
  onceEach,
  retained,
  stored,
  VERDICTS,
} from "./verdicts.ts";
export type { Judge, Value, Verdict } from "./verdicts.ts";
