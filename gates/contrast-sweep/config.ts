import * as z from "zod";
import { PawlError } from "../../src/errors.ts";
import type { GateFlag } from "../../src/gate.ts";
import { commandShape } from "../../src/repo/command.ts";
import { CHECKS } from "./checks.ts";

export const DEFAULT_VIEWPORT = "1280x720";

const name = z.string().min(1);
const names = z.array(name);
const values = z.record(name, z.string());
const level = z.enum(["AA", "AAA"]);
const scheme = z.enum(["light", "dark"]);
const viewport = z.string().regex(/^[1-9]\d{1,3}x[1-9]\d{1,3}$/, "a viewport is WIDTHxHEIGHT, such as 390x844");

const theme = z.strictObject({
  attributes: values.optional().describe("Attributes to set on the root element."),
  class: name.optional().describe("Classes to add to the root element."),
  storage: values.optional().describe("Items to put in localStorage before the page loads."),
  cookies: values.optional().describe("Cookies to set before the page loads."),
  query: values.optional().describe("Parameters to add to the page's address."),
  click: name.optional().describe("A selector of the control that switches to the theme."),
  scheme: scheme.optional().describe("The only colour scheme in which the theme is swept."),
});

export const schema = z
  .strictObject({
    serve: name.optional().describe("A folder to serve on loopback."),
    spa: z.boolean().default(false).describe("Whether a served path with no file gets the folder's index."),
    command: commandShape()
      .command.optional()
      .describe("The program and arguments that start the app, which no shell runs."),
    url: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe("Where the app answers, if that is not the first loopback address that `command` prints."),
    pages: names
      .min(1)
      .optional()
      .describe("Paths of the app, URLs or files to sweep instead of every HTML file of `serve`, or of `/`."),
    ready: name.optional().describe("A selector that is visible once a page is drawn."),
    login: name.optional().describe("A module whose step logs in, once in each browser context."),
    secrets: names.default([]).describe("Environment variables that the login needs and that no report may show."),
    scenes: name.optional().describe("A module of named steps that open menus, dialogs and error states."),
    themes: z.record(name, theme).default({}).describe("Themes to sweep besides the plain page, each with its switch."),
    ignore: names.default([]).describe("Selectors of elements to leave out, with all that they hold."),
    marks: names.default([]).describe("Selectors of status marks, which need 3:1 against their ground."),
    checks: z
      .array(z.enum(CHECKS.map((check) => check.name)))
      .default([])
      .describe("Further rules to judge on the same walk."),
    level: level.default("AA").describe("The WCAG level whose thresholds apply."),
    schemes: z.array(scheme).min(1).default(["light", "dark"]).describe("The colour schemes to sweep."),
    viewports: z
      .array(viewport)
      .min(1)
      .default([DEFAULT_VIEWPORT])
      .describe("The window sizes to sweep, each as WIDTHxHEIGHT."),
    locale: name.optional().describe("The browser's locale, which is otherwise en-US."),
    slack: z
      .number()
      .min(0)
      .max(1)
      .default(0)
      .describe("How far a recorded ratio may fall, where machines draw pictures differently."),
    offline: z.boolean().default(false).describe("Whether pages may reach only their own hosts and this machine."),
    chromium: name.optional().describe("The path or the name of the browser to use."),
    timeout: z.number().positive().max(3600).default(30).describe("Seconds that a load or a step may take."),
    jobs: z
      .int()
      .min(1)
      .max(64)
      .optional()
      .describe("Tabs at once, which is otherwise one for each core up to 4, or 1 with scenes or a login."),
  })
  .refine(
    ({ serve, command, url }) => !serve || !(command ?? url),
    'give "serve", or "command" and "url", but not both',
  );

export type Scheme = z.infer<typeof scheme>;
export type Theme = z.infer<typeof theme>;

/** The gate's section, with what preparing it and a sabotage add. */
export interface Config extends z.infer<typeof schema> {
  sceneNames?: string[] | undefined;
  /** A script that puts a fault into each page, and the root whose app is swept. */
  planted?: { script: string; root: string };
}

/** The gate's own flags, as commander gives them. */
export interface SweepFlags {
  operands?: string[];
  level?: string;
  scheme?: string[];
  viewport?: string[];
  shard?: string;
  connect?: string;
  offline?: boolean;
}

export const FLAGS: GateFlag[] = [
  { usage: "--level <level>", summary: "AA (the default) or AAA", selects: true },
  { usage: "--scheme <schemes>", summary: "light, dark or light,dark (the default)", isList: true, selects: true },
  {
    usage: "--viewport <sizes>",
    summary: `WIDTHxHEIGHT, or several (default: ${DEFAULT_VIEWPORT})`,
    isList: true,
    selects: true,
  },
  { usage: "--shard <i/n>", summary: "sweep one part, for `pawl merge-reports` to join", selects: true },
  { usage: "--connect <url>", summary: "use the browser of a Playwright server" },
  { usage: "--offline", summary: "let pages reach only their own hosts and this machine", selects: true },
];

function flagValue<T>(flag: string, type: z.ZodType<T>, text: string, takes: string): T {
  const { data } = type.safeParse(text.trim());
  if (data === undefined) throw new PawlError("usage", `${flag} takes ${takes}, not "${text}"`);
  return data;
}

/** The level that a run is held to. It is a setting even as a flag, since it changes every verdict. */
export function levelOf(config: Config, flags: SweepFlags): Config["level"] {
  return flagValue("--level", level, flags.level?.toUpperCase() ?? config.level, "AA or AAA");
}

/** A config with the flags that choose a part of the work. */
export function withFlags(config: Config, flags: SweepFlags): Config {
  const schemes = flags.scheme?.map((each) => flagValue("--scheme", scheme, each.toLowerCase(), "light or dark"));
  const viewports = flags.viewport?.map((each) =>
    flagValue("--viewport", viewport, each.toLowerCase(), "WIDTHxHEIGHT"),
  );
  return {
    ...config,
    schemes: [...new Set(schemes ?? config.schemes)],
    viewports: [...new Set(viewports ?? config.viewports)],
    offline: flags.offline ?? config.offline,
  };
}
