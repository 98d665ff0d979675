/** What a frame's style sheets and canvas say. */
export interface Surroundings {
  canvas: string;
  /** A style sheet or a script may depend on the colour scheme. */
  followsScheme: boolean;
  /** Those of the properties asked about that something may set. */
  properties: string[];
  /** The selectors that style what a snapshot leaves out. */
  unseen: string;
}

/** Runs in the page: reads what a snapshot does not hold, and which of some rare properties it must ask for. */
export function readSurroundings({ rare, unloaded }: { rare: string[]; unloaded: string[] }): Surroundings {
  const kept = window.pawlKept;
  const roots = kept.roots();
  const all = (selector: string): Element[] => roots.flatMap((root) => Array.from(root.querySelectorAll(selector)));
  const asking = '[media*="prefers-color-scheme" i], [style*="prefers-color-scheme" i], meta[name="color-scheme" i]';
  let followsScheme = kept.readsScheme || all(asking).length > 0;
  const unseen = new Set<string>();
  const declared = new Set<string>();
  const declare = (names: ArrayLike<string> = []): void => {
    for (let at = 0; at < names.length; at++) declared.add(names[at]!);
  };
  const read = (holder: CSSStyleSheet | CSSGroupingRule): void => {
    if ("href" in holder && unloaded.includes(holder.href!)) return;
    for (const rule of Array.from(holder.cssRules) as (CSSStyleRule & CSSImportRule)[]) {
      declare(rule.style);
      const text = holder instanceof CSSStyleSheet ? rule.cssText : "";
      for (const name of text.match(/first-line|details-content|scroll-marker|scroll-button/g) ?? []) unseen.add(name);
      followsScheme ||= text.includes("prefers-color-scheme");
      if (rule.styleSheet ?? rule.cssRules?.length) read(rule.styleSheet ?? rule);
    }
  };
  for (const sheet of roots.flatMap((root) => [...Array.from(root.styleSheets), ...root.adoptedStyleSheets])) {
    try {
      read(sheet);
    } catch {
      // A sheet from another origin cannot be read, so it may hold anything.
      followsScheme = true;
      unseen.add("first-line details-content");
      declare(rare.filter((name) => CSS.supports(name, "initial")));
    }
  }
  for (const element of all("[style]")) declare((element as HTMLElement).style);
  const byMarkup = {
    "background-image": "[background]",
    "content-visibility": '[hidden="until-found" i]',
    direction: '[dir]:not([dir="ltr" i])',
    overlay: ":modal, :popover-open",
  };
  declare(Object.entries(byMarkup).flatMap(([name, selector]) => (all(selector).length > 0 ? name : [])));
  for (const element of all("svg, svg *"))
    declare([...element.getAttributeNames(), element.getAttribute("attributeName") ?? ""]);
  for (const { effect } of roots.flatMap((root) => root.getAnimations()))
    declare((effect as KeyframeEffect).getKeyframes().flatMap(Object.keys));
  // A longhand stands for its shorthand, and an attribute such as `mask` for its longhands.
  const stems = [...declared].map((name) =>
    name
      .replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)
      .replace(/-(?:top|right|bottom|left|start|end|x|y)\b/g, ""),
  );
  const properties = rare.filter((name) => stems.some((stem) => `${name}-`.startsWith(`${stem}-`)));
  const probe = document.createElementNS("http://www.w3.org/1999/xhtml", "pawl-canvas");
  probe.style.cssText = "display: none !important; color: Canvas !important; color-scheme: inherit !important";
  document.documentElement?.append(probe);
  const canvas = getComputedStyle(probe).color;
  probe.remove();
  return { canvas, followsScheme, properties, unseen: [...unseen].join() };
}
