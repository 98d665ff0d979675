// The entry of the processes that parse. A native parser can crash on deep nesting, and only a process contains that.
import { messageOf } from "../errors.ts";
import { decode } from "../text.ts";
import { linkFacts, type Facts } from "./facts.ts";
import { isStackOverflow, JsReader } from "./js/facts.ts";
import { hasGeneratedHeader } from "./origin.ts";
import { pack } from "./packed.ts";
import { TOO_DEEP, type Job, type Reply } from "./protocol.ts";
import { scanModule, scanReference, skimmedFacts, unparsedFacts } from "./scan.ts";

// Generated and vendored files this long are bundles and schemas, which matter only for what they import.
const SKIM_AFTER = 200_000;

const js = new JsReader();

function factsOf({ dialect, foreign, bytes }: Job): Facts {
  const text = decode(bytes);
  if (dialect === "component") return linkFacts(scanModule(text));
  if (dialect === "reference") return linkFacts(scanReference(text));
  if (text.length > SKIM_AFTER && (foreign || hasGeneratedHeader(text))) return skimmedFacts(text);
  try {
    return js.read(text, dialect);
  } catch (error) {
    if (isStackOverflow(error)) return unparsedFacts(text, 1, TOO_DEEP);
    throw error;
  }
}

function answer(jobs: Job[]): Reply {
  try {
    return { facts: jobs.map((job) => pack(factsOf(job))) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

process.on("message", (jobs: Job[]) => process.send!(answer(jobs)));
process.on("disconnect", () => process.exit());
