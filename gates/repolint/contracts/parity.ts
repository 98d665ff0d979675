import { PawlError } from "../../../src/errors.ts";
import { groupBy } from "../../../src/groups.ts";
import type { Contract, ContractHit, ContractVerdict, Fault } from "../contract.ts";
import type { ParityOptions, Side } from "../rules/parity.ts";
import type { WireOptions } from "../rules/wire-parity.ts";
import { NotUnderstood, type Member } from "./sets/member.ts";
import { Sides, type MemberSet } from "./sets/sides.ts";
import type { Sources } from "./sources.ts";

type Comparison = ParityOptions["sets"][number];

const FAULTS_PER_SIDE = 4;
const MOST_FAULTS = 12;

function hitAt({ file, line, text }: Member, set: string, subject: string, message: string): ContractHit {
  const names = [text, `${set}.${text}`, `${set}: ${text}`];
  return { file, line, names, subject: `${set}: ${text} ${subject}`, message: `${set}: ${message}` };
}

function byText({ members }: MemberSet, { ignoreCase }: Comparison): Map<string, Member[]> {
  return groupBy(members, ({ text }) => (ignoreCase ? text.toLowerCase() : text));
}

function lacking(has: MemberSet, lacks: MemberSet, comparison: Comparison): ContractHit[] {
  const known = byText(lacks, comparison);
  return [...byText(has, comparison)].flatMap(([key, [member]]) => {
    const message = `${JSON.stringify(member!.text)} is in ${has.label}, but not in ${lacks.label}`;
    return known.has(key) ? [] : [hitAt(member!, comparison.name, `is not in ${lacks.label}`, message)];
  });
}

/** A property that is declared twice, by `extends` or `&`, is required if either declaration requires it. */
function omissions(omits: MemberSet, requires: MemberSet, comparison: Comparison): ContractHit[] {
  const others = byText(requires, comparison);
  return [...byText(omits, comparison)].flatMap(([key, own]) => {
    if (!own.every(({ optional }) => optional) || !others.get(key)?.some(({ optional }) => optional === false))
      return [];
    const message = `${omits.label} may omit ${JSON.stringify(key)}, but ${requires.label} requires it`;
    return [hitAt(own[0]!, comparison.name, `is required by ${requires.label}`, message)];
  });
}

function compare(left: MemberSet, right: MemberSet, comparison: Comparison, isWire: boolean): ContractHit[] {
  const { name, relation } = comparison;
  const directions = [
    ...(relation === "superset" ? [] : [[left, right]]),
    ...(relation === "subset" ? [] : [[right, left]]),
  ];
  return directions.flatMap(([has, lacks]) => [
    ...lacking(has!, lacks!, comparison),
    ...(isWire ? omissions(has!, lacks!, comparison) : []),
    ...(has!.unread ?? []).map((member) =>
      hitAt(member, name, "is unknown", `cannot tell what \`${member.text}\` holds, so ${lacks!.label} may lack it`),
    ),
  ]);
}

async function readSide(side: Side, set: string, sides: Sides, rule: string): Promise<MemberSet[]> {
  try {
    return await sides.read(side);
  } catch (error) {
    throw error instanceof NotUnderstood
      ? new PawlError("nothing-measured", `${rule} "${set}": ${error.message}`)
      : error;
  }
}

async function check(sets: Comparison[], sources: Sources, rule: string): Promise<ContractVerdict> {
  const sides = new Sides(sources, rule);
  const verdict = { hits: [] as ContractHit[], skipped: [] as string[], examined: { sets: 0, members: 0 } };
  for (const comparison of sets) {
    const { name, left, right } = comparison;
    if ([left, right].some(({ command }) => command && !sources.mayReach(command))) {
      verdict.skipped.push(`${name}: `);
      continue;
    }
    const [lefts, rights] = [await readSide(left, name, sides, rule), await readSide(right, name, sides, rule)];
    const hits = lefts.flatMap((one) => rights.flatMap((other) => compare(one, other, comparison, rule !== "parity")));
    // Where many files lack or have a member, each subject is still reported once in a file.
    const distinct = groupBy(hits, ({ file, subject }) => `${file}\0${subject}`);
    verdict.hits = verdict.hits.concat([...distinct.values()].map(([hit]) => hit!));
    verdict.examined.sets++;
    for (const { members } of [...lefts, ...rights]) verdict.examined.members += members.length;
  }
  return verdict;
}

/** Respells a member where it is written. What is written may be only a part of it, as with a nested key. */
function renamed({ file, line, text, name }: Member, side: Side, sources: Sources): Fault[] {
  const fault = `${JSON.stringify(text)} renamed in ${file}`;
  if (side.files)
    return [{ fault, files: { [file]: null, [file.replace(/(\.[^/]*)?$/, "Planted$&")]: sources.text(file) } }];
  const lines = sources.text(file).split("\n");
  const written = lines[line - 1] ?? "";
  const word = [text.match(/\w+/g)?.at(-1), name].find((each) => each && written.includes(each));
  if (!word) return [];
  lines[line - 1] = written.replace(new RegExp(`\\b${word}\\b`, "g"), `${word}Planted`);
  return [{ fault, files: { [file]: lines.join("\n") } }];
}

function writtenSides(sets: Comparison[]): Side[] {
  return sets.flatMap(({ left, right }) => [left, right]).filter(({ command }) => !command);
}

/** A fault that leaves a side unreadable ends in exit 2, which proves nothing. */
function staysReadable(sets: Comparison[], sides: Sides): Promise<boolean> {
  return Promise.allSettled(writtenSides(sets).map((side) => sides.read(side))).then((all) =>
    all.every(({ status }) => status === "fulfilled"),
  );
}

async function faults(sets: Comparison[], sources: Sources, rule: string): Promise<Fault[]> {
  const sides = new Sides(sources, rule);
  const found: Fault[] = [];
  for (const side of writtenSides(sets)) {
    const members = (await sides.read(side)).flatMap((set) => set.members).slice(-FAULTS_PER_SIDE);
    for (const fault of members.flatMap((member) => renamed(member, side, sources)))
      if (await staysReadable(sets, new Sides(sources.edited(fault.files), rule))) found.push(fault);
    if (found.length >= MOST_FAULTS) break;
  }
  return found;
}

function setsOf({ pairs }: WireOptions): Comparison[] {
  return pairs.map(([left, right]) => ({
    name: left.replace(/^.*#/, ""),
    left: { symbol: left },
    right: { symbol: right },
    relation: "equal",
  }));
}

export const parity: Contract<ParityOptions> = {
  check: ({ sets }, sources) => check(sets, sources, "parity"),
  faults: ({ sets }, sources) => faults(sets, sources, "parity"),
};

export const wireParity: Contract<WireOptions> = {
  check: (options, sources) => check(setsOf(options), sources, "wire-parity"),
  faults: (options, sources) => faults(setsOf(options), sources, "wire-parity"),
};
