import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A hash of the sources and the lock file, put in by the bundler. */
declare const PAWL_BUILD: string;

const SEAL_LENGTH = 40;

/** A hex digest for cache keys. */
export function digest(data: string | Uint8Array): string {
  return hash("sha1", data);
}

function sealOf(name: string, body: Uint8Array): string {
  return digest(PAWL_BUILD + name + digest(body));
}

function remove(path: string): void {
  try {
    rmSync(path, { force: true, recursive: true });
  } catch {
    // A cache that cannot be written cannot be pruned either.
  }
}

/**
 * A folder of results that can be made again. Each file is sealed with its name, its content and this build,
 * so a damaged, half-written or foreign one reads as absent. A cache that cannot be written is only slower.
 */
export class Cache {
  readonly folder: string;
  /** Shared with the caches within this one. */
  readonly #state: { isClosed: boolean };

  constructor(folder: string, state = { isClosed: false }) {
    this.folder = folder;
    this.#state = state;
  }

  /** A cache in a subfolder. */
  within(name: string): Cache {
    return new Cache(join(this.folder, name), this.#state);
  }

  /** From now on this process writes nothing to any part of the cache. */
  closeToWrites(): void {
    this.#state.isClosed = true;
  }

  readText(name: string): string | undefined {
    try {
      const bytes = readFileSync(join(this.folder, name));
      const body = bytes.subarray(SEAL_LENGTH);
      return bytes.toString("latin1", 0, SEAL_LENGTH) === sealOf(name, body) ? body.toString() : undefined;
    } catch {
      return undefined;
    }
  }

  read<T>(name: string): T | undefined {
    const text = this.readText(name);
    return text === undefined ? undefined : (JSON.parse(text) as T);
  }

  writeText(name: string, text: string): void {
    if (this.#state.isClosed) return;
    const path = join(this.folder, name);
    const body = Buffer.from(text);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(path, Buffer.concat([Buffer.from(sealOf(name, body)), body]));
    } catch {
      // A full disk gets its room back, and the next run computes it again.
      remove(path);
    }
  }

  write(name: string, value: unknown): void {
    this.writeText(name, JSON.stringify(value));
  }

  /** Removes all but the most recently written files. */
  keepNewest(count: number): void {
    try {
      const paths = readdirSync(this.folder).map((name) => join(this.folder, name));
      const aged = paths.map((path) => ({ path, time: statSync(path).mtimeMs })).toSorted((a, b) => b.time - a.time);
      for (const { path } of aged.slice(count)) remove(path);
    } catch {
      // Another run is pruning too.
    }
  }
}
