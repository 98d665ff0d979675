import type { ChildProcess } from "node:child_process";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { PawlError } from "../errors.ts";
import { onInterrupt } from "./interrupts.ts";

/** A command from the config. */
export interface CommandSpec {
  command: string[];
  /** In seconds. */
  timeout?: number | undefined;
  /** Its standard input. */
  input?: string | undefined;
  /** How its standard output is read. `latin1` keeps each byte. */
  encoding?: "utf8" | "latin1";
  /** Set over this process's environment. */
  env?: NodeJS.ProcessEnv | undefined;
}

/** How a command ended by itself. */
export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

/** For a command that runs until it is told to stop, such as a server. It gets SIGTERM before SIGKILL. */
interface Watch {
  signal: AbortSignal;
  onOutput(chunk: string): unknown;
}

const DEFAULT_TIMEOUT = 600;
const GRACE_MS = 3000;
const MOST_OUTPUT = 256 * 1024 * 1024;
const SHOWN_LINES = 30;

/** The members of the config that make a `CommandSpec`. */
export function commandShape() {
  const error = 'a command is an array of arguments, such as ["npm", "test"]; no shell runs it';
  return {
    command: z
      .array(z.string(), { error })
      .min(1, { error })
      .describe("A program and its arguments. No shell runs it."),
    timeout: z
      .number()
      .positive()
      .max(86_400)
      .optional()
      .describe(`Seconds after which the command is ended. By default ${DEFAULT_TIMEOUT}.`),
  };
}

/** The end of what a command printed, to follow an error's first line. */
export function outputTail({ stdout, stderr }: Pick<Finished, "stdout" | "stderr">): string {
  const tails = [stdout, stderr].map((text) =>
    stripVTControlCharacters(text.slice(-32_000)).trimEnd().slice(-8000).split("\n").slice(-SHOWN_LINES).join("\n"),
  );
  return tails.map((tail) => tail && `\n${tail}`).join("");
}

/** Ends a command with everything that it started. */
function killTree(
  child: ChildProcess,
  spawnSync: (program: string, args: string[]) => unknown,
  signal = "SIGKILL",
): void {
  try {
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(child.pid), "/t", "/f"]);
    else process.kill(-child.pid!, signal);
  } catch {
    // Nothing of it is left.
  }
}

/** Runs a command with no shell, and with the root's installed tools on the PATH. It throws unless the command exits. */
export async function runCommand(spec: CommandSpec, root: string, watch?: Watch): Promise<Finished> {
  const { command, timeout = DEFAULT_TIMEOUT, input } = spec;
  const { default: spawn } = await import("cross-spawn");
  const pathName = Object.keys(process.env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  const env = { ...process.env, [pathName]: join(root, "node_modules", ".bin") + delimiter + process.env[pathName] };
  const child = spawn(command[0]!, command.slice(1), {
    cwd: root,
    env: { ...env, ...spec.env },
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    detached: process.platform !== "win32",
  });
  // A command need not read its input.
  child.stdin?.on("error", () => {}).end(input);
  const output = { stdout: "", stderr: "" };
  let failure: string | undefined;
  const stop = (cause?: string): void => {
    failure ??= cause;
    killTree(child, spawn.sync);
  };
  const abandon = (cause?: string): void => {
    stop(cause);
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  const closed = new Promise<[number | null, string | null]>((done) => child.on("close", (...ended) => done(ended)));
  let asked: Promise<unknown> | undefined;
  const ask = async (cause: string): Promise<unknown> => {
    failure ??= cause;
    killTree(child, spawn.sync, "SIGTERM");
    await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
    abandon();
    return closed;
  };
  // The command has a process group of its own, which a Ctrl-C does not reach.
  const release = onInterrupt(() => (watch ? (asked ??= ask("was interrupted")) : stop("was interrupted")));
  watch?.signal.addEventListener("abort", () => (asked ??= ask("was stopped")));
  for (const name of ["stdout", "stderr"] as const) {
    child[name]!.setEncoding((name === "stdout" && spec.encoding) || "utf8").on("data", (chunk: string) => {
      watch?.onOutput(chunk);
      if (output[name].length > MOST_OUTPUT) stop("printed more than 256 MiB");
      else output[name] += chunk;
    });
  }
  const timer = setTimeout(() => abandon(`timed out after ${timeout} s`), timeout * 1000);
  child.on("error", (error: NodeJS.ErrnoException) => (failure ??= `could not be started (${error.code})`));
  child.on("exit", () => asked ?? stop());
  const [code, signal] = await closed;
  await asked;
  clearTimeout(timer);
  release();
  if (failure === undefined && code !== null) return { code, ...output };
  throw new PawlError(
    "measurement",
    `\`${command.join(" ")}\` ${failure ?? `was killed by ${signal}`}${outputTail(output)}`,
  );
}

/** Runs a command that must end with one of these codes, and gives its standard output. */
export async function commandOutput(spec: CommandSpec, root: string, codes = [0]): Promise<string> {
  const finished = await runCommand(spec, root);
  if (codes.includes(finished.code)) return finished.stdout;
  throw new PawlError(
    "measurement",
    `\`${spec.command.join(" ")}\` failed with exit code ${finished.code}${outputTail(finished)}`,
  );
}
