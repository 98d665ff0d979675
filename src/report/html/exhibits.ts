import type { Place } from "../../ratchet/model.ts";
import type { Bars, Exhibit, Ledger, Listing, Matrix, Sample, Swatches } from "../exhibits.ts";
import { rangeText } from "../text.ts";
import { drawChart } from "./chart.ts";
import { badge, filterable, table } from "./lists.ts";
import { markup, type Content, type Markup } from "./markup.ts";

function chain(steps: (Place | string)[] = []): Content {
  const items = steps.map((step) =>
    typeof step === "string"
      ? markup`<li>${step} </li>`
      : markup`<li><code>${rangeText(step)}</code> ${step.message} </li>`,
  );
  return steps.length > 0 && markup`<details><summary>Details (${steps.length}) </summary><ol>${items}</ol></details>`;
}

/** A ledger without its title. */
export function drawLedger({ title, columns, rows }: Ledger): Markup {
  const drawn = rows.map((row) => ({
    badge: row.badge,
    cells: [...row.cells.slice(0, -1), [row.cells.at(-1), " ", chain(row.steps)]],
  }));
  return table(title, columns, drawn);
}

function drawBars({ bars }: Bars): Markup {
  const most = bars.reduce((high, { count }) => Math.max(high, count), 1);
  const rows = bars.map(
    ({ name, count }) =>
      markup`<dt>${name}</dt><dd><i style="width:${((100 * count) / most).toFixed(1)}%"></i></dd><dd>${count}</dd>`,
  );
  return markup`<dl class="bars">${rows}</dl>`;
}

function drawMatrix({ groups }: Matrix): Markup {
  const rows = groups.map(({ name, tiles }) => {
    const drawn = tiles.map(
      (tile) =>
        markup`<details class="tile ${tile.badge.tone}"><summary>${tile.name} ${badge(tile.badge)}</summary><p>${tile.detail}</p></details>`,
    );
    return markup`<h4>${name}</h4><div class="tiles">${drawn}</div>`;
  });
  return markup`${rows}`;
}

function drawListing({ title, files }: Listing): Markup {
  const items = files.map(({ file, summary, lines }, index) => {
    const drawn = lines.map(([number, text, isMarked], at) => {
      const kinds = [isMarked && "marked ", at > 0 && lines[at - 1]![0] < number - 1 && "gap"];
      return markup`<div class="${kinds}"><b>${number}</b>${isMarked ? markup`<mark>${text}</mark>` : text} </div>`;
    });
    return markup`<details${index === 0 && " open"}><summary><code>${file}</code> ${summary}</summary><div class="source">${drawn}</div></details>\n`;
  });
  return filterable(title, items, [], (first) => markup`<div data-items>${first}</div>`);
}

/** The letter is a shape, since as text it would fail the very check that the page reports on. */
function swatch(label: string, ink: string, ground: string): Markup {
  const [front, back] = [ink, ground].map((colour) => (/^#[\da-f]{6}$/i.test(colour) ? colour : "none"));
  return markup`<figure><svg viewBox="0 0 48 32" aria-hidden="true"><rect width="48" height="32" fill="${back}"/><path d="M16 25 24 7l8 18M19 19h10" fill="none" stroke-width="3" stroke="${front}"/></svg>
<figcaption>${label}<br><code>${ink}</code> on <code>${ground}</code></figcaption></figure>`;
}

function drawSample({ text, place, summary, ink, ground, suggestion, picture }: Sample): Markup {
  const shot =
    picture !== undefined && markup`<img alt="The text as it is painted" src="data:image/png;base64,${picture}">`;
  const better = suggestion !== undefined && swatch("Suggested", suggestion, ground);
  return markup`<article class="sample"><h4>${text} </h4><p>${summary} </p>${shot}<div>${swatch("Now", ink, ground)}${better}</div><p><code>${place}</code></p></article>\n`;
}

function drawSwatches({ title, samples }: Swatches): Markup {
  return filterable(
    title,
    samples.map(drawSample),
    [],
    (first) => markup`<div class="samples" data-items>${first}</div>`,
  );
}

function bodyOf(exhibit: Exhibit): Markup | false {
  switch (exhibit.kind) {
    case "ledger":
      return exhibit.rows.length > 0 && drawLedger(exhibit);
    case "bars":
      return exhibit.bars.length > 0 && drawBars(exhibit);
    case "matrix":
      return drawMatrix(exhibit);
    case "listing":
      return exhibit.files.length > 0 && drawListing(exhibit);
    case "swatches":
      return exhibit.samples.length > 0 && drawSwatches(exhibit);
    case "chart":
      return drawChart(exhibit);
  }
}

/** An exhibit under its title, unless its list is empty. */
export function drawExhibit(exhibit: Exhibit): Content {
  const body = bodyOf(exhibit);
  return (
    body && markup`<section class="${exhibit.kind === "bars" && "half"}"><h3>${exhibit.title}</h3>${body}</section>\n`
  );
}
