import * as z from "zod";
import { PawlError } from "../../src/errors.ts";
import type { Measurement } from "../../src/gate.ts";
import { groupBy } from "../../src/groups.ts";
import type { JsonObject } from "../../src/json.ts";
import type { Finding } from "../../src/ratchet/model.ts";
import type { Sample } from "../../src/report/exhibits.ts";
import type { Table } from "../../src/report/report.ts";
import { noteSchema } from "./findings.ts";

const stateSchema = z.object({
  file: z.string(),
  variant: z.string(),
  counts: z.record(z.string(), z.number()),
  notes: z.array(noteSchema),
  unloaded: z.array(z.object({ kind: z.string(), url: z.string(), cause: z.string() })),
  marks: z.array(z.string()),
});

const resultSchema = z.object({
  /** A digest of the settings and of every stop, which the shards of one run share. */
  plan: z.string(),
  shard: z.object({ index: z.int().min(1), of: z.int().min(1) }).optional(),
  /** It swept all that the config declares, or with its fellow shards did. */
  isWhole: z.boolean(),
  marks: z.array(z.string()),
  states: z.array(stateSchema),
});

/** A run as plain data, which a shard's report carries. */
export type Result = z.infer<typeof resultSchema>;

type Swept = Result["states"][number];
type SweepFinding = Finding & { sketch?: string | undefined; picture?: string | undefined; details: JsonObject };

const MOST_SWATCHES = 500;

const textsIn = ({ counts }: Swept): number => (counts.styles ?? 0) + (counts.pixels ?? 0);
export const isBlank = (state: Swept): boolean =>
  textsIn(state) + (state.counts.undecided ?? 0) + (state.counts.marks ?? 0) === 0;

function samplesOf(findings: SweepFinding[]): Sample[] {
  const failures = findings.filter(({ rule }) => rule === "contrast");
  const alike = groupBy(failures, ({ file, subject, details }) => [file, subject, details.ink, details.ground].join());
  const samples = [...alike.values()].map((group): Sample => {
    const { file, value, limit, details, picture } = group.find((each) => each.picture) ?? group[0]!;
    const { text = "", selector, ink, ground, suggestion, apca } = details as Record<string, string>;
    const variants = [...new Set(group.map(({ variant }) => variant))].join("; ");
    const summary = `${value}:1, needs ${limit}:1; APCA Lc ${apca}${group.length > 1 ? `; ${group.length} findings` : ""}`;
    return {
      text,
      place: `${file}: ${selector} (${variants})`,
      summary,
      ink: ink!,
      ground: ground!,
      suggestion: suggestion ?? undefined,
      picture,
    };
  });
  return samples.toSorted((a, b) => Number(!a.picture) - Number(!b.picture)).slice(0, MOST_SWATCHES);
}

function tablesOf(states: Swept[]): Table[] {
  const unloaded = groupBy(
    states.flatMap(({ file, unloaded: each }) => each.map((one) => ({ file, ...one }))),
    ({ url }) => url,
  );
  const rows = [...unloaded].map(([url, [first, ...rest]]) => {
    const pages = new Set([first!, ...rest].map(({ file }) => file)).size;
    return [first!.kind, url, first!.cause, pages > 1 ? `${pages} pages` : first!.file];
  });
  const covered = states.filter(({ counts, variant }) => counts.covered && !variant.includes("scene "));
  const blank = [...groupBy(states.filter(isBlank), ({ file }) => file)].map(([file, each]) => [
    file,
    each.map(({ variant }) => variant).join("; "),
  ]);
  return [
    { title: "Judged without these, which did not load:", columns: ["kind", "address", "cause", "on"], rows },
    {
      title: "Covered by a modal as it loads; a scene can close that:",
      columns: ["page", "in", "texts left out"],
      rows: covered.map(({ file, variant, counts }) => [file, variant, String(counts.covered)]),
    },
    { title: "No text to measure:", columns: ["page", "in"], rows: blank },
  ].filter((table) => table.rows.length > 0);
}

/** The cause to give for states that showed no text. */
export function whyBlank(states: Swept[]): string {
  const files = [...new Set(states.map(({ file }) => file))].slice(0, 5).join(", ");
  const hint = states.some(({ counts }) => counts.covered)
    ? "a modal or a splash screen covers it"
    : 'if it is drawn late, set "ready"';
  return `found no text to measure in ${files}; ${hint}`;
}

function whyUnmeasured({ states, marks, isWhole, shard }: Result): string | undefined {
  if (states.every(isBlank)) return whyBlank(states);
  const idle =
    isWhole && !shard ? marks.find((selector) => !states.some((state) => state.marks.includes(selector))) : undefined;
  return idle && `the mark ${idle} matches nothing on any page`;
}

/** A run as the ratchet sees it. Only the states that showed text are in scope, so no part erases another's entries. */
export function measurementOf(result: Result): Measurement<SweepFinding> {
  const { states, shard, isWhole } = result;
  const findings = states.flatMap(({ file, variant, notes }) =>
    notes.map((note): SweepFinding => ({ ...note, file, variant, line: 1, message: `${note.message} (${variant})` })),
  );
  const isMeasured = new Map(states.map((state) => [`${state.file}\0${state.variant}`, !isBlank(state)]));
  const counts: Record<string, number> = {};
  for (const [kind, count] of states.flatMap((state) => Object.entries(state.counts)))
    counts[kind] = (counts[kind] ?? 0) + count;
  const { styles = 0, pixels = 0, undecided = 0, marks, ...skipped } = counts;
  const files = [...new Set(states.map(({ file }) => file))];
  return {
    files,
    findings,
    inScope: ({ file, variant }) => isMeasured.get(`${file}\0${variant}`) ?? (isWhole && !shard),
    sketch: (finding) => finding.sketch,
    examined: { pages: files.length, states: states.length, texts: styles + pixels, ...(marks && { marks }) },
    details: {
      decidedBy: { styles, pixels },
      undecided,
      skipped,
      states: states.map((state) => ({
        page: state.file,
        variant: state.variant,
        texts: textsIn(state),
        unloaded: state.unloaded,
      })),
      ...(shard && { part: resultSchema.parse(result) }),
    },
    tables: tablesOf(states),
    exhibits: () => [{ kind: "swatches", title: "Contrast", samples: samplesOf(findings) }],
    unmeasured: whyUnmeasured(result),
  };
}

function refuse(why: string): never {
  throw new PawlError("nothing-measured", why);
}

/** One measurement from the reports of all the shards of a run. Anything less is refused. */
export function joinShards(reports: Map<string, JsonObject>): Measurement {
  const parts = [...reports].map(([file, { part }]) => ({
    file,
    ...(resultSchema.safeParse(part).data ?? refuse(`${file} is not the report of a shard`)),
  }));
  const first = parts[0]!;
  const of = first.shard?.of ?? 1;
  const stranger = parts.find(({ plan, shard }) => plan !== first.plan || shard?.of !== of);
  if (stranger) refuse(`${stranger.file} and ${first.file} are parts of different runs`);
  for (let index = 1; index <= of; index++) {
    const [one, twin] = parts.filter(({ shard }) => shard!.index === index);
    if (!one) refuse(`the set is incomplete: it lacks shard ${index}/${of}`);
    if (twin) refuse(`${one.file} and ${twin.file} are both shard ${index}/${of}`);
  }
  return measurementOf({ ...first, shard: undefined, states: parts.flatMap(({ states }) => states) });
}
