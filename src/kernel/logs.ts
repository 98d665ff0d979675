import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { ZodType } from "zod";
import { Executions, journalSchema, type JournalRecord } from "./delegation/records.ts";
import { KernelError } from "./errors.ts";
import { accountSchema, type LeaseAccount } from "./lease.ts";
import { Log } from "./store/log.ts";

/** The whole records of one log. If it `isTorn`, part of one more follows them. */
export interface LogContents<R> {
  records: R[];
  isTorn: boolean;
}

function read<R>(file: string, name: string, schema: ZodType<R>, check?: (record: R) => void): LogContents<R> {
  if (!existsSync(file)) throw new KernelError("session.invalid_option", `there is no ${file}`);
  const records: R[] = [];
  const { isTorn } = new Log(dirname(file), name, schema, basename(file)).replay((record) => {
    check?.(record);
    records.push(record);
  });
  return { records, isTorn };
}

/** Reads a `journal.jsonl`, under any name, without the rest of its session. */
export function readJournal(file: string): LogContents<JournalRecord> {
  const executions = new Executions();
  return read(file, "journal", journalSchema, (record) => executions.applyJournal(record));
}

/** Reads a `lease.jsonl`, under any name, without the rest of its session. */
export function readLeases(file: string): LogContents<LeaseAccount> {
  return read(file, "lease", accountSchema);
}
