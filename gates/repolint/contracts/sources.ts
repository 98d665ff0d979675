import { matchGlobs, type PathTest } from "../../../src/config/globs.ts";
import { PawlError } from "../../../src/errors.ts";
import type { GateContext } from "../../../src/gate.ts";
import { canonical, type Json } from "../../../src/json.ts";
import type { Cache } from "../../../src/repo/cache.ts";
import { Git } from "../../../src/repo/git.ts";
import { overlay, type Edits } from "../../../src/repo/overlay.ts";
import { readText, TOO_LARGE, type Content, type Snapshot } from "../../../src/repo/snapshot.ts";
import { isSource } from "../../../src/source/dialect.ts";
import type { FactStore } from "../../../src/source/fact-store.ts";
import type { Facts } from "../../../src/source/facts.ts";
import { loadFacts } from "../../../src/source/load-facts.ts";
import type { Topic } from "../../../src/source/outline.ts";
import { unpack } from "../../../src/source/packed.ts";
import type { ParserPool } from "../../../src/source/pool.ts";
import { foreignByName } from "../../../src/source/roles.ts";
import { decode } from "../../../src/text.ts";
import { NO_INPUT } from "../inputs.ts";

const BATCH_FILES = 400;
const SNIFFED_BYTES = 8000;

/** One file, as a scan sees it. A binary file has no text, and only source that parsed has facts. */
export interface Scanned {
  path: string;
  bytes: Uint8Array;
  text: string;
  facts?: Facts | undefined;
}

/** A question about each file, whose answer depends on that file alone. */
export interface Scan<T> {
  /** Tells it from the rule's other scans. */
  name: string;
  /** A quick test. A file that fails it is not parsed and has no answer. */
  wants?(text: string, path: string): boolean;
  /** What source files are parsed for. */
  parse?: Topic | "facts";
  answer(file: Scanned): T[];
}

/** The answers of scans, by scan and path, with the id of the content that they are for. */
export type Answers = Record<string, [id: string, answers: unknown[]]>;

/** A file that is too large is known to be left out. Any other that cannot be read would pass unseen. */
function isRead(content: Content): content is Extract<Content, { id: string }> {
  if ("bytes" in content || content.error === TOO_LARGE) return "bytes" in content;
  throw new PawlError("measurement", `${content.path} was not searched: ${content.error}`);
}

/** What the contract rules of one run share. */
export interface Workbench {
  context: GateContext;
  snapshot: Snapshot;
  paths: string[];
  /** Under recalled settings, the commands and outside files that the current config names too. */
  trusted: Set<string> | undefined;
  store: FactStore;
  pool: ParserPool;
}

/** All that one contract rule may read. It notes what was read, and the rule's verdict holds while that does. */
export class Sources implements Snapshot {
  readonly reads = new Set<string>();
  readonly answers: Answers = {};
  /** The rule looked beyond the snapshot, so its verdict cannot be kept. */
  volatile = false;
  readonly #bench: Workbench;
  readonly #earlier: Answers;

  constructor(bench: Workbench, earlier: Answers = {}) {
    this.#bench = bench;
    this.#earlier = earlier;
  }

  get root(): string {
    return this.#bench.context.root;
  }

  get cache(): Cache {
    return this.#bench.context.cache;
  }

  /** The same files with some of them changed. */
  edited(edits: Edits): Sources {
    const snapshot = overlay(this.#bench.snapshot, edits);
    return new Sources({ ...this.#bench, snapshot, paths: snapshot.list(() => true) }, this.answers);
  }

  list(wanted: PathTest): string[] {
    return this.#bench.paths.filter(wanted).toSorted();
  }

  /** The project's own files: no installed or vendored package, and none of Pawl's records. */
  own(wanted: PathTest): string[] {
    return this.list(
      (path) => wanted(path) && !NO_INPUT.test(path) && path !== "pawl.json" && foreignByName(path) !== "vendored",
    );
  }

  /** The files that some globs name. Each glob must match one. */
  matching(globs: string[], setting: string, wanted: PathTest = () => true): string[] {
    const paths = this.own(matchGlobs(globs)).filter(wanted);
    const idle = globs.find((glob) => !paths.some(matchGlobs([glob])));
    if (idle) throw new PawlError("nothing-measured", `no files match "${idle}" in repolint.rules.${setting}`);
    return paths;
  }

  id(path: string): string | undefined {
    this.reads.add(path);
    return this.#bench.snapshot.id(path);
  }

  read(paths: string[]): Content[] {
    for (const path of paths) this.reads.add(path);
    return this.#bench.snapshot.read(paths);
  }

  text(path: string): string {
    return readText(this, path) ?? "";
  }

  /** The facts of source files, or one topic of their outlines. */
  async parsed(paths: string[], what: Topic | "facts"): Promise<Map<string, Facts>> {
    const { store, pool: lent } = this.#bench;
    const found = new Map<string, Facts>();
    const topic = what === "facts" ? undefined : what;
    await loadFacts(paths, this, store, (path, _, packed) => found.set(path, unpack(packed)), { topic, lent });
    return found;
  }

  /** The answers for some files, in their order. Only files that changed since the last run are read. */
  async scan<T>(paths: string[], scan: Scan<T>): Promise<T[]> {
    const keyOf = (path: string): string => `${scan.name}\0${path}`;
    const changed = paths.filter((path) => {
      const known = this.#earlier[keyOf(path)];
      this.reads.add(path);
      if (known && known[0] === this.id(path)) this.answers[keyOf(path)] = known;
      return !this.answers[keyOf(path)];
    });
    for (let at = 0; at < changed.length; at += BATCH_FILES) {
      const contents = this.read(changed.slice(at, at + BATCH_FILES)).filter(isRead);
      const answers = await this.#answer(contents, scan);
      for (const { path, id } of contents) this.answers[keyOf(path)] = [id, answers.get(path) ?? []];
    }
    return paths.flatMap((path) => (this.answers[keyOf(path)]?.[1] ?? []) as T[]);
  }

  async #answer<T>(contents: { path: string; bytes: Uint8Array }[], scan: Scan<T>): Promise<Map<string, T[]>> {
    const files = contents
      .map(({ path, bytes }) => ({
        path,
        bytes,
        text: bytes.subarray(0, SNIFFED_BYTES).includes(0) ? "" : decode(bytes),
      }))
      .filter(({ text, path }) => scan.wants?.(text, path) ?? true);
    const parsed = scan.parse && (await this.parsed(files.map(({ path }) => path).filter(isSource), scan.parse));
    return new Map(
      files.map((file) => {
        const facts = parsed?.get(file.path);
        return [file.path, scan.answer({ ...file, facts: facts?.failure ? undefined : facts })];
      }),
    );
  }

  /** Whether the rule may run this command or read this file from the disk. A revision never may. */
  mayReach(thing: Json): boolean {
    const { context, trusted } = this.#bench;
    this.volatile = true;
    return (context.view === "working" || context.view === "trial") && (trusted?.has(canonical(thing)) ?? true);
  }

  /** Whether the rule may read a file from the disk that only ever tightens it. A revision may, but a base may not. */
  mayConsult(path: string): boolean {
    const { context, trusted } = this.#bench;
    this.volatile = true;
    return context.view !== "base" && (trusted?.has(canonical(path)) ?? true);
  }

  /** In a pre-push hook, the commits that are leaving, as `git log` takes them. */
  get outgoing(): string[] | undefined {
    return this.#bench.context.outgoing;
  }

  /** Whether a file is as a selfcheck wrote it, and not as it is on the disk. */
  async isPlanted(path: string): Promise<boolean> {
    const { context, snapshot } = this.#bench;
    return context.view === "trial" && (await context.workingTree()).id(path) !== snapshot.id(path);
  }

  /** Those of some files that git tracks. Outside a checkout, nothing is known. */
  tracked(paths: string[]): string[] | undefined {
    const { view, root } = this.#bench.context;
    this.volatile ||= paths.length > 0;
    if (paths.length === 0) return paths;
    if (view === "stored" || view === "base") return paths.filter((path) => this.id(path) !== undefined);
    const { status, stdout } = new Git(root).attempt(["ls-files", "-z"]);
    const known = new Set(stdout.toString().split("\0"));
    return status === 0 ? paths.filter((path) => known.has(path)) : undefined;
  }
}
