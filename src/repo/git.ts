import { execFile, spawnSync } from "node:child_process";
import { PawlError } from "../errors.ts";

/** How a git command ended. */
export interface GitResult {
  /** Null when git could not be started. */
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

/** With these, `git ls-files` lists untracked files. Installed packages are none, even where nobody has ignored them. */
export const UNTRACKED = ["--others", "--exclude-standard", "--exclude=node_modules/"];

function failure(args: string[], detail: string): PawlError {
  return new PawlError("git", `git ${args[0]} failed: ${detail.trim()}`);
}

function linesOf(names: string[]): string {
  return `${names.join("\n")}\n`;
}

/** Splits what `git cat-file --batch` printed. */
function objectsIn(output: Buffer, names: string[]): (Buffer | undefined)[] {
  let at = 0;
  return names.map(() => {
    const start = output.indexOf("\n", at) + 1;
    const size = /^\w+ \w+ (\d+)\n$/.exec(output.toString("utf8", at, start))?.[1];
    at = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? undefined : output.subarray(start, at - 1);
  });
}

/** Runs git in one folder. It takes no optional locks, and its messages are in English. */
export class Git {
  readonly #options;

  constructor(cwd: string, env: NodeJS.ProcessEnv = process.env) {
    this.#options = {
      cwd,
      env: { ...env, GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" },
      maxBuffer: Infinity,
      windowsHide: true,
    };
  }

  /** Runs a command whose failure is an answer. */
  attempt(args: string[], input?: string): GitResult {
    const { status, stdout, stderr, error } = spawnSync("git", args, { ...this.#options, input });
    return { status, stdout: stdout ?? Buffer.alloc(0), stderr: stderr?.toString() || (error?.message ?? "") };
  }

  /** The output of a command that must succeed. */
  bytes(args: string[], input?: string): Buffer {
    const { status, stdout, stderr } = this.attempt(args, input);
    if (status !== 0) throw failure(args, stderr);
    return stdout;
  }

  /** The first line that a command prints, or nothing if it fails. */
  line(args: string[]): string | undefined {
    const { status, stdout } = this.attempt(args);
    return status === 0 ? stdout.toString().split("\n")[0] : undefined;
  }

  /** The records that a `-z` command prints. The command starts at once and runs beside the caller. */
  records(args: string[]): Promise<string[]> {
    return new Promise((resolve, reject) => {
      execFile("git", args, { ...this.#options, encoding: "buffer" }, (error, stdout, stderr) => {
        // Git only warns of a folder that it cannot list, whose files would then pass unseen.
        const unlisted = /could not open directory .*: Permission denied/.exec(stderr.toString())?.[0];
        if (error) reject(failure(args, stderr.toString() || error.message));
        else if (unlisted) reject(new PawlError("git", `git ${unlisted}; make it readable, or ignore it`));
        else resolve(stdout.toString().split("\0").slice(0, -1));
      });
    });
  }

  /** In a partial clone, fetches at once those of these objects that it lacks. Reading would fetch them one by one. */
  prefetch(ids: string[]): void {
    if (ids.length > 1 && this.line(["config", "--get-regexp", String.raw`^remote\..*\.promisor$`]))
      spawnSync("git", ["pack-objects", "--stdout", "--window=0"], {
        ...this.#options,
        input: linesOf(ids),
        stdio: ["pipe", "ignore", "ignore"],
      });
  }

  /** The contents of objects, in the order asked for. A missing one is `undefined`. */
  objects(names: string[]): (Buffer | undefined)[] {
    return names.length === 0 ? [] : objectsIn(this.bytes(["cat-file", "--batch"], linesOf(names)), names);
  }

  /** The same, without ever holding an object of more than `limit` bytes. */
  objectsUpTo(limit: number, names: string[]): (Buffer | "too large" | undefined)[] {
    if (names.length === 0) return [];
    const input = linesOf(names);
    // Sizes cost a call of their own, so they are asked for only if the contents overflow.
    const { status, stdout } = spawnSync("git", ["cat-file", "--batch"], { ...this.#options, input, maxBuffer: limit });
    if (status === 0 && stdout.length <= limit) return objectsIn(stdout, names);
    const sizes = this.bytes(["cat-file", "--batch-check=%(objectsize)"], input).toString().split("\n");
    const isLarge = (at: number): boolean => Number(sizes[at]) > limit;
    const small = this.objects(names.filter((_, at) => !isLarge(at))).toReversed();
    return names.map((_, at) => (isLarge(at) ? "too large" : small.pop()));
  }
}
