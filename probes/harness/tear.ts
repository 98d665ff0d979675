import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Leaves half of a record, with no newline, at the end of each JSON-lines file. Says whether there was any. */
export function tear(root: string): boolean {
  const logs = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".jsonl"));
  for (const log of logs) {
    const last = readFileSync(join(root, log), "utf8").trimEnd().split("\n").at(-1) || "{}";
    appendFileSync(join(root, log), last.slice(0, last.length >> 1));
  }
  return logs.length > 0;
}
