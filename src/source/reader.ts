import { decode } from "../text.ts";
import { linkFacts, outlineFacts, type Facts } from "./facts.ts";
import type { GoReader } from "./go/facts.ts";
import { isStackOverflow, JsReader } from "./js/facts.ts";
import type { jsOutline } from "./js/outline.ts";
import { hasGeneratedHeader, looksMinified } from "./origin.ts";
import { TOO_DEEP, type Job } from "./protocol.ts";
import { scanModule, scanReference, skimmedFacts, unparsedFacts } from "./scan.ts";

// Generated and vendored files this long are bundles and schemas, which matter only for what they import.
const SKIM_AFTER = 200_000;

// A syntax tree can take a hundred times the memory of its text.
const MOST_PARSED_MIB = 8;

function tooLarge(text: string): Facts {
  const facts = unparsedFacts(text, 1, `it is larger than the limit of ${MOST_PARSED_MIB} MiB for source`);
  return looksMinified(text, facts.failure!.lines) ? { ...facts, origin: "minified" } : facts;
}

/** Reads files of any dialect into facts. Deep nesting can crash the process that runs it. */
export class FactReader {
  readonly #js = new JsReader();
  #go: GoReader | undefined;
  #outline: typeof jsOutline | undefined;

  /** Loads what reading these jobs needs. */
  async prepare(jobs: Job[]): Promise<void> {
    if (jobs.some(({ dialect }) => dialect === "go")) this.#go ??= await (await import("./go/facts.ts")).openGoReader();
    if (jobs.some(({ topic }) => topic)) this.#outline ??= (await import("./js/outline.ts")).jsOutline;
  }

  read({ dialect, foreign, topic, bytes }: Job): Facts {
    const text = decode(bytes);
    if (dialect === "component") return linkFacts(scanModule(text));
    if (dialect === "reference") return linkFacts(scanReference(text));
    if (!topic && text.length > SKIM_AFTER && (foreign || hasGeneratedHeader(text)))
      return dialect === "go" ? this.#go!.skim(text) : skimmedFacts(text);
    if (bytes.length > MOST_PARSED_MIB * 1024 * 1024) return tooLarge(text);
    try {
      if (dialect === "go") return this.#go!.read(text, topic);
      return this.#js.read(
        text,
        dialect,
        topic && ((tree, lines) => outlineFacts(this.#outline!(tree, { text, lines }, topic))),
      );
    } catch (error) {
      if (isStackOverflow(error)) return unparsedFacts(text, 1, TOO_DEEP);
      throw error;
    }
  }
}
