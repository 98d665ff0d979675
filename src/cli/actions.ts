import type { Gate, GateListing, Measurement } from "../gate.ts";
import { emptyReport, type Outcome } from "../report/report.ts";
import { shellWord } from "../text.ts";
import { checkFlags, formatOf, type Flags } from "./flags.ts";
import { GateRun } from "./gate-run.ts";
import { programWords } from "./invocation.ts";
import { Selection } from "./narrowing.ts";
import { judgePush } from "./push.ts";
import { runConfigured, runGates } from "./run-gates.ts";
import { openSession, type Session } from "./session.ts";
import { printOutcome } from "./terminal.ts";
import type { Request } from "./verdict.ts";

type Work<T> = (session: Session, request: Request) => Promise<T>;

/** The program that was started, and the gates that it knows. */
export interface Program {
  name: string;
  listings: GateListing[];
}

function requestOf(program: Program, flags: Flags): Request {
  checkFlags(flags);
  const chosen = [
    ...(flags.root === undefined ? [] : ["--root", flags.root]),
    ...(flags.only ? ["--only", flags.only.join(",")] : []),
    ...(flags.rule ? ["--rule", flags.rule.join(",")] : []),
    ...(flags.changed ? ["--changed"] : []),
    ...(flags.selected ?? []),
  ];
  const updateCommand = (gate?: string): string => {
    const verb = program.name === gate ? ["--update"] : gate ? [gate, "--update"] : ["update"];
    return [programWords(program.name), ...verb, ...chosen.map(shellWord)].join(" ");
  };
  return { flags, updateCommand };
}

/** Opens the repository for some work, and keeps what that learnt. */
export async function inSession<T>(program: Program, flags: Flags, work: Work<T>): Promise<T> {
  const request = requestOf(program, flags);
  const session = openSession(program.listings, flags);
  try {
    return await work(session, request);
  } finally {
    await session.tree.close();
  }
}

/** Prints the outcome of some work. */
export function printFrom(program: Program, flags: Flags, work: Work<Outcome>): Promise<void> {
  return inSession(program, flags, async (session, request) =>
    printOutcome(await work(session, request), formatOf(flags), session.repo.prefix),
  );
}

/** `GATE [flags]`. */
export function gateAction(program: Program, listing: GateListing, flags: Flags): Promise<void> {
  return printFrom(program, flags, async (session, request) => {
    const [report] = await runGates([listing], session, request);
    return report!.status === "skipped" ? emptyReport(listing.name, "not-measured", report!.notes.join(" ")) : report!;
  });
}

/** One gate's measurement, for a subcommand. */
export function measureAction(program: Program, gate: Gate, flags: Flags): Promise<Measurement> {
  return inSession(program, { base: false, ...flags }, async (session) => {
    const run = await GateRun.open(gate, session, await Selection.of(flags, session));
    return run.measurement();
  });
}

/** `pawl check` and `pawl update`. */
export function configuredAction(program: Program, names: string[], flags: Flags): Promise<void> {
  return printFrom(program, flags, (session, request) => runConfigured(names, session, request));
}

/** `pawl hook run`. */
export function pushAction(program: Program, flags: Flags): Promise<void> {
  return printFrom(program, { ...flags, base: false }, judgePush);
}
