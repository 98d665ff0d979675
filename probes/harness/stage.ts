import { ChildProcess } from "node:child_process";
import { writeSync } from "node:fs";
import type { Adapter } from "./adapter.ts";
import type { Stage } from "./arm.ts";
import { openChecked } from "./contract.ts";
import type { World } from "./host.ts";
import { noted, readLedger, writeLedger } from "./ledger.ts";
import { killGroup, SIGNAL_FD, type Signal } from "./protocol.ts";
import { wrap } from "./sweep/watcher.ts";

const ORPHAN_CHECK_MS = 100;

const detached: number[] = [];

/** Ends this process and those it started. */
export function endGroup(): void {
  [...detached, process.pid].forEach(killGroup);
}

/** Tells the harness of each child that leaves this process's group, as a runtime's shell tool often does. */
export function watchDetached(): void {
  wrap(ChildProcess.prototype, "spawn", (call, args, child) => {
    const result = call(args);
    const { pid } = child as ChildProcess;
    if (pid !== undefined && (args[0] as { detached?: boolean }).detached) {
      detached.push(pid);
      writeSync(SIGNAL_FD, `${pid}\n`);
    }
    return result;
  });
}

/** Tells the harness, then blocks the thread, so that no callback and no `finally` runs before the SIGKILL. */
export function signal(message: Signal): never {
  try {
    writeSync(SIGNAL_FD, `${JSON.stringify(message)}\n`);
    for (const cell = new Int32Array(new SharedArrayBuffer(4)); ; writeSync(SIGNAL_FD, " ")) {
      Atomics.wait(cell, 0, 0, ORPHAN_CHECK_MS);
    }
  } finally {
    // A write fails only when the harness is gone, and then nobody else will kill this process.
    endGroup();
  }
}

/** Gives a way to wait for the event loop to run dry. If it does while nobody waits, the phase is stuck. */
export function watchIdleness(): () => Promise<void> {
  const waiters: (() => void)[] = [];
  process.on("beforeExit", () => {
    if (waiters.length === 0) signal({ type: "failed", why: "it waits for something that can never happen" });
    for (const wake of waiters.splice(0)) setImmediate(wake);
  });
  return () => new Promise((resolve) => waiters.push(resolve));
}

/** The stage of this process. */
export function stageOf(world: World, adapter: Adapter, ledger: string, settled: () => Promise<void>): Stage {
  const host = world.host();
  return {
    host,
    settled,
    requests: world.requests,
    aborted: world.aborted,
    declares: (declaration) => adapter.declares?.includes(declaration) ?? false,
    async open(...needs) {
      const runtime = await openChecked(adapter, host, (why) => signal({ type: "unproved", why }));
      const lacking = needs.find((ability) => !runtime[ability]);
      if (lacking) signal({ type: "unsupported", why: `${adapter.name} has no ${lacking}` });
      return runtime as never;
    },
    effects: () => readLedger(ledger).flatMap((entry) => (entry.type === "effect" ? [entry.name] : [])),
    before: (values) => writeLedger(ledger, { type: "before", values }),
    after: (values) => writeLedger(ledger, { type: world.isDying ? "early" : "after", values }),
    noted: (name) => noted(readLedger(ledger), "before")[name],
    unsupported: (...rows) => writeLedger(ledger, { type: "unsupported", rows }),
    prove(holds, claim) {
      if (!holds) signal({ type: "unproved", why: `it was not so that ${claim}` });
      writeLedger(ledger, { type: "proved" });
    },
    die: () => signal({ type: "done" }),
    release: (gate) => world.release(gate),
    onQuestion: (listener) => void (world.onQuestion = listener),
  };
}
