import { suggest } from "../config/explain.ts";
import { causeOf, PawlError } from "../errors.ts";
import type { GateListing } from "../gate.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import { STAGED } from "../repo/tree.ts";
import { redacted, type Redactor } from "../report/redact.ts";
import { combine, emptyReport, type Outcome, type Report } from "../report/report.ts";
import { GateRun } from "./gate-run.ts";
import { Selection } from "./narrowing.ts";
import { judgeRemoved } from "./removed.ts";
import type { Session } from "./session.ts";
import { check, update, type Request } from "./verdict.ts";

async function guarded<T>(gate: string, work: () => Promise<T>): Promise<T | Report> {
  try {
    return await work();
  } catch (error) {
    return emptyReport(gate, "not-measured", causeOf(error));
  }
}

async function judge(run: GateRun, request: Request, redactors: Redactor[]): Promise<Report> {
  const { name } = run.gate;
  run.stored();
  if (run.selection.changed?.size === 0) {
    return {
      ...emptyReport(name, "held"),
      examined: { files: 0 },
      notes: ["No files changed, so there is nothing to judge."],
    };
  }
  const { unmeasured, redact } = await run.measurement();
  if (redact) redactors.push(redact);
  if (unmeasured !== undefined) return { ...(await run.report("not-measured")), error: unmeasured };
  const judged = await (request.flags.update ? update(run, request) : check(run, request));
  const isPage = run.session.context().isIllustrated;
  const report = isPage ? await (await import("./illustrate.ts")).illustrated(judged, run) : judged;
  return run.isBlind && report.status === "held" ? { ...report, status: "skipped" } : report;
}

/** Opens a gate, or says that the narrowing leaves nothing of it. */
async function open(
  { name, load }: GateListing,
  session: Session,
  selection: Selection,
  known: string[],
): Promise<GateRun | Report> {
  const gate = await load();
  // A world gate may run a command first, and must list what that leaves.
  if (gate.reads === "source") for (const each of [session, session.base]) each?.tree.prepare();
  const run = await GateRun.open(gate, session, selection);
  const rules = run.policy.rules.map((rule) => rule.name);
  known.push(...rules);
  const isSelected = rules.some((rule) => selection.rules?.has(rule) ?? true) && (await run.isSelected());
  return isSelected ? run : { ...emptyReport(name, "skipped"), notes: ["None of its rules or files is selected."] };
}

/** Runs gates one after another. A gate that fails in any way does not hide the next. */
export async function runGates(listings: GateListing[], session: Session, request: Request): Promise<Report[]> {
  const selection = await Selection.of(request.flags, session);
  const rules: string[] = [];
  const runs: (GateRun | Report)[] = [];
  for (const listing of listings)
    runs.push(await guarded(listing.name, () => open(listing, session, selection, rules)));
  if (runs.every((run) => run instanceof GateRun || run.error === null)) {
    selection.checkRules(rules);
    selection.checkPaths();
  }
  const reports: Report[] = [];
  const redactors: Redactor[] = [];
  for (const run of runs)
    reports.push(run instanceof GateRun ? await guarded(run.gate.name, () => judge(run, request, redactors)) : run);
  // What one gate must hide can turn up in another's report, as in an uncovered line.
  return reports.map((report) => redactors.reduce(redacted, report));
}

/** The listings of the named gates. */
export function listingsNamed(names: string[], { listings }: Session): GateListing[] {
  const known = listings.map(({ name }) => name);
  return [...new Set(names)].map((name) => {
    if (!known.includes(name)) throw new PawlError("usage", `unknown gate "${name}"; ${suggest(name, known)}`);
    return listings[known.indexOf(name)]!;
  });
}

/** The reports of the named gates, or else of the configured ones and any that was taken out. */
export async function reportsOfConfigured(names: string[], session: Session, request: Request): Promise<Report[]> {
  const chosen = listingsNamed(names.length > 0 ? names : session.configured(), session);
  const skipped = listingsNamed(request.flags.skip ?? [], session);
  const running = chosen.filter((listing) => !skipped.includes(listing));
  const reports = await runGates(running, session, request);
  const absent = names.length > 0 ? [] : session.listings.filter((listing) => !chosen.includes(listing));
  for (const { name } of absent)
    reports.push(...[await guarded(name, () => judgeRemoved(name, session, request))].flat());
  return [
    ...reports,
    ...chosen.filter((listing) => !running.includes(listing)).map(({ name }) => emptyReport(name, "skipped")),
  ];
}

/** `pawl check` and `pawl update`. */
export async function runConfigured(names: string[], session: Session, request: Request): Promise<Outcome> {
  const reports = await reportsOfConfigured(names, session, request);
  if (reports.length > 0) return combine(reports);
  if (session.hasConfig()) throw new PawlError("config", `${CONFIG_FILE} configures no gate`);
  const { revision } = session.tree;
  const stored = revision === STAGED ? `the index; \`git add\` it first` : revision && `commit ${revision.slice(0, 7)}`;
  throw new PawlError(
    "config",
    `there is no ${CONFIG_FILE} in ${stored ?? `${session.repo.root}; run \`pawl init\` first`}`,
  );
}
