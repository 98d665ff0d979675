import type { Adapter, Declaration, Host, ProbeRequest, Runtime } from "./adapter.ts";
import type { Judge, Value } from "./verdicts.ts";

/** The methods that a runtime may lack. */
export type Ability = Exclude<keyof Runtime, "send" | "inspect">;

/** What a phase works with, inside its own process. */
export interface Stage {
  host: Host;
  /** What the model was asked in this process. */
  requests: ProbeRequest[];
  /** The gates at which an abort ended a model call or a tool, in this process. */
  aborted: string[];
  /** Opens the runtime through the adapter. If it lacks one of these abilities, the arm is `unsupported`. */
  open<A extends Ability = never>(...needs: A[]): Promise<Runtime & Required<Pick<Runtime, A>>>;
  /** Whether the adapter says this of its runtime. */
  declares(declaration: Declaration): boolean;
  /** The names of all effects so far, in every phase. */
  effects(): string[];
  /** Notes the values of some rows. A later note replaces an earlier one. */
  before(values: Record<string, Value>): void;
  after(values: Record<string, Value>): void;
  /** What an earlier phase noted with `before`, under any name. */
  noted(name: string): Value;
  /** Says that the runtime has no such concept as these rows measure. */
  unsupported(...rows: string[]): void;
  /** Proves a part of the premise, or ends the arm as `invalid`. */
  prove(holds: boolean, claim: string): void;
  /** Stops the process where it stands, and has it killed. */
  die(): never;
  /** Resolves when the process has nothing left to do: all work has ended or waits at a gate. */
  settled(): Promise<void>;
  /** Lets through whatever waits at a gate. */
  release(gate: string): void;
  /** Runs when the runtime shows a question. */
  onQuestion(listener: (text: string) => void): void;
}

/** One process in an arm's life. */
export type Phase =
  /** Builds a state or pulls a lever, and is killed. */
  | { kind: "dying"; run(stage: Stage): Promise<void> }
  /** Loads a session that is not its own making, in silence, and then may take turns. Every gate is open. */
  | { kind: "judging"; load(stage: Stage): Promise<(() => Promise<void>) | void> }
  /** The harness leaves half a record at the end of each `.jsonl` file under the root. */
  | { kind: "tear" };

/** One experiment. */
export interface Arm {
  name: string;
  family: string;
  /** What is true at the death. Its phases must prove it. */
  premise: string;
  /** The one adapter that it applies to, if it uses that runtime's own API. */
  only?: string;
  phases: Phase[];
  rows: Record<string, Judge>;
}

/** The default export of a probe's module. */
export interface Probe {
  adapter: Adapter;
  /** Further adapters, which `--adapter` chooses by name. */
  adapters?: Adapter[] | undefined;
  arms: Arm[];
  /** What a sweep runs. Its first phase is killed at each write in turn. */
  scenario?: Arm | undefined;
}

/** An arm of a one-off probe, which needs no family. */
export type OwnArm = Omit<Arm, "family"> & { family?: string };

/** A probe for `pawl probe`. Arms that never call `stage.open` need no adapter. */
export function defineProbe({ adapter, arms }: { adapter?: Adapter; arms: OwnArm[] }): Probe {
  const open = (): never => {
    throw new Error("stage.open() needs an adapter, and defineProbe was given none");
  };
  return { adapter: adapter ?? { name: "this probe", open }, arms: arms?.map((arm) => ({ family: "arms", ...arm })) };
}

/** A phase that ends in a SIGKILL: where it calls `stage.die()`, or else when it returns. */
export function dying(run: (stage: Stage) => Promise<void>): Phase {
  return { kind: "dying", run };
}

/** A phase in which `load` may cause no model call and no effect. `then` may. */
export function judging<Loaded>(
  load: (stage: Stage) => Promise<Loaded>,
  then?: (loaded: Loaded, stage: Stage) => Promise<void>,
): Phase {
  return {
    kind: "judging",
    async load(stage) {
      const loaded = await load(stage);
      return then && (() => then(loaded, stage));
    },
  };
}

/** A torn write between two phases. */
export const TEAR: Phase = { kind: "tear" };
