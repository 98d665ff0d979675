// What became of a baselined file that is no longer among the inputs.
import { memoize, once } from "../../src/groups.ts";
import type { Entry, Observation } from "../../src/ratchet/model.ts";
import { endsOf, similarity, sketch } from "../../src/ratchet/sketch.ts";
import { ignoreTest } from "../../src/repo/ignores.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { isModulePath } from "../../src/source/dialect.ts";
import { unparsed } from "./rules/unparsed.ts";

const ALIKE = 0.5;

/** Adds to the `foreign` files those that still stand in the tree, where a snapshot no longer lists them. */
export function exemptFiles(foreign: Map<string, string>, snapshot: Snapshot): NonNullable<Observation["exemptFiles"]> {
  const isIgnored = once(() => ignoreTest(snapshot));
  const get = memoize((file: string) => {
    const cause = foreign.get(file) ?? snapshot.unlisted?.(file);
    return cause === "ignored" && !isIgnored()(file) ? undefined : cause;
  });
  // Other clones lack an ignored file, and must keep the same record of it.
  return { get, has: (file) => get(file) !== undefined || isIgnored()(file), keys: () => foreign.keys() };
}

/** Whether an entry whose file is gone may live on in one that did not parse: it reads alike, or spells the subject. */
export function hidingTest(broken: string[], snapshot: Snapshot): (entry: Entry) => boolean {
  const contents = once(() =>
    broken.map((path) => {
      const text = readText(snapshot, path) ?? "";
      return { words: new Set(text.match(/[\w$]+/g)), whole: sketch(text) };
    }),
  );
  const sources = once(() => new Set(snapshot.list(isModulePath)));
  return ({ rule, file, subject, sketch: recorded = "" }) => {
    if (broken.length === 0 || rule === unparsed.name || !isModulePath(file) || sources().has(file)) return false;
    const spelt = subject === file ? undefined : subject.match(/[\w$]+/g);
    return contents().some(
      ({ words, whole }) => similarity(endsOf(recorded)[0]!, whole) >= ALIKE || spelt?.every((word) => words.has(word)),
    );
  };
}
