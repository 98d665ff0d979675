import { PawlError } from "../../src/errors.ts";
import type { GateContext, Measurement } from "../../src/gate.ts";
import type { Json } from "../../src/json.ts";
import type { Finding, Key } from "../../src/ratchet/model.ts";
import { sketch } from "../../src/ratchet/sketch.ts";
import { commandOutput } from "../../src/repo/command.ts";
import { readText } from "../../src/repo/snapshot.ts";
import { judgeChangedLines } from "./changed-lines.ts";
import { changesOf, type Changes } from "./changes.ts";
import type { Config } from "./config.ts";
import { floorsOf, floorTable, pathDetails, rowOf, type Floor } from "./floors.ts";
import { listGaps } from "./gaps.ts";
import { listingsOf } from "./listing.ts";
import { survey, type Omission, type Survey } from "./survey.ts";
import { percent, type Tally } from "./tally.ts";

/** A measurement with what it was made from. */
export interface CoverageMeasurement extends Measurement {
  survey: Survey;
}

const SHOWN_RANGES = 50;

function spell(value: Json): string {
  const tally = value as Tally;
  return `${tally.covered} of ${tally.total}, ${percent(tally)}`;
}

function floorFinding({ path, metric, unit, parts, tally }: Floor, changes: Changes, limit: number): Finding {
  return {
    rule: metric,
    file: path.key,
    subject: path.key,
    line: 1,
    value: tally,
    message: `${tally.covered} of ${tally.total} ${unit} are covered, ${percent(tally)}`,
    spell,
    related: listGaps(parts, metric, changes, limit),
  };
}

function omissionFinding({ path, exemption }: Omission): Finding {
  const message = "it has code, but no report counts it; test it, or have the coverage tool include it";
  return { rule: "unreported", file: path, subject: path, line: 1, value: 1, message, exemption };
}

/** Another platform's entries are left alone, unless their path is no longer declared. */
function scopeOf({ paths }: Survey, variant: string | undefined): (key: Key) => boolean {
  const declared = new Set(paths.flatMap(({ key, origin }) => (origin ? [key] : [])));
  return (key) =>
    variant === undefined ||
    key.variant === undefined ||
    key.variant === variant ||
    (key.rule !== "unreported" && declared.size > 0 && !declared.has(key.file));
}

/** Makes and reads the reports, and counts each path. */
export async function measure(config: Config, context: GateContext): Promise<CoverageMeasurement> {
  if (context.flags.platform !== undefined && !config.perPlatform)
    throw new PawlError("usage", '--platform needs "perPlatform": true in pawl.json');
  if (config.run) {
    context.progress(`covergate: ${config.run.join(" ")}`);
    await commandOutput({ command: config.run, timeout: config.timeout }, context.root);
  }
  const changes = await changesOf(context);
  const hasBase = context.base !== undefined || context.view === "trial";
  const surveyed = await survey(config, context, changes);
  const { reports, snapshot, omissions, unmeasured } = surveyed;
  const floors = floorsOf(surveyed, config.metrics);
  const changed =
    config.changedLines && hasBase ? judgeChangedLines(surveyed, changes, config.changedLines) : undefined;
  const changedRow = changed
    ? rowOf("(changed)", "lines", changed.tally)
    : ["(changed)", "lines", "", "not judged without a base"];

  const variant = config.perPlatform ? String(context.flags.platform ?? process.platform) : undefined;
  const limit = context.flags.allRanges ? Infinity : SHOWN_RANGES;
  const all = [...floors.map((floor) => floorFinding(floor, changes, limit)), ...omissions.map(omissionFinding)].map(
    (finding) => ({ ...finding, variant }),
  );
  const paths = pathDetails(floors);
  return {
    survey: surveyed,
    findings: [...all.filter(({ exemption }) => !exemption), ...(changed?.findings ?? [])],
    exempt: () => all.filter(({ exemption }) => exemption),
    inScope: scopeOf(surveyed, variant),
    sketch: ({ rule, file }) => (rule === "unreported" ? sketch(readText(snapshot, file) ?? "") : undefined),
    // `--only` selects whole floors, so naming a file under one must not pass for having judged it.
    files: floors.map(({ path }) => path.key),
    examined: {
      reports: reports.length,
      paths: paths.length,
      files: new Set(floors.flatMap(({ parts }) => parts.map(([file]) => file))).size,
    },
    details: {
      paths,
      reports: reports.map(({ path, format }) => ({ path, format })),
      unmeasured,
      changedLines: changed?.tally,
    },
    tables: [floorTable(surveyed, floors, config.changedLines ? [changedRow] : [])],
    exhibits: () => listingsOf(config.metrics, floors, changes, snapshot),
  };
}
