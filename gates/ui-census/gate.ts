import * as z from "zod";
import type { Gate } from "../../src/gate.ts";
import type { Rule } from "../../src/ratchet/model.ts";
import { tighterWhen } from "../../src/ratchet/settings.ts";
import { subcommands } from "./answers.ts";
import { configSchema, type Config } from "./config.ts";
import { ledgerOf, measure } from "./measure.ts";
import { sabotages } from "./sabotage.ts";

// Any edit analyses the whole app again, in the hook too, so a larger repository chooses the gate for itself.
const MOST_SCRIPTS_FOR_INIT = 300;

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
    offer: { section: {}, needs: "a React app" },
    proofs: {
      include: (from, to) => to === undefined || (from !== undefined && tighterWhen.more(from, to)),
      exclude: tighterWhen.fewer,
      count: tighterWhen.more,
      registry: tighterWhen.added,
      "reads.*": (from, to) => to === undefined || from !== undefined,
      "behaviours.*": (_, to) => to === "write",
    },
    recall: (settings) => schema.safeParse(settings).data,
    measure,
    sabotages,
    async detect(context) {
      const scripts = (await context.snapshot()).list((path) => /\.[jt]sx?$/.test(path)).length;
      const roots =
        scripts > 0 && scripts <= MOST_SCRIPTS_FOR_INIT ? (await ledgerOf(schema.parse({}), context)).roots : [];
      return roots.some(({ prop }) => /^on[A-Z]|^action$/.test(prop)) ? "{}" : undefined;
    },
    subcommands: subcommands(),
  };
}
