import * as z from "zod";
import { groupBy, memoize } from "../../src/groups.ts";
import { sketch } from "../../src/ratchet/sketch.ts";
import type { Hit } from "./check.ts";
import { apca, hex, nearestPassing, spanOf, type Colour, type Pair } from "./colour.ts";
import { selectorsIn, subjectOf } from "./names.ts";
import { MARKS } from "./page/marks.ts";
import { elementOf, type TreeNode } from "./paint/snapshot.ts";
import type { Text } from "./paint/texts.ts";
import type { Judged, Survey } from "./survey.ts";
import type { Unloaded } from "./traffic.ts";

/** A finding before it is known in which state of which page. */
export const noteSchema = z.object({
  rule: z.string(),
  subject: z.string(),
  value: z.number(),
  limit: z.number().optional(),
  message: z.string(),
  sketch: z.string().optional(),
  details: z.record(z.string(), z.union([z.string(), z.number(), z.null()])),
});

export type Note = z.infer<typeof noteSchema> & {
  source?: { text: Text; piece: number | undefined };
  picture?: string | undefined;
};

const QUOTED = 40;
const SHOWN_STEPS = 3;

/** Words a survey's results. */
export class Notary {
  readonly #redact: (text: string) => string;
  readonly #selectorOf: (element: TreeNode) => string;
  readonly #suggestions = new Map<string, string | undefined>();

  constructor({ scenery }: Survey, redact: (text: string) => string) {
    const selectors = memoize(() => selectorsIn(scenery.stages.map(({ sheet }) => sheet)));
    this.#redact = redact;
    this.#selectorOf = (element) => selectors(undefined)(element);
  }

  #about(element: TreeNode, pseudo = "", content = "") {
    const words = this.#redact(content).replace(/\s+/g, " ").trim();
    const text = words.length > QUOTED ? `${[...words].slice(0, QUOTED).join("")}…` : words;
    const selector = this.#selectorOf(element) + pseudo;
    const short = selector.split(" > ").slice(-SHOWN_STEPS).join(" > ");
    return {
      subject: this.#redact(subjectOf(element)) + pseudo,
      sketch: words ? sketch(`${element.name} ${words}`) : undefined,
      named: text ? `"${text}" in ${short}` : short,
      details: { selector, ...(text && { text }) },
    };
  }

  #advise(ink: Colour, span: [Colour, Colour], limit: number): { suggestion: string | null; advice: string } {
    const [darkest, lightest] = span.map(hex);
    const key = [hex(ink), darkest, lightest, limit].join();
    if (!this.#suggestions.has(key)) this.#suggestions.set(key, nearestPassing(ink, span, limit));
    const suggestion = this.#suggestions.get(key) ?? null;
    const grounds = darkest === lightest ? "that ground" : `all its grounds, from ${darkest} to ${lightest}`;
    return { suggestion, advice: suggestion ? `${suggestion} would pass` : `no ink passes on ${grounds}` };
  }

  /** A new colour would go to all of an element's texts, so `span` takes in those that pass too. */
  #contrast(text: Text, pair: Pair, by: string, span: [Colour, Colour]): Note {
    const { named, details, ...key } = this.#about(elementOf(text.node), text.pseudo, text.content);
    const { limit } = text;
    // Never rounded up, so that no failure reads as a pass.
    const ratio = Math.floor(pair.ratio * 100 + 1e-9) / 100;
    const [ink, ground, lc] = [hex(pair.ink), hex(pair.ground), apca(pair)];
    const { suggestion, advice } = this.#advise(pair.ink, span, limit);
    const message = `${named} has ${ratio}:1 and needs ${limit}:1: ${ink} on ${ground}, APCA Lc ${lc}; ${advice}`;
    return {
      rule: "contrast",
      ...key,
      value: ratio,
      limit,
      message,
      source: { text, piece: pair.piece },
      details: { ratio, ink, ground, apca: lc, suggestion, ...details, by },
    };
  }

  /** One note for each element and pseudo-element that fails, by its worst text, or that cannot be judged. */
  ofTexts(judged: Judged[]): Note[] {
    const notes: Note[] = [];
    const isAmiss = ({ text, verdict }: Judged): boolean => !("ratio" in verdict) || verdict.ratio < text.limit;
    const amiss = new Set(judged.filter(isAmiss).map(({ text }) => elementOf(text.node)));
    const own = judged.filter(({ text }) => amiss.has(elementOf(text.node)));
    for (const texts of groupBy(own, ({ text }) => elementOf(text.node).id + text.pseudo).values()) {
      const decided = texts.flatMap(({ verdict, ...rest }) => ("ratio" in verdict ? { verdict, ...rest } : []));
      const [worst] = decided.filter(isAmiss).toSorted((a, b) => a.verdict.ratio - b.verdict.ratio);
      const pairs = decided.map(({ verdict }) => verdict);
      if (worst) notes.push(this.#contrast(worst.text, worst.verdict, worst.by, spanOf(pairs)));
      const [open] = texts.flatMap(({ text, verdict }) => ("undecided" in verdict ? { text, ...verdict } : []));
      if (!open) continue;
      const message = `it cannot be judged, as ${open.undecided}`;
      notes.push(this.ofHit("undecided", { about: elementOf(open.text.node), message }, open.text));
    }
    return notes;
  }

  ofUnreached(about: TreeNode): Note {
    const text = about.attributes[MARKS.unreached];
    const cause = text
      ? `${text} is out of reach`
      : "another process draws it; start the Playwright server with --unsafe";
    return this.ofHit("undecided", { about, message: `it cannot be judged, as ${cause}` });
  }

  ofHit(rule: string, { about, message }: Hit, text?: Text): Note {
    if (typeof about === "string") return { rule, subject: this.#redact(about), value: 1, message, details: {} };
    const { named, ...rest } = this.#about(about, text?.pseudo, text?.content);
    return { rule, ...rest, value: 1, message: `${named}: ${message}` };
  }
}

/** An address without what differs between runs. */
export function addressOf(url: string, page: string): string {
  const { origin, protocol, hostname, pathname } = new URL(url);
  return (origin === new URL(page).origin ? "" : `${protocol}//${hostname}`) + pathname;
}

/** A style sheet that should have loaded. */
export function stylesheetNote({ url, cause }: Unloaded): Note {
  const message = `the style sheet ${url} did not load (${cause}), so the page was judged without it`;
  return { rule: "stylesheet", subject: url, value: 1, message, details: {} };
}
