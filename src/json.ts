/** Anything that survives `JSON.stringify` unchanged. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

/** A JSON object. An `undefined` member is the same as an absent one. */
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Narrows to a plain object, leaving out arrays and null. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const SURROGATE = /[\ud800-\udfff]/;

/** Orders strings by code point, the same in every locale. */
export function byCodePoint(a: string, b: string): number {
  if (a === b) return 0;
  if (!SURROGATE.test(a) && !SURROGATE.test(b)) return a < b ? -1 : 1;
  let at = 0;
  while (a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** The one spelling of a value: members sorted, no spaces. */
export function canonical(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "";
  const members = membersOf(value).map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`);
  return `{${members.join(",")}}`;
}

/** An object's defined members, sorted by name. */
export function membersOf(object: JsonObject): [string, Json][] {
  const members = Object.entries(object).filter((member): member is [string, Json] => member[1] !== undefined);
  return members.toSorted(([a], [b]) => byCodePoint(a, b));
}

/** Deep equality that ignores the order of members. */
export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  return a === b || canonical(a) === canonical(b);
}
