import { readFileSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import * as z from "zod";
import { isFile } from "../../../src/config/disk.ts";
import { messageOf, PawlError } from "../../../src/errors.ts";
import { memoize } from "../../../src/groups.ts";
import { sketch } from "../../../src/ratchet/sketch.ts";
import { commandOutput } from "../../../src/repo/command.ts";
import { CONFIG_FILE } from "../../../src/repo/repo.ts";
import { decode } from "../../../src/text.ts";
import { readResults, type Result } from "../sarif-log.ts";
import { commandSettings, type BudgetFinding, type Fault, type Source } from "../source.ts";

const LONGEST_SUBJECT = 160;
const CONTEXT_LINES = 3;
// A minified file is one line, which each of its results would sketch anew.
const LONGEST_LINE = 1000;
const MAX_MIB = 256;
const PLANTED_LOG = "pawl-planted.sarif";

const settings = commandSettings("SARIF or writes `file`");
const schema = z
  .strictObject({
    command: settings.command.optional().describe(settings.command.description!),
    timeout: settings.timeout,
    file: z.string().min(1).optional().describe("The log to read. If there is a command too, it must write this file."),
    exitCodes: z
      .array(z.int())
      .min(1)
      .optional()
      .describe("The exit codes with which the command has done its work; 0 and 1 if absent."),
  })
  .refine(({ command, file }) => command ?? file, "give a command that prints SARIF, a file that holds it, or both");

type Options = z.output<typeof schema>;

function changedAt(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
}

/** Linters end with 1 when they have findings, so that alone is no failure. */
async function logOf(
  name: string,
  { command, timeout, file, exitCodes = [0, 1] }: Options,
  root: string,
): Promise<string> {
  const path = resolve(root, file ?? "");
  const before = changedAt(path);
  const printed = command && (await commandOutput({ command, timeout }, root, exitCodes));
  if (file === undefined) return printed!.trim();
  const after = changedAt(path);
  if (after === undefined) throw new PawlError("nothing-measured", `${file}, the SARIF log of ${name}, is missing`);
  if (command && after === before) throw new PawlError("measurement", `the command of ${name} did not write ${file}`);
  if (!isFile(root, file) || statSync(path).size > MAX_MIB * 2 ** 20)
    throw new PawlError("measurement", `${file}, the SARIF log of ${name}, is not a file of at most ${MAX_MIB} MiB`);
  return decode(readFileSync(path));
}

function findingOf(
  name: string,
  { ruleId, file = CONFIG_FILE, line, text }: Result,
  root: string,
  linesOf: (file: string) => string[],
): BudgetFinding {
  const [summary = ""] = text
    .replaceAll(root + sep, "")
    .replaceAll(root, ".")
    .trim()
    .normalize()
    .split(/\r?\n/, 1);
  // Numbers in a message are often lines or counts, which move while the finding stays.
  const subject = ruleId + `: ${summary}`.replace(/\b\d+\b/g, "#").slice(0, LONGEST_SUBJECT);
  const sketchOf = (): string => {
    const lines = linesOf(file).slice(Math.max(0, line - 1 - CONTEXT_LINES), line + CONTEXT_LINES);
    const content = lines.map((each) => each.slice(0, LONGEST_LINE)).join(" ") || subject;
    // Each word carries the tool's rule, so that a finding can only move to one of its own kind.
    return sketch(content.replace(/\w+/g, `${ruleId.replace(/\W/g, "")}$&`));
  };
  return { rule: name, file, line, subject, value: 1, message: `${ruleId}: ${summary}`, sketch: sketchOf };
}

function faultOf(name: string, log: string): Fault {
  const planted = JSON.parse(log) as { runs: { results: object[] }[] };
  planted.runs[0]!.results.push({ ruleId: "planted", message: { text: "A planted result." } });
  return {
    rule: name,
    fault: "one more result",
    files: { [PLANTED_LOG]: JSON.stringify(planted) },
    options: { command: undefined, file: PLANTED_LOG },
  };
}

/** Any tool's findings, as SARIF. */
export const sarif: Source<Options> = {
  summary: "Budgets, by name, that hold another tool's findings as debt.",
  schema,
  rules: (name) => [{ name, kind: "debt", version: 1, value: z.literal(1), compare: () => 0, crossFile: true }],
  async read(name, options, root) {
    const log = await logOf(name, options, root);
    const linesOf = memoize((file: string) =>
      isFile(root, file) ? decode(readFileSync(join(root, file))).split("\n") : [],
    );
    try {
      const findings = readResults(log, root).map((result) => findingOf(name, result, root, linesOf));
      return { findings, examined: { logs: 1 }, faults: () => [faultOf(name, log)] };
    } catch (error) {
      throw new PawlError("measurement", `the SARIF log of ${name} cannot be used: ${messageOf(error)}`);
    }
  },
};
