import * as z from "zod";
import { PawlError } from "../../src/errors.ts";
import type { Gate, GateContext, Level, Measurement } from "../../src/gate.ts";
import { KernelError } from "../../src/kernel/index.ts";
import type { Entry, Finding, Rule } from "../../src/ratchet/model.ts";
import { plural } from "../../src/text.ts";
import { noteOf, spell, tableOf, type Direction, type Reading, type Readings } from "./figure.ts";
import { onRig, type Rig, type Tamper } from "./rig.ts";

/** Only a sabotage sets `planted`. */
export interface Planted {
  planted?: Tamper;
}

/** A probe that runs the kernel in this process, and gives figures. */
export interface FigureProbe {
  name: string;
  /** Stands above the figures. */
  title: string;
  /** One for each rule that the probe has. */
  faults: { rule: Direction | "contract"; fault: string; tamper: Tamper }[];
  run(rig: Rig): Promise<Readings>;
  /** The user's own files, in place of the scenarios. */
  operands?: Gate["operands"] & { read(paths: string[]): Readings };
}

const FLOORS = "Not read whole, so every figure is a floor (≥), and a ratio of floors (~) may be off either way";

const level = { kind: "level", version: 1, value: z.number(), holdsUnrecorded: true } as const;

/** The rules of every such probe. */
export const RULES = {
  cost: { name: "cost", ...level, compare: (before, after) => after - before },
  gain: { name: "gain", ...level, compare: (before, after) => before - after },
  contract: { name: "contract", kind: "absolute", version: 1, value: z.number(), compare: () => 0, crossFile: true },
} satisfies Record<string, Rule<number>>;

function findingsOf({ arm, figures, contracts = [] }: Reading): Finding[] {
  const levels = figures.flatMap(({ name, rule, value, unit }): Finding[] => {
    if (rule === undefined || value === null) return [];
    const words = (each: unknown): string => spell({ value: Number(each), ...(unit && { unit }) });
    return [{ rule, file: arm, subject: name, line: 1, value, message: `${name}: ${words(value)}`, spell: words }];
  });
  const broken = contracts.filter(({ holds }) => !holds).map(({ claim }) => claim);
  const contract = { rule: "contract", file: arm, line: 1, value: 1 };
  return [...levels, ...broken.map((claim) => ({ ...contract, subject: claim, message: `VIOLATED: ${claim}` }))];
}

/** Readings as the ratchet sees them. Those that are not `isHeld` are only reported. */
export function measurementOf(title: string, readings: Readings, isHeld: boolean, context: GateContext): Measurement {
  const { arms, controls = [], tables = [] } = readings;
  const blind = controls.find(({ values: [a, b] }) => a === b || a === null || b === null);
  if (blind) {
    const sides = blind.between.map((name, at) => `${blind.values[at] ?? "unknown"} for ${name}`).join(" and ");
    throw new PawlError("nothing-measured", `the control does not differ: "${blind.of}" is ${sides}`);
  }
  const findings = isHeld ? arms.flatMap(findingsOf) : [];
  const floors = arms.flatMap(({ arm, floor }) => (floor === undefined ? [] : [[arm, floor]]));
  const caveat = { title: FLOORS, columns: ["Arm", "Why"] };
  const shown = [tableOf(title, arms), ...tables, { ...caveat, rows: floors }].filter(({ rows }) => rows.length > 0);
  const broken = findings.filter(({ rule }) => rule === "contract").length;
  const contracts = arms.flatMap((arm) => arm.contracts ?? []).length;
  return {
    files: arms.map(({ arm }) => arm),
    findings,
    inScope: () => isHeld,
    examined: { arms: arms.length, ...(isHeld && { figures: findings.length - broken, contracts }) },
    tally: isHeld ? plural(broken, "violation") : "reported and not judged",
    details: {
      arms: arms.map(({ arm, figures, contracts: own = [], floor = null }) => ({
        name: arm,
        floor,
        figures: Object.fromEntries(figures.map(({ name, value }) => [name, value])),
        notes: Object.fromEntries(figures.map((figure) => [figure.name, noteOf(figure)])),
        contracts: Object.fromEntries(own.map(({ claim, holds }) => [claim, holds])),
      })),
      controls: controls.map((control) => ({ ...control })),
    },
    // Only a gate's own command says which of its flags were selected. `pawl check` leaves room for other gates.
    tables: context.flags.selected !== undefined || context.isIllustrated ? shown : [],
  };
}

/** Each figure has a chart, with a line for each arm. */
function levelOf({ file, subject, value }: Entry): Level {
  return { chart: subject, name: file, value: Number(value) };
}

/** The files on the command line. */
export function operandsOf({ flags }: GateContext): string[] {
  return (flags.operands as string[] | undefined) ?? [];
}

/** Refuses the flags that are about a baseline, in a run that has none. */
export function checkUnheld({ flags }: GateContext, what: string): void {
  const flag = ["update", "frozen"].find((name) => flags[name]);
  if (flag) throw new PawlError("usage", `${what} is reported and never recorded, so it cannot go with --${flag}`);
}

/** The kernel's refusals are written for people. */
export async function explained<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof KernelError ? new PawlError("measurement", error.message) : error;
  }
}

async function measure(probe: FigureProbe, { planted }: Planted, context: GateContext): Promise<Measurement> {
  const paths = operandsOf(context);
  if (paths.length === 0) return measurementOf(probe.title, await onRig(planted, probe.run), true, context);
  checkUnheld(context, "a file on the command line");
  return measurementOf(probe.title, probe.operands!.read(paths), false, context);
}

/** A probe of figures, as a gate. */
export function figureGate(probe: FigureProbe): Gate<Planted> {
  const { name, faults, operands } = probe;
  return {
    name,
    reads: "world",
    schema: z.strictObject({}),
    rules: () => faults.map(({ rule }) => RULES[rule]),
    settings: () => ({}),
    proofs: {},
    measure: (config, context) => explained(() => measure(probe, config, context)),
    levelOf,
    sabotages: async () =>
      faults.map(({ rule, fault, tamper }) => ({ rule, fault, files: {}, config: { planted: tamper } })),
    ...(operands && { operands }),
  };
}
