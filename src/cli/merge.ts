import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { PawlError } from "../errors.ts";
import type { Answer } from "../gate.ts";
import { parseBaseline, printBaseline } from "../ratchet/format.ts";
import { mergeBaselines, type Sides } from "../ratchet/merge.ts";
import type { Baseline } from "../ratchet/model.ts";
import { baselinePath, readBaselineText, replaceBaselineText } from "../ratchet/store.ts";
import { gitFor } from "../repo/tree.ts";
import { decode } from "../text.ts";
import { unlessUnreadable } from "./at-base.ts";
import { listingsNamed } from "./run-gates.ts";
import type { Session } from "./session.ts";

/** The merged text. A base is absent where both sides created the file. */
async function mergeTexts(texts: Sides<string>, session: Session): Promise<string> {
  const ours = parseBaseline(texts.ours, "our baseline");
  const theirs = parseBaseline(texts.theirs, "their baseline");
  const nothing: Baseline = { ...ours, rules: {}, settings: {}, entries: [], widenings: [] };
  const base = texts.base.trim() ? parseBaseline(texts.base, "the common baseline") : nothing;
  const gate = await listingsNamed([ours.gate], session)[0]!.load();
  // The config may be in conflict too, so each side's recorded settings are asked first.
  const configs = [
    ...[ours, theirs, base].map(({ settings }) => gate.recall?.(settings)),
    await unlessUnreadable(() => session.config().section(gate.name, gate.schema)),
    gate.schema.safeParse({}).data,
  ];
  const rules = configs.flatMap((config) => (config === undefined ? [] : gate.rules(config)));
  return printBaseline(mergeBaselines({ base, ours, theirs }, { rules, proofs: gate.proofs }));
}

/** Git's merge driver: the result replaces `ours`. A file that cannot be merged as a baseline is merged as text. */
export async function mergeDriver(paths: Sides<string>, session: Session): Promise<Answer> {
  const [base = "", ours = "", theirs = ""] = [paths.base, paths.ours, paths.theirs].map((path) => resolve(path));
  const read = (path: string): string => decode(readFileSync(path));
  const texts = { base: read(base), ours: read(ours), theirs: read(theirs) };
  const merged = await mergeTexts(texts, session).catch((error: unknown) => {
    const labels = ["-L", "ours", "-L", "base", "-L", "theirs"];
    if (gitFor("the merge driver", session.repo).attempt(["merge-file", ...labels, ours, base, theirs]).status !== 0)
      throw error;
  });
  if (merged !== undefined) writeFileSync(ours, merged);
  return { data: { merged: paths.ours }, lines: [] };
}

/** Mends each conflicted baseline from the index's three stages, and stages the result. */
export async function resolveBaselines(session: Session): Promise<Answer> {
  const { repo } = session;
  const git = gitFor("pawl resolve", repo);
  const resolved: string[] = [];
  for (const { name } of session.listings) {
    const path = baselinePath(name);
    const [base, ours, theirs] = git
      .objects([1, 2, 3].map((stage) => `:${stage}:./${path}`))
      .map((bytes) => bytes && decode(bytes));
    // Deleting a baseline gives up what it holds, so the side that kept it wins.
    const text =
      ours !== undefined && theirs !== undefined
        ? await mergeTexts({ base: base ?? "", ours, theirs }, session)
        : (ours ?? theirs);
    if (text === undefined) continue;
    if ((await replaceBaselineText(repo.root, name, readBaselineText(repo.root, name), text)) === "stale") {
      throw new PawlError("baseline", `${path} changed while it was being resolved; run this again`);
    }
    git.bytes(["add", "--", path]);
    resolved.push(path);
  }
  const lines = resolved.map((path) => `Merged and staged ${path}.`);
  return { data: { resolved }, lines: lines.length > 0 ? lines : ["No baseline is in conflict."] };
}
