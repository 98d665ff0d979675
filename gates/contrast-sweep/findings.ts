import * as z from "zod";
import { memoize } from "../../src/groups.ts";
import { sketch } from "../../src/ratchet/sketch.ts";
import type { Hit } from "./check.ts";
import { apca, hex, nearestPassing, type Pair } from "./colour.ts";
import { selectorsIn, subjectOf } from "./names.ts";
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

export type Note = z.infer<typeof noteSchema> & { source?: Text; picture?: string | undefined };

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

  #contrast(text: Text, pair: Pair, by: string): Note {
    const { named, details, ...key } = this.#about(elementOf(text.node), text.pseudo, text.content);
    const { limit } = text;
    // Never rounded up, so that no failure reads as a pass.
    const ratio = Math.floor(pair.ratio * 100 + 1e-9) / 100;
    const [ink, ground, lc] = [hex(pair.ink), hex(pair.ground), apca(pair)];
    if (!this.#suggestions.has(ink + ground + limit))
      this.#suggestions.set(ink + ground + limit, nearestPassing(pair, limit));
    const suggestion = this.#suggestions.get(ink + ground + limit) ?? null;
    const advice = suggestion ? `${suggestion} would pass` : "no ink passes on that ground";
    const message = `${named} has ${ratio}:1 and needs ${limit}:1: ${ink} on ${ground}, APCA Lc ${lc}; ${advice}`;
    return {
      rule: "contrast",
      ...key,
      value: ratio,
      limit,
      message,
      source: text,
      details: { ratio, ink, ground, apca: lc, suggestion, ...details, by },
    };
  }

  /** One note for each element and pseudo-element that fails, by its worst text, or that cannot be judged. */
  ofTexts(judged: Judged[]): Note[] {
    const notes = new Map<string, Note>();
    for (const { text, verdict, by } of judged) {
      if ("ratio" in verdict && verdict.ratio >= text.limit) continue;
      const element = elementOf(text.node);
      const note =
        "ratio" in verdict
          ? this.#contrast(text, verdict, by)
          : this.ofHit("undecided", { about: element, message: `it cannot be judged, as ${verdict.undecided}` }, text);
      const key = `${note.rule}${element.id}${text.pseudo}`;
      if (note.value < (notes.get(key)?.value ?? Infinity)) notes.set(key, note);
    }
    return [...notes.values()];
  }

  ofUnreached(about: TreeNode): Note {
    const cause =
      about.name === "use"
        ? "the text that it repeats is out of reach"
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
