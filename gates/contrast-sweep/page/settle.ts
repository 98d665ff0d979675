import type { MARKS } from "./marks.ts";

/** Runs in the page: brings it to rest, waiting at most `patience` ms for its scripts to stop changing it. */
export async function settle(patience: number): Promise<void> {
  const kept = window.pawlKept;
  const finish = (roots: (Document | ShadowRoot)[]): void => {
    for (const animation of roots.flatMap((root) => root.getAnimations())) {
      if (animation.playState !== "running" || animation.playbackRate === 0) continue;
      if (animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
    }
  };
  for (const element of kept.all("*")) {
    if (element.getAttribute("loading") === "lazy") element.setAttribute("loading", "eager");
    const style = getComputedStyle(element);
    if (style.contentVisibility !== "auto") continue;
    if (style.contain === "none") element.style.setProperty("contain", "content");
    element.style.setProperty("content-visibility", "visible", "important");
  }
  let isQuiet = false;
  const observer = new MutationObserver(() => (isQuiet = false));
  const roots = kept.roots();
  for (const root of roots)
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  const end = performance.now() + patience;
  // Splash screens and menus often wait for a short timer. Later timers are left alone, since a page may poll.
  const soon = [...kept.timers].filter(([, due]) => due < performance.now() + patience / 3).map(([id]) => id);
  do {
    isQuiet = !soon.some((id) => kept.timers.has(id));
    finish(roots);
    await kept.frame();
    await kept.frame();
  } while (!isQuiet && performance.now() < end);
  observer.disconnect();
  finish(roots);
  if (document.fonts.status === "loading") await document.fonts.ready;
}

/** Runs in the page: scrolls past clear text below the fold, which a script may fade in. It tells whether there was any. */
export async function tour(): Promise<boolean> {
  const kept = window.pawlKept;
  const clear = (kept.watchesScroll ? kept.all("body *") : []).filter(
    (each) => getComputedStyle(each).opacity === "0" && each.textContent?.trim(),
  );
  const start = scrollY;
  const tops = clear.map((each) => each.getBoundingClientRect().top).filter((top) => top > innerHeight / 2);
  const stops = new Set(tops.map((top) => Math.floor(top / (innerHeight / 2))).toSorted((a, b) => a - b));
  for (const stop of [...stops].slice(0, 60)) {
    scrollTo({ top: start + (stop - 0.5) * (innerHeight / 2), behavior: "instant" });
    for (let frames = 0; frames < 3; frames++) await kept.frame();
  }
  scrollTo({ top: start, behavior: "instant" });
  return stops.size > 0;
}

/** Runs in the page: stops all that moves, until `release`. What never ends is shown at its start. */
export function hold(): void {
  const kept = window.pawlKept;
  kept.hold(true);
  for (const animation of kept.roots().flatMap((root) => root.getAnimations())) {
    if (animation.playState !== "running" || animation.timeline !== document.timeline) continue;
    if (animation.effect?.getComputedTiming().endTime !== Infinity) {
      if (animation.playbackRate !== 0) animation.finish();
      continue;
    }
    animation.pause();
    animation.currentTime = 0;
    kept.undo.push(() => animation.play());
  }
  for (const element of kept.all("video, marquee, svg:has(animate, animateTransform, animateMotion)")) {
    if (element instanceof HTMLVideoElement) element.pause();
    else if (element instanceof SVGSVGElement) element.pauseAnimations();
    else (element as HTMLMarqueeElement).stop();
  }
}

/** Runs in the page: takes off every mark, and lets the page go on. */
export function release(): void {
  const kept = window.pawlKept;
  for (const step of kept.undo.splice(0).toReversed()) step();
  kept.hold(false);
}

/** What a frame's style sheets and canvas say. */
export interface Surroundings {
  canvas: string;
  /** A style sheet or a script may depend on the colour scheme. */
  followsScheme: boolean;
  mayStyleFirstLine: boolean;
  /** A popover paints a backdrop, which a snapshot leaves out. */
  isDimmed: boolean;
}

/** Runs in the page: reads what a snapshot does not hold. */
export function readSurroundings(): Surroundings {
  const kept = window.pawlKept;
  const asking = '[media*="prefers-color-scheme" i], meta[name="color-scheme" i]';
  const found = { followsScheme: kept.readsScheme || kept.all(asking).length > 0, mayStyleFirstLine: false };
  const read = (holder: CSSStyleSheet | CSSGroupingRule): void => {
    for (const rule of Array.from(holder.cssRules)) {
      if (rule instanceof CSSStyleRule) found.mayStyleFirstLine ||= rule.selectorText.includes("first-line");
      else if ("media" in rule) found.followsScheme ||= String(rule.media).includes("prefers-color-scheme");
      if (rule instanceof CSSImportRule && rule.styleSheet) read(rule.styleSheet);
      else if ("cssRules" in rule) read(rule as CSSGroupingRule);
    }
  };
  for (const sheet of kept.roots().flatMap((root) => [...Array.from(root.styleSheets), ...root.adoptedStyleSheets])) {
    try {
      read(sheet);
    } catch {
      // A sheet from another origin cannot be read, so it may hold anything.
      found.followsScheme = found.mayStyleFirstLine = true;
    }
  }
  const probe = document.createElementNS("http://www.w3.org/1999/xhtml", "pawl-canvas");
  probe.style.cssText = "display: none !important; color: Canvas !important; color-scheme: inherit !important";
  document.documentElement?.append(probe);
  const canvas = getComputedStyle(probe).color;
  probe.remove();
  const backdrops = kept.all(":popover-open").map((popover) => getComputedStyle(popover, "::backdrop"));
  const isDimmed = backdrops.some(
    (style) => style.backgroundColor + style.backgroundImage + style.backdropFilter !== "rgba(0, 0, 0, 0)nonenone",
  );
  return { ...found, canvas, isDimmed };
}

/** What to mark, by the names in `MARKS`. */
export interface Marking {
  names: typeof MARKS;
  ignore: string[];
  marks: string[];
  mayStyleFirstLine: boolean;
}

/** Runs in the page: marks elements for the snapshot. It gives the selectors of status marks that matched. */
export function mark({ names, ignore, marks, mayStyleFirstLine }: Marking): string[] {
  const kept = window.pawlKept;
  const set = (element: Element, name: string, value = ""): void => {
    element.setAttribute(name, value);
    kept.undo.push(() => element.removeAttribute(name));
  };
  const inherited = ["-webkit-text-fill-color", "font-size", "font-weight", "text-shadow"];
  const firstLines = (mayStyleFirstLine ? kept.all("body, body *, :host *") : []).flatMap((element) => {
    const own = getComputedStyle(element);
    if (!/block|list-item|table-c|flow-root/.test(own.display)) return [];
    const first = getComputedStyle(element, "::first-line");
    const changed = inherited.filter((name) => first.getPropertyValue(name) !== own.getPropertyValue(name));
    const isFilled = first.backgroundColor !== "rgba(0, 0, 0, 0)" || first.backgroundImage !== "none";
    const styles = Object.fromEntries(changed.map((name) => [name, first.getPropertyValue(name)]));
    return changed.length > 0 || isFilled ? [{ element, styles }] : [];
  });
  for (const { element, styles } of firstLines) set(element, names.firstLine, JSON.stringify(styles));
  const selection = getSelection();
  for (const element of selection?.isCollapsed === false ? kept.all("body *") : []) {
    const { color, backgroundColor } = getComputedStyle(element, "::selection");
    if (selection!.containsNode(element, true)) set(element, names.selected, JSON.stringify([color, backgroundColor]));
  }
  if (selection?.isCollapsed === false) selection.removeAllRanges();
  for (const element of ignore.flatMap(kept.all)) set(element, names.ignored);
  for (const element of marks.flatMap(kept.all)) set(element, names.status);
  return marks.filter((selector) => kept.all(selector).length > 0);
}
