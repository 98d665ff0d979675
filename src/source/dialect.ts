/**
 * How a file is read. The first five are parsed and judged. A `component` is read only for its imports,
 * and a `reference` only for the source files that it names.
 */
export type Dialect = "jsx" | "ts" | "tsx" | "dts" | "go" | "component" | "reference";

const DIALECTS: Record<Dialect, string> = {
  dts: String.raw`\.d\.(?:[cm]|\w+\.)?ts`,
  ts: String.raw`\.[cm]?ts`,
  tsx: String.raw`\.tsx`,
  jsx: String.raw`\.(?:[cm]?js|jsx)`,
  go: String.raw`\.go`,
  component: String.raw`\.(?:vue|svelte|astro|mdx|html|g[jt]s|marko|ejs|hbs|njk|pug|liquid|twig|erb|htm)`,
  reference: [
    String.raw`\.(?<![-.]lock\.)(?:ya?ml|toml|sh|mk|tf)`,
    String.raw`(?:^|/)(?:package|manifest|angular|project|vercel|wrangler|firebase|app|deno|jsr)\.jsonc?`,
    String.raw`(?:^|/)(?:nest-cli|function|ng-package|registry|codegen|generators|executors|collection)\.json`,
    String.raw`\.config\.jsonc?|(?:^|/)\.\w+rc(?:\.json)?|(?:^|/)(?:app|globals?|main|styles?|tailwind|src/index)\.css`,
    String.raw`(?:^|/)(?:Dockerfile|Makefile|Procfile|Justfile)`,
  ].join("|"),
};

const NAMES = Object.keys(DIALECTS) as Dialect[];
// It looks back from the end, where a search from the start would try every place in the path.
const ENDING = new RegExp(`(?<=${NAMES.map((name) => `(${DIALECTS[name]})`).join("|")})`, "iy");

/** Whether a path has a dialect. */
export function isModulePath(path: string): boolean {
  ENDING.lastIndex = path.length;
  return ENDING.test(path);
}

/** The dialect of a path, or nothing for a file that no rule reads. */
export function dialectOf(path: string): Dialect | undefined {
  ENDING.lastIndex = path.length;
  const match = ENDING.exec(path);
  return match ? NAMES[match.findIndex(Boolean) - 1] : undefined;
}

/** Whether files of this dialect are parsed and judged. */
export function isCode(dialect: Dialect | undefined): boolean {
  return dialect !== undefined && dialect !== "component" && dialect !== "reference";
}

/** Whether a file is Go. */
export function isGo(path: string): boolean {
  return path.slice(-3).toLowerCase() === ".go";
}

/** Whether a file is parsed and judged. */
export function isSource(path: string): boolean {
  return isCode(dialectOf(path));
}
