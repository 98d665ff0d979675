/// <reference lib="dom" />

/** What the prelude keeps in each frame. */
export interface Kept {
  /** The document and every shadow root, the closed ones too. */
  roots(): (Document | ShadowRoot)[];
  /** Every match of a selector in those. */
  all(selector: string): HTMLElement[];
  /** Makes a closed root known that the parser attached. It tells whether that is news. */
  admit(root: ShadowRoot): boolean;
  /** Sets an attribute until the page is released. */
  mark(element: Element, name: string, value?: string): void;
  /** Waits for a frame, also while the page is held. */
  frame(): Promise<void>;
  /** Puts off the page's timers, frames and scroll handlers, or lets them run again. */
  hold(isHeld: boolean): void;
  /** When each timer that is still to come is due, by its id. */
  timers: Map<number, number>;
  /** A script watches what is scrolled into view. */
  watchesScroll: boolean;
  /** A script asked for the colour scheme. */
  readsScheme: boolean;
  /** Steps that put the page back as it was. */
  undo: (() => void)[];
}

declare global {
  interface Window {
    pawlKept: Kept;
  }
}

/** Runs in each frame before its own scripts. Like every function here it is sent as text, so it stands alone. */
export function prelude(): void {
  const closed = new WeakMap<Element, ShadowRoot>();
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    closed.set(this, attachShadow.call(this, options));
    return closed.get(this)!;
  };
  const [nextFrame, later] = [requestAnimationFrame.bind(window), setTimeout.bind(window)];
  const isScriptless = matchMedia("(scripting: none)").matches;
  let waiting: Map<unknown, () => void> | undefined;
  const kept: Kept = {
    roots() {
      const roots: (Document | ShadowRoot)[] = [document];
      for (const root of roots) {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
        for (let each; (each = walker.nextNode() as Element | null);)
          if (each.shadowRoot ?? closed.has(each)) roots.push(each.shadowRoot ?? closed.get(each)!);
      }
      return roots;
    },
    all: (selector) => kept.roots().flatMap((root) => Array.from(root.querySelectorAll<HTMLElement>(selector))),
    admit: (root) => !closed.has(root.host) && Boolean(closed.set(root.host, root)),
    mark(element, name, value = "") {
      element.setAttribute(name, value);
      kept.undo.push(() => element.removeAttribute(name));
    },
    // A frame that is out of sight gets no animation frames, and a sandboxed one may get no timers either.
    frame: () => new Promise((done) => (isScriptless ? done() : void [nextFrame(() => done()), later(done, 100)])),
    hold(isHeld) {
      for (const run of waiting?.values() ?? []) later(run);
      waiting = isHeld ? new Map() : undefined;
    },
    timers: new Map(),
    watchesScroll: false,
    readsScheme: false,
    undo: [],
  };
  for (const name of ["requestAnimationFrame", "setTimeout", "setInterval"] as const) {
    const schedule = window[name].bind(window) as (...args: unknown[]) => number;
    const held = (run: unknown, ...rest: unknown[]): number => {
      if (typeof run !== "function") return schedule(run, ...rest);
      const gated = (...args: unknown[]): unknown => {
        if (name === "setTimeout") kept.timers.delete(id);
        return waiting?.set(gated, () => run(...args)) ?? run.apply(window, args);
      };
      const id = schedule(gated, ...rest);
      if (name === "setTimeout") kept.timers.set(id, performance.now() + (Number(rest[0]) || 0));
      return id;
    };
    Object.assign(window, { [name]: held });
  }
  addEventListener("scroll", (event) => waiting && event.stopImmediatePropagation(), true);
  Object.defineProperty(window, "pawlKept", { value: kept, configurable: true });
}

/** Runs after the prelude, and notes what the page's scripts take an interest in. */
export function noteInterests(): void {
  const kept = window.pawlKept;
  const cancel = clearTimeout.bind(window);
  Object.assign(window, { clearTimeout: (id: number) => (kept.timers.delete(id), cancel(id)) });
  const { observe } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = function (target) {
    kept.watchesScroll = true;
    observe.call(this, target);
  };
  const listen = addEventListener.bind(window);
  window.addEventListener = (...args: Parameters<typeof listen>) => {
    kept.watchesScroll ||= args[0] === "scroll";
    listen(...args);
  };
  const match = matchMedia.bind(window);
  window.matchMedia = (query) => {
    kept.readsScheme ||= /prefers-color-scheme/i.test(query);
    return match(query);
  };
}
