import { plural } from "../../text.ts";
import type { Exhibit, Ledger, Tone } from "../exhibits.ts";
import { reportsIn, type Moved, type Outcome, type Report, type Status } from "../report.ts";
import { countsText, rangeText, STATUS_WORDS } from "../text.ts";
import { drawExhibit, drawLedger } from "./exhibits.ts";
import { enableFilters } from "./filter.ts";
import { badge, table } from "./lists.ts";
import { markup, type Content, type Markup } from "./markup.ts";
import { STYLE } from "./style.ts";

/** A heading with its exhibits. */
export interface Chapter {
  name: string;
  notes: string[];
  exhibits: Exhibit[];
}

/** More changes than this, of which none blocks, would push the rest of the page out of sight. */
const MOST_UNFOLDED = 10;

const TONES: Record<Status, Tone> = { held: "good", broken: "bad", "not-measured": "open", skipped: "open" };

/** The policy lets nothing load, and no script run but this one. */
function page(title: string, body: Content): string {
  // Every command loads this file, and `--help` should not wait for crypto.
  const { hash } = process.getBuiltinModule("node:crypto");
  const script = `(${enableFilters})()`;
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${hash("sha256", script, "base64")}'`;
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}"><link rel="icon" href="data:,">
<title>${title}</title><style>${{ source: STYLE }}</style></head>
<body><main>${body}</main><script>${{ source: script }}</script></body></html>
`.source;
}

function paragraphs(texts: string[]): Markup[] {
  return texts.map((text) => markup`<p>${text}</p>`);
}

function statusBadge(status: Status): Markup {
  return badge({ text: STATUS_WORDS[status], tone: TONES[status] });
}

function cause(error: string | null): Content {
  return error !== null && markup`<div class="cause">${paragraphs(error.split(/\r?\n/))}</div>`;
}

function movedLedger(title: string, moved: Moved[]): Ledger {
  const rows: Ledger["rows"] = moved.map(({ change, blocks, rule, message, reason, related = [], ...place }) => ({
    badge: { text: change, tone: blocks ? "bad" : change === "better" || change === "gone" ? "good" : "neutral" },
    cells: [rangeText({ ...place, message }), rule, reason === undefined ? message : `${message}. Reason: ${reason}`],
    steps: related,
  }));
  return { kind: "ledger", title, columns: ["Change", "Where", "Rule", "What"], rows };
}

function whatMoved({ gate, error, since, widened, heading, next }: Report): Content {
  const steps = next.map(({ text, command }) => markup`<p>${text}</p><pre>${command}</pre>`);
  const blocking = since.filter(({ blocks }) => blocks);
  const passing = since.filter(({ blocks }) => !blocks);
  const isOpen = blocking.length === 0 && passing.length <= MOST_UNFOLDED;
  const parts = markup`${[
    error !== null && markup`<section><h3>${gate} was not measured</h3>${cause(error)}</section>`,
    drawExhibit(movedLedger(`${gate}: ${heading?.replace(/:$/, "") ?? "what blocks"}`, blocking)),
    drawExhibit(movedLedger(`${gate}: looser than the base, for review`, widened)),
    passing.length > 0 &&
      markup`<details${isOpen && " open"}><summary>${gate}: ${plural(passing.length, "change does", "changes do")} not block</summary>${drawLedger(movedLedger(gate, passing))}</details>`,
    steps.length > 0 && markup`<section>${steps}</section>`,
  ]}`;
  return parts.source !== "" && markup`<div class="card">${parts}</div>`;
}

function chapter({ name, notes, exhibits }: Chapter, status?: Markup, first?: Content): Markup {
  const sections = markup`${first}${exhibits.map(drawExhibit)}`;
  const said = notes.length > 0 || sections.source ? notes : ["Nothing to show."];
  return markup`<h2 id="${name}">${name} ${status}</h2>${paragraphs(said)}<div class="chapter">${sections}</div>\n`;
}

/** A matrix sums up the tables, so it stands before them. */
function isMatrix({ kind }: Exhibit): boolean {
  return kind === "matrix";
}

function gateChapter(report: Report): Markup {
  const { gate, status, notes, exhibits = [] } = report;
  const tables = report.tables.map(({ title, columns, rows }) => {
    // A filter parts a row from those above it, so each names its own group.
    let group = "";
    const cells = rows.map(([first, ...rest]) => ({ cells: [(group = first || group), ...rest] }));
    return markup`<section><h3>${title}</h3>${table(title, columns, cells)}</section>`;
  });
  const [matrices, others] = [exhibits.filter(isMatrix), exhibits.filter((each) => !isMatrix(each))];
  return chapter({ name: gate, notes, exhibits: others }, statusBadge(status), [matrices.map(drawExhibit), tables]);
}

function card(report: Report): Markup {
  const { gate, status, revision, since } = report;
  const blocking = since.filter(({ blocks }) => blocks).length;
  const blocks = blocking > 0 && markup`<span>${plural(blocking, "change blocks", "changes block")}</span>`;
  return markup`<a href="#${gate}"><strong>${gate}</strong> ${statusBadge(status)}${blocks}<span>${countsText(report)}${revision && ` at ${revision}`}</span></a>`;
}

/** One page that needs nothing else: what moved, and then each gate's exhibits. */
export function outcomePage(outcome: Outcome): string {
  const reports = reportsIn(outcome);
  const own = "gates" in outcome && [cause(outcome.error), paragraphs(outcome.notes)];
  const isHeld = ({ status }: Report): number => Number(status === "held");
  const moved = markup`${reports.toSorted((a, b) => isHeld(a) - isHeld(b)).map(whatMoved)}`;
  const isJudged = reports.some(({ status }) => status === "held" || status === "broken");
  return page(
    `Pawl: ${STATUS_WORDS[outcome.status]}`,
    markup`<h1>Pawl ${statusBadge(outcome.status)}</h1>${own}<nav aria-label="Gates">${reports.map(card)}</nav>
<h2>Since the baseline</h2><div class="chapter">${moved.source ? moved : paragraphs([isJudged ? "Nothing moved." : "Nothing was judged."])}</div>
${reports.map(gateChapter)}`,
  );
}

/** A page of exhibits that has no verdict. */
export function chaptersPage(title: string, chapters: Chapter[]): string {
  return page(title, markup`<h1>${title}</h1>${chapters.map((each) => chapter(each))}`);
}
