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
  attributes: values.optional(),
  class: name.optional(),
  storage: values.optional(),
  cookies: values.optional(),
  query: values.optional(),
  click: name.optional(),
  scheme: scheme.optional(),
});

export const schema = z
  .strictObject({
    serve: name.optional(),
    spa: z.boolean().default(false),
    command: commandShape().command.optional(),
    url: z.url({ protocol: /^https?$/ }).optional(),
    pages: names.min(1).optional(),
    ready: name.optional(),
    login: name.optional(),
    secrets: names.default([]),
    scenes: name.optional(),
    themes: z.record(name, theme).default({}),
    ignore: names.default([]),
    marks: names.default([]),
    checks: z.array(z.enum(CHECKS.map((check) => check.name))).default([]),
    level: level.default("AA"),
    schemes: z.array(scheme).min(1).default(["light", "dark"]),
    viewports: z.array(viewport).min(1).default([DEFAULT_VIEWPORT]),
    locale: name.optional(),
    slack: z.number().min(0).max(1).default(0),
    offline: z.boolean().default(false),
    chromium: name.optional(),
    timeout: z.number().positive().max(3600).default(30),
    jobs: z.int().min(1).max(64).optional(),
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
