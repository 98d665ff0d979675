import { existsSync, mkdirSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { messageOf, PawlError } from "../../src/errors.ts";
import { createFile } from "../../src/repo/create.ts";

const TEMPLATE = `import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineProbe, dying, judging, mustBe } from "pawl-gates/probe";

// Put the code under test in place of these two.
const save = (root: string, note: string): void => writeFileSync(join(root, "note.txt"), note);
const load = (root: string): string => readFileSync(join(root, "note.txt"), "utf8");

export default defineProbe({
  arms: [
    {
      name: "saved-note",
      premise: "a note has been saved",
      phases: [
        // This process gets a SIGKILL when the function returns.
        dying(async (stage) => {
          save(stage.host.root, "remember this");
          stage.prove(load(stage.host.root) === "remember this", "the note was saved");
          stage.before({ note: "remember this" });
        }),
        judging(async (stage) => stage.after({ note: load(stage.host.root) })),
      ],
      // Anything else is a defect. To report a loss and not fail on it, use stored.
      rows: { note: mustBe("remember this") },
    },
  ],
});
`;

/** Writes a probe that runs as it is, and gives its path. It never replaces a file. */
export function scaffold(name: string, root = "."): string {
  if (!/[^./\\\s]$/.test(name)) throw new PawlError("usage", `"${name}" is no name for a file`);
  if (!existsSync(root)) throw new PawlError("usage", `--root ${root}: no such folder`);
  const file = /\.[cm]?ts$/.test(name) ? name : `${name}.ts`;
  const path = isAbsolute(file) ? file : join(root, file);
  try {
    mkdirSync(dirname(path), { recursive: true });
    createFile(path, TEMPLATE);
  } catch (error) {
    throw new PawlError("usage", `cannot create ${path}: ${messageOf(error)}`);
  }
  return path;
}
