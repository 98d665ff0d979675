import ignore from "ignore";
import { PawlError } from "../../../src/errors.ts";
import { neededText } from "../../../src/repo/snapshot.ts";
import { LINE_BREAK } from "../../../src/source/lines.ts";
import { plural } from "../../../src/text.ts";
import type { Contract, ContractHit } from "../contract.ts";
import type { Sources } from "./sources.ts";

const PLACES = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];
const SECTION = /^\^?\[[^\]]+\](?:\[\d+\])?(?=\s|$)/;
const OWNER = /^(?:@@?[\w./-]+|[^@\s]+@[^@\s]+\.\w+)$/;

interface Line {
  line: number;
  pattern: string;
  owners: number;
}

/** A host reads only the first that it finds. */
function fileIn(sources: Sources): string {
  const present = sources.list((path) => PLACES.includes(path));
  const file = PLACES.find((path) => present.includes(path));
  if (!file) throw new PawlError("nothing-measured", `codeowners is on, but there is none of ${PLACES.join(", ")}`);
  return file;
}

/** On GitLab, a section's heading gives its owners to the lines that have none. */
function linesOf(text: string): Line[] {
  let inherited = 0;
  return text.split(LINE_BREAK).flatMap((written, at) => {
    const content = written.replace(/(?:^|\s)#[^]*/, "").trim();
    const [pattern = "", ...words] = content.replace(SECTION, "[]").split(/(?<!\\)\s+/);
    const owners = new Set(words.filter((word) => OWNER.test(word)).map((word) => word.toLowerCase())).size;
    if (pattern === "[]") inherited = owners;
    return pattern === "" || pattern === "[]" ? [] : [{ line: at + 1, pattern, owners: owners || inherited }];
  });
}

/** Unlike in .gitignore, `docs/*` does not reach into the folders of docs. */
function matchesAny(pattern: string, paths: string[]): boolean {
  const matcher = ignore({ ignorecase: false }).add([pattern, ...(pattern.endsWith("/*") ? [`!${pattern}/`] : [])]);
  const [literal = ""] = pattern.split(/\[.*\]|[*?/\\]/).toSorted((a, b) => b.length - a.length);
  return paths.some((path) => path.includes(literal) && matcher.ignores(path));
}

function submodules(sources: Sources): string[] {
  const [file] = sources.list((path) => path === ".gitmodules");
  return [...(file ? sources.text(file) : "").matchAll(/^\s*path\s*=\s*(\w.*?)\s*$/gm)].map((match) => `${match[1]}/`);
}

export const codeowners: Contract<{ minOwners: number }> = {
  async check({ minOwners }, sources) {
    const file = fileIn(sources);
    const lines = linesOf(neededText(sources.read([file])[0]!));
    if (lines.length === 0) throw new PawlError("nothing-measured", `${file} holds no pattern`);
    const paths = [...sources.list(() => true), ...submodules(sources)];
    const hits = lines.flatMap(({ line, pattern, owners }): ContractHit[] => {
      const place = { file, line, names: [pattern] };
      const idle = { ...place, subject: pattern, message: `${pattern} matches no file` };
      const message = `${pattern} has ${plural(owners, "owner")}; it needs ${minOwners}`;
      const few = { ...place, subject: `owners of ${pattern}`, value: minOwners - owners, message };
      const isExclusion = pattern.startsWith("!");
      return [
        ...(matchesAny(pattern.replace(/^!/, ""), paths) ? [] : [idle]),
        ...(owners < minOwners && !isExclusion ? [few] : []),
      ];
    });
    return { hits, examined: { patterns: lines.length } };
  },
  async faults(_, sources) {
    const file = fileIn(sources);
    return [
      { fault: `an idle pattern in ${file}`, files: { [file]: `${sources.text(file)}\n/planted/nothing @planted\n` } },
    ];
  },
};
