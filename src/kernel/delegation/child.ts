import { messageOf, rethrowFailedWrite } from "../errors.ts";
import type { Events } from "../events.ts";
import type { Lease } from "../lease.ts";
import type { Settings } from "../settings.ts";
import { unstored, type Records } from "../store/store.ts";
import { Folds } from "../talk/folds.ts";
import { runLoop } from "../talk/loop.ts";
import { Model } from "../talk/model.ts";
import { Transcript, type Entry } from "../talk/transcript.ts";
import { recallTool } from "../tools/talk-tools.ts";
import { Toolbox } from "../tools/toolbox.ts";
import { INHERIT } from "./openings.ts";
import type { Opening, Outcome } from "./records.ts";

/** What the conversations of one session share. */
export interface Surroundings {
  settings: Settings;
  events: Events;
  lease: Lease;
}

/** One child's work. */
interface Assignment {
  opening: Opening;
  prompt: string;
  talk: Records<Entry>;
  signal: AbortSignal;
}

function chosen(asked: string | null): string | undefined {
  return asked === null || asked === INHERIT ? undefined : asked;
}

/** Runs a child's conversation to its outcome. A child has the session's own tools, and cannot ask or delegate. */
export async function act({ settings, events, lease }: Surroundings, assignment: Assignment): Promise<Outcome> {
  const { opening, prompt, talk, signal } = assignment;
  const transcript = new Transcript(talk);
  const folds = new Folds(unstored(), transcript);
  const instructions = settings.skills.find(({ name }) => name === opening.skill)?.instructions;
  const system = [settings.system, instructions].filter(Boolean).join("\n\n");
  const identity = { model: chosen(opening.model), effort: chosen(opening.effort) };
  try {
    transcript.add({ role: "user", text: prompt });
    await runLoop({
      transcript,
      signal,
      maxRounds: settings.maxRounds,
      toolbox: new Toolbox([...settings.tools, recallTool(transcript, folds)], settings.workspace, opening.grant),
      model: new Model(settings.provider, folds, {
        used: (purpose, usage) => events.emit({ type: "usage", purpose, usage }),
        folded: () => {},
      }),
      facts: () => ({ prompt, folded: folds.current() !== undefined }),
      request: (tools) => ({ purpose: "child", system, tools, messages: folds.view(), ...identity }),
      beforeWrite: () => lease.beforeWrite(signal),
    });
    return { state: "completed", answer: transcript.messages.at(-1)!.text };
  } catch (error) {
    rethrowFailedWrite(error);
    return signal.aborted ? { state: "cancelled" } : { state: "failed", error: messageOf(error) };
  }
}
