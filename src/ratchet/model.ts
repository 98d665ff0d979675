import type { ZodType } from "zod";
import { byCodePoint, type Json, type JsonObject } from "../json.ts";

/** What a finding or an entry is about. It holds no line number, so it survives edits elsewhere. */
export interface Key {
  rule: string;
  /** A POSIX path from the root. */
  file: string;
  subject: string;
  /** A scheme, platform or adapter, where one subject has a value for each. */
  variant?: string | undefined;
}

/** Some lines of a file, with what is wrong there. */
export interface Place {
  file: string;
  line: number;
  endLine?: number | undefined;
  message: string;
}

/** One thing that a gate measured. */
export interface Finding extends Key {
  line: number;
  value: Json;
  limit?: Json | undefined;
  message: string;
  /** What the message says, for a program to read. */
  details?: JsonObject | undefined;
  /** Puts an earlier value into words, where its JSON would read badly. */
  spell?: ((value: Json) => string) | undefined;
  /** Further places that explain it, such as uncovered lines. Every format shows them with a finding that blocks. */
  related?: Place[] | undefined;
  /** Other things in the file go by this subject too, so only similar content may share an entry. */
  ambiguous?: boolean | undefined;
  /** Why this is not reported, as in "generated". Such a finding matters only if it is baselined. */
  exemption?: string | undefined;
}

/** One accepted finding. */
export interface Entry extends Key {
  value: Json;
  sketch?: string | undefined;
}

/** The reason given for accepting a worse entry. `from` is absent for new debt, and `to` for a dropped level. */
export interface EntryWidening extends Key {
  from?: Json | undefined;
  to?: Json | undefined;
  exemption?: string | undefined;
  reason: string;
}

/** The reason given for loosening a setting. */
export interface SettingWidening {
  setting: string[];
  from?: Json | undefined;
  to?: Json | undefined;
  reason: string;
}

export type Widening = EntryWidening | SettingWidening;

/** What is committed for one gate. */
export interface Baseline {
  gate: string;
  /** The version of each rule that was on. */
  rules: Record<string, number>;
  settings: JsonObject;
  entries: Entry[];
  widenings: Widening[];
}

/**
 * `debt` is fixed when absent and fails under `--strict`. A `level` fails when absent.
 * An `absolute` finding always fails and is never baselined.
 */
export type RuleKind = "debt" | "level" | "absolute";

/** What the ratchet needs to know of a rule. It never looks inside a value itself. */
export interface Rule<Value extends Json = Json> {
  name: string;
  kind: RuleKind;
  /** Raise it when the rule starts to find more, so that a plain update may record what that uncovers. */
  version: number;
  value: ZodType<Value>;
  /** Positive when `after` is worse than `before`, negative when it is better. */
  compare(before: Value, after: Value): number;
  /** Whether a worse value is within the slack. */
  tolerates?(before: Value, after: Value): boolean;
  /** For a value that allows more than `compare` sees: whether a changed entry claims more than the run or the base backs. */
  overstates?(claimed: Value, measured: Value, atBase: Value | undefined): boolean;
  /** How far a value is over its limit. With it, the pieces of a split subject share one entry's allowance. */
  excess?(value: Value, limit: Json | undefined): number;
  /** For a level: one that has no entry yet holds. By default it fails until an update records it. */
  holdsUnrecorded?: boolean | undefined;
  /** A weight by which `list` puts the worst findings of all rules first. */
  severity?(value: Value, limit: Json | undefined): number;
  /** A change to one file can cause a finding in another, so `--changed` keeps this rule everywhere. */
  crossFile?: boolean | undefined;
  /** The subject is a second file, and the sketch is that of both ends. */
  edge?: boolean | undefined;
}

/** What a gate saw, as far as judging goes. */
export interface Observation<F extends Finding = Finding> {
  findings: F[];
  /** The findings that have an `exemption`. They are asked for only when an entry is missing. */
  exempt?(): F[];
  /** The files that were judged, before any narrowing. */
  files?: string[];
  /** The files that are exempt by their own content or place rather than by a setting, each with why. */
  exemptFiles?: Pick<Map<string, string>, "get" | "has" | "keys">;
  /** Whether an entry that nothing matches may live on where this run could not look. It is then kept. */
  mayHide?(entry: Entry): boolean;
  /** Whether this run would have found that key. Only such entries can be gone. */
  inScope(key: Key): boolean;
  /** A sketch of the finding's content. It is asked for only when something moved. */
  sketch?(finding: F): string | undefined;
  /** Whether a file is there. An edge follows only a file that has left its old path. */
  exists?(file: string): boolean;
}

/** The identity of a finding or an entry. */
export function keyOf(key: Key): string {
  return `${key.rule}\0${key.file}\0${key.subject}\0${key.variant ?? ""}`;
}

/** Only the members that identify it. */
export function pickKey({ rule, file, subject, variant }: Key): Key {
  return { rule, file, subject, variant };
}

/** The entry that accepts a finding as it is. */
export function entryOf(finding: Finding, observation: Observation): Entry {
  return { ...pickKey(finding), value: finding.value, sketch: observation.sketch?.(finding) };
}

/** The rule of a finding, an entry or a record, if it is on. */
export function ruleOf({ rule }: Key, rules: Rule[]): Rule | undefined {
  return rules.find(({ name }) => name === rule);
}

/** The order of a baseline. */
export function byKey(a: Key, b: Key): number {
  return (
    byCodePoint(a.rule, b.rule) ||
    byCodePoint(a.file, b.file) ||
    byCodePoint(a.subject, b.subject) ||
    byCodePoint(a.variant ?? "", b.variant ?? "")
  );
}

/** Tells the two kinds of record apart. */
export function isSettingWidening(widening: Widening): widening is SettingWidening {
  return "setting" in widening;
}
