import { posix } from "node:path";

/** A statement with which `importer` loads `file`. */
export function importOf(file: string, importer: string): string {
  return `import ${JSON.stringify(`./${posix.relative(posix.dirname(`/${importer}`), `/${file}`)}`)};\n`;
}
