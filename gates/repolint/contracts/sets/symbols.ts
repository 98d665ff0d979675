import { isGo, isSource } from "../../../../src/source/dialect.ts";
import { memoize, once } from "../../../../src/groups.ts";
import { neededText } from "../../../../src/repo/snapshot.ts";
import { EVERYTHING } from "../../../../src/source/facts.ts";
import type { Declaration, NameShape } from "../../../../src/source/outline.ts";
import { ProjectFiles } from "../../../../src/source/resolve/files.ts";
import { GoModules } from "../../../../src/source/resolve/go-modules.ts";
import { folderOf, joinPath } from "../../../../src/source/resolve/paths.ts";
import { Resolver } from "../../../../src/source/resolve/resolver.ts";
import { listInputs } from "../../inputs.ts";
import { type Sources } from "../sources.ts";
import { isJson, jsonShape } from "./json.ts";
import { NotUnderstood, type Located } from "./member.ts";

type Found = Declaration & Located;

function inSpace(all: Found[], name: string, space: NameShape["space"]): Found[] {
  const named = all.filter((each) => each.name === name && each.space !== "cases");
  const wanted = space ?? (named.some((each) => each.space === "type") ? "type" : "value");
  return named.filter((each) => (each.space ?? wanted) === wanted);
}

/** Finds declarations by name, across imports, re-exports and the files of a Go package. */
export class Symbols {
  readonly #sources: Sources;
  readonly #resolver = once(() => {
    const { modules, manifests } = listInputs(this.#sources);
    const scripts = modules.filter((path) => isSource(path) && !isGo(path));
    return new Resolver(new ProjectFiles(this.#sources, scripts, manifests));
  });
  readonly #go = once(
    () => new GoModules(this.#sources, this.#sources.list(isGo), listInputs(this.#sources).manifests),
  );
  readonly #textOf = memoize((path: string) => this.#sources.text(path));

  /** What one file declares. A JSON file is its own default export. */
  readonly declaredIn = memoize(async (file: string): Promise<Found[]> => {
    if (isJson(file))
      return [{ name: "default", shape: jsonShape(file, neededText(this.#sources.read([file])[0]!)), file }];
    if (!isSource(file)) throw new NotUnderstood(`${file} is not JavaScript, TypeScript, Go or JSON`);
    const { failure, outline } = (await this.#sources.parsed([file], "declarations")).get(file)!;
    if (failure) throw new NotUnderstood(`${file}:${failure.line} was not parsed: ${failure.cause}`);
    return outline!.declarations!.map((declaration) => ({ ...declaration, file }));
  });

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  /** The file of this repository that an import leads to. */
  moduleOf(from: string, importer: string): string | undefined {
    if (isGo(importer)) return this.#go().resolve(from, importer).file;
    if (!isJson(from)) return this.#resolver().resolve(from, importer).file;
    const path = joinPath(folderOf(importer), from);
    return this.#sources.list((each) => each === path)[0];
  }

  /** The declarations of a file's package, from those of its files that mention a name. The file's own come first. */
  async inPackage(file: string, name: string): Promise<Found[]> {
    const others = (this.#go().packages.get(folderOf(file)) ?? []).filter(
      (path) => path !== file && !path.endsWith("_test.go") && this.#textOf(path).includes(name),
    );
    return (await Promise.all([file, ...others].map(this.declaredIn))).flat();
  }

  /** What a name stands for in a file. A Go type that has constants stands for them. */
  async find(file: string, name: string, space: NameShape["space"], seen = new Set<string>()): Promise<Located[]> {
    if (isGo(file)) {
      const all = await this.inPackage(file, name);
      const constants = all.filter(({ type }) => type === name);
      return constants.length > 0 ? constants : inSpace(all, name, undefined).slice(0, 1);
    }
    const all = await this.declaredIn(file);
    const own = inSpace(all, name, space);
    seen.add(file);
    for (const { shape } of own.length > 0 ? [] : inSpace(all, EVERYTHING, space)) {
      const target = this.moduleOf((shape as NameShape).from!, file);
      const found = target === undefined || seen.has(target) ? [] : await this.find(target, name, space, seen);
      if (found.length > 0) return found;
    }
    return own;
  }
}
