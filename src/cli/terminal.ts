import { appendFileSync, fstatSync, writeFileSync } from "node:fs";
import { messageOf, PawlError } from "../errors.ts";
import { FORMATS, renderJson, type Format } from "../report/formats.ts";
import type { Answer } from "../gate.ts";
import type { Outcome, Rendered, Status } from "../report/report.ts";
import { inert, logLine } from "../report/text.ts";

/** The exit code of each status. */
export const EXIT_CODES: Record<Status, number> = { held: 0, broken: 1, "not-measured": 2, skipped: 2 };

const CLEAR_LINE = "\r\u001b[K";

/** Replaces the line of progress. Empty text clears it. */
export function showProgress(text: string): void {
  const { isTTY, columns } = process.stderr;
  // A line that wraps could not be cleared.
  if (isTTY && process.env.TERM !== "dumb")
    process.stderr.write(CLEAR_LINE + inert(text).slice(0, (columns || 80) - 1));
}

/** The verdict does not hang on the summary, so a failure to write it is only mentioned. */
function appendSummary(path: string, summary: string): void {
  try {
    appendFileSync(path, summary);
  } catch (error) {
    process.stderr.write(`pawl: cannot write the job's summary: ${inert(messageOf(error))}\n`);
  }
}

/** A reader that stops early leaves the verdict as it is. Any other failure to print is not a pass. */
function failToPrint(error: unknown): void {
  if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
  process.exitCode = EXIT_CODES["not-measured"];
  process.stderr.write(`pawl: cannot write the results: ${messageOf(error)}\n`);
}

function print(text: string): void {
  try {
    // To a file, the stream makes one write and ignores what did not fit.
    if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
    else process.stdout.write(text);
  } catch (error) {
    failToPrint(error);
  }
}

function write({ stdout, stderr, summary }: Rendered): void {
  if (summary && process.env.GITHUB_STEP_SUMMARY) appendSummary(process.env.GITHUB_STEP_SUMMARY, summary);
  showProgress("");
  if (stdout) print(stdout);
  if (stderr) process.stderr.write(stderr);
}

/** Prints an outcome and sets the exit code. */
export function printOutcome(outcome: Outcome, format: Format, prefix = ""): void {
  process.exitCode = EXIT_CODES[outcome.status];
  write(
    FORMATS[format](outcome, {
      prefix,
      colour: process.stdout.isTTY && process.stdout.hasColors() && !process.env.NO_COLOR,
    }),
  );
}

/** Prints a subcommand's answer. */
export function printAnswer({ data, lines, page }: Answer, format: Format): void {
  if (format === "json") write(renderJson(data));
  else if (format === "text") write({ stdout: lines.map((line) => `${logLine(inert(line))}\n`).join(""), stderr: "" });
  else if (format === "html" && page) write({ stdout: page(), stderr: "" });
  else throw new PawlError("usage", `this command prints text${page ? ", html" : ""} or json, not ${format}`);
}

/** Keeps a failure to print from ending the process. */
export function guardOutput(): void {
  // With nowhere left to complain, the exit code must still be the verdict's.
  process.stderr.on("error", () => {});
  process.stdout.on("error", failToPrint);
}
