// The entry of the processes that parse. A native parser can crash on deep nesting, and only a process contains that.
import { messageOf } from "../errors.ts";
import { pack } from "./packed.ts";
import type { Job, Reply } from "./protocol.ts";
import { FactReader } from "./reader.ts";

const PARENT = process.ppid;
const reader = new FactReader();

function packedFacts(job: Job): string {
  // A batch can take seconds, during which the end of the channel goes unheard.
  if (process.ppid !== PARENT) process.exit();
  return pack(reader.read(job));
}

async function answer(jobs: Job[]): Promise<Reply> {
  try {
    await reader.prepare(jobs);
    return { facts: jobs.map(packedFacts) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

// Replies go out in the order of the batches, also while a reader loads.
let turn: Promise<unknown> = Promise.resolve();
process.on("message", (jobs: Job[]) => (turn = turn.then(async () => process.send!(await answer(jobs)))));
process.on("disconnect", () => process.exit());
