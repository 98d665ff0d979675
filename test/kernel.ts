import { cpSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import * as z from "zod";
import { openSession, scriptedProvider } from "../src/kernel/index.ts";
import { scratch } from "./project.ts";

/** Never resolves, and rejects when the signal aborts. */
export const untilAborted = (signal) =>
  new Promise((_, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
  });

/** A prompt on which the model makes these calls, each given as `[name, input]`. */
export const calling = (...calls) => JSON.stringify(calls);

/** Makes the calls of `calling`, hangs on "hang", fails on "fail", and otherwise repeats the prompt. */
function obedient({ purpose, messages }, signal) {
  if (purpose === "digest") return "digest";
  const { role, text } = messages.findLast(({ note }) => !note);
  if (role === "tool") return "done";
  if (text.startsWith("[")) return { calls: JSON.parse(text).map(([name, input]) => ({ name, input })) };
  if (text.startsWith("fail")) throw new Error("no luck");
  return text.startsWith("hang") ? untilAborted(signal) : `re: ${text}`;
}

/** A session in scratch folders, with a `write` tool and a record of what the model and that tool saw. */
export function agent({ script = obedient, window, tools = [], ...options } = {}) {
  const [requests, written] = [[], []];
  const write = {
    name: "write",
    description: "Write.",
    input: z.object({ path: z.string(), hang: z.boolean().optional() }),
    paths: ({ path }) => [path],
    async run({ path, hang }, { signal }) {
      written.push(path);
      if (hang) await untilAborted(signal);
    },
  };
  const provider = scriptedProvider((request, signal) => (requests.push(request), script(request, signal)), { window });
  const settings = { dir: scratch(), workspace: scratch(), provider, tools: [write, ...tools], ...options };
  const session = openSession(settings);
  onTestFinished(() => session.close());
  return {
    session,
    requests,
    written,
    dir: settings.dir,
    workspace: settings.workspace,
    /** What a new process would find if this one died now. */
    afterDeath(more = {}) {
      const dir = scratch();
      cpSync(settings.dir, dir, { recursive: true, filter: (path) => path !== join(settings.dir, "owner") });
      return agent({ script, window, tools, ...options, dir, ...more });
    },
    /** Resolves at the next event that passes a test. */
    next: (passes) => new Promise((resolve) => session.subscribe((event) => passes(event) && resolve(event))),
    /** The code of each result so far, or "ok". */
    codes: () => session.snapshot().messages.flatMap(({ role, code = "ok" }) => (role === "tool" ? [code] : [])),
    states: () => Object.fromEntries(session.snapshot().graph.nodes.map(({ id, state }) => [id, state])),
  };
}

/** The code with which some work is refused. */
export async function refusalOf(work) {
  try {
    await work();
    return "not refused";
  } catch (error) {
    return error.code;
  }
}
