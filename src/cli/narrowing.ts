import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { suggest } from "../config/explain.ts";
import { matchGlobs } from "../config/globs.ts";
import { PawlError } from "../errors.ts";
import { narrowsTo, type Narrowing } from "../gate.ts";
import type { Movement } from "../ratchet/judge.ts";
import type { Key, Rule } from "../ratchet/model.ts";
import { changedFiles } from "../repo/changes.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import { gitFor } from "../repo/tree.ts";
import type { Flags } from "./flags.ts";
import type { Session } from "./session.ts";

/** A path typed in a subfolder is from there, unless it is only found from the root. */
function fromRoot(typed: string, root: string): string {
  const fixed = typed.replace(/[^/]*[*?{].*$/, "");
  const here = relative(root, resolve(typed));
  const outside = here.startsWith("..") || isAbsolute(here);
  const useRoot = !isAbsolute(typed) && (outside || (!existsSync(resolve(fixed)) && existsSync(resolve(root, fixed))));
  return (useRoot ? typed : here || ".").replaceAll(sep, "/");
}

/** What `--only`, `--rule` and `--changed` select. */
export class Selection implements Narrowing {
  readonly only: Narrowing["only"];
  readonly rules: Narrowing["rules"];
  readonly changed: Narrowing["changed"];
  readonly isWhole: boolean;
  readonly #globs: string[];
  readonly #matched = new Set<string>();

  private constructor(flags: Flags, root: string, changed: string[] | undefined) {
    this.#globs = flags.only?.map((typed) => fromRoot(typed, root)) ?? [];
    this.only = flags.only && matchGlobs(this.#globs);
    this.rules = flags.rule && new Set(flags.rule);
    this.changed = changed && new Set(changed);
    this.isWhole = !flags.only && !flags.rule && !changed;
  }

  static async of(flags: Flags, { repo, tree, base }: Session): Promise<Selection> {
    const changed = flags.changed
      ? await changedFiles(gitFor("--changed", repo), tree.revision, base?.tree.revision)
      : undefined;
    // The config and the baselines bear on every file.
    const isSweeping = changed?.some((path) => path === CONFIG_FILE || /^baselines\/[^/]+\.json$/.test(path));
    return new Selection(flags, repo.root, isSweeping ? undefined : changed);
  }

  /** Refuses a rule that is not among those in force. */
  checkRules(known: string[]): void {
    const unknown = [...(this.rules ?? [])].find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw new PawlError("usage", `--rule ${unknown}: no such rule is on; ${suggest(unknown, known)}`);
  }

  /** Whether `--only` selects any of one gate's files. It also notes which paths have found something. */
  selectsAny(files: string[]): boolean {
    const matched = this.#globs.filter((glob) => files.some(matchGlobs([glob])));
    for (const glob of matched) this.#matched.add(glob);
    return matched.length > 0;
  }

  /** Refuses a path that selected nothing in any gate. */
  checkPaths(): void {
    const idle = this.#globs.find((glob) => !this.#matched.has(glob));
    if (idle !== undefined) throw new PawlError("nothing-measured", `--only ${idle} matches no file that is judged`);
  }

  /** Tests whether a key is selected. */
  keyTest(rules: Rule[]): (key: Key) => boolean {
    const crossFile = new Set(rules.filter((rule) => rule.crossFile || rule.kind === "level").map(({ name }) => name));
    return ({ rule, file }) =>
      (this.rules?.has(rule) ?? true) && narrowsTo(crossFile.has(rule) ? { only: this.only } : this, file);
  }

  /** Tests whether a movement is selected. A move is selected by either end, and a split only as a whole. */
  movementTest(rules: Rule[], movements: Movement[]): (movement: Movement) => boolean {
    const selects = this.keyTest(rules);
    const touches = ({ entry, finding }: Movement): boolean => [entry, finding].some((key) => key && selects(key));
    const origins = new Set(movements.filter(touches).map(({ entry, splitFrom }) => entry ?? splitFrom));
    origins.delete(undefined);
    return (movement) => touches(movement) || origins.has(movement.entry ?? movement.splitFrom);
  }
}
