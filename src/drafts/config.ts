import * as z from "zod";
import { commandShape } from "../repo/command.ts";

/** In seconds. */
export const FORGE_TIMEOUT = 60;
const MODEL_TIMEOUT = 600;

const words = () => z.string().trim().min(1);

function programShape(does: string, seconds: number) {
  const { command, timeout } = commandShape();
  return {
    command: command.optional().describe(`A program, with its arguments, that ${does}. No shell runs it.`),
    timeout: timeout.unwrap().default(seconds).describe("Seconds to wait for each answer."),
  };
}

function forgeSchema() {
  return z
    .strictObject({
      files: words().optional().describe("A folder that keeps each conversation in `NAME.jsonl`."),
      github: z.literal(true).optional().describe("Conversations are GitHub issues, reached through `gh`."),
      ...programShape("speaks the forge protocol", FORGE_TIMEOUT),
    })
    .refine((given) => [given.files, given.github, given.command].filter(Boolean).length === 1, {
      error: 'give one of "files", "github" and "command"',
    })
    .describe("Where conversations are: one of `files`, `github` and `command`.");
}

function modelSchema() {
  const url = z.string().regex(/^https?:\/\/\S+$/, { error: "expected an http or https URL" });
  return z
    .strictObject({
      baseURL: url.optional().describe("The URL of an OpenAI-compatible endpoint. It needs the `openai` package."),
      name: words().optional().describe("The model to ask at that endpoint."),
      keyVariable: words().optional().describe("The environment variable that holds that endpoint's key."),
      ...programShape("reads the prompt and prints the reply", MODEL_TIMEOUT),
    })
    .refine(({ command, timeout: _, ...rest }) => Object.keys(rest).length === (command ? 0 : 3), {
      error: 'give either "command", or "baseURL", "name" and "keyVariable"',
    })
    .describe("What writes a draft: a `command`, or `baseURL`, `name` and `keyVariable`.");
}

function recipesSchema() {
  const when = z.strictObject({
    last: z.enum(["theirs", "yours"]).optional().describe("Whose the last word must be."),
    state: words().optional().describe("The state that the forge must give, such as `open`."),
    contains: words().optional().describe("Words that some message must hold, in any letter case."),
  });
  const recipe = z.strictObject({
    prompt: words().describe("What the model is asked to write."),
    when: when.optional().describe("When the recipe applies. Every part that is given must hold."),
  });
  return z
    .record(words(), recipe)
    .refine((given) => Object.keys(given).length > 0, { error: "give at least one recipe" })
    .describe("Prompts with their conditions, by name.");
}

/** The `draft` section of `pawl.json`. */
export function draftSchema() {
  return z
    .strictObject({ forge: forgeSchema(), model: modelSchema(), recipes: recipesSchema() })
    .describe("The forge, the model and the recipes of `pawl draft`.");
}

export type DraftConfig = z.infer<ReturnType<typeof draftSchema>>;
