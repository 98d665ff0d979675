import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { isAbsent, messageOf, PawlError } from "../../src/errors.ts";
import { isObject, type Json, type JsonObject } from "../../src/json.ts";
import type { ToolSpec } from "../../src/kernel/index.ts";
import { decode } from "../../src/text.ts";
import { withItem, type Place, type Prefix, type Surface } from "./surface.ts";

const pageSchema = z.object({
  tools: z.array(
    z.object({
      name: z.string().min(1),
      description: z.string().nullish(),
      inputSchema: z.custom<JsonObject>(isObject, "a tool needs an inputSchema that is an object"),
    }),
  ),
  nextCursor: z.string().nullish(),
});

type Page = z.infer<typeof pageSchema> & { file: string };

function refuse(why: string): never {
  throw new PawlError("measurement", why);
}

/** A file is one message, or one on each line, as a server writes them on stdio. */
function messagesIn(file: string, root: string): Json[] {
  try {
    const text = decode(readFileSync(resolve(root, file)));
    const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== "");
    const isStream = lines.every((line) => /^\s*\{.*\}\s*$/s.test(line));
    return (isStream ? lines : [text]).map((each) => JSON.parse(each) as Json);
  } catch (error) {
    return refuse(
      isAbsent(error) ? `there is no ${file}` : `cannot read ${file} as JSON in UTF-8: ${messageOf(error)}`,
    );
  }
}

function pagesIn(file: string, root: string): Page[] {
  const messages = messagesIn(file, root).filter(isObject);
  const results = messages.map((message) => message.result ?? message).filter(isObject);
  const pages = results.filter(({ tools }) => tools !== undefined);
  if (pages.length === 0) {
    const failed = messages.find(({ error }) => error !== undefined);
    refuse(
      failed
        ? `${file} holds an error, and no tools: ${JSON.stringify(failed.error)}`
        : `${file} holds no tools/list result, as in { "tools": […] }`,
    );
  }
  return pages.map((page) => {
    const { data, error } = pageSchema.safeParse(page);
    return data ? { ...data, file } : refuse(`${file} is no tools/list result: ${z.prettifyError(error)}`);
  });
}

/** A cursor is opaque, so an empty one promises a further page too. */
const goesOn = ({ nextCursor }: Page): boolean => typeof nextCursor === "string";

function surfaceOf(pages: Page[], extra: ToolSpec): Surface {
  const name = [...new Set(pages.map(({ file }) => file))].join(" + ");
  const listed = pages.flatMap((page) => page.tools);
  if (listed.length === 0) throw new PawlError("nothing-measured", `${name} lists no tool`);
  const seen = new Set<string>();
  const twin = listed.find((tool) => seen.size === seen.add(tool.name).size);
  if (twin) refuse(`${name} lists ${twin.name} twice`);
  const tools = listed.map((tool) => ({
    name: tool.name,
    description: tool.description ?? "",
    parameters: tool.inputSchema,
  }));
  const at = (place: Place): Prefix => ({ tools: withItem(tools, extra, place), system: "" });
  const last = pages.at(-1)!;
  return {
    name,
    prefix: { tools, system: "" },
    added: { head: at("head"), middle: at("middle"), tail: at("tail") },
    floor: goesOn(last) ? `${last.file} has a nextCursor; name the file of the next page after it` : undefined,
  };
}

/** The lists in some files. A page that has a `nextCursor` goes on in the next. */
export function readLists(files: string[], root: string, extra: ToolSpec): Surface[] {
  const lists: Page[][] = [];
  for (const page of files.flatMap((file) => pagesIn(file, root))) {
    const last = lists.at(-1)?.at(-1);
    if (last && goesOn(last)) lists.at(-1)!.push(page);
    else if (last?.file === page.file) refuse(`${page.file} holds two whole lists, or is named twice`);
    else lists.push([page]);
  }
  return lists.map((pages) => surfaceOf(pages, extra));
}
