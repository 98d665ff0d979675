import { resolve } from "node:path";
import { messageOf, PawlError } from "../../src/errors.ts";
import type { GateContext, Measurement } from "../../src/gate.ts";
import { once } from "../../src/groups.ts";
import { digest } from "../../src/repo/cache.ts";
import { onInterrupt } from "../../src/repo/interrupts.ts";
import { inShard, parseShard } from "../../src/shard.ts";
import { withFlags, type Config, type SweepFlags } from "./config.ts";
import { isBlank, measurementOf, whyBlank, type Result } from "./measurement.ts";
import { stopsOf, variantOf, type Stop } from "./plan.ts";
import { Site, type Target } from "./site.ts";
import { loadLogin, loadScenes, redactor, secretsOf } from "./steps.ts";
import { sweep, type State } from "./sweep.ts";
import { openBrowser, type Run } from "./tab.ts";

const MOST_PICTURES = 120;

function sweptOf({ stop, scheme, sight: { notes, counts, unloaded, marks } }: State): Result["states"][number] {
  const where = { scene: stop.scene?.name ?? null, scheme, theme: stop.theme ?? null, viewport: stop.viewport };
  const placed = notes.map((note) => ({ ...note, details: { ...note.details, ...where } }));
  return { file: stop.target.name, variant: variantOf(stop, scheme), notes: placed, counts, unloaded, marks };
}

function planOf(stops: Stop[], { level, checks, ignore, marks, themes }: Config): string {
  const states = stops.map((stop) => [stop.target.name, stop.schemes.map((scheme) => variantOf(stop, scheme))]);
  return digest(JSON.stringify([states, level, checks, ignore, marks, themes])).slice(0, 12);
}

async function walk(
  stops: Stop[],
  targets: Target[],
  config: Config,
  context: GateContext,
  secrets: Record<string, string>,
): Promise<State[]> {
  const { connect }: SweepFlags = context.flags;
  const own = targets.map(({ url }) => new URL(url).hostname);
  const hosts = config.offline ? [...new Set(["localhost", "127.0.0.1", "[::1]", ...own])] : undefined;
  const logIn = config.login ? await loadLogin(config.login, context) : undefined;
  const executable = /[\\/]/.test(config.chromium ?? "") ? resolve(context.root, config.chromium!) : config.chromium;
  const browser = await openBrowser(executable, hosts, connect);
  const login: Run["login"] = logIn && ((page) => logIn(page, secrets));
  const run = {
    browser,
    config,
    targets,
    hosts,
    isRemote: connect !== undefined,
    login,
    redact: redactor(Object.values(secrets)),
  };
  const close = once(() => browser.close());
  const release = onInterrupt(close);
  const pictures = context.isIllustrated ? MOST_PICTURES : 0;
  return sweep(run, stops, pictures, context.progress).finally(() => close().finally(release));
}

async function measureSite(
  site: Site,
  config: Config,
  context: GateContext,
  secrets: Record<string, string>,
): Promise<Measurement> {
  const { operands = [], shard: part, scheme, viewport }: SweepFlags = context.flags;
  const { only } = context.narrowing;
  const targets = await site.targets(operands);
  const scenes = config.scenes ? await loadScenes(config.scenes, context) : {};
  const all = stopsOf(targets, config, scenes, operands.length === 0);
  const chosen = all.filter(({ target }) => only?.(target.name) ?? true).slice(0, config.planted ? 1 : undefined);
  // With none of its pages among the paths, the core skips the gate or refuses them.
  if (chosen.length === 0) return { files: [], findings: [], inScope: () => false, examined: {} };
  const shard = part === undefined ? undefined : parseShard(part, chosen.length, "pages and scenes");
  const states = (await walk(shard ? inShard(chosen, shard) : chosen, targets, config, context, secrets)).map(sweptOf);
  const blank = states.filter(isBlank);
  if (blank.length > 0 && config.pages && operands.length === 0)
    throw new PawlError("nothing-measured", whyBlank(blank));
  const isWhole = operands.length === 0 && !scheme && !viewport && chosen.length === all.length;
  return measurementOf({
    plan: planOf(chosen, config),
    shard,
    isWhole,
    marks: config.marks,
    states,
  });
}

/** Serves or starts the site, sweeps it, and stops all that it started. */
export async function measure(given: Config, trial: GateContext): Promise<Measurement> {
  const context = { ...trial, root: given.planted?.root ?? trial.root };
  const flagged = withFlags(given, context.flags);
  const config = { ...flagged, checks: flagged.checks.filter((name) => context.narrowing.rules?.has(name) ?? true) };
  const secrets = secretsOf(config.secrets, config.login, context.root);
  const redact = redactor(Object.values(secrets));
  const site = new Site(config, context.root);
  try {
    return {
      ...(await measureSite(site, config, context, secrets)),
      ...(Object.keys(secrets).length > 0 && { redact }),
    };
  } catch (error) {
    if (error instanceof Error) error.message = redact(messageOf(error));
    throw error;
  } finally {
    await site.close();
  }
}
