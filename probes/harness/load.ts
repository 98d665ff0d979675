import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { messageOf, PawlError } from "../../src/errors.ts";
import type { Adapter } from "./adapter.ts";
import type { Arm, Probe } from "./arm.ts";
import { adapterFault } from "./contract.ts";
import type { Source } from "./protocol.ts";

function refuse(why: string): never {
  throw new PawlError("usage", why);
}

const built = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

async function defaultOf(path: string): Promise<unknown> {
  if (!existsSync(path)) refuse(`there is no file ${path}`);
  try {
    if (!/\.[cm]?ts$/.test(path)) return ((await import(pathToFileURL(path).href)) as { default: unknown }).default;
    const { createJiti } = await import("jiti");
    // A one-off probe must run in a project that has not installed Pawl.
    const alias = { "pawl-gates/probe": built("./probe.js"), "pawl-gates/kernel": built("./kernel.js") };
    return await createJiti(path, { alias }).import(path, { default: true });
  } catch (error) {
    return refuse(`cannot load ${path}: ${messageOf(error)}`);
  }
}

function armFault(arm: Partial<Arm> | undefined, at: number, arms: Partial<Arm>[]): string | undefined {
  if (typeof arm?.name !== "string" || arm.name === "") return `arm ${at + 1} has no name`;
  if (arms.findIndex((other) => other?.name === arm.name) < at) return `it has two arms named ${arm.name}`;
  if (!Array.isArray(arm.phases) || !arm.phases.every((phase) => phase?.kind))
    return `the phases of ${arm.name} must be a list made with dying() and judging()`;
  if (!arm.rows || Object.values(arm.rows).some((judge) => typeof judge !== "function"))
    return `the rows of ${arm.name} must each have a judge, such as stored or mustBe(value)`;
  return undefined;
}

async function chosenAdapter({ adapter: own, adapters = [] }: Probe, { adapter, project }: Source): Promise<Adapter> {
  const known = [own, ...adapters];
  const names = known.map(({ name }) => name);
  if (adapter === undefined || names.includes(adapter)) return known[names.indexOf(adapter ?? own.name)]!;
  if (!/[./\\]/.test(adapter)) refuse(`unknown adapter "${adapter}"; give ${names.join(", ")} or the path of a module`);
  const loaded = (await defaultOf(resolve(project, adapter))) as Adapter;
  const fault = adapterFault(loaded) ?? (names.includes(loaded.name) && `its name, ${loaded.name}, is taken`);
  return fault ? refuse(`the default export of ${adapter} is not an adapter: ${fault}`) : loaded;
}

/** The probe that a JavaScript or TypeScript module exports, with the chosen adapter as its own. */
export async function loadProbe(source: Source): Promise<Probe> {
  const probe = (await defaultOf(source.module)) as Probe | undefined;
  if (!Array.isArray(probe?.arms) || !probe.adapter)
    refuse(`${source.module} must export { adapter, arms } as its default, as defineProbe makes it`);
  const fault = adapterFault(probe.adapter) ?? probe.arms.map(armFault).find(Boolean);
  if (fault) refuse(`${source.module} is not a probe: ${fault}`);
  return { ...probe, adapter: await chosenAdapter(probe, source) };
}
