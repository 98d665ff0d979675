import { BYTES_PER_TOKEN, estimateTokens } from "../../src/kernel/messages.ts";
import { wireTool } from "../../src/kernel/providers/openai.ts";
import type { ToolSpec } from "../../src/kernel/providers/provider.ts";
import type { Table } from "../../src/report/report.ts";
import { percent, type Control, type Figure, type Reading } from "../figures/figure.ts";

export const PLACES = ["head", "middle", "tail"] as const;
const MOST_LISTED = 5;

/** Where a tool is added. */
export type Place = (typeof PLACES)[number];

/** The part of a request that comes before its messages. */
export interface Prefix {
  tools: readonly ToolSpec[];
  system: string;
}

/** A prefix, and what it becomes with one more tool. */
export interface Surface {
  name: string;
  prefix: Prefix;
  added: Record<Place, Prefix>;
  floor?: string | undefined;
}

/** A list with one more item. */
export function withItem<T>(items: readonly T[], item: T, place: Place): T[] {
  return items.toSpliced({ head: 0, middle: items.length >> 1, tail: items.length }[place], 0, item);
}

const wireOf = (tools: readonly ToolSpec[]): string => JSON.stringify(tools.map(wireTool));

/** Tools first, and then the system prompt. */
export function textOf({ tools, system }: Prefix): string {
  return wireOf(tools) + system;
}

/** How many tokens of a prefix a cache could still serve for another. */
export function keptOf(before: Prefix, after: Prefix): number {
  const [old, changed] = [Buffer.from(textOf(before)), Buffer.from(textOf(after))];
  const parts = old.findIndex((byte, at) => byte !== changed[at]);
  return parts < 0 ? estimateTokens(textOf(before)) : Math.floor(parts / BYTES_PER_TOKEN);
}

function bySize({ prefix }: Surface): { name: string; tokens: number }[] {
  const sizes = prefix.tools.map((tool) => ({
    name: tool.name,
    tokens: estimateTokens(JSON.stringify(wireTool(tool))),
  }));
  return sizes.toSorted((a, b) => b.tokens - a.tokens);
}

/** A surface's size, and how much of it survives each addition. */
export function readingOf(surface: Surface): Reading {
  const { name, prefix, added, floor } = surface;
  const largest = bySize(surface)[0]!;
  const whole = estimateTokens(textOf(prefix));
  const kept = PLACES.map((place): Figure => {
    const value = keptOf(prefix, added[place]);
    return { name: `kept, ${place}`, value, share: percent(value, whole) };
  });
  const figures: Figure[] = [
    { name: "tools", value: prefix.tools.length },
    { name: "schemas", value: estimateTokens(wireOf(prefix.tools)), unit: "tokens", rule: "cost" },
    { name: "largest", value: largest.tokens, unit: "tokens", rule: "cost", note: largest.name },
    ...kept,
  ];
  return { arm: name, figures, floor };
}

/** Where the tool goes must matter. */
export function controlOf({ name, prefix, added }: Surface): Control {
  const values: Control["values"] = [keptOf(prefix, added.tail), keptOf(prefix, added.head)];
  return { of: `the prefix kept of ${name}`, between: ["the tail", "the head"], values };
}

/** The tools that are most worth trimming. */
export function largestOf(surface: Surface): Table {
  const whole = estimateTokens(wireOf(surface.prefix.tools));
  const rows = bySize(surface).map(({ name, tokens }) => [name, String(tokens), `${percent(tokens, whole)}%`]);
  return {
    title: `The largest tools of ${surface.name}`,
    columns: ["Tool", "Tokens", "Share"],
    rows: rows.slice(0, MOST_LISTED),
  };
}
