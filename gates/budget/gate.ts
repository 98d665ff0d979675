import * as z from "zod";
import type { Gate, GateContext, Level, Measurement, Sabotage } from "../../src/gate.ts";
import { isObject, type JsonObject } from "../../src/json.ts";
import type { Entry } from "../../src/ratchet/model.ts";
import { tighterWhen, type Proof } from "../../src/ratchet/settings.ts";
import type { BudgetFinding, Outcome, Source } from "./source.ts";
import { metrics } from "./sources/metrics.ts";
import { sarif } from "./sources/sarif.ts";
import { sizes } from "./sources/sizes.ts";

/** The sources, by the name of their section. */
const SOURCES = { metrics, sizes, sarif } as Record<string, Source>;

/** Each section's budgets, by name. */
type Config = Record<string, Record<string, JsonObject>>;

interface Budget {
  section: string;
  name: string;
  options: JsonObject;
}

interface BudgetMeasurement extends Measurement<BudgetFinding> {
  outcomes: [Budget, Outcome][];
}

function budgetsOf(config: Config): Budget[] {
  return Object.entries(config).flatMap(([section, named]) =>
    Object.entries(named).map(([name, options]) => ({ section, name, options })),
  );
}

function rulesOf({ section, name, options }: Budget): ReturnType<Source["rules"]> {
  return SOURCES[section]!.rules(name, options);
}

function checkNames(config: Config, context: z.RefinementCtx): void {
  const seen = new Set(["settings"]);
  for (const { section, name } of budgetsOf(config)) {
    const message = seen.has(name) ? "that name is taken" : "a budget's name has letters, digits, - and _ only";
    if (seen.has(name) || !/^[a-z][\w-]*$/i.test(name))
      context.addIssue({ code: "custom", path: [section, name], message });
    seen.add(name);
  }
}

const slackLower: Proof = (from, to = 0) =>
  to === 0 || (typeof from === typeof to && Number.parseFloat(String(to)) <= Number.parseFloat(String(from)));

async function measure(config: Config, { root, narrowing, progress }: GateContext): Promise<BudgetMeasurement> {
  const chosen = budgetsOf(config).filter((each) =>
    rulesOf(each).some(({ name }) => narrowing.rules?.has(name) ?? true),
  );
  const outcomes: [Budget, Outcome][] = [];
  const examined: Record<string, number> = {};
  for (const each of chosen) {
    progress(`budget: ${each.name}`);
    const outcome = await SOURCES[each.section]!.read(each.name, each.options, root);
    outcomes.push([each, outcome]);
    for (const [noun, count] of Object.entries(outcome.examined)) examined[noun] = (examined[noun] ?? 0) + count;
  }
  const findings = outcomes.flatMap(([, outcome]) => outcome.findings);
  const measured = new Set(chosen.flatMap(rulesOf).map(({ name }) => name));
  const files = findings.map(({ file }) => file);
  return {
    findings,
    inScope: ({ rule }) => measured.has(rule),
    sketch: (finding) => finding.sketch?.(),
    files,
    examined,
    outcomes,
  };
}

/** Each fault is measured with its own budget alone, so that no other command runs again. */
async function sabotages(_: Config, measurement: Measurement): Promise<Sabotage<Config>[]> {
  return (measurement as BudgetMeasurement).outcomes.flatMap(([{ section, name, options }, outcome]) =>
    outcome.faults().map(({ options: changed, ...fault }) => ({
      ...fault,
      config: { [section]: { [name]: { ...options, ...changed } } },
    })),
  );
}

function levelOf({ rule, subject, value }: Entry, settings: JsonObject): Level | undefined {
  if (isObject(settings.sarif) && Object.hasOwn(settings.sarif, rule)) return undefined;
  return { chart: rule, name: subject, value: Number(value) };
}

/** The gate on what other tools measure. */
export function budget(): Gate<Config> {
  const sections = Object.entries(SOURCES).map(([section, { schema, summary }]) => [
    section,
    z.record(z.string(), schema).default({}).describe(summary),
  ]);
  // How long a command may take has no bearing on the verdict.
  const withoutTimeouts = (named: Config[string]): JsonObject =>
    Object.fromEntries(Object.entries(named).map(([name, { timeout: _, ...options }]) => [name, options]));
  return {
    name: "budget",
    reads: "world",
    schema: (z.strictObject(Object.fromEntries(sections)) as z.ZodType<Config>).superRefine(checkNames),
    rules: (config) => budgetsOf(config).flatMap(rulesOf),
    settings: (config) =>
      Object.fromEntries(Object.entries(config).map(([section, named]) => [section, withoutTimeouts(named)])),
    proofs: {
      "*.*": tighterWhen.added,
      "*.*.slack": slackLower,
      "metrics.*.each.*.slack": (from, to, holders) => to !== undefined && slackLower(from, to, holders),
      "sizes.*.files": tighterWhen.more,
      "sizes.*.exclude": tighterWhen.fewer,
    },
    measure,
    offer: { section: { sizes: { bundle: { files: ["dist/**/*.js"] } } }, needs: "built files" },
    levelOf,
    sabotages,
  };
}
