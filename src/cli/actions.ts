import type { Gate, GateListing, Measurement } from "../gate.ts";
import { checkFlags, formatOf, type Flags } from "./flags.ts";
import { GateRun } from "./gate-run.ts";
import { init } from "./init.ts";
import { programWords, shellWord } from "./invocation.ts";
import { listAccepted } from "./list.ts";
import { Selection } from "./narrowing.ts";
import { runConfigured, runGates } from "./run-gates.ts";
import { Session } from "./session.ts";
import { printAnswer, printOutcome } from "./terminal.ts";
import type { Request } from "./verdict.ts";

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
  ];
  const updateCommand = (gate: string): string => {
    const verb = program.name === gate ? ["--update"] : gate ? [gate, "--update"] : ["update"];
    return [programWords(program.name), ...verb, ...chosen.map(shellWord)].join(" ");
  };
  return { flags, updateCommand };
}

async function inSession<T>(
  program: Program,
  flags: Flags,
  work: (session: Session, request: Request) => Promise<T>,
): Promise<T> {
  const request = requestOf(program, flags);
  const session = new Session(program.listings, flags);
  try {
    return await work(session, request);
  } finally {
    await session.close();
  }
}

/** `GATE [flags]`. */
export async function gateAction(program: Program, listing: GateListing, flags: Flags): Promise<void> {
  const [report] = await inSession(program, flags, (session, request) => runGates([listing], session, request));
  printOutcome(report!, formatOf(flags));
}

/** `GATE list`. */
export async function listAction(program: Program, gate: Gate, flags: Flags): Promise<void> {
  printAnswer(await inSession(program, flags, (session) => listAccepted(gate, session, flags)), formatOf(flags));
}

/** One gate's measurement, for a subcommand. */
export function measureAction(program: Program, gate: Gate, flags: Flags): Promise<Measurement> {
  return inSession(program, flags, async (session) =>
    new GateRun(gate, session, await Selection.of(flags, session.repo)).measurement(),
  );
}

/** `pawl check` and `pawl update`. */
export async function configuredAction(program: Program, names: string[], flags: Flags): Promise<void> {
  printOutcome(
    await inSession(program, flags, (session, request) => runConfigured(names, session, request)),
    formatOf(flags),
  );
}

/** `pawl init`. */
export async function initAction(program: Program, flags: Flags): Promise<void> {
  printOutcome(await inSession(program, flags, init), formatOf(flags));
}
