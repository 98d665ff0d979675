import type { Gate } from "../../src/gate.ts";
import { figureGate } from "../figures/gate.ts";
import type { Tamper } from "../figures/rig.ts";
import { readSessions } from "./journal.ts";
import { runFleets } from "./scenario.ts";

const oneWriter: Tamper = () => ({ writers: 1 });

const withoutAnswers: Tamper = ({ provider }) => ({
  provider: {
    ...provider,
    complete(request, signal) {
      const messages = request.messages.map((message) => ({ ...message, text: message.text.split("\n")[0]! }));
      return provider.complete({ ...request, messages }, signal);
    },
  },
});

/** The probe of what running children side by side gains, and of where the rest of the time goes. */
export function fanout(): Gate {
  return figureGate({
    name: "fanout",
    title: "Delegated work, from the journal",
    run: runFleets,
    faults: [
      { rule: "cost", fault: "a scheduler that admits one writer at a time", tamper: oneWriter },
      { rule: "gain", fault: "a scheduler that admits one writer at a time", tamper: oneWriter },
      {
        rule: "contract",
        fault: "a runtime that records upstream answers and does not send them",
        tamper: withoutAnswers,
      },
    ],
    operands: {
      usage: "[sessions...]",
      summary: "your own journals, sessions or folders of sessions, in place of the built-in fleet",
      read: readSessions,
    },
  });
}
