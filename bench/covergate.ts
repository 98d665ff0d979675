// Times covergate beside its peers: `make bench-covergate [ROUNDS=3] [SCALE=1]`. lcov and diff-cover come from PATH.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git, machine, own, peer, race, type Contender, scratchFolder } from "./harness.ts";

/** A made-up source file: its name, its length, and the lines that can run with how often they did. */
type Source = { name: string; length: number; lines: [line: number, count: number][] };

interface Job {
  format: string;
  megabytes: number;
  report: string;
  head: string;
  between: string;
  tail: string;
  record(source: Source, root: string): string;
  peers: Contender[];
}

const rounds = Number(process.env.ROUNDS || 3);
const scale = Number(process.env.SCALE || 1);
const only = process.env.ONLY?.split(",").filter(Boolean);

let seed = 1;
const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;

function source(at: number): Source {
  const length = 40 + random(1200);
  const lines: Source["lines"] = [];
  for (let line = 1; line <= length; line += 1 + random(2)) lines.push([line, random(5) && random(400)]);
  return { name: `src/area${at % 20}/part${at % 400}/module${at}.js`, length, lines };
}

const everyNth = ({ lines }: Source, step: number): Source["lines"] => lines.filter((_, at) => at % step === 0);
const ran = (lines: Source["lines"]): number => lines.filter(([, count]) => count > 0).length;

function lcovRecord(file: Source): string {
  const functions = everyNth(file, 12);
  return [
    `TN:\nSF:${file.name}`,
    ...functions.map(([line]) => `FN:${line},handler${line}`),
    ...functions.map(([line, count]) => `FNDA:${count},handler${line}`),
    `FNF:${functions.length}\nFNH:${ran(functions)}`,
    ...file.lines.map(([line, count]) => `DA:${line},${count}`),
    `LF:${file.lines.length}\nLH:${ran(file.lines)}`,
    ...everyNth(file, 8).map(
      ([line, count]) => `BRDA:${line},0,0,${count || "-"}\nBRDA:${line},0,1,${count ? 0 : "-"}`,
    ),
    "end_of_record\n",
  ].join("\n");
}

function coberturaRecord({ name, lines }: Source): string {
  const rows = lines.map(([line, count], at) => {
    const branch = at % 8 === 0 ? '"true" condition-coverage="50% (1/2)"' : '"false"';
    return `          <line number="${line}" hits="${count}" branch=${branch}/>\n`;
  });
  return `<class name="${name}" filename="${name}"><methods/><lines>\n${rows.join("")}</lines></class>\n`;
}

function istanbulRecord(file: Source, root: string): string {
  const span = (line: number): object => ({ start: { line, column: 2 }, end: { line, column: 30 } });
  const table = (step: number, value: (line: number, count: number) => unknown): object =>
    Object.fromEntries(everyNth(file, step).map(([line, count], at) => [at, value(line, count)]));
  const path = join(root, file.name);
  const record = {
    path,
    statementMap: table(1, span),
    fnMap: table(12, (line) => ({ name: `handler${line}`, decl: span(line), loc: span(line), line })),
    branchMap: table(8, (line) => ({ type: "if", loc: span(line), locations: [span(line), span(line)], line })),
    s: table(1, (_, count) => count),
    f: table(12, (_, count) => count),
    b: table(8, (_, count) => [count, 0]),
  };
  return `${JSON.stringify(path)}:${JSON.stringify(record)}`;
}

const tool = (name: string, ...command: string[]): Contender => ({ name, commands: [command], succeeds: [0] });
const diffCover = (report: string): Contender => tool("diff-cover", "diff-cover", report, "--compare-branch=base");
const plain = { head: "", between: "", tail: "" };

const JOBS: Job[] = [
  {
    ...plain,
    format: "lcov",
    megabytes: 100,
    report: "coverage/lcov.info",
    record: lcovRecord,
    peers: [diffCover("coverage/lcov.info"), tool("lcov --summary", "lcov", "--summary", "coverage/lcov.info")],
  },
  {
    ...plain,
    format: "cobertura",
    megabytes: 50,
    report: "coverage/coverage.xml",
    head: '<?xml version="1.0"?>\n<coverage><sources><source>.</source></sources><packages><package name="all"><classes>\n',
    tail: "</classes></package></packages></coverage>\n",
    record: coberturaRecord,
    peers: [diffCover("coverage/coverage.xml")],
  },
  {
    format: "istanbul",
    megabytes: 50,
    report: "coverage/coverage-final.json",
    head: "{",
    between: ",\n",
    tail: "}",
    record: istanbulRecord,
    peers: [tool("nyc check-coverage", peer("nyc"), "check-coverage", "--lines=1", "--temp-dir=coverage")],
  },
];

/** A repository with a report of the job's size, its floors, and a branch that changes one file. */
function build(job: Job): string {
  const root = realpathSync(scratchFolder());
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const records: string[] = [];
  for (let size = 0; size < job.megabytes * scale * 1e6; size += records.at(-1)!.length) {
    const file = source(records.length);
    write(file.name, "  total = step(total, options);\n".repeat(file.length));
    records.push(job.record(file, root));
  }
  write(job.report, job.head + records.join(job.between) + job.tail);
  write(".gitignore", "coverage/\n");
  write("package.json", "{}");
  for (const step of ["init -q -b base", "add -A", "commit -qm base", "checkout -qb work"]) git(root, step.split(" "));
  appendFileSync(join(root, source(0).name), "done();\n");
  spawnSync("node", [own("dist/covergate.cjs"), "--update"], { cwd: root });
  return root;
}

function isInstalled({ name, commands }: Contender): boolean {
  const program = commands[0]![0]!;
  const found = existsSync(program) || spawnSync(program, ["--version"]).status === 0;
  if (!found) console.log(`\n${name} is not installed, so it is left out`);
  return found;
}

console.log(machine());
for (const job of JOBS.filter(({ format }) => !only?.length || only.includes(format))) {
  const root = build(job);
  const ours = [
    tool("covergate, the whole gate", "node", own("dist/covergate.cjs")),
    tool("covergate read", "node", own("dist/covergate.cjs"), "read", job.report),
  ];
  await race(`${job.megabytes * scale} MB of ${job.format}`, [...ours, ...job.peers.filter(isInstalled)], root, rounds);
}
