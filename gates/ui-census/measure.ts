import { matchGlobs } from "../../src/config/globs.ts";
import { PawlError } from "../../src/errors.ts";
import { narrowsTo, type GateContext, type Measurement } from "../../src/gate.ts";
import { groupBy } from "../../src/groups.ts";
import type { Finding } from "../../src/ratchet/model.ts";
import { digest } from "../../src/repo/cache.ts";
import { plural } from "../../src/text.ts";
import type { Config } from "./config.ts";
import { exhibitOf } from "./exhibit.ts";
import { listInputs } from "./inputs.ts";
import { breaches, rankCauses, shown, spot, stepsOf, type Ledger, type Row } from "./ledger.ts";

type CensusFinding = Finding & { sketch?: string };

/** A measurement, with the ledger that the subcommands print. */
export interface Census extends Measurement<CensusFinding> {
  ledger: Ledger;
}

const KEPT_LEDGERS = 8;

/** The ledger of a snapshot. It is cached by the ids of all that it was made from. */
export async function ledgerOf(config: Config, context: GateContext): Promise<Ledger> {
  const snapshot = await context.snapshot();
  const { sources, judged, json } = listInputs(snapshot, config);
  const idle = config.include?.find((glob) => !judged.some(matchGlobs([glob])));
  if (idle) throw new PawlError("nothing-measured", `the include "${idle}" matches no source file`);
  const cache = context.cache.within("ui-census");
  const paths = [...sources, ...json, ...(config.registry ? [config.registry] : [])];
  const key = digest(JSON.stringify([config, paths.map((path) => [path, snapshot.id(path)])]));
  const known = cache.read<Ledger>(key);
  if (known) return known;
  context.progress(`ui-census: reading ${plural(judged.length, "file")}`);
  const { analyse } = await import("./analyse.ts");
  const ledger = analyse(snapshot, { sources, judged, json }, config);
  cache.write(key, ledger);
  cache.keepNewest(KEPT_LEDGERS);
  return ledger;
}

function findingsOf(row: Row, ambiguous: boolean): CensusFinding[] {
  const { file, line, subject, verdict, witness, causes } = row;
  const common = { file, line, subject, value: 1, ambiguous, sketch: row.sketch };
  const [breach] = breaches(row);
  if (breach) throw new PawlError("measurement", `the analyser is at fault on ${spot(row)}: ${breach}`);
  if (verdict === "READ_ONLY" || row.actions.length > 0) return [];
  const name = row.isAttribute ? 'data-action="surface.intent"' : 'a comment // data-action="surface.intent"';
  const input = `${row.prop} of ${row.element}`;
  const [cause] = causes;
  if (cause) {
    const message = `${input} may write (${cause.kind}: ${cause.detail}, at ${spot(cause)}); close that, or name it with ${name}`;
    return [{ ...common, rule: "undeclared-unresolved", message }];
  }
  return [
    {
      ...common,
      rule: "undeclared-mutation",
      related: stepsOf(row),
      message: `${input} writes (${witness.at(-1)?.what}); name it with ${name}`,
    },
  ];
}

/** Takes the census, and turns it into findings. */
export async function measure(config: Config, context: GateContext): Promise<Census> {
  const whole = await ledgerOf(config, context);
  const { files, problems, mountWrites } = whole;
  const unparsed = new Set(problems.filter(({ rule }) => rule === "unparsed").map(({ file }) => file));
  if (whole.roots.length === 0) {
    const broken = unparsed.size > 0 ? `; ${[...unparsed][0]} could not be parsed` : "";
    throw new PawlError(
      "nothing-measured",
      `no handler, form action or listener was found in ${plural(files.length, "source file")}${broken}`,
    );
  }
  const namesakes = groupBy(whole.roots, ({ file, subject }) => `${file}\0${subject}`);
  const roots = whole.roots.filter(({ file }) => narrowsTo(context.narrowing, file));
  const count = (wanted: string): number => roots.filter(({ verdict }) => verdict === wanted).length;
  return {
    ledger: { ...whole, roots },
    findings: [
      ...[...namesakes.values()].flatMap((rows) => rows.flatMap((row) => findingsOf(row, rows.length > 1))),
      ...problems.map((problem) => ({ ...problem, value: 1 })),
    ],
    files,
    inScope: ({ rule, file }) => rule === "unparsed" || !unparsed.has(file),
    sketch: (finding) => finding.sketch,
    examined: { files: files.filter((file) => narrowsTo(context.narrowing, file)).length, roots: roots.length },
    exhibits: () => [exhibitOf(roots)],
    details: {
      verdicts: { MUTATION: count("MUTATION"), READ_ONLY: count("READ_ONLY"), UNRESOLVED: count("UNRESOLVED") },
      roots: roots.map(shown),
      causes: rankCauses(roots),
      mountWrites,
    },
  };
}
