import * as z from "zod";
import { messageOf, PawlError } from "../../errors.ts";
import { threadMessageSchema, type Forge } from "../../kernel/drafts/forge.ts";
import { exactText } from "../../kernel/drafts/words.ts";
import { outputTail, runCommand, type CommandSpec, type Finished } from "../../repo/command.ts";

const VERSION = 1;

const version = z.literal(VERSION);
const requestSchema = z.discriminatedUnion("op", [
  z.object({ version, op: z.literal("read"), conversation: z.string() }),
  z.object({ version, op: z.literal("post"), target: z.string(), text: z.string() }),
]);

const readSchema = z.discriminatedUnion("missing", [
  z.object({ missing: z.literal(true) }),
  z.object({
    missing: z.literal(false).optional(),
    conversation: z.string().min(1).optional(),
    target: z.string().min(1),
    state: z
      .string()
      .nullish()
      .transform((state) => state ?? undefined),
    messages: z.array(threadMessageSchema),
  }),
]);

const postedSchema = z.discriminatedUnion("posted", [
  z.object({ posted: z.literal(true) }),
  z.object({
    posted: z.literal(false),
    error: z
      .string()
      .nullish()
      .transform((error) => error ?? "it gave no reason"),
  }),
]);

/** Reads JSON of a known shape. `what` starts the error. */
export function parseJson<T>(text: string, schema: z.ZodType<T>, what: string): T {
  try {
    return schema.parse(JSON.parse(text.trim()));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const why = issue ? [issue.path.join("."), issue.message].filter(Boolean).join(": ") : messageOf(error);
    throw new PawlError("measurement", `${what}: ${why}`);
  }
}

/** The error for a program that ended badly. */
export function failureOf(name: string, finished: Finished): PawlError {
  return new PawlError("measurement", `${name} failed with exit code ${finished.code}${outputTail(finished)}`);
}

/** What a program that must end well has printed. */
export async function outputOf(name: string, spec: CommandSpec, root: string): Promise<string> {
  const finished = await runCommand({ ...spec, encoding: "latin1" }, root);
  const bytes = Buffer.from(finished.stdout, "latin1");
  if (finished.code !== 0) throw failureOf(name, { ...finished, stdout: bytes.toString() });
  return exactText(bytes, `what ${name} printed`);
}

/** The forge that a program is. It is started once for each request. */
export function commandForge(spec: CommandSpec, root: string): Forge {
  async function ask<T>(request: object, schema: z.ZodType<T>): Promise<T> {
    const input = `${JSON.stringify({ version: VERSION, ...request })}\n`;
    const answer = await outputOf("the forge", { ...spec, input }, root);
    return parseJson(answer, schema, "the forge's answer is not in the protocol");
  }
  return {
    async read(conversation) {
      const answer = await ask({ op: "read", conversation }, readSchema);
      return answer.missing ? null : answer;
    },
    post: ({ target, text }) => ask({ op: "post", target, text }, postedSchema),
  };
}

/** The program's side: a forge's answer to one request. */
export async function serveRequest(forge: Forge, text: string): Promise<object> {
  const request = parseJson(text, requestSchema, "the request is not in the protocol");
  return request.op === "post" ? forge.post(request) : ((await forge.read(request.conversation)) ?? { missing: true });
}
