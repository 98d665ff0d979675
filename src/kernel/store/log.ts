import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, fdatasyncSync, fsyncSync, openSync, readFileSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { errnoOf, KernelError, messageOf } from "../errors.ts";

const VERSION = 1;
const NEWLINE = 10;
const headerSchema = z.object({ log: z.string(), version: z.number(), id: z.string() });

function frozen<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errnoOf(error) === "ENOENT") return Buffer.alloc(0);
    throw new KernelError("log.damaged", `cannot read ${path}: ${messageOf(error)}`, { cause: error });
  }
}

/** A new file is durable only once its folder is. Windows cannot sync a folder. */
function syncFolder(folder: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** An append-only file of JSON lines under a versioned header. A record counts once its newline is there. */
export class Log<R> {
  readonly path: string;
  readonly #name: string;
  readonly #schema: z.ZodType<R>;
  #id: string = randomUUID();
  #descriptor: number | undefined;
  /** The bytes of whole records. Anything after them is a torn tail. */
  #size = 0;
  #torn = false;

  constructor(folder: string, name: string, schema: z.ZodType<R>) {
    this.path = join(folder, `${name}.jsonl`);
    this.#name = name;
    this.#schema = schema;
  }

  /** Tells this log from every other, whatever they hold. */
  get id(): string {
    return this.#id;
  }

  /** Hands over each stored record, and changes nothing on disk. Call it once, before any append. */
  replay(apply: (record: R) => void): void {
    const bytes = readBytes(this.path);
    const decoder = new TextDecoder();
    let headed = false;
    let start = 0;
    for (let line = 1, end = bytes.indexOf(NEWLINE); end >= 0; line++, end = bytes.indexOf(NEWLINE, start)) {
      const text = decoder.decode(bytes.subarray(start, end));
      start = end + 1;
      if (text.trim() === "") continue;
      try {
        if (headed) apply(this.#parse(text));
        else this.#readHeader(text);
      } catch (error) {
        if (error instanceof KernelError && error.code === "log.version") throw error;
        const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
        throw new KernelError("log.damaged", `${this.path}:${line} is damaged: ${why}`, { cause: error });
      }
      headed = true;
      this.#size = start;
    }
    this.#torn = this.#size < bytes.length;
  }

  /** Makes a record durable, and returns it as a restart would read it. */
  append(record: R): R {
    const line = JSON.stringify(record);
    const checked = this.#schema.safeParse(JSON.parse(line));
    if (!checked.success) throw new KernelError("log.invalid_record", z.prettifyError(checked.error));
    const header = this.#size === 0 ? `${JSON.stringify({ log: this.#name, version: VERSION, id: this.#id })}\n` : "";
    try {
      this.#write(Buffer.from(`${header}${line}\n`));
    } catch (error) {
      this.#takeBack();
      throw new KernelError("log.write_failed", `cannot write ${this.path}: ${messageOf(error)}`, { cause: error });
    }
    return frozen(checked.data);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #parse(text: string): R {
    return frozen(this.#schema.parse(JSON.parse(text)));
  }

  #readHeader(text: string): void {
    const { log, version, id } = headerSchema.parse(JSON.parse(text));
    if (log !== this.#name) throw new Error(`its header says ${log}`);
    if (version !== VERSION) {
      throw new KernelError("log.version", `${this.path} has format ${version}, and this kernel reads ${VERSION}`);
    }
    this.#id = id;
  }

  #write(bytes: Buffer): void {
    this.#descriptor ??= openSync(this.path, "a", 0o600);
    if (this.#torn) this.#cutTail();
    appendFileSync(this.#descriptor, bytes);
    fdatasyncSync(this.#descriptor);
    if (this.#size === 0) syncFolder(dirname(this.path));
    this.#size += bytes.length;
  }

  #cutTail(): void {
    truncateSync(this.path, this.#size);
    this.#torn = false;
  }

  #takeBack(): void {
    this.#torn = true;
    try {
      this.#cutTail();
    } catch {
      // The tail stays marked as torn, so the next append cuts it or fails too.
    }
  }
}
