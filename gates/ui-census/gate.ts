import * as z from "zod";
import { PawlError } from "../../src/errors.ts";
import type { Gate, GateContext } from "../../src/gate.ts";
import type { Rule } from "../../src/ratchet/model.ts";
import { tighterWhen } from "../../src/ratchet/settings.ts";
import type { Content } from "../../src/repo/snapshot.ts";
import { decode } from "../../src/text.ts";
import { subcommands } from "./answers.ts";
import { configSchema, type Config } from "./config.ts";
import { listInputs, namesTestFolder } from "./inputs.ts";
import { ledgerOf, measure } from "./measure.ts";
import { sabotages } from "./sabotage.ts";

// A larger repository may not fit in Node's default heap, so it needs an `include` or a root of its own.
const MOST_SCRIPTS_FOR_INIT = 5000;

/** Whether a repository has a React app that can be followed. Its text is searched first, since that costs far less than the census. */
async function applies(config: Config, context: GateContext): Promise<boolean> {
  const snapshot = await context.snapshot();
  const { judged } = listInputs(snapshot, config);
  const scripts = judged.length <= MOST_SCRIPTS_FOR_INIT ? judged.filter((path) => !/\.[cm]?ts$/.test(path)) : [];
  const mayHaveHandler = (content: Content): boolean =>
    "bytes" in content && /\s(?:on[A-Z]\w*|action)\s*=\s*\{/.test(decode(content.bytes));
  if (!snapshot.read(scripts).some(mayHaveHandler)) return false;
  try {
    const { roots, isExhausted } = await ledgerOf(config, context);
    // With every root open, the gate would fail on each new input.
    return !isExhausted && roots.some(({ prop }) => /^on[A-Z]|^action$/.test(prop));
  } catch (error) {
    // Running out of memory here must not keep the other gates from being set up.
    if (error instanceof PawlError && error.code === "measurement") return false;
    throw error;
  }
}

function rulesOf({ registry }: Config): Rule[] {
  const debts = [
    "undeclared-mutation",
    "undeclared-unresolved",
    "refused-declaration",
    "unparsed",
    ...(registry ? ["registry-orphan", "registry-stray"] : []),
  ];
  const common = { version: 1, value: z.number(), compare: () => 0, crossFile: true };
  return [
    ...debts.map((name): Rule => ({ ...common, name, kind: "debt" })),
    { ...common, name: "stale-setting", kind: "absolute" },
  ];
}

/** The gate on a React app's inputs. */
export function uiCensus(): Gate<Config> {
  const schema = configSchema();
  return {
    name: "ui-census",
    reads: "source",
    schema,
    rules: rulesOf,
    settings: (config) => config,
    offer: { section: {}, needs: 'a React app, and in a large repository an "include" that names it' },
    proofs: {
      include: (from, to) =>
        Array.isArray(from) &&
        (to === undefined ? !from.map(String).some(namesTestFolder) : tighterWhen.more(from, to)),
      exclude: tighterWhen.fewer,
      count: tighterWhen.more,
      registry: tighterWhen.added,
      "reads.*": (from, to) => to === undefined || from !== undefined,
      "behaviours.*": (_, to) => to === "write",
    },
    recall: (settings) => schema.safeParse(settings).data,
    measure,
    sabotages,
    detect: async (context) => ((await applies(schema.parse({}), context)) ? "{}" : undefined),
    subcommands: subcommands(),
  };
}
