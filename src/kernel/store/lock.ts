import { hash, randomUUID } from "node:crypto";
import {
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { errnoOf } from "../errors.ts";

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ESRCH") return "";
    throw error;
  }
}

/** On Linux, the start time of a process, which tells it from a later one with the same id. Elsewhere empty. */
function birthOf(pid: number): string {
  const fields = readOrEmpty(`/proc/${pid}/stat`).split(") ").at(-1)!.split(" ");
  return fields[0] === "Z" ? "dead" : (fields[19] ?? "");
}

/** A holder names its folder too, so that a copy of the folder is not held. */
function isAlive(holder: string, place: string): boolean {
  const [pid, birth, held = place] = holder.split(" ");
  if (holder === "" || held !== place) return false;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    // Another user's process may be hidden, and is then taken to be the holder.
    return errnoOf(error) === "EPERM" && ["", birth].includes(birthOf(Number(pid)));
  }
  return birthOf(Number(pid)) === birth;
}

function generations(folder: string): number[] {
  return readdirSync(folder).map(Number).filter(Number.isInteger);
}

/** A link appears with its content whole, and only one process can make it. */
function create(path: string, place: string): boolean {
  const draft = `${path}-${randomUUID()}`;
  try {
    writeFileSync(draft, `${process.pid} ${birthOf(process.pid)} ${place}`);
    linkSync(draft, path);
    return true;
  } catch (error) {
    if (errnoOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Takes the lock that a folder stands for and returns its release, unless a live process holds it.
 * The highest numbered file names the holder, so taking over from a dead one is one exclusive create.
 */
export function tryLock(folder: string): (() => void) | undefined {
  mkdirSync(folder, { recursive: true });
  const place = hash("sha1", realpathSync.native(folder));
  for (;;) {
    const last = Math.max(0, ...generations(folder));
    if (isAlive(readOrEmpty(join(folder, String(last))), place)) return undefined;
    const mine = join(folder, String(last + 1));
    if (!create(mine, place)) continue;
    const present = generations(folder);
    if (Math.max(...present) > last + 1) continue;
    for (const old of present) if (old <= last) rmSync(join(folder, String(old)), { force: true });
    return () => {
      if (readOrEmpty(mine) !== "") truncateSync(mine);
    };
  }
}
