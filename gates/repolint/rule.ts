import * as z from "zod";
import { problemsOf, unknownKeyMessage } from "../../src/config/explain.ts";
import { globList } from "../../src/config/globs.ts";
import { PawlError } from "../../src/errors.ts";
import { once } from "../../src/groups.ts";
import type { JsonObject } from "../../src/json.ts";
import type { Proofs } from "../../src/ratchet/settings.ts";
import type { Facts, Span } from "../../src/source/facts.ts";
import type { Module, Project } from "../../src/source/project.ts";
import type { GoModules } from "../../src/source/resolve/go-modules.ts";
import { exceptionsSchema, type ContractRule } from "./contract.ts";

/** A parsed file, as a rule sees it. */
export interface SourceFile {
  path: string;
  facts: Facts;
  /** Reads the source. The facts are quicker where they suffice. */
  text(): string;
}

/** What a rule found. A higher value is worse. */
export interface Hit {
  /** What it is about. Leave line numbers out, so that it survives edits above it. */
  subject: string;
  message: string;
  /** Defaults to 1, for something that is either there or not. */
  value?: number;
  limit?: number;
}

/** Something found in one file. */
export interface FileHit extends Hit {
  line: number;
  /** The lines by whose content it is recognised after a move. Defaults to the whole file. */
  content?: Span;
  /** Other things in the file have the same subject. */
  ambiguous?: boolean | undefined;
}

/** Something found in the import graph, at one of a file's `sites`. */
export interface ProjectHit extends Hit {
  file: string;
  site: number;
}

/** What a rule makes of the import graph. */
export interface ProjectVerdict {
  hits: ProjectHit[];
  /** Files whose hits may be incomplete. Their entries are kept. */
  unsure?: string[];
}

/** A fault that must turn a rule red. */
export interface Planted {
  /** What it is, in a few words. */
  fault: string;
  append: string;
  /** Further files that it needs. */
  files?: Record<string, string>;
}

/** A rule with its options applied. It has `file`, or else `notes` and `project`. */
export interface Check {
  /** Must depend on the file and the options alone, since its result is cached by them. */
  file?(file: SourceFile): FileHit[];
  /** Gives what the rule needs to know of a module, as JSON. A note is kept until its module's links or the project change. */
  notes?(project: Project): (module: Module) => unknown;
  /** Judges the notes of all modules, which are in the order of `project.paths`. */
  project?(notes: unknown[], project: Project): ProjectVerdict;
  /** A fault for `pawl selfcheck` at the end of `path`, or nothing if that is no place for one. `files` are all that are judged. */
  sabotage?(site: { path: string; files: string[]; go: GoModules }): Planted | undefined;
}

/** What every rule says of itself. */
export interface RuleInfo {
  name: string;
  /** Raise it when a built-in rule starts to find more. It starts at 1. */
  version?: number;
  /** A rule that a later Pawl adds is never `default`, so that upgrading turns nothing on. */
  enabled?: "default" | "opt-in";
  /** An `absolute` finding is never baselined. */
  kind?: "absolute";
  /** What it asks of the code, and how to mend a finding. */
  wants: string;
  fix: string;
  /** Options of which at least one must be given. */
  needsOneOf?: string[];
  /** Which changes of each option are tighter. */
  proofs?: Proofs;
  sparesTests?: boolean;
}

/** A rule on one file's facts, or on the import graph. */
export interface LintRule<Options = JsonObject> extends RuleInfo {
  /** Its options, or a function that builds them when it is on. `exclude` is added to every rule, and an option named `slack` is the ratchet's. */
  options?: z.ZodRawShape | (() => z.ZodRawShape);
  /** `size` findings may be split into pieces. An `edge`'s subject is a second file. */
  measures?: "size" | "edge";
  /** It reads the import graph, through `notes` and `project`. */
  crossFile?: boolean;
  /** Globs in the options that must each match a file. */
  globs?(options: Options): string[];
  create(options: Options): Check;
}

/** The first sentence of what a rule wants. */
export function summaryOf({ wants }: Pick<RuleInfo, "wants">): string {
  return wants.split(/(?<=\.) /)[0]!;
}

/** Infers a rule's options from their schemas. */
export function defineRule<Shape extends z.ZodRawShape>(
  rule: Omit<LintRule<z.output<z.ZodObject<Shape>>>, "options"> & { options?: Shape | (() => Shape) },
): LintRule {
  return rule as LintRule<unknown>;
}

const excludeOption = once(() => globList().optional().describe("Files that this rule leaves alone."));

/** All of a rule's options, as the config spells them. */
export function optionsSchema(rule: LintRule | ContractRule): z.ZodObject {
  const own = typeof rule.options === "function" ? rule.options() : rule.options;
  const schema = z.strictObject({
    ...own,
    ...("load" in rule && { except: exceptionsSchema() }),
    exclude: excludeOption(),
  });
  const { needsOneOf } = rule;
  return needsOneOf
    ? schema.refine((given) => needsOneOf.some((name) => name in given), `needs ${needsOneOf.join(" or ")}`)
    : schema;
}

/** A custom rule's options, checked against its own schemas. */
export function customOptions(rule: LintRule, given: JsonObject): JsonObject {
  const parsed = optionsSchema(rule).safeParse(given, { error: unknownKeyMessage });
  if (parsed.success) return parsed.data as JsonObject;
  const problems = problemsOf(parsed.error.issues, ["repolint", "custom", rule.name]);
  throw new PawlError("config", problems.map(({ path, message }) => `${path.join(".")}: ${message}`).join("\n"));
}
