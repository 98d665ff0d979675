import fs from "node:fs";
import { buffer } from "node:stream/consumers";

/** A function of `node:fs` that changes what is on disk. Arguments are without the callback. */
export interface Operation {
  /** The arguments that name what it changes, the main one first. Default: the first. */
  targets?: number[];
  /** Whether this call changes anything. Default: yes. */
  changes?(path: string, args: unknown[]): boolean;
  /** The arguments of a call that writes only the first half. */
  halve?(args: unknown[]): unknown[];
}

function bytesOf(data: unknown, options?: unknown): Buffer {
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const encoding = typeof options === "string" ? options : (options as { encoding?: string } | undefined)?.encoding;
  return Buffer.from(String(data), (encoding ?? "utf8") as BufferEncoding);
}

const half = (bytes: Buffer): Buffer => bytes.subarray(0, bytes.length >> 1);

async function* halfOfChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  yield half(await buffer(chunks));
}

function halveFile([target, data, options]: unknown[]): unknown[] {
  const isWhole = typeof data === "string" || ArrayBuffer.isView(data);
  return [target, isWhole ? half(bytesOf(data, options)) : halfOfChunks(data as AsyncIterable<Uint8Array>), options];
}

function halveWrite([target, data, ...rest]: unknown[]): unknown[] {
  type Range = { offset?: number | null; length?: number | null; position?: unknown };
  const [first, second, third] = rest;
  const listed = typeof data === "string" ? { position: first } : { offset: first, length: second, position: third };
  const { offset, length, position = null } = (typeof first === "object" && first ? first : listed) as Range;
  const bytes = half(
    bytesOf(data, second)
      .subarray(offset ?? 0)
      .subarray(0, length ?? undefined),
  );
  return [target, bytes, 0, bytes.length, position];
}

function halveVector([target, views, position]: unknown[]): unknown[] {
  return [target, [half(Buffer.concat((views as unknown[]).map((view) => bytesOf(view))))], position ?? null];
}

function openingChanges(path: string, [, flags = "r"]: unknown[]): boolean {
  const has = (letters: RegExp, bit: number): boolean =>
    typeof flags === "number" ? (flags & bit) !== 0 : letters.test(String(flags));
  return fs.existsSync(path) ? has(/^w\+?$/, fs.constants.O_TRUNC) : has(/[wa]/, fs.constants.O_CREAT);
}

/** By the name of the callback form. */
export const OPERATIONS: Record<string, Operation> = {
  writeFile: { halve: halveFile },
  appendFile: { halve: halveFile },
  write: { halve: halveWrite },
  writev: { halve: halveVector },
  open: { changes: openingChanges },
  mkdir: { changes: (path) => !fs.existsSync(path) },
  mkdtemp: {},
  truncate: {},
  ftruncate: {},
  rename: { targets: [1, 0] },
  link: { targets: [1] },
  symlink: { targets: [1] },
  copyFile: { targets: [1] },
  cp: { targets: [1] },
  unlink: {},
  rm: {},
  rmdir: {},
};
