import { PawlError } from "../../src/errors.ts";
import type { Answer, Subcommand } from "../../src/gate.ts";
import { groupBy } from "../../src/groups.ts";
import { byCodePoint } from "../../src/json.ts";
import { plural } from "../../src/text.ts";
import { rankCauses, shown, spot, stepsOf, type Ledger, type Row } from "./ledger.ts";
import type { Census } from "./measure.ts";

const SHOWN_CAUSES = 10;

function headline(row: Row): string {
  return `${row.verdict.padEnd(10)} ${spot(row)} ${row.element} ${row.prop}${row.actions.length > 0 ? ` [${row.actions.join(", ")}]` : ""}`;
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", title, ...lines.map((line) => `  ${line}`)] : [];
}

function list({ roots, files }: Ledger): Answer {
  const causes = rankCauses(roots);
  const count = (wanted: string): string => `${roots.filter(({ verdict }) => verdict === wanted).length} ${wanted}`;
  const ranked = causes
    .slice(0, SHOWN_CAUSES)
    .map((each) => `settles ${each.settles} of ${each.roots}: ${each.kind}: ${each.detail} (${spot(each)})`);
  return {
    data: { roots: roots.map(shown), causes, files },
    lines: [
      ...roots.map(headline),
      ...section("Open causes, by the roots that each would settle:", ranked),
      "",
      `${plural(roots.length, "root")}: ${["MUTATION", "READ_ONLY", "UNRESOLVED"].map(count).join(", ")}`,
    ],
  };
}

function chain(row: Row): string[] {
  const uncounted = row.verdict === "MUTATION" ? [] : row.writes;
  return [
    headline(row),
    ...stepsOf(row).map((step) => `  ${spot(step)}: ${step.message}`),
    ...(row.verdict === "READ_ONLY" ? ["  Every edge is closed, and none reaches a write that counts."] : []),
    ...uncounted.map((write) => `  ${spot(write)}: ${write.class}, which does not count: ${write.endpoint}`),
  ];
}

function explain({ roots }: Ledger, [place = ""]: string[]): Answer {
  const [, written, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(place) ?? [];
  if (!written) throw new PawlError("usage", `give a root as FILE:LINE, not "${place}"`);
  const file = written.replaceAll("\\", "/").replace(/^\.\//, "");
  const inFile = roots.filter((row) => row.file === file);
  const found = inFile.filter((row) => row.line === Number(line));
  if (found.length > 0) return { data: { roots: found.map(shown) }, lines: found.flatMap(chain) };
  const hint =
    inFile.length > 0
      ? `its roots are on lines ${[...new Set(inFile.map((row) => row.line))].join(", ")}`
      : "it has none, or is not a path from the root";
  throw new PawlError("usage", `${file} has no root on line ${line}; ${hint}`);
}

function endpoints({ roots, mountWrites }: Ledger): Answer {
  const pairs = roots.flatMap((row) => row.writes.map((write) => ({ row, write })));
  const all = [...groupBy(pairs, ({ write }) => write.endpoint)]
    .toSorted(([a], [b]) => byCodePoint(a, b))
    .map(([endpoint, group]) => ({
      endpoint,
      class: group[0]!.write.class,
      sites: [...new Set(group.map(({ write }) => spot(write)))],
      roots: [...new Set(group.map(({ row }) => row))].map(({ file, line, prop, actions }) => ({
        file,
        line,
        prop,
        actions,
      })),
    }));
  const lines = all.flatMap((each) => [
    `${each.endpoint} (${each.class}, at ${each.sites.join(", ")})`,
    ...each.roots.map((root) => `  ${[spot(root), root.prop, ...root.actions].join(" ")}`),
  ]);
  const apart = mountWrites.map(
    (each) => `${spot(each)}: ${[...new Set(each.writes.map(({ endpoint }) => endpoint))].join(", ")}`,
  );
  return {
    data: { endpoints: all, mountWrites },
    lines: [
      ...(lines.length > 0 ? lines : ["No input reaches a write."]),
      ...section("Writes that need no input, as on a route's mount:", apart),
    ],
  };
}

function subcommand(usage: string, summary: string, answer: (ledger: Ledger, args: string[]) => Answer): Subcommand {
  return { usage, summary, run: async (args, context) => answer(((await context.measure()) as Census).ledger, args) };
}

/** `list`, `explain` and `endpoints`. */
export function subcommands(): Subcommand[] {
  return [
    subcommand("list", "print every input with its verdict, and the open causes", list),
    subcommand("explain <file:line>", "show why one input has its verdict", explain),
    subcommand("endpoints", "print each write with the inputs that reach it", endpoints),
  ];
}
