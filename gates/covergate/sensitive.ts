import { pathsIn, type Known } from "./path-list.ts";

/** A path that a document declares, at a 1-based line. */
export interface Bullet {
  path: string;
  line: number;
}

/** A bullet with the lines that continue it, or a line outside any list, whose depth is -1. */
interface Block {
  line: number;
  depth: number;
  text: string;
}

const BULLET = /^(\s*)(?:[-+•]\s*|\*\s+|\d+[.)]\s+)(?:\[[ x]\]\s+)?(.*)$/i;
const LABEL = /^[^\p{L}\d*_`]*([*_`]{0,2})sensitive(?: paths?| files?)?(\1?) ?:(\1?)\s*(.*)$/iu;
const FENCE = /^\s*(`{3,}|~{3,})/;

/** A document's lines, with those of code blocks and comments made blank. */
function proseLines(text: string): string[] {
  let fence: string | undefined;
  // Past the last end of a comment, each `<!--` would search the rest in vain.
  const end = text.lastIndexOf("-->") + "-->".length;
  const uncommented =
    text.slice(0, end).replace(/<!--[^]*?-->/g, (comment) => comment.replace(/.+/g, "")) + text.slice(end);
  return uncommented.split(/\r\n?|\n/).map((line) => {
    const mark = FENCE.exec(line)?.[1];
    const inside = fence !== undefined || mark !== undefined;
    if (fence === undefined) fence = mark;
    else if (mark?.startsWith(fence)) fence = undefined;
    return inside ? "" : line.replace(/^(?: *> ?)+/, "");
  });
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const [at, line] of proseLines(text).entries()) {
    const [, indent, item] = BULLET.exec(line) ?? [];
    if (item !== undefined) blocks.push((open = { line: at + 1, depth: indent!.length, text: item }));
    else if (/^\S/.test(line) || LABEL.test(line)) {
      blocks.push({ line: at + 1, depth: -1, text: line });
      open = undefined;
    } else if (open) open.text += ` ${line.trim()}`;
  }
  return blocks;
}

/** What follows the label, without the end of an emphasis that the label opened. */
function afterLabel(text: string): string | undefined {
  const [, mark = "", before, after, rest] = LABEL.exec(text.trim()) ?? [];
  const end = before || after || !mark ? -1 : (rest?.search(`${mark.replaceAll("*", "\\*")}(?![\\w/*.])`) ?? -1);
  return end < 0 ? rest : rest!.slice(0, end) + rest!.slice(end + mark.length);
}

/** Reads `- sensitive: src/auth/**` bullets, and the bullets under a bare `sensitive:`. */
export function sensitiveBullets(text: string, known: Known): Bullet[] {
  const bullets: Bullet[] = [];
  /** Bullets that are indented by more than this belong to a bare label. */
  let under = Infinity;
  for (const { line, depth, text: content } of blocksOf(text)) {
    const labelled = afterLabel(content);
    if (depth <= under) under = Infinity;
    if (labelled === "") under = depth;
    else if (depth >= 0 && (depth > under || labelled))
      bullets.push(...pathsIn(labelled ?? content, known).map((path) => ({ path, line })));
  }
  return bullets;
}
