/** The attributes through which the page tells a snapshot what only it can know. They are taken off again. */
export const MARKS = {
  ignored: "data-pawl-ignored",
  status: "data-pawl-status",
  firstLine: "data-pawl-first-line",
  /** The pseudo-element, ink and fill of each selection or highlight that lies on its text. */
  highlights: "data-pawl-highlights",
  /** It and all that it holds are painted in a way that a snapshot does not tell. */
  odd: "data-pawl-odd",
  /** Text that the browser draws for it, with no node in a snapshot. */
  drawn: "data-pawl-drawn",
  /** Which text of its own neither a snapshot nor a probe reaches. */
  unreached: "data-pawl-unreached",
  /** Its fill is its `color`, and a snapshot tells only the latter as a visited link paints it. */
  visited: "data-pawl-visited",
  probe: "data-pawl-probe",
} as const;

type Names = typeof MARKS;

/** Runs in the page: marks what the config names. It gives the selectors of status marks that matched. */
export function markDeclared({ names, ignore, marks }: { names: Names; ignore: string[]; marks: string[] }): string[] {
  const kept = window.pawlKept;
  for (const element of ignore.flatMap(kept.all)) kept.mark(element, names.ignored);
  return marks.filter((selector) => kept.all(selector).map((element) => kept.mark(element, names.status)).length > 0);
}

/** Runs in the page: marks what the browser paints and a snapshot leaves out. */
export function markUnseen({ names, unseen }: { names: Names; unseen: string }): void {
  const kept = window.pawlKept;
  const styled = (pseudo: string, selector: string): HTMLElement[] =>
    unseen.includes(pseudo) ? kept.all(selector) : [];
  const paints = (style: CSSStyleDeclaration): boolean =>
    style.backgroundColor + style.backgroundImage + style.backdropFilter !== "rgba(0, 0, 0, 0)nonenone";
  const inherited = ["color", "font-size", "font-weight", "text-shadow"];
  const firstLines = styled("first-line", "body, body *, :host *").flatMap((element) => {
    const own = getComputedStyle(element);
    if (!/block|list-item|table-c|flow-root/.test(own.display)) return [];
    const first = getComputedStyle(element, "::first-line");
    const changed = inherited.filter((name) => first.getPropertyValue(name) !== own.getPropertyValue(name));
    const styles = Object.fromEntries(changed.map((name) => [name, first.getPropertyValue(name)]));
    return changed.length > 0 || paints(first) ? [{ element, styles }] : [];
  });
  const isDimmed = kept.all(":popover-open").some((popover) => paints(getComputedStyle(popover, "::backdrop")));
  const odd = [...(isDimmed ? [document.documentElement] : []), ...styled("details-content", "details[open]")];
  const worded = 'img[alt], input[type="image" i][alt], details:not(:has(> summary))';
  const drawn = kept.all(worded).flatMap((element): [Element, string][] => {
    if (element instanceof HTMLDetailsElement) return [[element, "Details"]];
    const { src, alt } = element as HTMLInputElement;
    // A button does not tell whether its picture loaded, but a new image has a loaded one at once.
    const { naturalWidth } = element instanceof HTMLImageElement ? element : Object.assign(new Image(), { src });
    // A picture of another site may only have been kept out.
    return naturalWidth === 0 && src.startsWith(origin) ? [[element, alt]] : [];
  });
  // With no history, only a link with an empty address counts as visited.
  const visited = kept.all('a[href=""], a[href=""] *').filter((element) => {
    const { color, webkitTextFillColor } = getComputedStyle(element);
    return color === webkitTextFillColor;
  });
  for (const element of visited) kept.mark(element, names.visited);
  for (const { element, styles } of firstLines) kept.mark(element, names.firstLine, JSON.stringify(styles));
  for (const element of odd) kept.mark(element, names.odd);
  for (const [element, text] of drawn) if (text.trim()) kept.mark(element, names.drawn, text);
}

/** Runs in the page: marks the elements with text that cannot be judged. */
export function markUnreached({ names, unseen }: { names: Names; unseen: string }): void {
  const kept = window.pawlKept;
  for (const element of kept.all("use")) {
    const id = (element as Element as SVGUseElement).href?.baseVal.match(/^#(.+)/)?.[1];
    const used = id && (element.getRootNode() as Document).getElementById(id);
    const text = used && (used.matches("text") ? used : used.querySelector("text"));
    if (text && text.textContent.trim()) kept.mark(element, names.unreached, "the text that it repeats");
  }
  for (const text of kept.all("clipPath text, mask text"))
    if (text.textContent.trim()) kept.mark(text.closest("svg")!, names.unreached, "the text that it cuts out");
  const buttons = ["up", "down", "left", "right"].map((way) => `::scroll-button(${way})`);
  const pseudos = ["::scroll-marker", ...buttons].filter((pseudo) => unseen.includes(pseudo.split("(")[0]!.slice(2)));
  for (const element of pseudos.length > 0 ? kept.all("body *") : []) {
    // What follows a slash is only read aloud.
    const worded = pseudos.find((pseudo) =>
      /[\p{L}\p{N}]/u.test(
        getComputedStyle(element, pseudo).content.replace(/^(?:none|normal)$|url\(".*"\)| \/ .*/g, ""),
      ),
    );
    if (worded) kept.mark(element, names.unreached, `the text of its ${worded.split("(")[0]}`);
  }
}

/** Runs in the page: marks the text that is selected or highlighted, and takes those colours off it. */
export function markHighlights(name: string): void {
  const kept = window.pawlKept;
  const selection = getSelection();
  const highlights = [...(CSS.highlights ?? [])];
  const lit = highlights.map(([key, ranges]) => ({ pseudo: `::highlight(${CSS.escape(key)})`, ranges: [...ranges] }));
  if (selection?.isCollapsed === false) lit.push({ pseudo: "::selection", ranges: [selection.getRangeAt(0)] });
  const found = new Map<Element, Set<string>>();
  for (const { pseudo, ranges } of lit) {
    for (const { startContainer, startOffset, endContainer, endOffset } of ranges) {
      const range = new Range();
      range.setStart(startContainer, startOffset);
      range.setEnd(endContainer, endOffset);
      const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
      for (let node: Node | null = walker.root; node; node = walker.nextNode()) {
        const element = node instanceof Text && range.intersectsNode(node) && node.parentElement;
        if (!element) continue;
        const { color, backgroundColor } = getComputedStyle(element, pseudo);
        found.set(
          element,
          (found.get(element) ?? new Set<string>()).add(JSON.stringify([pseudo, color, backgroundColor])),
        );
      }
    }
  }
  for (const [element, colours] of found) kept.mark(element, name, `[${[...colours].join()}]`);
  if (selection?.isCollapsed === false) selection.removeAllRanges();
  CSS.highlights?.clear();
  kept.undo.push(() => highlights.forEach(([key, highlight]) => CSS.highlights.set(key, highlight)));
}
