import { fork, type ChildProcess } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { PawlError } from "../errors.ts";
import { decode } from "../text.ts";
import { pack } from "./packed.ts";
import { TOO_DEEP, type Job, type Reply } from "./protocol.ts";
import { unparsedFacts } from "./scan.ts";

// Each process holds about 100 MB, and past this many the main process cannot keep them fed.
const MOST_PROCESSES = 3;

// A parser lives too briefly for inlining and parallel collection to pay. The flags slow its start, so a few files go without.
const FOR_MANY_FILES = ["--min-semi-space-size=16", "--single-threaded-gc", "--no-turbo-inlining"];
const FEW_FILES = 16;

const STACK_SIGNALS = new Set(["SIGSEGV", "SIGBUS", "SIGILL"]);
const WINDOWS_STACK_OVERFLOW = 0xc00000fd;

type Outcome = Reply | { died: "stack" };

/** One parser process. It answers batches in the order that they were sent. */
class Parser {
  readonly waiting: ((outcome: Outcome) => void)[] = [];
  alive = true;
  readonly #child: ChildProcess;

  constructor(forMany = false) {
    // Node spends longer loading extra certificates than on the rest of its start, and a parser opens no connection.
    const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
    this.#child = fork(fileURLToPath(new URL("./parser-process.js", import.meta.url)), {
      execArgv: ["--stack-size=6000", ...(forMany ? FOR_MANY_FILES : [])],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      env,
    });
    let stderr = "";
    this.#child.stderr?.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
    this.#child.on("message", (reply: Reply) => this.waiting.shift()?.(reply));
    this.#child.on("error", (error) => this.#end({ error: error.message }));
    this.#child.on("close", (code, signal) => {
      const cause = /^.*(?:Error|FATAL|Fatal|alloc).*$/m.exec(stderr)?.[0] ?? `it ended with ${signal ?? code}`;
      this.#end(
        STACK_SIGNALS.has(signal ?? "") || code === WINDOWS_STACK_OVERFLOW ? { died: "stack" } : { error: cause },
      );
    });
  }

  send(jobs: Job[]): Promise<Outcome> {
    // A failed send means that the process is dying, and `close` then says why.
    this.#child.send(jobs, () => {});
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  stop(): void {
    this.#child.kill("SIGKILL");
    this.#child.unref();
  }

  #end(outcome: Outcome): void {
    this.alive = false;
    for (const resolve of this.waiting.splice(0)) resolve(outcome);
  }
}

function factsIn(reply: Reply): string[] {
  if ("error" in reply) throw new PawlError("measurement", `the parser stopped: ${reply.error}`);
  return reply.facts;
}

/** Parser processes, started as the work calls for them. */
export class ParserPool {
  readonly size = Math.min(availableParallelism(), MOST_PROCESSES);
  #parsers: Parser[] = [];
  #careful: Parser | undefined;
  #carefulTurn: Promise<unknown> = Promise.resolve();

  /** The facts of each job, packed. */
  async parse(jobs: Job[]): Promise<string[]> {
    const outcome = await this.#leastBusy(jobs.length > FEW_FILES).send(jobs);
    if (!("died" in outcome)) return factsIn(outcome);
    const retried = this.#carefulTurn.then(() => this.#oneByOne(jobs));
    this.#carefulTurn = retried;
    return retried;
  }

  stop(): void {
    for (const parser of [...this.#parsers, this.#careful]) parser?.stop();
  }

  #leastBusy(forMany: boolean): Parser {
    this.#parsers = this.#parsers.filter(({ alive }) => alive).toSorted((a, b) => a.waiting.length - b.waiting.length);
    const [idlest] = this.#parsers;
    if (idlest && (idlest.waiting.length === 0 || this.#parsers.length >= this.size)) return idlest;
    this.#parsers.push(new Parser(forMany));
    return this.#parsers.at(-1)!;
  }

  /** After a crash each file goes alone to a process that is known to work, so only the cause is blamed. */
  async #oneByOne(jobs: Job[]): Promise<string[]> {
    const facts: string[] = [];
    for (const job of jobs) {
      if (!this.#careful?.alive) {
        this.#careful = new Parser();
        const trial = await this.#careful.send([{ dialect: "ts", foreign: false, bytes: Buffer.from("f();") }]);
        factsIn("died" in trial ? { error: "it crashes on any input" } : trial);
      }
      const outcome = await this.#careful.send([job]);
      facts.push("died" in outcome ? pack(unparsedFacts(decode(job.bytes), 1, TOO_DEEP)) : factsIn(outcome)[0]!);
    }
    return facts;
  }
}
