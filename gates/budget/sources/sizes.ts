import { randomBytes } from "node:crypto";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import * as z from "zod";
import { filesOnDisk } from "../../../src/config/disk.ts";
import { globList } from "../../../src/config/globs.ts";
import { PawlError } from "../../../src/errors.ts";
import { byCodePoint } from "../../../src/json.ts";
import { CONFIG_FILE } from "../../../src/repo/repo.ts";
import { plural } from "../../../src/text.ts";
import { levelRule, slackOf, slackSchema, type Source } from "../source.ts";

const NAMED = 5;
const AT_ONCE = 8;

const schema = z.strictObject({
  files: globList().min(1).describe("The files to add up, ignored ones included. Each glob must match."),
  exclude: globList().optional().describe("Files to leave out of the total."),
  gzip: z.boolean().default(false).describe("Count each file as it is after gzip at level 9."),
  slack: slackSchema(),
});

type Options = z.output<typeof schema>;

async function gzippedSize(path: string): Promise<number> {
  let size = 0;
  await pipeline(createReadStream(path), createGzip({ level: 9 }), async (chunks: AsyncIterable<Buffer>) => {
    for await (const chunk of chunks) size += chunk.length;
  });
  return size;
}

async function filesOf(name: string, { files, exclude = [] }: Options, root: string): Promise<string[]> {
  const lists = await Promise.all(files.map((glob) => filesOnDisk(root, glob, exclude)));
  const idle = files.find((_, at) => lists[at]!.length === 0);
  if (idle !== undefined)
    throw new PawlError("nothing-measured", `no files match "${idle}" in the size budget ${name}; is it built?`);
  return [...new Set(lists.flat())];
}

/** The total size of the files that some globs match. */
export const sizes: Source<Options> = {
  summary: "Budgets, by name, on the total size of some files.",
  schema,
  rules: (name, options) => [levelRule(name, options)],
  async read(name, options, root) {
    const queue = (await filesOf(name, options, root)).values();
    const measured: { file: string; size: number }[] = [];
    const work = async (): Promise<void> => {
      for (const file of queue)
        measured.push({
          file,
          size: options.gzip ? await gzippedSize(join(root, file)) : statSync(join(root, file)).size,
        });
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    const largest = measured.toSorted((a, b) => b.size - a.size || byCodePoint(a.file, b.file)).slice(0, NAMED);
    const value = measured.reduce((sum, { size }) => sum + size, 0);
    const unit = options.gzip ? "bytes gzipped" : "bytes";
    const { file } = largest[0]!;
    const message = `${name} is ${value} ${unit} in ${plural(measured.length, "file")}`;
    const related = largest.map((each) => ({ file: each.file, line: 1, message: `${each.size} ${unit}` }));
    const grown = (): Buffer =>
      Buffer.concat([readFileSync(join(root, file)), randomBytes(Math.ceil(value + slackOf(options, value)) + 64)]);
    return {
      findings: [{ rule: name, file: CONFIG_FILE, line: 1, subject: name, value, message, related }],
      examined: { files: measured.length },
      faults: () => [{ rule: name, fault: `a larger ${file}`, files: { [file]: grown() } }],
    };
  },
};
