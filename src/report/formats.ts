import { renderGitHub } from "./github.ts";
import { outcomePage } from "./html/page.ts";
import { markdownOf } from "./markdown.ts";
import type { Outcome, Rendered, Surroundings } from "./report.ts";
import { sarifOf } from "./sarif.ts";
import { inert, renderText } from "./text.ts";

/** JSON as every command prints it. */
export function renderJson(data: unknown): Rendered {
  // JSON lets these stand as they are, and a terminal would act on them.
  const text = JSON.stringify(data, null, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, inert);
  return { stdout: `${text}\n`, stderr: "" };
}

/** The renderer of each `--format`. */
export const FORMATS = {
  text: renderText,
  json: renderJson,
  sarif: (outcome, { prefix }) => renderJson(sarifOf(outcome, prefix)),
  github: renderGitHub,
  markdown: (outcome) => ({ stdout: markdownOf(outcome), stderr: "" }),
  // A page goes to a file, so the terminal still says why something was not measured.
  html: (outcome, surroundings) => ({ ...renderText(outcome, surroundings), stdout: outcomePage(outcome) }),
} satisfies Record<string, (outcome: Outcome, surroundings: Surroundings) => Rendered>;

export type Format = keyof typeof FORMATS;
