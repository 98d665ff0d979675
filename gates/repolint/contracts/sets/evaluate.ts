import { isGo } from "../../../../src/source/dialect.ts";
import type { NameShape, Shape } from "../../../../src/source/outline.ts";
import type { Sources } from "../sources.ts";
import { jsonFields, type StructOf } from "./go-json.ts";
import { isJson } from "./json.ts";
import { NotUnderstood, type Located, type Member } from "./member.ts";
import { Symbols } from "./symbols.ts";

/** The names that are being followed. One that comes round again would never end. */
type Trail = string[];

/** A property of a union may be omitted unless each of its arms requires it. `null` is no arm. */
function united(arms: Member[][]): Member[] {
  const required = arms
    .filter((arm) => arm.length > 0)
    .map((arm) => new Set(arm.filter(({ optional }) => optional === false).map(({ text }) => text)));
  return arms
    .flat()
    .map((member) =>
      member.optional === false && !required.every((texts) => texts.has(member.text))
        ? { ...member, optional: true }
        : member,
    );
}

/** Works out the members of shapes. Whatever it cannot follow is an error, never a smaller set. */
export class Evaluator {
  readonly symbols: Symbols;

  constructor(sources: Sources) {
    this.symbols = new Symbols(sources);
  }

  async members({ shape, file }: Located, trail: Trail = []): Promise<Member[]> {
    const inner = (part: Shape): Promise<Member[]> => this.members({ shape: part, file }, trail);
    switch (shape.is) {
      case "member":
        return [{ ...shape, file, value: shape.value && { shape: shape.value, file } }];
      case "entry":
        return (await inner(shape.key)).map((key) => ({ ...key, value: { shape: shape.value, file } }));
      case "all":
        return (await Promise.all(shape.parts.map(inner))).flat();
      case "either":
        return united(await Promise.all(shape.parts.map(inner)));
      case "name":
        return this.#named(shape, file, trail);
      case "struct":
        return jsonFields({ fields: shape.fields, file }, this.#structOf);
      case "only":
      case "without": {
        const keys = new Set((await inner(shape.keys)).map(({ text }) => text));
        return (await inner(shape.of)).filter(({ text }) => keys.has(text) === (shape.is === "only"));
      }
      case "optional":
      case "required":
        return (await inner(shape.of)).map((member) => ({ ...member, optional: shape.is === "optional" }));
      case "values":
        return this.values(await inner(shape.of), trail);
      default:
        throw new NotUnderstood(`cannot tell the members of \`${shape.what}\` at ${file}:${shape.line}`);
    }
  }

  /** What some keys map to. */
  async values(members: Member[], trail: Trail = []): Promise<Member[]> {
    const valuesOf = async (member: Member): Promise<Member[]> =>
      member.value ? this.members(member.value, trail) : [member];
    return (await Promise.all(members.map(valuesOf))).flat();
  }

  /** The dotted path of each leaf below some keys. */
  async paths(members: Member[]): Promise<Member[]> {
    const leavesOf = async (member: Member): Promise<Member[]> => {
      const { value, text } = member;
      if (value?.shape.is !== "all" || !value.shape.keyed) return [member];
      const leaves = await this.paths(await this.members(value));
      return leaves.map((leaf) => ({ ...leaf, text: `${text}.${leaf.text}` }));
    };
    return (await Promise.all(members.map(leavesOf))).flat();
  }

  async #named(shape: NameShape, file: string, trail: Trail): Promise<Member[]> {
    const key = [file, shape.from, shape.name, shape.space].join();
    if (trail.includes(key)) throw new NotUnderstood(`${shape.name} in ${file} is defined by itself`);
    const onward = [...trail, key];
    const found = await this.#lookUp(shape, file, onward);
    if (found.length > 0) return (await Promise.all(found.map((each) => this.members(each, onward)))).flat();
    const where = shape.line > 0 ? `${file}:${shape.line} needs` : `${file} does not declare`;
    const cause =
      shape.line > 0 ? `${shape.from ? ` from "${shape.from}"` : ""}, which this repository does not declare` : "";
    throw new NotUnderstood(`${where} ${shape.name}${cause}`);
  }

  async #lookUp({ name, from, space }: NameShape, file: string, trail: Trail): Promise<Located[]> {
    const home = from === undefined ? file : this.symbols.moduleOf(from, file);
    if (home === undefined) return [];
    const written = name.replace(/^\*(?:\.|$)/, "");
    const [first = "", ...keys] = (isJson(home) ? `default.${written.replace(/^default\b\.?/, "")}` : written).split(
      ".",
    );
    if (isGo(home)) await this.#refuseOwnEncoding(home, first);
    const found = await this.symbols.find(home, first, space);
    return (await Promise.all(found.map((each) => this.#descend(each, keys.filter(Boolean), space, trail)))).flat();
  }

  async #descend(at: Located, keys: string[], space: NameShape["space"], trail: Trail): Promise<Located[]> {
    const { shape, file } = at;
    if (shape.is === "name")
      return [{ file, shape: { ...shape, name: [shape.name, ...keys].join("."), space: shape.space ?? space } }];
    const [key, ...rest] = keys;
    if (key === undefined) return [at];
    const member = (await this.members(at, trail)).findLast(({ name, text }) => (name ?? text) === key);
    if (!member) return [];
    const { value, file: home, ...own } = member;
    return this.#descend(value ?? { shape: { ...own, is: "member" }, file: home }, rest, space, trail);
  }

  async #refuseOwnEncoding(file: string, type: string): Promise<void> {
    const all = await this.symbols.inPackage(file, type);
    const isStruct = all.some(({ name, shape }) => name === type && shape.is === "struct");
    const method = ["MarshalJSON", "MarshalText"].find((each) => all.some(({ name }) => name === `${type}.${each}`));
    if (isStruct && method)
      throw new NotUnderstood(`${type} has a ${method} method, so its fields do not tell its JSON`);
  }

  readonly #structOf: StructOf = async (type, file, embedded) => {
    const seen = new Set<Shape>();
    let at: Located | undefined = { shape: type, file };
    while (at?.shape.is === "name" && !seen.has(at.shape)) {
      const { from, name }: NameShape = at.shape;
      const home: string | undefined = from === undefined ? at.file : this.symbols.moduleOf(from, at.file);
      if (home === undefined) return "outside";
      // A struct takes on the methods of what it embeds.
      if (embedded && seen.size === 0) await this.#refuseOwnEncoding(home, name);
      seen.add(at.shape);
      [at] = await this.symbols.find(home, name, "type");
    }
    return at?.shape.is === "struct" ? { fields: at.shape.fields, file: at.file } : "other";
  };
}
