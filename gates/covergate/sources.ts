import type { Cache } from "../../src/repo/cache.ts";
import type { Snapshot } from "../../src/repo/snapshot.ts";
import { dialectOf, isCode } from "../../src/source/dialect.ts";
import { hasGeneratedHeader } from "../../src/source/origin.ts";
import { unpack } from "../../src/source/packed.ts";
import { isTest } from "../../src/source/roles.ts";
import { decode } from "../../src/text.ts";

/** What a source file holds, as far as coverage goes. */
export type Holding = "code" | "nothing" | "generated";

const BRACED = /\.(?:go|java|kt|scala|groovy|cs|php|rs|swift|dart|c|cc|cpp|cxx|mm?)$/;
const OTHER = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|py|rb|ex|fs|lua)$/;
const TEST =
  /(?:^|\/)(?:spec|testdata|testFixtures|androidTest|[^/]+\.\w*Tests?)\/|(?:^|\/)(?:test_[^/]*|conftest|tests)\.py$/;
// `.server` and `.client` hold an app's own code in React Router.
const TOOLING = /\.d\.(?:[cm]|\w+\.)?ts$|(?:^|\/)(?:\.(?!server\/|client\/)|(?:vite|vitest|jest)\.\w+\.\w+$)/;
const PACKAGE_CONFIG = /^(?:[^/]*\.conf(?:ig)?\.\w+|(?:setup|noxfile)\.py)$/;
const IGNORE_HINT =
  /\b(?:istanbul|[cv]8) ignore\b|node:coverage (?:disable|ignore)|pragma:? *no *cover|[LG]COVR?_EXCL_|:nocov:|@codeCoverageIgnore/i;

const BRACED_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))/g;
const FUNCTION_BODY = /\)[^;()]{0,200}[{=]|=>/;
const GO_FUNCTION = /\bfunc\b[^\n]*(?:\{(?!\s*\})|[(,]\s*$)/m;
const DOC_STRING = /("""|''')[^]*?(?:\1|$(?![^]))/g;
const STATEMENT = /^[ \t]*[^\s#]/m;

/** Whether a path is a test, or supports one. */
export function isTestFile(path: string): boolean {
  return isTest(path) || TEST.test(path);
}

/** Whether a path is a project's own program text, which a coverage report should therefore list. */
export function isSource(path: string): boolean {
  return (OTHER.test(path) || BRACED.test(path)) && !isTestFile(path) && !TOOLING.test(path) && !isPackageConfig(path);
}

/** Whether a path from a package's folder is a tool's config there. Deeper down, `app.config.ts` is program text. */
export function isPackageConfig(path: string): boolean {
  return PACKAGE_CONFIG.test(path);
}

/** Whether a text tells a coverage tool to pass over code. */
export function hasIgnoreHint(text: string): boolean {
  return IGNORE_HINT.test(text);
}

/** For languages that Pawl does not parse: whether there is a function body, or any statement. */
function holdingOfText(path: string, text: string): Holding {
  if (hasGeneratedHeader(text)) return "generated";
  if (!BRACED.test(path)) return STATEMENT.test(text.replace(DOC_STRING, "")) ? "code" : "nothing";
  return (path.endsWith(".go") ? GO_FUNCTION : FUNCTION_BODY).test(text.replace(BRACED_COMMENT, ""))
    ? "code"
    : "nothing";
}

function isScript(path: string): boolean {
  return isCode(dialectOf(path)) && dialectOf(path) !== "go";
}

/** What each file holds. One that cannot be read or parsed is taken to hold code. */
export async function holdingsOf(paths: string[], snapshot: Snapshot, cache: Cache): Promise<Map<string, Holding>> {
  const holdings = new Map<string, Holding>();
  const parsed = paths.filter(isScript);
  for (const path of paths.filter((each) => !isScript(each))) {
    const [content] = snapshot.read([path]);
    holdings.set(path, content && "bytes" in content ? holdingOfText(path, decode(content.bytes)) : "code");
  }
  if (parsed.length === 0) return holdings;
  const { FactStore } = await import("../../src/source/fact-store.ts");
  const { loadFacts } = await import("../../src/source/load-facts.ts");
  // A store of its own, since saving one drops what its caller does not use.
  const store = new FactStore(cache.within("covergate"));
  const ids = new Set<string>();
  await loadFacts(parsed, snapshot, store, (path, id, packed) => {
    const { origin, inert } = unpack(packed);
    holdings.set(path, origin ? "generated" : inert ? "nothing" : "code");
    if (id) ids.add(id);
  });
  store.save(() => ids);
  return holdings;
}
