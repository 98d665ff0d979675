import { PawlError } from "../errors.ts";
import type { GateListing } from "../gate.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import { emptyReport, type Moved, type Report } from "../report/report.ts";
import { selfcheckSchema, tryGuard } from "../selfcheck/guards.ts";
import { tryRule, type Trial } from "../selfcheck/trial.ts";
import { GateRun } from "./gate-run.ts";
import { Selection } from "./narrowing.ts";
import { listingsNamed } from "./run-gates.ts";
import { SELFCHECK, type Session } from "./session.ts";
import { showProgress } from "./terminal.ts";
import { check, type Request } from "./verdict.ts";

async function tryGate(listing: GateListing, session: Session, request: Request): Promise<Trial[]> {
  const run = await GateRun.open(await listing.load(), session, await Selection.of({}, session));
  const { gate, config, policy } = run;
  if ((await check(run, request)).status !== "held") {
    return [
      {
        gate: gate.name,
        rule: "untouched",
        fault: "none",
        problem: "it is red with no fault, so a fault would prove nothing",
      },
    ];
  }
  const context = session.context();
  const sabotages = await gate.sabotages(config, await run.measurement(), context);
  const subject = {
    gate,
    config,
    rules: policy.rules,
    entries: run.stored().baseline?.entries ?? [],
    repo: session.repo,
    context,
  };
  const trials: Trial[] = [];
  for (const { name } of policy.rules) {
    showProgress(`selfcheck: ${gate.name} ${name}`);
    trials.push(await tryRule(name, sabotages, subject));
  }
  return trials;
}

function failureOf({ gate, rule, fault, problem }: Trial, session: Session): Moved[] {
  if (problem === undefined) return [];
  const [cause, ...output] = problem.split("\n");
  const line = session.config().lineOf([gate === "guard" ? SELFCHECK : gate]);
  const message = `${gate} ${rule}${fault === "none" ? "" : `, with ${fault}`}: ${cause}`;
  const related = output.map((text) => ({ file: CONFIG_FILE, line, message: text }));
  return [
    {
      change: "new",
      rule: SELFCHECK,
      file: CONFIG_FILE,
      subject: `${gate} ${rule}`,
      before: null,
      after: null,
      line,
      message,
      blocks: true,
      related,
    },
  ];
}

/** Proves that each rule of each gate, and each of the user's guards, can fail. It never writes to the tree. */
export async function selfcheck(names: string[], session: Session, request: Request): Promise<Report> {
  const { guards } = session.config().section(SELFCHECK, selfcheckSchema());
  const trials: Trial[] = [];
  for (const listing of listingsNamed(names.length > 0 ? names : session.configured(), session)) {
    trials.push(...(await tryGate(listing, session, request)));
  }
  for (const guard of names.length > 0 ? [] : guards) {
    showProgress(`selfcheck: ${guard.name}`);
    trials.push(await tryGuard(guard, session.repo));
  }
  if (trials.length === 0) throw new PawlError("config", `${CONFIG_FILE} configures no gate; run \`pawl init\` first`);
  const since = trials.flatMap((trial) => failureOf(trial, session));
  const rows = trials.map(({ gate, rule, fault, problem }) => [
    gate,
    rule,
    problem === undefined ? "went red" : "NOT PROVEN",
    fault,
  ]);
  return {
    ...emptyReport(SELFCHECK, since.length > 0 ? "broken" : "held"),
    examined: { rules: trials.length },
    findings: since.map(({ rule, file, line, subject, message }) => ({
      rule,
      file,
      line,
      subject,
      value: 1,
      limit: null,
      message,
    })),
    since,
    details: { trials: trials.map((trial) => ({ ...trial, problem: trial.problem ?? null })) },
    tables: [{ title: "Planted faults:", columns: ["gate", "rule", "result", "fault"], rows }],
  };
}
