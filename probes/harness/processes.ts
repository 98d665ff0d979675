import { spawn, type ChildProcess } from "node:child_process";
import { fileURLToPath } from "node:url";
import { INTERRUPTS } from "../../src/repo/interrupts.ts";
import { killGroup, SIGNAL_FD, type Assignment, type Signal } from "./protocol.ts";

/** How a phase's process ended. It is `lost` if it timed out, or went without a signal. */
export type Ending = Signal | { type: "lost"; why: string };

const STDERR_KEPT = 500;

function kill({ pid }: ChildProcess): void {
  if (pid !== undefined) killGroup(pid);
}

/** The processes of one run. None outlives it. */
export class Processes {
  /** The signal that interrupted the run, if one did. */
  interrupt: NodeJS.Signals | undefined;
  readonly #live = new Set<ChildProcess>();
  readonly #timeoutMs: number;
  readonly #onInterrupt = (name: NodeJS.Signals): void => {
    this.interrupt = name;
    this.#live.forEach(kill);
  };

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    for (const name of INTERRUPTS) process.on(name, this.#onInterrupt);
  }

  /** Runs one phase, and resolves only when its process is gone. */
  run(assignment: Assignment): Promise<Ending> {
    if (this.interrupt) return Promise.resolve({ type: "lost", why: "the run was interrupted" });
    const child = this.#spawn(assignment);
    const detached: number[] = [];
    let ending: Ending | undefined;
    let [heard, stderr] = ["", ""];
    const end = (how: Ending): void => {
      ending ??= how;
      kill(child);
    };
    const timer = setTimeout(() => end({ type: "lost", why: "it timed out" }), this.#timeoutMs);
    child.stderr?.on("data", (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-STDERR_KEPT)));
    (child.stdio[SIGNAL_FD] as NodeJS.ReadableStream).setEncoding("utf8").on("data", (chunk: string) => {
      const lines = (heard + chunk).split("\n");
      heard = lines.pop()!;
      for (const said of lines.map((line) => JSON.parse(line) as Signal | number)) {
        if (typeof said === "number") detached.push(said);
        else end(said);
      }
    });
    return new Promise((resolve) => {
      const finish = (why: string): void => {
        clearTimeout(timer);
        this.#live.delete(child);
        // Whatever it started goes with it.
        if (!ending) kill(child);
        detached.forEach(killGroup);
        for (const stream of child.stdio) stream?.destroy();
        resolve(ending ?? { type: "lost", why });
      };
      child.on("error", (error) => finish(`it could not start: ${error.message}`));
      child.on("exit", (code, name) => finish(`it ended by itself (${name ?? code}) ${stderr}`.trim()));
    });
  }

  /** Passes an interrupt on, now that there is nothing left to clean up. */
  close(): void {
    for (const name of INTERRUPTS) process.off(name, this.#onInterrupt);
    if (this.interrupt && process.listenerCount(this.interrupt) === 0) process.kill(process.pid, this.interrupt);
  }

  #spawn(assignment: Assignment): ChildProcess {
    // A phase opens no connection, and loading extra certificates would double its start.
    const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
    const entry = fileURLToPath(new URL("./phase-process.js", import.meta.url));
    const child = spawn(process.execPath, [entry, JSON.stringify(assignment)], {
      env,
      stdio: ["pipe", "ignore", "pipe", "pipe"],
      detached: process.platform !== "win32",
    });
    this.#live.add(child);
    return child;
  }
}
