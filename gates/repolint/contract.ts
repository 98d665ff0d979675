import * as z from "zod";
import { globList } from "../../src/config/globs.ts";
import type { Json, JsonObject } from "../../src/json.ts";
import type { Edits } from "../../src/repo/overlay.ts";
import type { Span } from "../../src/source/facts.ts";
import type { Sources } from "./contracts/sources.ts";
import type { Hit, RuleInfo } from "./rule.ts";

/** What a contract rule found, in any file. */
export interface ContractHit extends Hit {
  file: string;
  line: number;
  /** The lines by whose content it is recognised after a move. Without them, only the same subject is. */
  content?: Span;
  /** What an exception's `match` may name, besides the subject. */
  names?: string[];
}

/** What a contract rule makes of a repository. */
export interface ContractVerdict {
  hits: ContractHit[];
  /** Counts of what it looked at, by a plural noun. */
  examined: Record<string, number>;
  /** The starts of the subjects that this view cannot answer. */
  skipped?: string[];
  /** Hides what no report may show. */
  redact?(text: string): string;
}

/** A fault that must turn a contract rule red. */
export interface Fault {
  fault: string;
  files: Edits;
}

/** A contract rule's code. `hosts` are the judged source files, in the order in which to try them. */
export interface Contract<Options> {
  check(options: Options, sources: Sources): Promise<ContractVerdict>;
  faults(options: Options, sources: Sources, hosts: string[]): Promise<Fault[]>;
}

/** A rule that reads whichever files it needs. Its schemas are built and its code is loaded only when it is on. */
export interface ContractRule<Options = JsonObject> extends RuleInfo {
  options(): z.ZodRawShape;
  /** Its findings count in generated, vendored and excluded files too. */
  everywhere?: boolean;
  /** The commands and the files outside the snapshot that the options name. */
  reaches?(options: Options): Json[];
  load(): Promise<Contract<Options>>;
}

/** The options of a contract rule, given the function that builds their schemas. */
export type OptionsOf<Shape extends () => z.ZodRawShape> = z.output<z.ZodObject<ReturnType<Shape>>>;

/** Checks a rule's code against its schemas. */
export function defineContract<Shape extends () => z.ZodRawShape>(
  rule: Omit<ContractRule<OptionsOf<Shape>>, "options"> & { options: Shape },
): ContractRule {
  return rule as ContractRule<unknown>;
}

/** Lets some findings stand, for a reason. */
export interface Exception extends JsonObject {
  match?: string;
  files?: string[];
  reason: string;
}

function exceptionSchema() {
  const error = "an exception needs a reason";
  return z
    .strictObject({
      match: z.string().min(1).optional().describe("A finding's subject or plain name, in which `*` is any text."),
      files: globList().min(1).optional().describe("The files in which it holds."),
      reason: z.string({ error }).trim().min(1, { error }).describe("Why the finding may stand."),
    })
    .refine(({ match, files }) => match ?? files, "an exception needs `match`, `files` or both");
}

/** The `except` option, which every contract rule has. */
export function exceptionsSchema() {
  return z
    .array(z.lazy(exceptionSchema))
    .optional()
    .describe("Findings that may stand, as `{ match, files, reason }`. One that matches nothing fails.");
}
