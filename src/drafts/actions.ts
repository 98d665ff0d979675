import { showProgress } from "../cli/terminal.ts";
import { suggest } from "../config/explain.ts";
import { PawlError } from "../errors.ts";
import type { Answer } from "../gate.ts";
import type { DraftOrder } from "../kernel/drafts/desk.ts";
import { named } from "../kernel/drafts/quote.ts";
import type { OwnWords, Sending } from "../kernel/drafts/send.ts";
import { answerOf, dataOf, draftLines, nearPath, plainData } from "./answer.ts";
import type { Office } from "./open.ts";

/** An answer with its exit code. */
export type Result = Answer & { code: number };

const EXIT_CODES: Record<Sending["outcome"], number> = { posted: 0, "dry-run": 0, refused: 1, rejected: 1, unknown: 2 };

/** What the words of `pawl draft new` ask for. */
export function orderOf(
  { recipes }: Office,
  conversation: string | undefined,
  { recipe, supersedes }: { recipe?: string; supersedes?: string },
): DraftOrder {
  if ((conversation === undefined) === (supersedes === undefined))
    throw new PawlError("usage", "give either a conversation or --supersedes ID");
  if (recipe !== undefined && !recipes.includes(recipe))
    throw new PawlError("usage", `unknown recipe "${recipe}"; ${suggest(recipe, recipes)}`);
  if (supersedes !== undefined) return { supersedes, recipe };
  if (recipe === undefined && recipes.length > 1)
    throw new PawlError("usage", `choose a recipe with --recipe: ${recipes.join(", ")}`);
  return { conversation: conversation!, recipe: recipe ?? recipes[0]! };
}

/** `pawl draft new`. */
export async function draftAction(office: Office, order: DraftOrder, dryRun = false): Promise<Result> {
  showProgress("drafting");
  const standing = await office.desk.draft(order, { dryRun }).finally(() => showProgress(""));
  if (dryRun) {
    const says = "A dry run, so this draft was not kept";
    const data = { ...plainData(true, says), draft: { ...standing.draft, id: null, path: null } };
    return { code: 0, data, lines: [says, "", ...draftLines(standing)] };
  }
  const made = `Drafted ${standing.draft.id}${"supersedes" in order ? `, which supersedes ${order.supersedes}` : ""}`;
  return { code: standing.ok ? 0 : 1, ...answerOf(standing.ok ? { ...standing, says: made } : standing, office) };
}

/** `pawl draft show`. */
export async function showAction(office: Office, id: string | undefined, dryRun = false): Promise<Result> {
  if (id !== undefined) return { code: 0, ...answerOf(await office.desk.show(id, { dryRun }), office) };
  const drafts = office.desk.list();
  const rows = drafts.map((draft) => `${draft.id}  ${draft.state.padEnd(10)}  ${named(draft.conversation)}`);
  const says = drafts.length === 0 ? "There are no drafts" : "Drafts:";
  return { code: 0, data: { ...plainData(true, says), drafts }, lines: [says, ...rows.map((row) => `  ${row}`)] };
}

/** `pawl draft reply`, without its keys. */
export async function replyAction(
  office: Office,
  id: string,
  options: { own?: OwnWords | undefined; dryRun?: boolean | undefined },
): Promise<Result & { sending: Sending }> {
  const sending = await office.desk.send(id, options);
  const { ok, outcome, says, draft } = sending;
  const kept = options.own ? [`The draft is kept in ${nearPath(draft.path)}`] : [];
  const lines = ok ? [says, ...kept] : answerOf(sending, office).lines;
  const data = { ...dataOf(sending, office), outcome, ...(outcome === "posted" && { own_words: null }) };
  return { code: EXIT_CODES[outcome], data, lines, sending };
}

/** `pawl draft settle`. */
export async function settleAction(office: Office, id: string, outcome: string, dryRun = false): Promise<Result> {
  if (outcome !== "sent" && outcome !== "not-sent")
    throw new PawlError("usage", `a send is settled as sent or not-sent, not as "${outcome}"`);
  await office.desk.settle(id, outcome, { dryRun });
  const says = `${dryRun ? "Would record" : "Recorded"} that the words were ${outcome.replace("-", " ")}`;
  const next = dryRun || outcome === "sent" ? [] : ["See where the draft stands:", `  ${office.command("show", id)}`];
  return { code: 0, data: plainData(true, says), lines: [says, ...next] };
}
