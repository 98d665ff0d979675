import { appendFileSync, closeSync, constants, fdatasyncSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAbsent, messageOf, PawlError } from "../../errors.ts";
import { threadMessageSchema, type Forge } from "../../kernel/drafts/forge.ts";
import { exactText } from "../../kernel/drafts/words.ts";
import { decode } from "../../text.ts";
import { parseJson } from "./protocol.ts";

function pathOf(folder: string, name: string): string {
  if (name === "" || /[/\\\0]/.test(name))
    throw new PawlError("usage", `a conversation is the name of a file in ${folder}, not a path`);
  return join(folder, `${name}.jsonl`);
}

function bytesOf(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw new PawlError("measurement", `cannot read ${path}: ${messageOf(error)}`);
  }
}

/** The forge that keeps each conversation in `NAME.jsonl`, one message a line. */
export function filesForge(folder: string): Forge {
  return {
    async read(name) {
      const conversation = name.replace(/\.jsonl$/, "");
      const path = pathOf(folder, conversation);
      const bytes = bytesOf(path);
      if (!bytes) return null;
      const messages = exactText(bytes, path)
        .split(/\r\n?|\n/)
        .flatMap((line, at) =>
          line.trim() === "" ? [] : [parseJson(line, threadMessageSchema, `${path}:${at + 1} is not a message`)],
        );
      return { conversation, target: conversation, messages };
    },
    async post({ target, text }) {
      let descriptor: number;
      try {
        descriptor = openSync(pathOf(folder, target), constants.O_RDWR | constants.O_APPEND);
      } catch (error) {
        return { posted: false, error: messageOf(error) };
      }
      try {
        const lead = ["", "\n"].includes(decode(readFileSync(descriptor)).slice(-1)) ? "" : "\n";
        const message = { author: "me", at: new Date().toISOString(), text, mine: true };
        appendFileSync(descriptor, `${lead}${JSON.stringify(message)}\n`);
        fdatasyncSync(descriptor);
        return { posted: true };
      } finally {
        closeSync(descriptor);
      }
    },
  };
}
