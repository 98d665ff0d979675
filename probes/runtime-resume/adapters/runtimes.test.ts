import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { VERDICTS } from "../../../dist/probe.js";
import { CHECKOUT, Project, scratch } from "../../../test/project.ts";

const RUNTIMES = join(CHECKOUT, "fixtures/runtimes");
const reports = new Map();

/** Runs where the runtimes are installed, with tracing asked for, and with each connection noted and refused. */
function run(command) {
  const [guard, log] = ["guard.cjs", "connections"].map((name) => join(scratch(), name));
  const note = `require("node:fs").writeFileSync(${JSON.stringify(log)}, new Error().stack)`;
  writeFileSync(
    guard,
    `require("node:net").Socket.prototype.connect = () => { ${note}; throw new Error("no network"); };`,
  );
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(guard)}`, LANGSMITH_TRACING: "true" };
  const report = new Project().json([...command.split(" "), "--root", RUNTIMES], { env });
  expect(existsSync(log) ? readFileSync(log, "utf8") : "no connection").toBe("no connection");
  expect(report.error).toBeNull();
  return report;
}

function detailsOf(adapter) {
  // The arms on the kernel's own API say nothing of another runtime.
  const only = () => ` --arm ${sharedArms().join(",")}`;
  if (!reports.has(adapter))
    reports.set(adapter, run(`runtime-resume --adapter ${adapter}${adapter === "kernel" ? only() : ""}`).details);
  return reports.get(adapter);
}

const sharedArms = () =>
  detailsOf("langgraph").arms.flatMap(({ name, reason = "" }) => (reason.includes("applies only") ? [] : name));
const armOf = (adapter, arm) => detailsOf(adapter).arms.find(({ name }) => name === arm);

test.each([
  ["langgraph", "answer-after-restart", "question", "resumable"],
  ["langgraph", "mid-tool", "effects", "rerun-declared"],
  ["langgraph", "shown-then-dropped", "history", "VIOLATED"],
  ["pi", "mid-tool", "finished results", "lost"],
  ["pi", "mid-tool", "unpaired calls", "holds"],
  ["pi", "tail-truncate", "rewound replies sent", "VIOLATED"],
  ["pi", "torn-then-append", "finished turns", "VIOLATED"],
  ["pi", "exact", "first prompt", "unsupported"],
  ["openai-agents", "answer-after-restart", "question", "resumable"],
  ["openai-agents", "mid-tool", "turn", "LOST-SILENT"],
])(
  "%s in %s: %s is %s",
  (adapter, arm, row, verdict) => {
    expect(armOf(adapter, arm).rows.find(({ name }) => name === row).verdict).toBe(verdict);
  },
  600_000,
);

test("the sweep finds pi's torn tail, and pi survives the same write when it is whole", () => {
  const { code, details, next } = run("runtime-resume sweep --adapter pi --at 8");
  expect([code, details.outcomes.map(({ torn, outcome }) => [torn, outcome.split(";")[0]])]).toEqual([
    1,
    [
      [false, "survived"],
      [true, "acknowledged turns, a restart later: VIOLATED"],
    ],
  ]);
  expect(next[0].command).toMatch(/sweep --root \S+ --adapter pi --at 8:torn --keep$/);
});

test("the sweep kills LangGraph at SQLite's commits, which it never tears", () => {
  const { code, details, examined } = run("runtime-resume sweep --adapter langgraph --at 20");
  expect([code, examined.writes > 30]).toEqual([0, true]);
  expect(details.points.map(({ moment, what }) => `${moment} ${what}`)).toEqual([
    "before commit checkpoints.sqlite",
    "after commit checkpoints.sqlite",
  ]);
});

test("the storage that the adapter adds to openai-agents never runs an approved effect twice", () => {
  const { code, examined } = run("runtime-resume sweep --adapter openai-agents --at 8:after,9:before");
  expect([code, examined.points]).toEqual([0, 2]);
});

function cell({ status, rows }) {
  if (status !== "valid") return status;
  const noted = rows.filter(
    ({ verdict }) => verdict === "resumable" || !["sound", "unmeasured"].includes(VERDICTS[verdict]),
  );
  return noted.map(({ name, verdict }) => `${name}: \`${verdict}\``).join("; ") || "sound";
}

function describeRuntime(adapter) {
  const { versions, options, storage = "nothing" } = detailsOf(adapter).runtime;
  const listed = Object.entries(versions).map((pair) => pair.join(" "));
  return [`\`${adapter}\``, listed.join(", "), options ? `\`${JSON.stringify(options)}\`` : "defaults", storage];
}

const table = (head, rows) => [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

test("the table in the docs is today's", async () => {
  const adapters = ["kernel", "langgraph", "pi", "openai-agents"];
  const rows = sharedArms().map((arm) => [`\`${arm}\``, ...adapters.map((adapter) => cell(armOf(adapter, arm)))]);
  const page = [
    "# What survives in four runtimes",
    "Each column is `runtime-resume --adapter NAME`. `make runtimes` checks this page, and\n`make runtimes VITEST_FLAGS=--update` writes it.",
    "A cell names the rows that are not sound, and work that is `resumable`. The arms are modelled on the kernel's design, so\nread [the verdicts](runtime-resume.md#verdicts) and [how each runtime is driven](adapters.md) with it. Arms that use the\nkernel's own API are left out.",
    table(["Arm", ...adapters], rows),
    table(["Adapter", "Versions", "Options", "The adapter stores"], adapters.map(describeRuntime)),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot(join(CHECKOUT, "docs/runtimes.md"));
}, 600_000);
