import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  fsyncSync,
  openSync,
  readFileSync,
  truncateSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import * as z from "zod";
import { checked, errnoOf, KernelError, messageOf } from "../errors.ts";

const VERSION = 2;
const [LF, CR] = [10, 13];
const RECORD = /^\{"crc":(\d+),"record":(.*)\}$/s;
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

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Each line with where it ends. A last one with no line end is a torn write, unless it is whole. */
function* linesOf(bytes: Buffer): Generator<{ text: string; end: number }> {
  const decoder = new TextDecoder();
  for (let start = 0, end = 0; start < bytes.length; start = ++end) {
    while (end < bytes.length && bytes[end] !== LF && bytes[end] !== CR) end++;
    if (bytes[end] === CR && bytes[end + 1] === LF) end++;
    const text = decoder.decode(bytes.subarray(start, end)).trim();
    if (end < bytes.length || isJson(text)) yield { text, end: Math.min(end + 1, bytes.length) };
  }
}

/** An append-only file of JSON lines under a versioned header. Each record's checksum covers all before it. */
export class Log<R> {
  readonly path: string;
  readonly #name: string;
  readonly #schema: z.ZodType<R>;
  #id: string = randomUUID();
  #crc = 0;
  #lacksLineEnd = false;
  /** The bytes of whole records. Anything after them is a torn tail. */
  #size = 0;
  #torn = false;

  constructor(folder: string, name: string, schema: z.ZodType<R>, file = `${name}.jsonl`) {
    this.path = join(folder, file);
    this.#name = name;
    this.#schema = schema;
  }

  /** Tells this log from every other, whatever they hold. */
  get id(): string {
    return this.#id;
  }

  /** Hands over each stored record, and changes nothing on disk. Call it once, before any append. */
  replay(apply: (record: R) => void): { isTorn: boolean } {
    const bytes = readBytes(this.path);
    let headed = false;
    let line = 0;
    for (const { text, end } of linesOf(bytes)) {
      line++;
      if (text === "") continue;
      try {
        if (headed) apply(this.#parse(text));
        else this.#readHeader(text);
      } catch (error) {
        if (error instanceof KernelError && error.code === "log.version") throw error;
        const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
        throw new KernelError("log.damaged", `${this.path}:${line} is damaged: ${why}`, { cause: error });
      }
      headed = true;
      this.#size = end;
    }
    this.#lacksLineEnd = headed && ![LF, CR].includes(bytes[this.#size - 1]!);
    this.#torn = this.#size < bytes.length;
    return { isTorn: bytes.subarray(this.#size).toString().trim() !== "" };
  }

  /** Makes a record durable, and returns it as a restart would read it. */
  append(record: R): R {
    const line = JSON.stringify(record);
    const stored = checked(this.#schema, JSON.parse(line), "log.invalid_record");
    const header = this.#size === 0 ? `${JSON.stringify({ log: this.#name, version: VERSION, id: this.#id })}\n` : "";
    const crc = crc32(line, this.#crc);
    try {
      this.#write(Buffer.from(`${this.#lacksLineEnd ? "\n" : header}{"crc":${crc},"record":${line}}\n`));
    } catch (error) {
      throw new KernelError("log.write_failed", `cannot write ${this.path}: ${messageOf(error)}`, { cause: error });
    }
    this.#crc = crc;
    this.#lacksLineEnd = false;
    return frozen(stored);
  }

  #parse(text: string): R {
    const [, stated, record = ""] = RECORD.exec(text) ?? [];
    this.#crc = crc32(record, this.#crc);
    if (stated !== String(this.#crc))
      throw new Error("its checksum is wrong, so it was changed or a line before it is gone");
    return frozen(this.#schema.parse(JSON.parse(record)));
  }

  #readHeader(text: string): void {
    const { log, version, id } = headerSchema.parse(JSON.parse(text));
    if (log !== this.#name) throw new Error(`its header says ${log}`);
    if (version !== VERSION) {
      throw new KernelError("log.version", `${this.path} has format ${version}, and this kernel reads ${VERSION}`);
    }
    this.#id = id;
  }

  /** The file is opened each time, since a descriptor would go on writing to one that was replaced or removed. */
  #write(bytes: Buffer): void {
    const { O_WRONLY, O_APPEND, O_CREAT } = constants;
    const descriptor = openSync(this.path, O_WRONLY | O_APPEND | (this.#size === 0 ? O_CREAT : 0), 0o600);
    try {
      const { size } = fstatSync(descriptor);
      if (this.#torn ? size < this.#size : size !== this.#size) throw new Error("something else has changed it");
      this.#extend(descriptor, bytes);
    } finally {
      closeSync(descriptor);
    }
  }

  #extend(descriptor: number, bytes: Buffer): void {
    try {
      if (this.#torn) this.#cutTail();
      appendFileSync(descriptor, bytes);
      fdatasyncSync(descriptor);
      if (this.#size === 0) syncFolder(dirname(this.path));
      this.#size += bytes.length;
    } catch (error) {
      this.#takeBack();
      throw error;
    }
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
