// The commands that set things up or explain them. None compares with a base.
import type { Answer, Gate } from "../gate.ts";
import type { Sides } from "../ratchet/merge.ts";
import { inSession, printFrom, type Program } from "./actions.ts";
import { formatOf, type Flags } from "./flags.ts";
import { install } from "./hook.ts";
import { init } from "./init.ts";
import { listAccepted } from "./list.ts";
import { mergeDriver, resolveBaselines } from "./merge.ts";
import { selfcheck } from "./selfcheck.ts";
import type { Session } from "./session.ts";
import { printAnswer } from "./terminal.ts";

async function answerFrom(program: Program, flags: Flags, work: (session: Session) => Promise<Answer>): Promise<void> {
  printAnswer(await inSession(program, { base: false, ...flags }, work), formatOf(flags));
}

/** `pawl init`. */
export function initAction(program: Program, flags: Flags): Promise<void> {
  return printFrom(program, { ...flags, base: false }, init);
}

/** `pawl selfcheck`. */
export function selfcheckAction(program: Program, names: string[], flags: Flags): Promise<void> {
  return printFrom(program, { ...flags, base: false }, (session, request) => selfcheck(names, session, request));
}

/** `GATE list`. */
export function listAction(program: Program, gate: Gate, flags: Flags): Promise<void> {
  return answerFrom(program, flags, (session) => listAccepted(gate, session, flags));
}

/** `pawl hook install`. */
export function installAction(program: Program, flags: Flags): Promise<void> {
  return answerFrom(program, flags, async ({ repo }) => install(repo, flags.driverOnly === true));
}

/** `pawl merge-driver`. */
export function mergeAction(program: Program, paths: Sides<string>, flags: Flags): Promise<void> {
  return answerFrom(program, flags, (session) => mergeDriver(paths, session));
}

/** `pawl resolve`. */
export function resolveAction(program: Program, flags: Flags): Promise<void> {
  return answerFrom(program, flags, resolveBaselines);
}
