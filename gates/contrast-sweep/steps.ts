import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Page } from "playwright-core";
import { messageOf, PawlError } from "../../src/errors.ts";
import type { GateContext } from "../../src/gate.ts";

/** Playwright calls that bring a freshly loaded page into some state. */
export type Step = (page: Page) => unknown;

/** The default export of a scenes module. A scene runs on every page, unless it names some. */
export type Scenes = Record<string, Step | { pages: string[]; run: Step }>;

/** The default export of a login module. It starts on a blank page, and `page.goto` takes the app's paths. */
export type Login = (page: Page, secrets: Record<string, string>) => unknown;

type Loading = Pick<GateContext, "root" | "cache">;

async function load(module: string, { root, cache }: Loading): Promise<unknown> {
  const path = resolve(root, module);
  if (!existsSync(path)) throw new PawlError("config", `${module} does not exist`);
  const { createJiti } = await import("jiti");
  const jiti = createJiti(path, { fsCache: cache.within("modules").folder });
  return jiti.import(path, { default: true }).catch((error: unknown) => {
    throw new PawlError("config", `${module} cannot be loaded: ${messageOf(error).split("\nRequire stack")[0]}`);
  });
}

export async function loadScenes(module: string, context: Loading): Promise<Scenes> {
  const scenes = ((await load(module, context)) ?? {}) as Scenes;
  const isScene = (scene: Scenes[string]): boolean =>
    typeof scene === "function" ||
    (typeof scene?.run === "function" && Array.isArray(scene.pages) && scene.pages.length > 0);
  if (Object.keys(scenes).length > 0 && Object.values(scenes).every(isScene)) return scenes;
  throw new PawlError("config", `the default export of ${module} must name scenes, each a function or { pages, run }`);
}

export async function loadLogin(module: string, context: Loading): Promise<Login> {
  const login = await load(module, context);
  if (typeof login === "function") return login as Login;
  throw new PawlError("config", `the default export of ${module} must be a function`);
}

/** The declared secrets, and every other variable that the login module's text reads from the environment. */
export function secretsOf(declared: string[], login: string | undefined, root: string): Record<string, string> {
  const missing = declared.find((name) => !process.env[name]);
  if (missing) throw new PawlError("config", `the secret ${missing} is not set in the environment`);
  const path = login && resolve(root, login);
  const source = path && existsSync(path) ? readFileSync(path, "utf8") : "";
  const reads = [...source.matchAll(/env(?:\.|\[["'`])(\w+)|\{([^{}]*)\}\s*=\s*process\.env/g)];
  const names = [...declared, ...reads.flatMap(([, one, several]) => one ?? several!.match(/\w+/g) ?? [])];
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

/** Hides secrets as they are, as a URL or JSON spells them, and in any letter case, since CSS may change that. */
export function redactor(secrets: string[]): (text: string) => string {
  const inForm = (secret: string): string => new URLSearchParams({ _: secret }).toString().slice(2);
  const forms = secrets.flatMap((each) => [
    each,
    encodeURIComponent(each),
    inForm(each),
    JSON.stringify(each).slice(1, -1),
  ]);
  const escaped = forms.toSorted((a, b) => b.length - a.length).map((form) => form.replace(/[^\w\s]/g, "\\$&"));
  const pattern = new RegExp(escaped.join("|"), "gi");
  return (text) => (forms.length > 0 ? text.replace(pattern, "[secret]") : text);
}
