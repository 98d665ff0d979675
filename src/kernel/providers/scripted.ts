import { hash } from "node:crypto";
import { DEFAULT_WINDOW, type ModelRequest, type Provider, type Usage } from "./provider.ts";

/** A final answer, or some calls. */
export type ScriptedReply =
  | string
  | { text?: string; calls?: { id?: string; name: string; input?: unknown }[]; usage?: Usage };

/** A model as a function of the request. */
export type Script = (request: ModelRequest, signal: AbortSignal) => ScriptedReply | Promise<ScriptedReply>;

/** A provider with no state of its own, so the same request gets the same reply in any process. */
export function scriptedProvider(script: Script, { window = DEFAULT_WINDOW } = {}): Provider {
  return {
    window,
    async complete(request, signal) {
      const reply = await script(request, signal);
      if (typeof reply === "string") return { text: reply, calls: [] };
      const stem = hash("sha1", JSON.stringify([request.messages.length, request.messages.slice(-3)])).slice(0, 8);
      const calls = (reply.calls ?? []).map(({ id, name, input = {} }, at) => ({
        id: id ?? `call_${stem}_${at}`,
        name,
        input,
      }));
      return { text: reply.text ?? "", calls, usage: reply.usage };
    },
  };
}
