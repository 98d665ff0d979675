import { basename, delimiter, dirname, relative, sep } from "node:path";
import { shellWord } from "../text.ts";

const RUNNERS: Record<string, string> = { npm: "npx --no --", pnpm: "pnpm exec", yarn: "yarn", bun: "bun run" };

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
