import * as z from "zod";

/** One message of a conversation. It has no id, and `at` is empty where the forge gives no time. */
export type ThreadMessage = { author: string; at: string; text: string; mine?: boolean | undefined };

/** A conversation as its forge shows it now. */
export type Thread = {
  /** The one spelling of its name, where it has several. */
  conversation?: string | undefined;
  /** Where a reply goes. It has no part in freshness. */
  target: string;
  /** The forge's own word, such as `open`, for the conditions of recipes. */
  state?: string | undefined;
  messages: ThreadMessage[];
};

/** What a forge is asked to post. */
export type Post = { target: string; text: string };

/** A forge answers `posted: false` only when it is sure. */
export type Posted = { posted: true } | { posted: false; error: string };

/** Where conversations are. A `post` that throws has an unknown outcome. */
export interface Forge {
  /** Gives null when there is no such conversation. */
  read(conversation: string): Promise<Thread | null>;
  post(post: Post): Promise<Posted>;
}

export const threadMessageSchema: z.ZodType<ThreadMessage> = z.object({
  author: z.string(),
  at: z
    .string()
    .nullish()
    .transform((at) => at ?? ""),
  text: z.string(),
  mine: z
    .boolean()
    .nullish()
    .transform((mine) => mine ?? undefined)
    .optional(),
});
