import { posix } from "node:path";
import { isSource } from "../../../../src/source/dialect.ts";
import { commandOutput } from "../../../../src/repo/command.ts";
import { HOLE, type Shape } from "../../../../src/source/outline.ts";
import { isTest } from "../../../../src/source/roles.ts";
import type { Side } from "../../rules/parity.ts";
import { hasReferences, referencesIn, referenceTest } from "../references.ts";
import { type Sources } from "../sources.ts";
import { blanked, matchesIn, wildcards } from "../text.ts";
import { Evaluator } from "./evaluate.ts";
import { isJson } from "./json.ts";
import { NotUnderstood, type Located, type Member } from "./member.ts";

/** One side's members, under the name by which findings call it. */
export interface MemberSet {
  label: string;
  members: Member[];
  /** The arguments of calls whose value the source does not show. */
  unread?: Member[];
}

function sourceOf(shape: Shape): string {
  if (shape.is === "name") return shape.name;
  return shape.is === "unknown" ? shape.what : HOLE;
}

function reworded({ match, replace = [] }: Side, members: Member[]): Member[] {
  const filter = match === undefined ? undefined : new RegExp(match);
  const edits = replace.map(([pattern, by]) => [new RegExp(pattern, "g"), by] as const);
  return members.flatMap((member) => {
    const found = filter?.exec(member.text);
    const text = edits.reduce((now, [pattern, by]) => now.replace(pattern, by), found?.[1] ?? member.text);
    return found === null ? [] : [{ ...member, text }];
  });
}

/** Reads the sides of one rule's sets. */
export class Sides {
  readonly #sources: Sources;
  readonly #evaluator: Evaluator;
  readonly #rule: string;

  constructor(sources: Sources, rule: string) {
    this.#sources = sources;
    this.#evaluator = new Evaluator(sources);
    this.#rule = rule;
  }

  /** A side is one set, except that each JSON file of a glob is a set of its own. */
  async read(side: Side): Promise<MemberSet[]> {
    const sets = side.symbol ? await this.#symbol(side.symbol, side.take) : [await this.#single(side)];
    return sets.map((set) => {
      const members = reworded(side, set.members);
      if (members.length === 0) throw new NotUnderstood(`found no members in ${set.label}`);
      return { ...set, members };
    });
  }

  async #single(side: Side): Promise<MemberSet> {
    if (side.cases) return this.#cases(side.cases, side.take);
    if (side.calls) return this.#calls([side.calls].flat(), side.in!, side.argument ?? 1);
    if (side.regex !== undefined) return this.#regex(side.regex, side.in!);
    if (side.files) {
      const nameOf = (file: string): string => (side.match ? file : posix.parse(file).name);
      const members = this.#files(side.files).map((file) => ({ text: nameOf(file), file, line: 1 }));
      return { label: `the names of ${side.files.join(", ")}`, members };
    }
    const output = await commandOutput({ command: side.command!, timeout: side.timeout }, this.#sources.root);
    const members = output
      .split("\n")
      .flatMap((text) => (text.trim() ? [{ text: text.trim(), file: "pawl.json", line: 1 }] : []));
    return { label: `the output of \`${side.command!.join(" ")}\``, members };
  }

  /** Tests must not stand in for the product, so they count only where nothing else matches. */
  #files(globs: string[], wanted?: (path: string) => boolean): string[] {
    const files = globs.flatMap((glob) => {
      const all = this.#sources.matching([glob], this.#rule, wanted);
      return all.every(isTest) ? all : all.filter((path) => !isTest(path));
    });
    return [...new Set(files)];
  }

  async #take(found: Located[], take: Side["take"]): Promise<Member[]> {
    const members = (await Promise.all(found.map((each) => this.#evaluator.members(each)))).flat();
    if (take === "names") return members.map((member) => ({ ...member, text: member.name ?? member.text }));
    return take === "values" || take === "paths" ? this.#evaluator[take](members) : members;
  }

  async #symbol(label: string, take: Side["take"]): Promise<MemberSet[]> {
    const [glob = "", name = ""] = label.split(/#(.*)/);
    const files = this.#files([glob], (path) => isSource(path) || isJson(path));
    const lookUp = (file: string): Located => ({ file, shape: { is: "name", name, line: 0 } });
    if (files.every(isJson)) {
      const read = async (file: string): Promise<MemberSet> => ({
        label: name ? `${file}#${name}` : file,
        members: await this.#take([lookUp(file)], take ?? "paths"),
      });
      return Promise.all(files.map(read));
    }
    const declared = (await Promise.all(files.filter(isSource).map(this.#evaluator.symbols.declaredIn))).flat();
    const isNamed = wildcards([name]);
    const home = declared.find((each) => each.name === name.split(".")[0])?.file ?? files[0]!;
    const found = name.includes("*")
      ? declared
          .filter((each) => each.space === "value" && isNamed(each.name))
          .map(({ shape, file, name: own }) => ({
            file,
            shape: shape.is === "member" ? { ...shape, name: own } : shape,
          }))
      : [lookUp(home)];
    return [{ label, members: await this.#take(found, take) }];
  }

  async #cases(symbol: string, take: Side["take"]): Promise<MemberSet> {
    const [glob = "", name = ""] = symbol.split(/#(.*)/);
    const declared = (await Promise.all(this.#files([glob], isSource).map(this.#evaluator.symbols.declaredIn))).flat();
    const functions = declared.filter(({ space }) => space === "cases");
    const exact = functions.filter((each) => each.name === name);
    const found = exact.length > 0 ? exact : functions.filter((each) => each.name.endsWith(`.${name}`));
    if (found.length === 0) throw new NotUnderstood(`${glob} has no function ${name} with a switch`);
    return { label: `the cases of ${symbol}`, members: await this.#take(found, take) };
  }

  async #calls(names: string[], globs: string[], position: number): Promise<MemberSet> {
    const { mayBeIn, matches } = referenceTest(names);
    const calls = await this.#sources.scan(this.#files(globs, hasReferences), {
      name: `calls ${names.join()} ${position}`,
      wants: mayBeIn,
      parse: "references",
      answer(file) {
        const { path, facts } = file;
        if (!facts && isSource(path)) throw new NotUnderstood(`${path} was not parsed`);
        return referencesIn(file).flatMap((reference) => {
          const {
            args,
            names: [written],
            line,
          } = reference;
          const unseen: Shape | undefined = args && !facts ? { is: "unknown", what: `${written}(…)`, line } : undefined;
          const shape = args?.[position - 1] ?? unseen;
          return shape && matches(reference, path) ? [{ shape, file: path, line: reference.line }] : [];
        });
      },
    });
    const set = {
      label: `the calls of ${names.join(", ")} in ${globs.join(", ")}`,
      members: [] as Member[],
      unread: [] as Member[],
    };
    for (const { shape, file, line } of calls) {
      try {
        for (const member of await this.#take([{ shape, file }], undefined))
          set.members.push({ ...member, file, line });
      } catch (error) {
        if (!(error instanceof NotUnderstood)) throw error;
        set.unread.push({ text: sourceOf(shape), file, line });
      }
    }
    return set;
  }

  async #regex(source: string, globs: string[]): Promise<MemberSet> {
    const pattern = new RegExp(source, "gm");
    const members = await this.#sources.scan(this.#files(globs), {
      name: `regex ${source}`,
      wants: (text) => text.search(pattern) >= 0,
      parse: "regions",
      answer: ({ path, text, facts }) =>
        matchesIn(blanked(text, facts?.outline?.regions?.comments ?? []), pattern).map(({ match, line }) => ({
          text: match.slice(1).find((group) => group !== undefined) ?? match[0],
          file: path,
          line,
        })),
    });
    return { label: `the matches of /${source}/ in ${globs.join(", ")}`, members };
  }
}
