import type { Gate } from "../../src/gate.ts";
import { figureGate } from "../figures/gate.ts";
import { readSessions } from "./accounts.ts";
import { runWriters } from "./scenario.ts";

/** The probe of what the workspace lease costs the sessions that share it. */
export function lease(): Gate {
  return figureGate({
    name: "lease",
    title: "The workspace lease, from the session logs",
    run: runWriters,
    faults: [
      {
        rule: "cost",
        fault: "a waiter that is slow to look again",
        tamper: ({ sleep }) => ({ sleep: (ms, signal) => sleep!(ms * 8, signal) }),
      },
      {
        rule: "contract",
        fault: "a runtime that takes the lease to read",
        tamper: ({ tools = [] }) => ({ tools: tools.map((tool) => ({ ...tool, readOnly: false })) }),
      },
    ],
    operands: {
      usage: "[sessions...]",
      summary: "your own lease logs, sessions or folders of sessions, in place of the built-in ones",
      read: readSessions,
    },
  });
}
