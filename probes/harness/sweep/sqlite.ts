import { resolve } from "node:path";
import { settle, wrap, type Fate, type Watcher } from "./watcher.ts";

type Database = { name: string; memory: boolean; inTransaction: boolean };
type Statement = { database: Database; source: string; readonly: boolean };
type Addon = Partial<Record<"Database" | "Statement", { prototype: object }>> & { setErrorConstructor?: unknown };

const ENDS_TRANSACTION = /(?:^|;)\s*(?:COMMIT|END|RELEASE)\b/i;
const STARTS_TRANSACTION = /^\s*(?:BEGIN|SAVEPOINT)\b/i;

function intercept({ Database, Statement, setErrorConstructor }: Addon, watcher: Watcher): void {
  if (!Database || !Statement || !setErrorConstructor) return;
  const begin = ({ name, memory, inTransaction }: Database, sql: string, isReadOnly: boolean): Fate | undefined => {
    const commits = ENDS_TRANSACTION.test(sql) || !(inTransaction || isReadOnly || STARTS_TRANSACTION.test(sql));
    // SQLite makes a commit atomic, so there is no half of one.
    return commits && !memory && watcher.covers(resolve(name))
      ? watcher.begin("commit", resolve(name), false)
      : undefined;
  };
  wrap(Database.prototype, "exec", (call, args, self) =>
    settle(begin(self as Database, String(args[0]), false), () => call(args)),
  );
  for (const method of ["run", "get", "all"]) {
    wrap(Statement.prototype, method, (call, args, self) => {
      const { database, source, readonly } = self as Statement;
      return settle(begin(database, source, readonly), () => call(args));
    });
  }
}

/** Tells a watcher of each commit by better-sqlite3, whichever copy of it is loaded, and however. */
export function interceptSqlite(watcher: Watcher): void {
  wrap(process, "dlopen", (call, args) => {
    call(args);
    intercept((args[0] as { exports: Addon }).exports, watcher);
  });
}
