import { patternText } from "../../../src/config/globs.ts";
import type { CommentFact } from "../../../src/source/facts.ts";
import { commentHit } from "../comment-hits.ts";
import { defineRule, type FileHit } from "../rule.ts";

const TICKET = String.raw`#\d+|\b(?!(?:UTF|SHA|ISO|ES)-)[A-Z][A-Z0-9]+-\d+\b|https?://\S+`;

// In capitals it counts anywhere but in quotes or a sentence about markers. In any case it counts as a line's label.
const CAPITALS = /(?<![\w`'"./-]|\b(?:a|an|the|this|that|no|any|each|of) )(FIXME|TODO|HACK)(?![\w`'"/]|\.\w)/;
const LABEL = /^[-*/\s]*(?:@(fixme|todo|hack)\b|(fixme|todo|hack)(?:\s*[:(]|\s+-|$))/i;

function markerIn(text: string): string | undefined {
  if (!/todo|fixme|hack/i.test(text)) return undefined;
  const found = CAPITALS.exec(text) ?? LABEL.exec(text);
  return (found?.[1] ?? found?.[2])?.toUpperCase();
}

function hitsIn({ line, text }: CommentFact, ticket: RegExp): FileHit[] {
  const markers = text.map(markerIn);
  return markers.flatMap((marker, at) => {
    if (marker === undefined) return [];
    let end = at + 1;
    while (text[end] && !markers[end]) end++;
    if (marker !== "FIXME" && ticket.test(text.slice(at, end).join(" "))) return [];
    const fault = marker === "FIXME" ? "this is left to fix" : "this names no ticket";
    return [commentHit(line + at, [text[at]!], (subject) => `${fault}: ${subject}`)];
  });
}

export const marker = defineRule({
  name: "marker",
  enabled: "default",
  wants: "No FIXME is left, and each TODO or HACK names a ticket in its paragraph.",
  fix: "Do the work, or file it and name the ticket, as in `TODO(#123)`.",
  options: () => ({
    ticket: patternText().optional().describe("What a ticket looks like. By default `#123`, `ABC-123` or a URL."),
  }),
  create(options) {
    const ticket = new RegExp(options.ticket ?? TICKET);
    return {
      sabotage: () => ({ fault: "a FIXME", append: "// FIXME planted\n" }),
      file: ({ facts }) => facts.comments.flatMap((comment) => hitsIn(comment, ticket)),
    };
  },
});
