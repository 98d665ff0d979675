import { PawlError } from "../errors.ts";
import { openAiProvider } from "../kernel/providers/openai.ts";
import { DEFAULT_WINDOW, type Provider } from "../kernel/providers/provider.ts";
import type { DraftConfig } from "./config.ts";
import { outputOf } from "./forges/protocol.ts";

/** The configured model. A key is looked for only when a draft is written, so showing and sending need none. */
export function modelOf(config: DraftConfig["model"], root: string): Provider {
  const { command, baseURL, name, keyVariable, timeout } = config;
  return {
    window: DEFAULT_WINDOW,
    async complete(request) {
      if (command) {
        const input = `${[request.system, ...request.messages.map(({ text }) => text)].join("\n\n")}\n`;
        return { text: await outputOf("the model", { command, timeout, input }, root), calls: [] };
      }
      const apiKey = process.env[keyVariable!];
      if (!apiKey) throw new PawlError("config", `the model's key is to be in ${keyVariable}, which is not set`);
      const signal = AbortSignal.timeout(Math.ceil(timeout * 1000));
      return openAiProvider({ baseURL: baseURL!, apiKey, model: name! })
        .complete(request, signal)
        .catch((error: unknown) => {
          throw signal.aborted ? new PawlError("measurement", `the model timed out after ${timeout} s`) : error;
        });
    },
  };
}
