import { fileURLToPath } from "node:url";
import type { Gate } from "../../src/gate.ts";
import { probeGate } from "../harness/gate.ts";

/** The probe of what a new process can prove about a dead one's session. */
export function runtimeResume(): Gate {
  // Each phase's process loads the arms too, so they are built as a module of their own.
  return probeGate("runtime-resume", fileURLToPath(new URL("./runtime-resume-probe.js", import.meta.url)));
}
