// The fields of a struct as encoding/json documents them.
import { groupBy } from "../../../../src/groups.ts";
import { isExported } from "../../../../src/source/go/links.ts";
import type { GoField, NameShape } from "../../../../src/source/outline.ts";
import { NotUnderstood, type Member } from "./member.ts";

/** A struct, with its file. */
export interface Struct {
  fields: GoField[];
  file: string;
}

/** Says what a field's type is. An `outside` one is declared in another repository. */
export type StructOf = (type: NameShape, file: string, embedded?: boolean) => Promise<Struct | "other" | "outside">;

interface Candidate extends Member {
  depth: number;
  tagged: boolean;
}

/** Where embedding has led. Behind a nil pointer, no field is written. */
interface Trail {
  through: GoField[][];
  optional: boolean;
}

const VALID_NAME = /^[\p{L}\p{N}!#$%&()*+\-./:;<=>?@[\]^_{|}~ ]+$/u;

/** `omitempty` never drops a struct. A pointer that is always written may still be absent when read. */
async function isOptional({ tag = "", pointer, type }: GoField, file: string, structOf: StructOf) {
  const options = tag.split(",").slice(1);
  if (options.includes("omitzero")) return true;
  if (!options.includes("omitempty")) return pointer ? undefined : false;
  if (pointer || !type) return true;
  return !(type.from === "time" && type.name === "Time") && typeof (await structOf(type, file)) === "string";
}

async function promoted(
  field: GoField,
  file: string,
  trail: Trail,
  structOf: StructOf,
): Promise<Candidate[] | undefined> {
  const { type, line, pointer } = field;
  if (type?.from === "sync") return [];
  const inner = type ? await structOf(type, file, true) : "outside";
  if (inner === "outside")
    throw new NotUnderstood(`${file}:${line} embeds ${field.name}, whose fields are not in this repository`);
  return inner === "other" ? undefined : candidates(inner, { ...trail, optional: trail.optional || pointer }, structOf);
}

async function candidates({ fields, file }: Struct, outer: Trail, structOf: StructOf): Promise<Candidate[]> {
  if (outer.through.includes(fields)) return [];
  const trail = { ...outer, through: [...outer.through, fields] };
  const ofField = async (field: GoField): Promise<Candidate[]> => {
    const { name, line, embedded, tag = "" } = field;
    const [given = ""] = tag.split(",");
    const tagged = VALID_NAME.test(given);
    const inner = embedded && !tagged ? await promoted(field, file, trail, structOf) : undefined;
    if (inner || !(isExported(name) || (embedded && tagged))) return inner ?? [];
    const optional = trail.optional || (await isOptional(field, file, structOf));
    return [{ text: tagged ? given : name, name, file, line, optional, tagged, depth: trail.through.length }];
  };
  return (await Promise.all(fields.filter(({ tag }) => tag !== "-").map(ofField))).flat();
}

/** Of the fields with one name the shallowest wins, then the tagged. A tie leaves none. */
export async function jsonFields(struct: Struct, structOf: StructOf): Promise<Member[]> {
  const all = await candidates(struct, { through: [], optional: false }, structOf);
  const rank = ({ depth, tagged }: Candidate): number => depth * 2 - Number(tagged);
  return [...groupBy(all, ({ text }) => text).values()].flatMap((rivals) => {
    const [first, second] = rivals.toSorted((a, b) => rank(a) - rank(b));
    return second && rank(second) === rank(first!) ? [] : [first!];
  });
}
