/** Runs in the page: tags an element, and gives its root the sheet that repaints what is tagged. */
export function tag(element: HTMLElement, name: string, value: string): void {
  const kept = window.pawlKept as typeof window.pawlKept & { sheet?: CSSStyleSheet };
  const root = element.getRootNode() as Document;
  const sheet = (kept.sheet ??= new CSSStyleSheet());
  if (!root.adoptedStyleSheets.includes(sheet)) {
    root.adoptedStyleSheets = [sheet, ...root.adoptedStyleSheets];
    kept.undo.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet)));
  }
  if (!element.hasAttribute(name)) {
    // No sheet outranks an important inline style.
    for (const property of ["-webkit-text-fill-color", "fill"]) {
      if (!element.style.getPropertyPriority(property)) continue;
      const colour = element.style.getPropertyValue(property);
      element.style.setProperty(property, colour);
      kept.undo.push(() => element.style.setProperty(property, colour, "important"));
    }
  }
  kept.mark(element, name, value);
}

/** Runs in the page: replaces the rules of that sheet. */
export function repaint(_: Document, rules: string): void {
  (window.pawlKept as { sheet?: CSSStyleSheet }).sheet?.replaceSync(rules);
}

/** Runs in the page: one computed style. */
export function computed(element: Element, pseudo: string, property: string): string {
  return getComputedStyle(element, pseudo).getPropertyValue(property);
}

/** Runs in the page: scrolls an element or a document at once, until the page is released. */
export function scrollBy(scroller: Element | Document, left: number, top: number): void {
  const element = scroller instanceof Document ? (scroller.scrollingElement ?? scroller.documentElement) : scroller;
  const before = { left: element.scrollLeft, top: element.scrollTop };
  window.pawlKept.undo.push(() => element.scrollTo({ ...before, behavior: "instant" }));
  element.scrollBy({ left, top, behavior: "instant" });
}

/** Runs in the page: the least `scrollX` that it can have. */
export function leftmost(): number {
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement;
  const startsRight = writingMode === "horizontal-tb" ? direction === "rtl" : writingMode.endsWith("rl");
  return startsRight ? clientWidth - scrollWidth : 0;
}
