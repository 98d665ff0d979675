import { isAbsolute, relative, sep } from "node:path";
import { writeLedger } from "../ledger.ts";
import type { Assignment } from "../protocol.ts";
import { Audit } from "./audit.ts";
import { interceptFs } from "./fs.ts";
import { interceptSqlite } from "./sqlite.ts";
import type { Watcher } from "./watcher.ts";

/** Numbers this process's writes under the root in the ledger, and dies at the assigned point. It gives what to call when the phase ends. */
export function watchWrites({ root, ledger, sweep }: Assignment, die: () => never): () => void {
  let count = 0;
  const audit =
    sweep === "count" ? new Audit(root, (path) => writeLedger(ledger, { type: "unseen", path })) : undefined;
  const end = (): never => {
    writeLedger(ledger, { type: "proved" });
    return die();
  };
  const watcher: Watcher = {
    covers(path) {
      const inside = relative(root, path);
      return inside.split(sep)[0] !== ".." && !isAbsolute(inside);
    },
    begin(operation, path, canTear) {
      writeLedger(ledger, { type: "write", operation, path: relative(root, path).replaceAll(sep, "/"), canTear });
      if (audit) return { tears: false, ended: audit.begin() };
      if (typeof sweep !== "object" || sweep.write !== ++count) return { tears: false, ended: () => {} };
      if (sweep.moment === "before") end();
      return { tears: sweep.moment === "torn" && canTear, ended: end };
    },
  };
  interceptFs(watcher);
  interceptSqlite(watcher);
  return () => audit?.check();
}
