import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../../src/errors.ts";
import { groupBy } from "../../src/groups.ts";
import { byCodePoint } from "../../src/json.ts";

/** A session's folder holds at least one of these. */
const SIGNS = ["transcript.jsonl", "journal.jsonl", "lease.jsonl"];

/** One log that the user named. A session that has had nothing to write to it has no such file. */
export interface NamedLog {
  file: string;
  /** Its session's folder, if it was found through that. */
  session?: string;
}

function logsAt(path: string, name: string): NamedLog[] {
  if (!existsSync(path)) throw new PawlError("usage", `there is no ${path}`);
  if (!statSync(path).isDirectory()) return [{ file: path }];
  const below = readdirSync(path)
    .toSorted(byCodePoint)
    .map((entry) => join(path, entry));
  const sessions = [path, ...below].filter((folder) => SIGNS.some((sign) => existsSync(join(folder, sign))));
  if (sessions.length === 0) throw new PawlError("nothing-measured", `${path} is no session, and holds none`);
  return sessions.map((session) => ({ session, file: join(session, name) }));
}

/** The logs at some paths, each once. A path is the log itself, a session's folder, or a folder of sessions. */
export function logsNamed(paths: string[], name: string): NamedLog[] {
  const logs = paths.flatMap((path) => logsAt(path, name));
  const identity = ({ file, session }: NamedLog): string => realpathSync(existsSync(file) ? file : session!);
  return [...groupBy(logs, identity).values()].map((same) => same.find(({ session }) => session) ?? same[0]!);
}
