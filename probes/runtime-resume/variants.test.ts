import { join } from "node:path";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { runProbe, VERDICTS } from "../../dist/probe.js";
import { CHECKOUT, scratch } from "../../test/project.ts";

/** Each is the kernel with one fault: in `file`, `from` becomes `to`. Then `row` of `arm` must get `verdict`. */
const VARIANTS = [
  {
    fault: "validity by a version counter",
    file: "talk/transcript.ts",
    from: "if (length > this.messages.length) return undefined;",
    to: "return String(this.messages.length);",
    red: ["append-after-fold", "digests sent", "VIOLATED"],
  },
  {
    fault: "validity by length alone",
    file: "talk/folds.ts",
    from: "fold.hash === transcript.hashOf(fold.covered)",
    to: "fold.covered <= transcript.messages.length",
    red: ["covered-rewind", "rewound replies sent", "VIOLATED"],
  },
  {
    fault: "a rewind that always drops the fold",
    file: "talk/transcript.ts",
    from: "this.#hashes.splice(length + 1);",
    to: 'this.#hashes.splice(0, Infinity, "rewound");',
    red: ["tail-rewind", "digests sent", "VIOLATED"],
  },
  {
    fault: "a second fold that drops the rest of the body",
    file: "talk/folds.ts",
    from: "earlier.body.slice(cut)",
    to: "[]",
    red: ["refold-into-body", "newest replies", "VIOLATED"],
  },
  {
    fault: "a rewind that is not stored",
    file: "talk/transcript.ts",
    from: "this.#records.append(entry)",
    to: '(entry.type === "rewind" ? entry : this.#records.append(entry))',
    red: ["tail-truncate", "rewound replies sent", "VIOLATED"],
  },
  {
    fault: "a fold that neither summarises nor keeps a turn",
    file: "talk/folds.ts",
    from: ": view.slice(cut);",
    to: ": view.slice(cut + 3);",
    red: ["exact", "what no digest covers", "VIOLATED"],
  },
  {
    fault: "a cut between a call and its result",
    file: "talk/folds.ts",
    from: ' && role !== "tool");',
    to: ");",
    red: ["exact", "unpaired calls", "VIOLATED"],
  },
  {
    fault: "a call that had its effect, reported as never run",
    file: "talk/transcript.ts",
    from: "return call.started",
    to: "return false",
    red: ["mid-tool", "effects denied to the model", "VIOLATED"],
  },
  {
    fault: "a stored task note",
    file: "conversation.ts",
    from: "const view = this.folds.view();",
    to: "this.planner.notes(this.folds.view()).forEach((note) => this.transcript.add(note)); const view = this.folds.view();",
    red: ["todo-identity", "notes stored", "VIOLATED"],
  },
  {
    fault: "asking before recording",
    file: "talk/questions.ts",
    from: "this.#owned = id;",
    to: 'this.#owned = id; this.#transcript.observe({ type: "end" }, [{ id, text, held: [] }]);',
    red: ["open-decision", "question", "LOST-SILENT"],
  },
  {
    fault: "a dead process's question offered as open",
    file: "talk/questions.ts",
    from: '(id === this.#owned ? "open" : "interrupted")',
    to: '"open"',
    red: ["answer-after-restart", "question", "GHOST-RUNNING"],
  },
  {
    fault: "a notice that no turn uses up",
    file: "talk/loop.ts",
    from: "noticed.length > 0",
    to: "false",
    red: ["interrupted-unrelated", "notices a turn later", "VIOLATED"],
  },
  {
    fault: "a question that holds nothing back",
    file: "talk/loop.ts",
    from: "at < 0 ? calls : calls.slice(0, at)",
    to: "calls.filter(({ name }) => name !== ASK)",
    red: ["ask-with-sibling", "effects", "VIOLATED"],
  },
  {
    fault: "drawing before recording",
    file: "delegation/runner.ts",
    from: 'journal.record({ type: "start", id, context });',
    to: `this.#surroundings.events.emit({ type: "node", node: { ...journal.node(id), state: "running" }, edges: [] });
      journal.record({ type: "start", id, context });`,
    red: ["graph-running", "states", "VIOLATED"],
  },
  {
    fault: "ownerless work shown as running",
    file: "delegation/graph.ts",
    from: "if (!owners.has(opening.id)) return",
    to: "if (false) return",
    red: ["graph-mixed", "x1/live", "GHOST-RUNNING"],
  },
  {
    fault: "a terminal for work that never started",
    file: "delegation/runner.ts",
    from: "if (starts) await this.#execute(job);",
    to: 'if (starts) await this.#execute(job); else journal.recordChild({ type: "outcome", id, outcome: { state: "cancelled" } });',
    red: ["task-queued-cancel", "child records", "VIOLATED"],
  },
  {
    fault: "cancel filed as failure",
    file: "delegation/child.ts",
    from: "signal.aborted ?",
    to: "false ?",
    red: ["skill-running-cancel", "x1", "VIOLATED"],
  },
  {
    fault: "history republished on resume",
    file: "delegation/journal.ts",
    from: "for (const record of this.childRecords) this.executions.applyChild(record);",
    to: `for (const record of this.childRecords) this.executions.applyChild(record);
      for (const id of this.executions.byId.keys()) this.draw(id);`,
    red: ["ui-graph-mixed", "node deltas", "VIOLATED"],
  },
  {
    fault: "the latest cause of a wait replaces the first",
    file: "delegation/scheduler.ts",
    from: "if (waiter.told) return;",
    to: "",
    red: ["wait-transition", "cause", "VIOLATED"],
  },
  {
    fault: "blame by listed order",
    file: "delegation/graph.ts",
    from: "all.get(a).settled!.order - all.get(b).settled!.order",
    to: "0",
    red: ["derive-skip-flip", "blames", "VIOLATED"],
  },
  {
    fault: "an ephemeral run that takes no slot",
    file: "delegation/runner.ts",
    from: "await this.scheduler.acquire({ grant: opening.grant, chain: 0, signal, waits: () => {} })",
    to: "() => {}",
    red: ["ephemeral-task-queued", "slots", "VIOLATED"],
  },
  {
    fault: "a job that dies with its turn",
    file: "tools/delegation-tools.ts",
    from: '{ kind: "session" as const }',
    to: '{ kind: "session", signal }',
    red: ["cancel-background-handoff", "ended", "VIOLATED"],
  },
  {
    fault: "a call sent without a result",
    file: "talk/transcript.ts",
    from: "owed = this.#unfinishedAt(at);",
    to: "",
    red: ["mid-tool", "unpaired calls", "VIOLATED"],
  },
  {
    fault: "a turn that resumes itself on load",
    file: "session.ts",
    from: "return new Session(store, settings);",
    to: "const session = new Session(store, settings); setTimeout(() => session.resume().catch(() => {}), 20); return session;",
    red: ["first-turn", "ran on load", "VIOLATED"],
  },
  {
    fault: "an append that fuses with a torn tail",
    file: "store/log.ts",
    from: "if (this.#torn) this.#cutTail();",
    to: "",
    red: ["torn-then-append", "failure after restart", "VIOLATED"],
  },
];

async function faultyProbe({ file, from, to }) {
  const output = join(scratch(), "probe.mjs");
  let planted = 0;
  const transform = (source, id) => {
    if (id !== join(CHECKOUT, "src/kernel", file)) return null;
    return source.replaceAll(from, () => (planted++, to));
  };
  await build({
    input: join(CHECKOUT, "probes/runtime-resume/probe.ts"),
    platform: "node",
    external: ["openai", "jiti"],
    plugins: [{ name: "fault", transform }],
    output: { file: output },
  });
  expect(planted, `places in ${file} that hold the text to replace`).toBe(1);
  return output;
}

test.each(VARIANTS)("$fault turns its arm red", async (variant) => {
  const [arm, row, verdict] = variant.red;
  const { arms } = await runProbe(await faultyProbe(variant), { arms: [arm] });
  expect(arms.map(({ name, status, reason }) => [name, status, reason])).toEqual([[arm, "valid", undefined]]);
  expect(arms[0].rows.find(({ name }) => name === row).verdict).toBe(verdict);
  expect(VERDICTS[verdict]).toBe("defect");
});
