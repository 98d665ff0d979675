import { matchGlobs } from "../../../src/config/globs.ts";
import { PawlError } from "../../../src/errors.ts";
import { isGo, isSource } from "../../../src/source/dialect.ts";
import { OWN_PACKAGE } from "../../../src/source/facts.ts";
import { goLinks } from "../../../src/source/go/links.ts";
import { Lines } from "../../../src/source/lines.ts";
import type { Reference, Regions } from "../../../src/source/outline.ts";
import { folderOf, joinPath, stemOf } from "../../../src/source/resolve/paths.ts";
import { scanModule } from "../../../src/source/scan.ts";
import { lineAt } from "../../../src/text.ts";
import type { Contract, ContractHit } from "../contract.ts";
import { importOf } from "../planting.ts";
import { BAN_KINDS, type ForbidOptions } from "../rules/forbid.ts";
import { plantIn } from "./faults.ts";
import { hasReferences, referencesIn, referenceTest } from "./references.ts";
import { type Scan, type Sources } from "./sources.ts";
import { blanked, escaped, matchesIn, sampleOf, wildcards } from "./text.ts";

type Ban = NonNullable<ForbidOptions["patterns"]>[number];

/** Finds the lines of a file that break a ban. */
type Finder = Omit<Scan<number>, "name">;

function targetOf(ban: Ban): [kind: (typeof BAN_KINDS)[number], target: string] {
  const kind = BAN_KINDS.find((each) => ban[each] !== undefined)!;
  return [kind, ban[kind]!];
}

function referenceFinder(target: string, isCall: boolean): Finder {
  const { mayBeIn, matches } = referenceTest(isCall ? [target] : [target, `${target}.*`]);
  // With no type known, `*.name` that is only read may be any property.
  const mayCall = ({ args, handed }: Reference): boolean => Boolean(args ?? (handed && !target.startsWith("*")));
  const breaks = (it: Reference, path: string): boolean =>
    ((!isCall || mayCall(it)) && matches(it, path)) || matches({ names: it.lender ?? [] }, path);
  return {
    wants: mayBeIn,
    parse: "references",
    answer: (file) =>
      referencesIn(file)
        .filter((it) => breaks(it, file.path))
        .map(({ line }) => line),
  };
}

function importFinder(target: string): Finder {
  const bare = (specifier: string): string => (isGo(specifier) ? specifier : stemOf(specifier.replace(/^node:/, "")));
  const isNamed = wildcards([bare(target), `${bare(target)}/*`]);
  return {
    parse: "facts",
    answer: ({ path, text, facts }) =>
      (facts?.links ?? (isGo(path) ? goLinks(text, new Lines(text)).links : scanModule(text))).imports.flatMap(
        ({ specifier, site }) => {
          if (isGo(path) && specifier === OWN_PACKAGE) return [];
          const name = specifier.startsWith(".") ? joinPath(folderOf(path), specifier) : specifier;
          return isNamed(bare(name))
            ? [facts?.sites[site]?.[0] ?? lineAt(text, Math.max(0, text.indexOf(specifier)))]
            : [];
        },
      ),
  };
}

/** Tells the region of offsets, which must be asked for in rising order. */
function regionFinder(regions: Regions): (offset: number) => Ban["within"] {
  const next = { comments: 0, strings: 0 };
  return (offset) =>
    (["comments", "strings"] as const).find((kind) => {
      while ((regions[kind][next[kind]]?.[1] ?? Infinity) <= offset) next[kind]++;
      return (regions[kind][next[kind]]?.[0] ?? Infinity) <= offset;
    }) ?? "code";
}

/** With no `within`, everything but comments is searched. A file that is not parsed is searched whole. */
function textFinder(source: string, within: Ban["within"]): Finder {
  const pattern = new RegExp(source, "gm");
  return {
    wants: (text) => text.search(pattern) >= 0,
    ...(within !== "anywhere" && { parse: "regions" }),
    answer({ text, facts }) {
      const regions = facts?.outline?.regions;
      const regionAt = regions && within ? regionFinder(regions) : undefined;
      return matchesIn(regions && !within ? blanked(text, regions.comments) : text, pattern)
        .filter(({ match }) => !regionAt || regionAt(match.index) === within)
        .map(({ line }) => line);
    },
  };
}

function finderOf(ban: Ban): Finder {
  const [kind, target] = targetOf(ban);
  if (kind === "import") return importFinder(target);
  if (kind === "call" || kind === "member") return referenceFinder(target, kind === "call");
  return textFinder(kind === "text" ? escaped(target) : target, ban.within);
}

function filesOf(ban: Ban, sources: Sources): string[] {
  const readsAnyFile = (ban.text ?? ban.regex) !== undefined && (ban.within ?? "anywhere") === "anywhere";
  const isAllowed = matchGlobs(ban.outside ?? []);
  const files = sources
    .matching(ban.in ?? ["."], "forbid", readsAnyFile ? undefined : ban.within ? isSource : hasReferences)
    .filter((path) => !isAllowed(path));
  if (files.length > 0) return files;
  throw new PawlError("nothing-measured", `\`outside\` leaves no file in which to forbid ${targetOf(ban)[1]}`);
}

function referenceCode(name: string, path: string): string {
  const [lead, end] = [isGo(path) ? "var _ = " : "void ", "\n"];
  const [, module, member = ""] = /^(.*[/:-][^.]*)(.*)$/.exec(name) ?? [];
  if (module === undefined) return lead + name + end;
  const head = isGo(path) ? `import planted "${module}"\n` : `import planted from "${module}";\n`;
  return `${head}${lead}planted${member}${end}`;
}

function codeFor(ban: Ban, path: string, files: string[]): string {
  const [kind, target] = targetOf(ban);
  const name =
    ban.example ?? (kind === "regex" ? sampleOf(target) : kind === "text" ? target : target.replaceAll("*", "planted"));
  if (kind === "call" || kind === "member") return referenceCode(kind === "call" ? `${name}()` : name, path);
  if (kind === "import") return !isGo(path) && files.includes(name) ? importOf(name, path) : `import "${name}"\n`;
  if (!isSource(path)) return `${name}\n`;
  if (ban.within === "code") return isGo(path) ? `func planted() {\n${name}\n}\n` : `${name}\n`;
  return ban.within === "comments" ? `// ${name}\n` : `var _ = \`${name}\`\n`;
}

export const forbid: Contract<ForbidOptions> = {
  async check({ patterns = [] }, sources) {
    const hits: ContractHit[][] = [];
    for (const [at, ban] of patterns.entries()) {
      const [kind, target] = targetOf(ban);
      const finder = finderOf(ban);
      const hitAt = (file: string, line: number): ContractHit => {
        const subject = `${kind} ${target}`;
        return {
          file,
          line,
          subject,
          content: [line, line],
          names: [target],
          message: `the ${subject} is forbidden here: ${ban.message}`,
        };
      };
      const answer: Scan<ContractHit>["answer"] = (file) => finder.answer(file).map((line) => hitAt(file.path, line));
      hits.push(await sources.scan(filesOf(ban, sources), { ...finder, name: String(at), answer }));
    }
    return { hits: hits.flat(), examined: { patterns: patterns.length, files: sources.reads.size } };
  },
  faults: async ({ patterns = [] }, sources, hosts) =>
    patterns.flatMap((ban) => {
      const files = new Set(filesOf(ban, sources));
      const places = [...hosts.filter((path) => files.has(path)), ...[...files].filter((path) => !isSource(path))];
      return plantIn(places, sources, `the ${targetOf(ban).join(" ")}`, (path) => codeFor(ban, path, hosts));
    }),
};
