import { inert } from "../text.ts";

/** HTML that is safe to send. Anything else that is put into `markup` is text. */
export interface Markup {
  readonly source: string;
}

/** What may stand in a template. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (typeof content !== "object")
    return inert(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return "source" in content ? content.source : content.map(sourceOf).join("");
}

/** A template whose values stay text, in an element or in a quoted attribute. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { source: parts.reduce((source, part, at) => source + sourceOf(values[at - 1]) + part) };
}
