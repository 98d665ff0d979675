// A report's paths rarely start at our root. Each way of turning one into a file here is a move: take a prefix off,
// put a folder on. One report is made by few moves, so the move that explains most of its paths settles each doubt.
import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { folderOf } from "../../src/source/resolve/paths.ts";
import { endingsOf, type FileIndex } from "./file-index.ts";
import type { FileCoverage, Report } from "./report.ts";

/** Where one file of a report is. */
export interface Location {
  /** The files that it may be. Several mean that the report does not say which. */
  found: string[];
  /** If none: where it would be, going by the rest of the report. */
  expected: string[];
}

interface Move {
  off: string;
  /** Empty, or a folder with its slash. */
  on: string;
  /** How near `on` is to the report, or 0 if the report does not lie below it. */
  nearness: number;
  votes: number;
  /** It is the only explanation of some path. */
  needed: boolean;
  /** It was first seen to join two paths that have only a file name in common. */
  thin: boolean;
}

type Option = [file: string, move: Move];

const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;

function withoutScheme(name: string): string {
  if (!name.startsWith("file://")) return name;
  return unescapeUrl(name.slice("file://".length)).replace(/^\/(?=[a-z]:)/i, "");
}

/** The paths that a file's name may stand for, one for each `<source>` of the report. */
function spellingsOf({ name }: FileCoverage, sources: string[], index: FileIndex): string[] {
  const path = withoutScheme(name);
  const folders = ABSOLUTE.test(path) || sources.length === 0 ? [""] : sources;
  return [...new Set(folders.map((folder) => index.respell(posix.join(folder, path))))];
}

function byStrength(a: Move, b: Move): number {
  const anchored = Number(b.nearness > 0) - Number(a.nearness > 0);
  return b.votes - a.votes || anchored || a.off.length - b.off.length || b.nearness - a.nearness;
}

/** Finds the files of one report. */
class Locator {
  readonly #index: FileIndex;
  readonly #root: string;
  #speltRoot: string | undefined;
  /** The root and the folders down to the report's, each with its slash. */
  readonly #around = [""];
  readonly #moves = new Map<string, Move>();
  /** The strongest move onto a folder around the report, by what it takes off. */
  readonly #anchors = new Map<string, Move>();

  constructor(report: Report, root: string, index: FileIndex) {
    this.#index = index;
    this.#root = `${root.replaceAll("\\", "/").replace(/\/$/, "")}/`;
    const folder = folderOf(report.path);
    for (const name of folder ? folder.split("/") : []) this.#around.push(`${this.#around.at(-1)}${name}/`);
  }

  /** The nearest folder around the report that has all of these paths. No move could get more votes. */
  homeOf(paths: string[]): string | undefined {
    return this.#around.findLast((folder) => paths.every((path) => this.#index.all.has(folder + path)));
  }

  /** The ways of reading one path, each of which gets its vote. */
  propose(path: string, groups: string[]): Option[] {
    if (this.#fromRoot(path) !== undefined || INSTALLED.test(path)) return [];
    const options = new Map<string, Option>();
    const offer = (file: string, ending: string): void => {
      if (!options.has(file)) options.set(file, [file, this.#move(path, file, ending)]);
    };
    const endings = endingsOf(path);
    for (const ending of endings)
      for (const folder of this.#around) if (this.#index.all.has(folder + ending)) offer(folder + ending, ending);
    // A bare file name in common is no evidence, unless the report gives no more.
    const longest = endings.find((ending) => this.#index.endingIn(ending).length > 0);
    const isEvidence = longest !== undefined && (longest === path || longest.includes("/"));
    // What the report's own package has needs no weighing against every other package's namesake.
    if (isEvidence && !this.#around.some((folder) => folder !== "" && options.has(folder + longest)))
      for (const file of this.#likeliest(this.#index.endingIn(longest), groups)) offer(file, longest);
    for (const [, move] of options.values()) {
      move.votes++;
      move.needed ||= options.size === 1;
    }
    return [...options.values()];
  }

  /** Ends the voting. */
  settle(): void {
    const moves = [...this.#moves.values()].toSorted(byStrength);
    // One file name in common is chance, where the report has a better move.
    if (moves[0] && moves[0].votes > 1) for (const move of moves) if (move.thin && move.votes === 1) move.votes = 0;
    for (const move of moves)
      if (move.votes > 0 && move.nearness > 0 && !this.#anchors.has(move.off)) this.#anchors.set(move.off, move);
  }

  /** The paths that the strongest move gives. They need not exist: a deleted file must not become its namesake. */
  choose(path: string, options: Option[]): string[] {
    if (INSTALLED.test(path)) return [];
    const own = this.#fromRoot(path);
    if (own !== undefined) return [own];
    const implied = endingsOf(path).flatMap((ending): Option[] => {
      const move = this.#anchors.get(path.slice(0, -ending.length));
      const file = move && !ABSOLUTE.test(ending) ? posix.join(move.on, ending) : undefined;
      return file && !file.startsWith("../") ? [[file, move!]] : [];
    });
    const [best, ...others] = [...(options.length > 0 ? options : this.#vouchedFor(path)), ...implied]
      .filter(([, move]) => move.votes > 0)
      .toSorted(([, a], [, b]) => byStrength(a, b));
    if (!best) return [];
    const isRival = ([, move]: Option): boolean =>
      best[1].nearness === 0 && move.nearness === 0 && (move.needed || move.votes === best[1].votes);
    return [best, ...others.filter(isRival)].map(([file]) => file);
  }

  #fromRoot(path: string): string | undefined {
    // Windows spells a drive's letter in either case.
    const root = (this.#speltRoot ??= this.#index.respell(this.#root));
    return path.slice(1).startsWith(root.slice(1)) && path[0]!.toLowerCase() === root[0]!.toLowerCase()
      ? path.slice(root.length)
      : undefined;
  }

  /** The files that share only their name with a path, by a move that other paths have shown. */
  #vouchedFor(path: string): Option[] {
    const name = posix.basename(path);
    return this.#index.endingIn(name).flatMap((file): Option[] => {
      const move = this.#moves.get(`${path.slice(0, -name.length)}\0${file.slice(0, -name.length)}`);
      return move ? [[file, move]] : [];
    });
  }

  #move(path: string, file: string, ending: string): Move {
    const off = path.slice(0, -ending.length);
    const on = file.slice(0, -ending.length);
    let move = this.#moves.get(`${off}\0${on}`);
    if (!move) {
      const thin = off !== "" && !ending.includes("/");
      move = { off, on, nearness: this.#around.indexOf(on) + 1, votes: 0, needed: false, thin };
      this.#moves.set(`${off}\0${on}`, move);
    }
    return move;
  }

  /** Of several namesakes, those in the module that a JaCoCo group names and nearest to the report. */
  #likeliest(files: string[], groups: string[]): string[] {
    const tests = [
      ...groups.map((group) => (file: string) => `/${file}`.includes(`/${group}/`)),
      ...this.#around.map((folder) => (file: string) => file.startsWith(folder)),
    ];
    return tests.reduce((kept, test) => (kept.length > 1 && kept.some(test) ? kept.filter(test) : kept), files);
  }
}

/** The paths that each file's spellings lead to, after all of them have voted. */
function follow(spelled: [FileCoverage, string[]][], locator: Locator): [FileCoverage, string[]][] {
  const home = locator.homeOf(spelled.flatMap(([, paths]) => paths));
  if (home !== undefined) return spelled.map(([file, paths]) => [file, paths.map((path) => home + path)]);
  const proposals = spelled.map(([{ groups }, paths]) => paths.map((path) => locator.propose(path, groups)));
  locator.settle();
  return spelled.map(([file, paths], at) => [
    file,
    paths.flatMap((path, way) => locator.choose(path, proposals[at]![way]!)),
  ]);
}

/** Finds each file of a report among the repository's. */
export function locate(report: Report, root: string, index: FileIndex): Map<FileCoverage, Location> {
  const files = [...report.files.values()];
  const paths = new Map(files.map((file) => [file, report.format === "go" ? index.inGoModules(file.name) : undefined]));
  // Sources may be bogus, so a name that none of them leads anywhere is tried alone.
  for (const sources of report.sources.length > 0 ? [report.sources, []] : [[]]) {
    const open = files.filter((file) => !paths.get(file));
    const spelled = open.map((file): [FileCoverage, string[]] => [file, spellingsOf(file, sources, index)]);
    for (const [file, led] of follow(spelled, new Locator(report, root, index)))
      if (led.length > 0) paths.set(file, led);
  }
  return new Map(
    files.map((file) => {
      const all = [...new Set(paths.get(file))];
      const found = all.filter((path) => index.all.has(path)).toSorted();
      return [file, { found, expected: found.length > 0 ? [] : all }];
    }),
  );
}
