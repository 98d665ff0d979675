import { pathToFileURL } from "node:url";
import type { Probe } from "./arm.ts";

async function defaultOf(path: string): Promise<unknown> {
  if (!/\.[cm]?ts$/.test(path)) return ((await import(pathToFileURL(path).href)) as { default: unknown }).default;
  const { createJiti } = await import("jiti");
  return createJiti(path).import(path, { default: true });
}

/** The probe that a JavaScript or TypeScript module exports. */
export async function loadProbe(path: string): Promise<Probe> {
  const probe = (await defaultOf(path)) as Partial<Probe> | undefined;
  if (!Array.isArray(probe?.arms) || typeof probe.adapter?.open !== "function") {
    throw new Error(`${path} must export { adapter, arms } as its default`);
  }
  const twice = probe.arms.find(({ name }, at, arms) => arms.findIndex((arm) => arm.name === name) < at);
  if (twice) throw new Error(`${path} has two arms named ${twice.name}`);
  return probe as Probe;
}
