import * as z from "zod";
import { commandShape } from "../repo/command.ts";

/** The `draft` section of `pawl.json`. */
export function draftSchema() {
  const words = z.string().trim().min(1);
  const { command, timeout } = commandShape();
  const when = z.strictObject({ last: z.enum(["theirs", "yours"]), state: words, contains: words }).partial();
  const forge = z
    .strictObject({ files: words, github: z.literal(true), command, timeout })
    .partial()
    .refine((given) => [given.files, given.github, given.command].filter(Boolean).length === 1, {
      error: 'give one of "files", "github" and "command"',
    });
  const baseURL = z.string().regex(/^https?:\/\/\S+$/, { error: "expected an http or https URL" });
  const model = z
    .strictObject({ command, baseURL, name: words, keyVariable: words, timeout })
    .partial()
    .refine(({ command: program, timeout: _, ...rest }) => Object.keys(rest).length === (program ? 0 : 3), {
      error: 'give either "command", or "baseURL", "name" and "keyVariable"',
    });
  const recipes = z
    .record(words, z.strictObject({ prompt: words, when: when.optional() }))
    .refine((given) => Object.keys(given).length > 0, { error: "give at least one recipe" });
  return z.strictObject({ forge, model, recipes });
}

export type DraftConfig = z.infer<ReturnType<typeof draftSchema>>;
