/** A path that a document declares, at a 1-based line. */
export interface Bullet {
  path: string;
  line: number;
}

const BULLET = /^(\s*)(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?(.*)$/i;
const LABEL = /^(?:#+\s*)?[*_`]{0,2}sensitive(?:[*_`]{1,2}:|:(?:[*_`]{1,2}(?=\s|$))?)\s*(.*)$/i;
const FENCE = /^\s*(`{3,}|~{3,})/;
const FIRST_PATH =
  /^(?:\[([^\]]+)\]\([^)]*\)|`([^`]+)`|"([^"]+)"|((?:\{[^{}\s]*\}|[^\s,;`])+))(\s*(?:,\s*(?:and\s+)?|and\s+))?/;

/** The paths that open a bullet. What follows them is a reason. */
function pathsIn(text: string): string[] {
  const paths: string[] = [];
  for (let rest = text.trim(); ;) {
    const found = FIRST_PATH.exec(rest);
    if (!found) return paths;
    const [whole, link, code, quoted, bare, separator] = found;
    rest = rest.slice(whole.length);
    const path = (link?.replaceAll("`", "") ?? code ?? quoted ?? bare!.replace(/(?<=[^.])[.:]$/, "")).trim();
    // A plain word that runs on into a sentence is prose, as in "Sensitive: never log a token".
    if (bare && !/[/.*\\]/.test(path) && !separator && /^\s+[\p{L}\d`]/u.test(rest)) return paths;
    paths.push(path.replace(/\\(?=[*_])/g, "").replaceAll("\\", "/"));
    if (!separator) return paths;
  }
}

/** A document's lines, with those of code blocks and comments made blank. */
function proseLines(text: string): string[] {
  let fence: string | undefined;
  const uncommented = text.replace(/<!--[^]*?-->/g, (comment) => comment.replace(/.+/g, ""));
  return uncommented.split(/\r\n?|\n/).map((line) => {
    const mark = FENCE.exec(line)?.[1];
    const inside = fence !== undefined || mark !== undefined;
    if (fence === undefined) fence = mark;
    else if (mark?.startsWith(fence)) fence = undefined;
    return inside ? "" : line;
  });
}

/** A line's depth in a list, its text if it is a bullet, and what follows the label if it has one. */
function partsOf(line: string): { depth: number; item: string | undefined; labelled: string | undefined } {
  const [, indent, item] = BULLET.exec(line) ?? [];
  const labelled = LABEL.exec((item ?? line).trim())?.[1];
  const runsOn = /^\s|^$/.test(line) && labelled === undefined;
  return { depth: indent?.length ?? (runsOn ? Infinity : -1), item, labelled };
}

/** Reads `- sensitive: src/auth/**` bullets, and the bullets under a bare `sensitive:`. */
export function sensitiveBullets(text: string): Bullet[] {
  const bullets: Bullet[] = [];
  /** Bullets that are indented by more than this belong to a bare label. */
  let under = Infinity;
  for (const [at, line] of proseLines(text).entries()) {
    const { depth, item, labelled } = partsOf(line);
    if (depth <= under) under = Infinity;
    if (labelled === "") under = depth;
    else if (item !== undefined && (depth > under || labelled))
      bullets.push(...pathsIn(labelled ?? item).map((path) => ({ path, line: at + 1 })));
  }
  return bullets;
}
