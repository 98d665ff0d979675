import * as z from "zod";
import { draftSchema } from "../drafts/config.ts";
import type { Answer, GateListing } from "../gate.ts";
import type { Json } from "../json.ts";
import { selfcheckSchema } from "../selfcheck/guards.ts";
import { DRAFT, SELFCHECK } from "./session.ts";

/** The JSON Schema of `pawl.json`, for editors. */
export async function configJsonSchema(listings: GateListing[]): Promise<Answer> {
  const gates = await Promise.all(listings.map(async ({ name, load }) => [name, (await load()).schema] as const));
  const config = z
    .strictObject({
      $schema: z.string(),
      ...Object.fromEntries(gates),
      [SELFCHECK]: selfcheckSchema(),
      [DRAFT]: draftSchema(),
    })
    .partial();
  const schema = z.toJSONSchema(config, { io: "input", target: "draft-7", unrepresentable: "any" });
  const data = { ...schema, allowComments: true, allowTrailingCommas: true } as unknown as Json;
  return { data, lines: JSON.stringify(data, null, 2).split("\n") };
}
