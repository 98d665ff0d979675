import * as z from "zod";
import { defineContract } from "../contract.ts";

export const privateWord = defineContract({
  name: "private-word",
  kind: "absolute",
  wants:
    "No file or file name matches the private list that `forbid.words` names. A match is located, and never shown.",
  fix: "Remove the word. If it was committed, rewrite those commits before you push.",
  options: () => ({ words: z.string() }),
  everywhere: true,
  reaches: ({ words }) => [words],
  load: async () => (await import("../contracts/private-word.ts")).privateWord,
});
