import { randomBytes } from "node:crypto";
import { PawlError } from "../../src/errors.ts";
import { estimateTokens, scriptedProvider } from "../../src/kernel/index.ts";
import type { ModelRequest, ScriptedReply, Session } from "../../src/kernel/index.ts";
import { differs, valueOf, type Reading, type Readings } from "../figures/figure.ts";
import type { Rig } from "../figures/rig.ts";

const FOLDS = 50;
const MOST_TURNS = FOLDS * 10;
/** So small that a few turns fill it. */
const WINDOW = 8000;
const CHATTER = "The release is going well, and there is no news of any code. ".repeat(64);
const [SEARCH, GUESS] = ["What is the release code? Search if need be.", "What is the release code?"];

/** It is not given the fact, so it can answer only with what a request holds. Its digests keep no detail. */
function model({ purpose, messages, tools }: ModelRequest): ScriptedReply {
  if (purpose === "digest") return "They talked about the release.";
  const { text: asked } = messages.findLast(({ role }) => role === "user")!;
  if (!asked.startsWith(GUESS)) return CHATTER;
  const known = /release code is (\w+)/.exec(messages.map(({ text }) => text).join("\n"))?.[1];
  const maySearch = messages.at(-1)!.text === SEARCH && tools.some(({ name }) => name === "recall");
  if (known !== undefined || !maySearch) return known ?? "I do not know.";
  return { calls: [{ name: "recall", input: { query: "release code vault" } }] };
}

/** A conversation in which a fact is told once. */
class Talk {
  readonly #fact = randomBytes(12).toString("hex");
  readonly #open: () => Session;
  #session: Session;
  #requests: ModelRequest[] = [];
  #folds = 0;

  constructor(rig: Rig) {
    const provider = scriptedProvider((request) => (this.#requests.push(request), model(request)), { window: WINDOW });
    this.#open = () => rig.open("talk", { provider });
    this.#session = this.#open();
  }

  /** Every fold keeps the first turn, so the fact comes in the second. */
  async tell(): Promise<void> {
    await this.#session.send("Help me with the release.");
    await this.#session.send(`The release code is ${this.#fact}, and it opens the vault.`);
  }

  /** Talks until the kernel has folded often enough by itself, and then opens the session anew. */
  async bury(): Promise<void> {
    this.#session.subscribe(({ type }) => (this.#folds += Number(type === "fold")));
    for (let turn = 0; this.#folds < FOLDS; turn++) {
      if (turn === MOST_TURNS)
        throw new PawlError("measurement", `${turn} turns made ${this.#folds} of ${FOLDS} folds`);
      await this.#session.send(CHATTER);
    }
    await this.#session.close();
    this.#session = this.#open();
  }

  /** Asks for the fact, and takes the question back, so that no arm sees another's answer. */
  async ask(arm: string, question: string): Promise<Reading> {
    const { length } = this.#session.snapshot().messages;
    this.#requests = [];
    const turn = await this.#session.send(question);
    const results = this.#session
      .snapshot()
      .messages.slice(length)
      .filter(({ role }) => role === "tool");
    this.#session.rewind(length);
    const request = JSON.stringify(this.#requests.find(({ purpose }) => purpose === "turn"));
    const found = results.map(({ text }) => text).join("");
    return {
      arm,
      figures: [
        { name: "folds", value: this.#folds },
        { name: "messages", value: length },
        { name: "request", value: estimateTokens(request), unit: "tokens", rule: "cost" },
        { name: "fact in request", value: request.split(this.#fact).length - 1 },
        { name: "searches", value: results.length, rule: "cost" },
        { name: "results", value: estimateTokens(found), unit: "tokens", rule: "cost" },
        { name: "answered", value: Number(turn.status === "done" && turn.text === this.#fact) },
      ],
    };
  }

  close(): Promise<void> {
    return this.#session.close();
  }
}

/** Asks for one fact before any fold, and after fifty both without a search and with one. */
export async function runTalk(rig: Rig): Promise<Readings> {
  const talk = new Talk(rig);
  await talk.tell();
  const unfolded = await talk.ask("unfolded", SEARCH);
  await talk.bury();
  const unaided = await talk.ask("no-search", GUESS);
  const searched = await talk.ask("search", SEARCH);
  await talk.close();
  if (valueOf(searched, "fact in request") !== 0)
    throw new PawlError(
      "nothing-measured",
      `the fact is still in the request after ${FOLDS} folds, so no search is needed`,
    );
  const answers = (arm: Reading, claim: string, times: number): Reading => {
    return { ...arm, contracts: [{ claim, holds: valueOf(arm, "answered") === times }] };
  };
  return {
    arms: [
      answers(searched, "a search finds the folded fact", 1),
      answers(unaided, "without a search the model cannot know it", 0),
      answers(unfolded, "before any fold the model knows it", 1),
    ],
    controls: [differs("fact in request", searched, unfolded)],
  };
}
