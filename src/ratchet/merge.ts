import * as z from "zod";
import { PawlError } from "../errors.ts";
import { groupBy } from "../groups.ts";
import { sameJson, type Json, type JsonObject } from "../json.ts";
import { entryOfClaim, judgeEntries } from "./claims.ts";
import { wideningLine } from "./format.ts";
import { keyOf, pickKey, ruleOf, type Baseline, type Entry, type Key, type Rule, type Widening } from "./model.ts";
import { remainingRecords } from "./records.ts";
import type { Policy } from "./review.ts";
import { compareSettings, looserSettings, withSetting, type Proofs } from "./settings.ts";

/** The three versions of something. */
export interface Sides<T> {
  base: T;
  ours: T;
  theirs: T;
}

/** What one side made of each of the base's entries, and what it added. */
interface Fates {
  of: Map<Entry, Entry>;
  added: Entry[];
}

/** A rule that this Pawl does not know can be merged as long as only one side changed an entry. */
function unknownRule(name: string): Rule {
  return {
    name,
    kind: "debt",
    version: 0,
    value: z.custom<Json>(),
    compare: (a, b) => (sameJson(a, b) ? 0 : Number.NaN),
  };
}

function fatesOf(base: Entry[], side: Entry[], rules: Rule[]): Fates {
  const fates: Fates = { of: new Map(), added: [] };
  for (const { entry, finding } of judgeEntries(base, side, rules)) {
    if (entry && finding) fates.of.set(entry, entryOfClaim(finding));
    else if (finding) fates.added.push(entryOfClaim(finding));
  }
  return fates;
}

function tighterOf(ours: Entry, theirs: Entry, rule: Rule): Entry {
  const order = rule.compare(ours.value, theirs.value);
  if (Number.isNaN(order))
    throw new PawlError(
      "baseline",
      `both sides changed ${ours.subject} in ${ours.file}, and the rule ${rule.name} is not known here`,
    );
  return order < 0 ? theirs : ours;
}

/** A side that left an entry alone has no say. Where both changed it the tighter wins, under the key that it moved to. */
function mergeEntry(base: Entry, ours: Entry | undefined, theirs: Entry | undefined, rule: Rule): Entry | undefined {
  const keptValue = (side: Entry): boolean => sameJson(side.value, base.value);
  if (!ours || !theirs) {
    const left = ours ?? theirs;
    // Removing debt is the tightest change there is, and removing a level the loosest.
    return rule.kind === "level" && left && !keptValue(left) ? left : undefined;
  }
  const moved = [ours, theirs].find((side) => keyOf(side) !== keyOf(base));
  const valued = keptValue(ours) ? theirs : keptValue(theirs) ? ours : tighterOf(ours, theirs, rule);
  return { ...(moved ?? valued), value: valued.value };
}

/** Both sides may have added the same subject. They are then taken to mean the same findings, worst with worst. */
function mergeAdded(ours: Entry[], theirs: Entry[], rules: Rule[]): Entry[] {
  const [mine, other] = [groupBy(ours, keyOf), groupBy(theirs, keyOf)];
  return [...new Set([...mine.keys(), ...other.keys()])].flatMap((key) => {
    const [a = [], b = []] = [mine, other].map((side) =>
      side.get(key)?.toSorted((x, y) => ruleOf(x, rules)!.compare(x.value, y.value)),
    );
    return (a.length > b.length ? a : b).map((entry, at) =>
      a[at] && b[at] ? tighterOf(a[at], b[at], ruleOf(entry, rules)!) : entry,
    );
  });
}

/** Their changes, applied to our settings. Where both changed one, theirs wins only if it is provably tighter. */
function mergeSettings({ base, ours, theirs }: Sides<JsonObject>, proofs: Proofs): JsonObject {
  const ourChanges = compareSettings(base, ours, proofs);
  let merged = ours;
  for (const { setting, to } of compareSettings(base, theirs, proofs)) {
    const contested = ourChanges.find((change) =>
      change.setting.every((name, at) => at >= setting.length || name === setting[at]),
    );
    const path = contested && contested.setting.length < setting.length ? contested.setting : setting;
    const value =
      path === setting ? to : path.reduce<Json | undefined>((inner, name) => (inner as JsonObject)[name], theirs);
    const candidate = withSetting(merged, path, value);
    if (!contested || looserSettings(merged, candidate, proofs).length === 0) merged = candidate;
  }
  return merged;
}

function mergeVersions({ base, ours, theirs }: Sides<Baseline["rules"]>): Baseline["rules"] {
  const names = Object.keys({ ...ours, ...theirs }).filter(
    (name) => !(name in base) || (name in ours && name in theirs),
  );
  return Object.fromEntries(names.map((name) => [name, Math.max(ours[name] ?? 0, theirs[name] ?? 0)]));
}

/** Every record of either side. Those whose debt is gone are dropped later. */
function mergeRecords({ base, ours, theirs }: Sides<Widening[]>): Widening[] {
  const [old, mine, other] = [base, ours, theirs].map((records) => new Set(records.map(wideningLine)));
  const isKept = (line: string): boolean => !old!.has(line) || (mine!.has(line) && other!.has(line));
  return [...ours, ...theirs].filter((record) => isKept(wideningLine(record)));
}

/** Merges baselines three ways. The result is never looser than a side that changed the same thing. */
export function mergeBaselines(sides: Sides<Baseline>, known: Pick<Policy, "rules" | "proofs">): Baseline {
  const pick = <K extends keyof Baseline>(member: K): Sides<Baseline[K]> => ({
    base: sides.base[member],
    ours: sides.ours[member],
    theirs: sides.theirs[member],
  });
  const names = new Set(Object.values(pick("entries")).flatMap((entries: Entry[]) => entries.map(({ rule }) => rule)));
  const rules = [...names].map((name) => known.rules.find((rule) => rule.name === name) ?? unknownRule(name));
  // Counted entries are one object several times over, and each needs a fate of its own.
  const base = sides.base.entries.map((entry) => ({ ...entry }));
  const [ours, theirs] = [fatesOf(base, sides.ours.entries, rules), fatesOf(base, sides.theirs.entries, rules)];
  const entries = mergeAdded(ours.added, theirs.added, rules);
  const moves: [Key, Key][] = [];
  for (const entry of base) {
    const merged = mergeEntry(entry, ours.of.get(entry), theirs.of.get(entry), ruleOf(entry, rules)!);
    if (merged) entries.push(merged);
    if (merged && keyOf(merged) !== keyOf(entry)) moves.push([entry, pickKey(merged)]);
  }
  const policy = {
    gate: sides.ours.gate,
    rules,
    proofs: known.proofs,
    settings: mergeSettings(pick("settings"), known.proofs),
  };
  const widenings = remainingRecords(mergeRecords(pick("widenings")), {
    policy,
    entries,
    moves,
    stillExempt: () => true,
  });
  return { gate: policy.gate, rules: mergeVersions(pick("rules")), settings: policy.settings, entries, widenings };
}
