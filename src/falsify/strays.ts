import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";

/** Marks every process started from now on, and gives a way to kill those that still run. Only Linux can find them. */
export function markDescendants(): () => void {
  const mark = `PAWL_FALSIFY_${randomUUID().replaceAll("-", "")}`;
  process.env[mark] = "1";
  return () => {
    if (process.platform !== "linux") return;
    for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
      try {
        if (readFileSync(`/proc/${pid}/environ`).includes(`${mark}=`)) process.kill(Number(pid), "SIGKILL");
      } catch {
        // It has ended, or is another user's.
      }
    }
  };
}
