import { groupBy } from "../../groups.ts";
import type { Badge } from "../exhibits.ts";
import { markup, type Content, type Markup } from "./markup.ts";

/** How many items a list draws at a time. The rest wait in a template, which costs no layout. */
const PAGE_SIZE = 25;

const FEWEST_TO_FILTER = 12;

/** A word in its tone. */
export function badge({ text, tone }: Badge): Markup {
  return markup`<span class="badge ${tone}">${text}</span>`;
}

function choices(title: string, badges: Badge[]): Content {
  const groups = [...groupBy(badges, ({ text }) => text)];
  const options = groups.map(([text, same]) => markup`<option value="${text}">${text} (${same.length})</option>`);
  return (
    groups.length > 1 &&
    markup`<select autocomplete="off" aria-label="Show only, in ${title}"><option value="">All</option>${options}</select>`
  );
}

/**
 * Items that can be searched, and narrowed to those whose `data-badge` is one of `badges`.
 * `frame` puts the first of them into an element that has `data-items`.
 */
export function filterable(
  title: string,
  items: Markup[],
  badges: Badge[],
  frame: (first: Markup[]) => Markup,
): Markup {
  if (items.length < FEWEST_TO_FILTER) return frame(items);
  const shown = Math.min(items.length, PAGE_SIZE);
  return markup`<div data-list="${PAGE_SIZE}"><div class="controls">
<input type="search" autocomplete="off" placeholder="Filter" aria-label="Filter ${title}">${choices(title, badges)}
<output>${shown} of ${items.length}</output></div>
${frame(items.slice(0, shown))}<template>${items.slice(shown)}</template>
<button type="button" hidden>Show more</button></div>`;
}

/** A date or a rule's name would otherwise break at its hyphens. */
function drawCell(cell: Content): Markup {
  const isWord = typeof cell === "string" && /^\S{1,24}$/.test(cell) && cell.includes("-");
  return isWord ? markup`<td class="word">${cell} </td>` : markup`<td>${cell} </td>`;
}

/** A table whose rows may each have a badge in front. */
export function table(title: string, columns: string[], rows: { badge?: Badge; cells: Content[] }[]): Markup {
  const badges = rows.flatMap((row) => row.badge ?? []);
  const items = rows.map((row) => {
    const cells = row.badge ? [badge(row.badge), ...row.cells] : row.cells;
    return markup`<tr data-badge="${row.badge?.text}">${cells.map(drawCell)}</tr>\n`;
  });
  const heads = columns.map((column) => markup`<th scope="col">${column}</th>`);
  return filterable(
    title,
    items,
    badges,
    (first) =>
      markup`<div class="frame"><table class="${badges.length > 0 ? "ledger" : "plain"}"><thead><tr>${heads}</tr></thead><tbody data-items>${first}</tbody></table></div>`,
  );
}
