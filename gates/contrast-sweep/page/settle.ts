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
    (each) => Number(getComputedStyle(each).opacity) < 0.01 && each.textContent?.trim(),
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

/** Runs in the page: stops all that moves, until `release`. What never ends is shown at its start, or where it is most opaque. */
export function hold(): void {
  const kept = window.pawlKept;
  const clearestOf = (effect: KeyframeEffect): number => {
    const { delay = 0, duration, direction } = effect.getComputedTiming();
    const fades = effect.getKeyframes().filter(({ opacity }) => opacity !== undefined);
    const offset = fades.toSorted((a, b) => Number(b.opacity) - Number(a.opacity))[0]?.computedOffset;
    if (offset === undefined) return 0;
    return delay + Number(duration) * Math.min(direction!.endsWith("reverse") ? 1 - offset : offset, 0.9999);
  };
  kept.hold(true);
  for (const animation of kept.roots().flatMap((root) => root.getAnimations())) {
    if (animation.playState !== "running" || animation.timeline !== document.timeline) continue;
    if (animation.effect?.getComputedTiming().endTime !== Infinity) {
      if (animation.playbackRate !== 0) animation.finish();
      continue;
    }
    animation.pause();
    animation.currentTime = clearestOf(animation.effect as KeyframeEffect);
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

/** Runs in the page: makes the closed root of a node known. It tells whether that is news. */
export function admit(node: Node): boolean {
  const root = node.getRootNode();
  return root instanceof ShadowRoot && window.pawlKept?.admit(root);
}
