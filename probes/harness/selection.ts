import { suggest } from "../../src/config/explain.ts";
import { PawlError } from "../../src/errors.ts";
import type { Arm } from "./arm.ts";

/** The named arms in the probe's order, or all of them. */
export function armsNamed(arms: Arm[], names: string[] | undefined): Arm[] {
  const known = arms.map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new PawlError("usage", `unknown arm "${unknown}"; ${suggest(unknown, known)}`);
  const chosen = arms.filter(({ name }) => names?.includes(name) ?? true);
  if (chosen.length === 0) throw new PawlError("nothing-measured", "no arm was chosen");
  return chosen;
}

/** Reads `--jobs N`. */
export function parseJobs(text: string): number {
  if (!/^[1-9]\d*$/.test(text.trim())) throw new PawlError("usage", `--jobs takes a number from 1, not "${text}"`);
  return Number(text);
}
