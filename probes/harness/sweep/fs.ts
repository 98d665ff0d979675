import { AsyncLocalStorage } from "node:async_hooks";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { OPERATIONS } from "./operations.ts";
import { settle, wrap, type Fate, type Method, type Watcher } from "./watcher.ts";

const HANDLE_METHODS = ["writeFile", "appendFile", "write", "writev", "truncate"];

/** Streams need no wrapper of their own: they write through the callback forms, or through a handle. */
class Interceptor {
  readonly #watcher: Watcher;
  readonly #paths = new Map<unknown, string | undefined>();
  // Node builds some of these functions on others, and only the outermost call is a write.
  readonly #inAsync = new AsyncLocalStorage<boolean>();
  #inSync = false;
  #hasHandles = false;

  constructor(watcher: Watcher) {
    this.#watcher = watcher;
  }

  sync(name: string): void {
    wrap(fs, `${name}Sync`, (call, given) => {
      const { fate, args } = this.#begin(name, given);
      const wasInside = this.#inSync;
      this.#inSync ||= fate !== undefined;
      try {
        return this.#noted(
          name,
          given,
          settle(fate, () => call(args)),
        );
      } finally {
        this.#inSync = wasInside;
      }
    });
  }

  callback(name: string): void {
    wrap(fs, name, (call, given) => {
      const callback = given.at(-1) as Method;
      if (typeof callback !== "function") return call(given);
      const { fate, args } = this.#begin(name, given.slice(0, -1));
      const done = (...results: unknown[]): unknown => {
        this.#noted(name, given, results[1]);
        fate?.ended();
        return fate ? this.#inAsync.run(false, callback, ...results) : callback(...results);
      };
      try {
        return fate ? this.#inAsync.run(true, call, [...args, done]) : call([...args, done]);
      } catch (error) {
        fate?.ended();
        throw error;
      }
    });
  }

  /** A handle's methods take the same arguments as the functions, with the handle as the first. */
  promise(name: string, handles?: object): void {
    wrap(handles ?? fs.promises, name, async (call, given, self) => {
      const { fate, args } = this.#begin(name, handles ? [self, ...given] : given);
      const own = handles ? args.slice(1) : args;
      try {
        return this.#noted(name, given, await (fate ? this.#inAsync.run(true, call, own) : call(own)));
      } finally {
        fate?.ended();
      }
    });
  }

  #pathOf(target: unknown): string | undefined {
    if (typeof target === "string" || Buffer.isBuffer(target)) return resolve(target.toString());
    if (target instanceof URL) return fileURLToPath(target);
    return this.#paths.get((target as { fd?: number } | undefined)?.fd ?? target);
  }

  #begin(name: string, args: unknown[]): { fate?: Fate; args: unknown[] } {
    if (this.#inSync || this.#inAsync.getStore()) return { args };
    const { targets = [0], changes, halve } = OPERATIONS[name]!;
    const path = targets.map((at) => this.#pathOf(args[at])).find((each) => each && this.#watcher.covers(each));
    if (path === undefined || changes?.(path, args) === false) return { args };
    const fate = this.#watcher.begin(name, path, halve !== undefined);
    return { fate, args: fate.tears ? halve!(args) : args };
  }

  /** Learns what a descriptor stands for. The class of handles can be reached only through one of them. */
  #noted(name: string, [target]: unknown[], result: unknown): unknown {
    if (name !== "open" || result === undefined) return result;
    const isHandle = typeof result === "object";
    this.#paths.set(isHandle ? (result as { fd: number }).fd : result, this.#pathOf(target));
    if (isHandle && !this.#hasHandles) {
      this.#hasHandles = true;
      for (const method of HANDLE_METHODS) this.promise(method, Object.getPrototypeOf(result) as object);
    }
    return result;
  }
}

/** Tells a watcher of each change made through `node:fs`, in any of its forms. */
export function interceptFs(watcher: Watcher): void {
  const interceptor = new Interceptor(watcher);
  for (const name of Object.keys(OPERATIONS)) {
    interceptor.sync(name);
    interceptor.callback(name);
    interceptor.promise(name);
  }
  syncBuiltinESMExports();
}
