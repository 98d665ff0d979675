import { messageOf, PawlError } from "../../src/errors.ts";
import { openAiProvider, type Provider, type Usage } from "../../src/kernel/index.ts";
import { differs, percent, type Reading, type Readings } from "../figures/figure.ts";
import { PLACES, type Prefix, type Surface } from "./surface.ts";

const TIMEOUT_MS = 120_000;

/** The flags of a live run. */
export interface LiveFlags {
  live?: string;
  model?: string;
}

/** The endpoint that the user named. There is no default for it, and its key is in a variable that no vendor uses. */
export function endpointOf({ live = "", model }: LiveFlags): Provider {
  if (!/^https?:\/\//i.test(live) || !URL.canParse(live))
    throw new PawlError("usage", "--live takes the base URL of your endpoint, as in http://localhost:8000/v1");
  if (!model) throw new PawlError("usage", "--live needs --model NAME");
  return openAiProvider({ baseURL: live, model, apiKey: process.env.PAWL_API_KEY || "none" });
}

async function usageOf(endpoint: Provider, prefix: Prefix): Promise<Usage & { cached: number }> {
  const messages = [{ role: "user", text: "Reply with the word ok, and call no tool." }] as const;
  const { usage } = await endpoint
    .complete({ ...prefix, purpose: "turn", messages }, AbortSignal.timeout(TIMEOUT_MS))
    .catch((error: unknown) => {
      // A refusal may quote the key.
      const { PAWL_API_KEY: key } = process.env;
      const why = key ? messageOf(error).replaceAll(key, "PAWL_API_KEY") : messageOf(error);
      throw new PawlError("measurement", `the request to the endpoint failed: ${why}`);
    });
  if (!Number.isInteger(usage?.cached) || !Number.isInteger(usage?.input))
    throw new PawlError("nothing-measured", "the endpoint does not report usage.prompt_tokens_details.cached_tokens");
  return usage as Usage & { cached: number };
}

/** Sends a prefix twice, and then with a tool added at each place, and reads what the endpoint's cache served. */
export async function runLive(endpoint: Provider, { prefix, added, floor }: Surface): Promise<Readings> {
  const requests = { first: prefix, repeat: prefix, ...Object.fromEntries(PLACES.map((at) => [at, added[at]])) };
  const arms: Reading[] = [];
  for (const [arm, each] of Object.entries(requests)) {
    const { input, cached } = await usageOf(endpoint, each);
    arms.push({
      arm,
      floor,
      figures: [
        { name: "input", value: input, unit: "tokens" },
        { name: "cached", value: cached, unit: "tokens", share: percent(cached, input) },
      ],
    });
  }
  return { arms, controls: [differs("cached", arms[1]!, arms[2]!)] };
}
