import type { Gate } from "../../src/gate.ts";
import { figureGate } from "../figures/gate.ts";
import type { Tamper } from "../figures/rig.ts";
import { runTalk } from "./scenario.ts";

const withoutSearch: Tamper = ({ provider }) => ({
  provider: {
    ...provider,
    complete: (request, signal) =>
      provider.complete({ ...request, tools: request.tools.filter(({ name }) => name !== "recall") }, signal),
  },
});

/** The probe of whether what a fold takes out of the request can still be found. */
export function recall(): Gate {
  return figureGate({
    name: "recall",
    title: "One fact, before and after the folds",
    run: runTalk,
    faults: [
      {
        rule: "cost",
        fault: "a runtime that adds to each request",
        tamper: () => ({ system: "Be brief. ".repeat(20) }),
      },
      { rule: "contract", fault: "a runtime that offers no search after a fold", tamper: withoutSearch },
    ],
  });
}
