import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Gate, GateContext, Measurement, Sabotage } from "../../src/gate.ts";
import type { JsonObject } from "../../src/json.ts";
import type { Rule } from "../../src/ratchet/model.ts";
import { tighterWhen } from "../../src/ratchet/settings.ts";
import { readText } from "../../src/repo/snapshot.ts";
import { planting } from "./check.ts";
import { CHECKS } from "./checks.ts";
import { FLAGS, levelOf, schema, type Config } from "./config.ts";
import { loadScenes } from "./steps.ts";

const FAULTS = {
  contrast: planting("faint text", `box.style.color = "#fefefe";`),
  undecided: planting(
    "text whose colour cannot be overridden",
    `box.attachShadow({ mode: "open" }).append("Planted");
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(":host { -webkit-text-fill-color: #000 !important; filter: blur(0) }");
    box.shadowRoot.adoptedStyleSheets = [sheet];`,
  ),
  stylesheet: planting(
    "a style sheet that is missing",
    `const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/pawl-planted.css" });
    await new Promise((done) => box.append(Object.assign(link, { onerror: done, onload: done })));`,
  ),
};

function rulesOf({ checks, slack }: Config): Rule<number>[] {
  const shared = { kind: "debt", version: 1, value: z.number(), crossFile: true } as const;
  const contrast: Rule<number> = {
    name: "contrast",
    ...shared,
    compare: (before, after) => before - after,
    tolerates: (before, after) => before - after <= slack + 1e-9,
    severity: (ratio, limit) => Number(limit) / ratio,
  };
  const counted = [...new Set(["undecided", "stylesheet", ...checks])];
  return [
    contrast,
    ...counted.map((name): Rule<number> => ({ name, ...shared, compare: (before, after) => after - before })),
  ];
}

function settingsOf(config: Config): JsonObject {
  const { serve, pages, ready, sceneNames, themes, ignore, marks, level, schemes, viewports, locale, slack, offline } =
    config;
  const sorted = Object.entries({ pages, scenes: sceneNames, ignore, marks, schemes, viewports }).map(
    ([name, list]) => [name, list?.toSorted()],
  );
  return { serve, ready, themes, level, locale, slack, offline, ...Object.fromEntries(sorted) };
}

/** The names of the scenes are a setting, so that dropping one is a widening. A base's module is never run. */
async function prepare(config: Config, context: GateContext): Promise<Config> {
  const scenes = config.scenes && context.view !== "base" ? await loadScenes(config.scenes, context) : undefined;
  return { ...config, level: levelOf(config, context.flags), sceneNames: scenes && Object.keys(scenes) };
}

/** Only a built site that git holds is there in every checkout. */
async function detect({ snapshot, root }: GateContext): Promise<string | undefined> {
  if (existsSync(join(root, "package.json"))) return undefined;
  const files = await snapshot();
  const [home] = files.list((path) => path === "index.html").map((path) => readText(files, path));
  // A template, a redirect or the shell of an app would measure nothing.
  if (!home || /^---|\{[{%]|http-equiv="?refresh|location\b/i.test(home) || !/<(?:p|h1)\b[^>]*>\s*[^<\s]/i.test(home))
    return undefined;
  try {
    (await import("./chromium.ts")).findChromium();
  } catch {
    return undefined;
  }
  return '{ "serve": ".", "pages": ["/"], "offline": true }';
}

/** Each fault is put into the first page as it loads. The app is the real one, since a copy would lack its build. */
function sabotages(config: Config, _: Measurement, { root }: GateContext): Sabotage<Config>[] {
  const faults = [...Object.entries(FAULTS), ...CHECKS.map(({ name, sabotage }) => [name, sabotage] as const)];
  return faults.map(([rule, { fault, script }]) => ({
    rule,
    fault,
    files: {},
    config: { ...config, checks: config.checks.filter((name) => name === rule), planted: { script, root } },
  }));
}

/** The gate on what a browser paints. */
export function contrastSweep(): Gate<Config> {
  return {
    name: "contrast-sweep",
    reads: "world",
    schema,
    prepare,
    rules: rulesOf,
    settings: settingsOf,
    proofs: {
      pages: (from, to) => from !== undefined && tighterWhen.more(from, to),
      scenes: tighterWhen.more,
      marks: tighterWhen.more,
      schemes: tighterWhen.more,
      viewports: tighterWhen.more,
      "themes.*": tighterWhen.added,
      ready: tighterWhen.added,
      ignore: tighterWhen.fewer,
      slack: tighterWhen.lower,
      offline: tighterWhen.off,
      level: (_, to) => to === "AAA",
    },
    recall({ scenes, ...settings }, current) {
      const { data } = schema.safeParse({ ...settings, command: current?.command, url: current?.url });
      const isSameApp = current && data && data.serve === current.serve;
      const kept = current?.sceneNames?.filter((name) => Array.isArray(scenes) && scenes.includes(name));
      return isSameApp
        ? {
            ...current,
            ...Object.fromEntries(Object.keys(settingsOf(current)).map((key) => [key, data[key as keyof typeof data]])),
            scenes: current.scenes,
            sceneNames: kept,
          }
        : undefined;
    },
    measure: async (config, context) => (await import("./measure.ts")).measure(config, context),
    join: async (reports) => (await import("./measurement.ts")).joinShards(reports),
    detect,
    offer: { section: { serve: "dist", pages: ["/"] }, needs: "a built site, and Chromium" },
    sabotages: async (...args) => sabotages(...args),
    flags: FLAGS,
    operands: {
      usage: "[targets...]",
      summary: "URLs, HTML files or folders to sweep instead of the configured pages",
    },
  };
}
