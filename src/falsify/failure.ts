import type { Finished } from "../repo/command.ts";

// `timeout` gives 124, `git bisect run` takes 125 for "cannot be tested", and a shell gives 126 and 127 when it cannot start a command.
const NOT_RUN = [124, 125, 126, 127];
// A shell or npm reports its child's SIGHUP, SIGINT, SIGKILL or SIGTERM as 128 plus the signal.
const KILLED = [129, 130, 137, 143];

/** What runners print when they never reach the test. They then exit as they do when it fails. */
const NOT_STARTED = [
  /Cannot find (?:module|package) .*/,
  /does not provide an export named .*/,
  /^Could not find '.*/m,
  /Failed to (?:resolve import|load url) .*/,
  /Missing script: .*|(?:Command|Couldn't find a script named) ".*"(?: not found|\.$)/m,
  /No test(?:s| files) found.*/,
  /can't open file .*|No module named .*|file or directory not found: .*/,
  /^sh: \d+: (?:cannot|Can't) open .*/m,
  /No rule to make target .*/,
  /\[(?:build|setup) failed\]/,
];

/** Why a run is neither a pass nor the fault, if it is not. `expect` is what the fault prints. */
export function whyUnmeasured({ code, stdout, stderr }: Finished, expect: string | undefined): string | undefined {
  if (code === 0) return undefined;
  if (NOT_RUN.includes(code)) return `could not run (exit ${code})`;
  if (KILLED.includes(code)) return `was killed (exit ${code})`;
  const output = `${stdout}\n${stderr}`;
  if (expect !== undefined) return output.includes(expect) ? undefined : `failed without printing "${expect}"`;
  const said = NOT_STARTED.map((sign) => sign.exec(output)?.[0]).find(Boolean);
  return (
    said &&
    `could not start (${said.slice(0, 200)}); --carry what it lacks or, if that is the fault, name it with --expect`
  );
}
