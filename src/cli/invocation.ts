import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { Repo } from "../repo/repo.ts";
import { shellWord } from "../text.ts";

const RUNNERS: Record<string, string> = { npm: "npx --no --", pnpm: "pnpm exec", yarn: "yarn", bun: "bun run" };
const NOT_INSTALLED = "pawl: not measured: git calls Pawl, which is not installed; install the dependencies";

/** The words that start this same program again from the user's shell. */
export function programWords(program: string): string {
  const script = process.argv[1] ?? program;
  const folder = dirname(script);
  const runner = RUNNERS[process.env.npm_config_user_agent?.split("/")[0] ?? ""];
  if (runner && folder.split(sep).includes("node_modules")) return `${runner} ${program}`;
  if (basename(script) === program && process.env.PATH?.split(delimiter).includes(folder)) return program;
  const near = relative(process.cwd(), script);
  const path = shellWord((near.startsWith(`..${sep}..`) ? script : near).replaceAll(sep, "/"));
  return script.endsWith(".cjs") || !path.includes("/") ? `node ${path}` : path;
}

/** pnpm starts a script by a path that holds its version. The link in the nearest `node_modules` outlasts an upgrade. */
function lastingPath(script: string, folder: string): string {
  const link = join(folder, script.slice(Math.max(0, script.lastIndexOf(`${sep}node_modules${sep}`))));
  if (existsSync(link) && realpathSync(link) === realpathSync(script)) return link;
  return dirname(folder) === folder ? script : lastingPath(script, dirname(folder));
}

/** Shell that runs a command of this program. Git runs it at the top of a worktree, which may have no install of its own. */
export function callFromGit({ top, prefix }: Repo, command: string): string {
  const fromTop = (path: string): string => relative(top, path).replaceAll(sep, "/");
  // Under Yarn's Plug'n'Play the script is inside an archive, which only Yarn opens.
  if (process.versions.pnp) {
    const folder = fromTop(process.cwd());
    if (!folder && !prefix) return `yarn pawl ${command}`;
    return `yarn --cwd ${shellWord(`./${folder}`)} pawl ${command} --root "$PWD"${shellWord(`/${prefix}`)}`;
  }
  const script = lastingPath(process.argv[1]!, process.cwd());
  const inner = fromTop(script);
  const path = shellWord(`./${inner}`);
  const places =
    inner.startsWith("..") || isAbsolute(inner)
      ? [shellWord(script.replaceAll(sep, "/"))]
      : [path, `"$(git rev-parse --git-common-dir)/.."/${path}`];
  const search = [...places.map((place) => `pawl=${place}`), `{ echo ${shellWord(NOT_INSTALLED)} >&2; exit 2; }`];
  return `${search.join('; [ -f "$pawl" ] || ')}; node "$pawl" ${command}${prefix && ` --root ${shellWord(prefix)}`}`;
}
