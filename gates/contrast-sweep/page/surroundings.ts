/** What a frame's style sheets and canvas say. */
export interface Surroundings {
  canvas: string;
  /** A style sheet or a script may depend on the colour scheme. */
  followsScheme: boolean;
  /** The properties that a rule or an inline style may give another value than the initial one. */
  declared: string[];
  /** The names of SVG attributes and of animated properties, which may be shorthands. */
  implied: string[];
  /** The selectors that style what a snapshot leaves out. */
  unseen: string;
}

interface Asked {
  /** The rare properties, each with its initial value if that is known. */
  rare: Record<string, string>;
  unloaded: string[];
}

/** Runs in the page: reads what a snapshot does not hold, and what tells which rare properties it must ask for. */
export function readSurroundings({ rare, unloaded }: Asked): Surroundings {
  const kept = window.pawlKept;
  const roots = kept.roots();
  const all = (selector: string): Element[] => roots.flatMap((root) => Array.from(root.querySelectorAll(selector)));
  const asking = '[media*="prefers-color-scheme" i], [style*="prefers-color-scheme" i], meta[name="color-scheme" i]';
  let followsScheme = kept.readsScheme || all(asking).length > 0;
  const unseen = new Set<string>();
  const declared = new Set<string>();
  // A shorthand resets all that it leaves out, and with a variable in it gives no values. Only icon fonts matter.
  const matters = (name: string, value: string): boolean => {
    if (name === "font-family") return /^$|\(|icon|symbols|awesome/i.test(value);
    return value === "" || (value !== rare[name] && !/^(?:initial|inherit|unset)$/.test(value));
  };
  const declare = (style?: CSSStyleDeclaration): void => {
    for (const name of Array.from(style ?? []))
      if (!declared.has(name) && matters(name, style!.getPropertyValue(name))) declared.add(name);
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
      for (const name in rare) if (CSS.supports(name, "initial")) declared.add(name);
    }
  }
  for (const element of all("[style]")) declare((element as HTMLElement).style);
  const byMarkup = {
    "background-image": "[background]",
    "content-visibility": '[hidden="until-found" i]',
    direction: '[dir]:not([dir="ltr" i])',
    overlay: ":modal, :popover-open",
  };
  for (const [name, selector] of Object.entries(byMarkup)) if (all(selector).length > 0) declared.add(name);
  const implied = new Set([
    ...all("svg, svg *").flatMap((each) => [...each.getAttributeNames(), each.getAttribute("attributeName") ?? "id"]),
    ...roots
      .flatMap((root) => root.getAnimations())
      .flatMap(({ effect }) => (effect as KeyframeEffect).getKeyframes().flatMap(Object.keys)),
  ]);
  const probe = document.createElementNS("http://www.w3.org/1999/xhtml", "pawl-canvas");
  probe.style.cssText = "display: none !important; color: Canvas !important; color-scheme: inherit !important";
  document.documentElement?.append(probe);
  const canvas = getComputedStyle(probe).color;
  probe.remove();
  return { canvas, followsScheme, declared: [...declared], implied: [...implied], unseen: [...unseen].join() };
}

/** A property's name as CSS spells it, without its side or its axis. */
const stemOf = (name: string): string =>
  name
    .replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)
    .replace(/^webkit/, "-webkit")
    .replace(/-(?:top|right|bottom|left|start|end|x|y)\b/g, "");

/** The properties that paint nothing without another. */
const NEEDS: Record<string, string> = {
  "outline-width": "outline-style",
  "outline-offset": "outline-style",
  "background-size": "background-image",
  "background-repeat": "background-image",
  "background-position": "background-image",
};

/** Those of some properties that anything in a page's frames may set. */
export function setAmong(rare: string[], frames: Surroundings[]): string[] {
  const declared = new Set(frames.flatMap((frame) => frame.declared.map(stemOf)));
  // A few old properties, such as -webkit-border-image, set those that took their place.
  const old = [...declared].flatMap((name) => /^-webkit-(.*)/.exec(name)?.[1] ?? []);
  const implied = [...old, ...frames.flatMap((frame) => frame.implied.map(stemOf))];
  const isSet = (name: string): boolean =>
    declared.has(name) || implied.some((stem) => `${name}-`.startsWith(`${stem}-`));
  return rare.filter((name) => isSet(name) && isSet(NEEDS[name] ?? name));
}
