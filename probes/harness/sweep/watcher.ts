/** What is to become of one write. */
export interface Fate {
  /** Only the first half of its bytes may be written. */
  tears: boolean;
  /** To be called as soon as the write has ended, in any way. It may never return. */
  ended(): void;
}

/** Is told of each write before it happens. */
export interface Watcher {
  covers(path: string): boolean;
  /** It may never return. */
  begin(operation: string, path: string, canTear: boolean): Fate;
}

export type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Replaces a method, if it is there. Its own properties stay, since `promisify` reads them. */
export function wrap(
  owner: object,
  name: string,
  around: (call: (args: unknown[]) => unknown, args: unknown[], self: unknown) => unknown,
): void {
  const methods = owner as Record<string, Method | undefined>;
  const original = methods[name];
  if (!original) return;
  methods[name] = new Proxy(original, {
    apply: (_, self, args: unknown[]) => around((given) => original.apply(self, given), args, self),
  });
}

/** Makes a synchronous write meet its fate. */
export function settle<T>(fate: Fate | undefined, write: () => T): T {
  try {
    return write();
  } finally {
    fate?.ended();
  }
}
