// The entry of the processes that parse. A native parser can crash on deep nesting, and only a process contains that.
import { messageOf } from "../errors.ts";
import { decode } from "../text.ts";
import { linkFacts, outlineFacts, type Facts } from "./facts.ts";
import type { GoReader } from "./go/facts.ts";
import { isStackOverflow, JsReader } from "./js/facts.ts";
import type { jsOutline } from "./js/outline.ts";
import { hasGeneratedHeader, looksMinified } from "./origin.ts";
import { pack } from "./packed.ts";
import { TOO_DEEP, type Job, type Reply } from "./protocol.ts";
import { scanModule, scanReference, skimmedFacts, unparsedFacts } from "./scan.ts";

// Generated and vendored files this long are bundles and schemas, which matter only for what they import.
const SKIM_AFTER = 200_000;

// A syntax tree can take a hundred times the memory of its text.
const MOST_PARSED_MIB = 8;

const PARENT = process.ppid;

const js = new JsReader();
let go: GoReader | undefined;
let outline: typeof jsOutline | undefined;

function tooLarge(text: string): Facts {
  const facts = unparsedFacts(text, 1, `it is larger than the limit of ${MOST_PARSED_MIB} MiB for source`);
  return looksMinified(text, facts.failure!.lines) ? { ...facts, origin: "minified" } : facts;
}

function factsOf({ dialect, foreign, topic, bytes }: Job): Facts {
  // A batch can take seconds, during which the end of the channel goes unheard.
  if (process.ppid !== PARENT) process.exit();
  const text = decode(bytes);
  if (dialect === "component") return linkFacts(scanModule(text));
  if (dialect === "reference") return linkFacts(scanReference(text));
  if (!topic && text.length > SKIM_AFTER && (foreign || hasGeneratedHeader(text)))
    return dialect === "go" ? go!.skim(text) : skimmedFacts(text);
  if (bytes.length > MOST_PARSED_MIB * 1024 * 1024) return tooLarge(text);
  try {
    if (dialect === "go") return go!.read(text, topic);
    return js.read(text, dialect, topic && ((tree, lines) => outlineFacts(outline!(tree, { text, lines }, topic))));
  } catch (error) {
    if (isStackOverflow(error)) return unparsedFacts(text, 1, TOO_DEEP);
    throw error;
  }
}

async function answer(jobs: Job[]): Promise<Reply> {
  try {
    if (jobs.some(({ dialect }) => dialect === "go")) go ??= await (await import("./go/facts.ts")).openGoReader();
    if (jobs.some(({ topic }) => topic)) outline ??= (await import("./js/outline.ts")).jsOutline;
    return { facts: jobs.map((job) => pack(factsOf(job))) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

// Replies go out in the order of the batches, also while a reader loads.
let turn: Promise<unknown> = Promise.resolve();
process.on("message", (jobs: Job[]) => (turn = turn.then(async () => process.send!(await answer(jobs)))));
process.on("disconnect", () => process.exit());
