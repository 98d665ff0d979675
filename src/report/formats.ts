import type { Outcome } from "./report.ts";
import { renderText, type Rendered } from "./text.ts";

/** JSON as every command prints it. */
export function renderJson(data: unknown): Rendered {
  return { stdout: `${JSON.stringify(data, null, 2)}\n`, stderr: "" };
}

/** The renderer of each `--format`. */
export const FORMATS = {
  text: renderText,
  json: renderJson,
} satisfies Record<string, (outcome: Outcome, colour: boolean) => Rendered>;

export type Format = keyof typeof FORMATS;
