import { renderGitHub } from "./github.ts";
import { outcomePage } from "./html/page.ts";
import { markdownOf } from "./markdown.ts";
import type { Outcome, Rendered, Surroundings } from "./report.ts";
import { sarifOf } from "./sarif.ts";
import { renderText } from "./text.ts";

/** JSON as every command prints it. */
export function renderJson(data: unknown): Rendered {
  return { stdout: `${JSON.stringify(data, null, 2)}\n`, stderr: "" };
}

/** The renderer of each `--format`. */
export const FORMATS = {
  text: renderText,
  json: renderJson,
  sarif: (outcome, { prefix }) => renderJson(sarifOf(outcome, prefix)),
  github: renderGitHub,
  markdown: (outcome) => ({ stdout: markdownOf(outcome), stderr: "" }),
  html: (outcome) => ({ stdout: outcomePage(outcome), stderr: "" }),
} satisfies Record<string, (outcome: Outcome, surroundings: Surroundings) => Rendered>;

export type Format = keyof typeof FORMATS;
