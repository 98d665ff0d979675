import { canonical, isObject, sameJson, type Json, type JsonObject } from "../json.ts";

/** One setting that differs from the recorded one. */
export interface SettingChange {
  setting: string[];
  from: Json | undefined;
  to: Json | undefined;
  tighter: boolean;
}

/** The objects that hold a setting before and after, for a proof that needs its neighbours. */
export interface Holders {
  from: JsonObject;
  to: JsonObject;
}

/** Whether a change of one setting is provably no looser. `undefined` is an absent setting. */
export type Proof = (from: Json | undefined, to: Json | undefined, holders: Holders) => boolean;

/** Proofs by dotted setting name, where `*` is any one name. A change that none proves is a widening. */
export type Proofs = Record<string, Proof>;

function within(part: Json | undefined, whole: Json | undefined): boolean {
  const known = new Set(Array.isArray(whole) ? whole.map(canonical) : []);
  return part === undefined || (Array.isArray(part) && part.every((item) => known.has(canonical(item))));
}

/** The usual proofs: a setting is tighter when it is… */
export const tighterWhen = {
  lower: (from, to) => typeof from === "number" && typeof to === "number" && to <= from,
  higher: (from, to) => typeof to === "number" && (from === undefined || (typeof from === "number" && to >= from)),
  fewer: (from, to) => within(to, from),
  more: (from, to) => within(from, to),
  added: (from) => from === undefined,
  off: (_, to) => !to,
  on: (_, to) => to === true,
} satisfies Record<string, (from: Json | undefined, to: Json | undefined) => boolean>;

function proofFor(setting: string[], proofs: Proofs): Proof | undefined {
  return Object.entries(proofs).find(([pattern]) => {
    const names = pattern.split(".");
    return names.length === setting.length && names.every((name, at) => name === "*" || name === setting[at]);
  })?.[1];
}

function member(object: JsonObject, name: string): Json | undefined {
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

/** Every setting that differs, with whether it is provably tighter. */
export function compareSettings(
  before: JsonObject,
  after: JsonObject,
  proofs: Proofs,
  path: string[] = [],
): SettingChange[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].toSorted().flatMap((name): SettingChange[] => {
    const setting = [...path, name];
    const from = member(before, name);
    const to = member(after, name);
    if (isObject(from) && isObject(to)) return compareSettings(from, to, proofs, setting);
    if (sameJson(from, to)) return [];
    return [
      { setting, from, to, tighter: proofFor(setting, proofs)?.(from, to, { from: before, to: after }) ?? false },
    ];
  });
}

/** The settings that differ and are not provably tighter. */
export function looserSettings(before: JsonObject, after: JsonObject, proofs: Proofs): SettingChange[] {
  return compareSettings(before, after, proofs).filter(({ tighter }) => !tighter);
}

/** A copy of the settings with one of them replaced. */
export function withSetting(settings: JsonObject, [name, ...rest]: string[], value: Json | undefined): JsonObject {
  if (name === undefined) return settings;
  const inner = member(settings, name);
  return { ...settings, [name]: rest.length > 0 ? withSetting(isObject(inner) ? inner : {}, rest, value) : value };
}
