import type { ProbeCall, ProbeMessage, ProbeRequest } from "./adapter.ts";

/** What the model does in one round. With no `calls` it gives its final reply. */
export interface Move {
  /** A gate to stop at first. */
  wait?: string;
  fail?: boolean;
  calls?: Omit<ProbeCall, "id">[];
}

/** Every digest that the model writes. It carries no marker. */
export const DIGEST = "The earlier turns were summarised.";

const PROMPT = /^\[p:([\w.-]+)\](?: moves=([\w-]+))?/;
const MARKER = /\[[pre]:[\w.-]+\]/g;
// A digest must be smaller than the replies that it stands for.
const FILLER = " All of it was done as asked, and nothing else was touched.".repeat(3);

/** The marker of a prompt, a reply or an effect's result. Its brackets keep any marker from containing another. */
export function marker(kind: "p" | "r" | "e", id: string | number): string {
  return `[${kind}:${id}]`;
}

/** A prompt that tells the model its moves. They are encoded, so that no marker inside them shows. */
export function prompt(id: string | number, ...moves: Move[]): string {
  const encoded = Buffer.from(JSON.stringify(moves)).toString("base64url");
  return marker("p", id) + (moves.length > 0 ? ` moves=${encoded}` : "");
}

/** The markers in some messages, in order, as `r:1`. With a kind, only those. */
export function markersIn(messages: readonly ProbeMessage[], kind = ""): string[] {
  const found = messages.flatMap(({ text }) => text.match(MARKER) ?? []);
  return found.map((each) => each.slice(1, -1)).filter((each) => each.startsWith(kind));
}

/** The calls that have no result right after their reply, and the results that answer no call. */
export function unpaired(messages: readonly ProbeMessage[]): string[] {
  const faults: string[] = [];
  let owed = new Set<string>();
  for (const { role, calls = [], callId = "" } of messages) {
    if (role !== "tool") {
      faults.push(...owed);
      owed = new Set(calls.map(({ id }) => id));
    } else if (!owed.delete(callId)) faults.push(callId);
  }
  return [...faults, ...owed];
}

/** The model's next move, as a pure function of the request. */
export function nextMove({
  purpose,
  messages,
}: ProbeRequest): Omit<Move, "calls"> & { text: string; calls: ProbeCall[] } {
  if (purpose === "digest") return { text: DIGEST, calls: [] };
  const at = messages.findLastIndex(({ role, text }) => role === "user" && PROMPT.test(text));
  const [, id = "none", encoded] = PROMPT.exec(messages[at]?.text ?? "") ?? [];
  const moves = encoded ? (JSON.parse(Buffer.from(encoded, "base64url").toString()) as Move[]) : [];
  const round = messages.slice(at + 1).filter(({ role }) => role === "assistant").length;
  const move = moves[round] ?? {};
  const calls = (move.calls ?? []).map((call, index) => ({ id: `call-${id}-${round}-${index}`, ...call }));
  return { ...move, calls, text: calls.length > 0 ? "" : marker("r", id) + FILLER };
}
