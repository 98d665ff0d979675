import { posix } from "node:path";
import { isGo } from "../../src/source/dialect.ts";
import type { GoModules } from "../../src/source/resolve/go-modules.ts";
import { folderOf } from "../../src/source/resolve/paths.ts";

/** A line of code that does nothing, in a function or outside one. */
export function filler(path: string): string {
  return isGo(path) ? "var _ = 0\n" : "void 0;\n";
}

/** A function around some lines. */
export function functionOf(path: string, body: string): string {
  return `${isGo(path) ? "func planted(a bool)" : "function planted(a)"} {\n${body}}\n`;
}

/** A statement with which `importer` loads `file`. */
export function importOf(file: string, importer: string, go?: GoModules): string {
  const specifier =
    go && isGo(file)
      ? go.locate(folderOf(file)).path
      : `./${posix.relative(posix.dirname(`/${importer}`), `/${file}`)}`;
  return `import ${JSON.stringify(specifier)};\n`;
}

const PACKAGE_CLAUSE = /^package\s+\S+/m;

/** A new file beside `host`. */
export function neighbourOf(host: string): string {
  return host.replace(/[^/]*$/, "planted-$&");
}

/** The text of `path` with code added. It is `host` itself or a new file beside it, and `text` is the host's. */
export function withCode(path: string, host: string, text: string, code: string): string {
  if (!isGo(path)) return (path === host ? `${text}\n` : "") + code;
  const before = path === host ? text : (PACKAGE_CLAUSE.exec(text)?.[0] ?? "");
  // Go takes imports only at the top.
  return code.startsWith("import")
    ? before.replace(PACKAGE_CLAUSE, (clause) => `${clause}\n${code}`)
    : `${before}\n\n${code}`;
}
