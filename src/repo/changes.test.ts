import { readFileSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../../test/project.ts";
import { changedFiles, changedLines } from "./changes.ts";
import { Git } from "./git.ts";

const NAMES = ["a b.ts", "zoë.ts", ...(process.platform === "win32" ? [] : ['q"\\\t\n.ts'])];
const each = (value) => Object.fromEntries(NAMES.map((name) => [name, value]));

test.each(["true", "false"])(
  "changes are found by content and write no index, with core.quotePath %s",
  async (quotes) => {
    const repo = project({ ...each("1\n2\n"), "0 touched.ts": "1\n", "gone.ts": "gone\n", "old.ts": "a\nb\nc\nd\n" });
    repo.git("config", "core.quotePath", quotes);
    const start = repo.commit();
    repo.git("mv", "old.ts", "new.ts");
    repo.write({ ...each("1\n++ b/other\n2\n"), "gone.ts": null, "new.ts": "a\nb\nc\nd\ne\n", "loose.ts": "" });
    repo.write({ "node_modules/p/index.js": "" });
    utimesSync(repo.path("0 touched.ts"), 1, 1);
    const index = readFileSync(repo.path(".git/index"));
    const git = new Git(repo.root, repo.env);
    expect((await changedFiles(git)).toSorted()).toEqual(
      [...NAMES, "gone.ts", "loose.ts", "new.ts", "old.ts"].toSorted(),
    );
    expect(Object.fromEntries(await changedLines(git, start))).toEqual({
      ...each([[2, 2]]),
      "new.ts": [[5, 5]],
      "loose.ts": [[1, Infinity]],
    });
    // The base has no config, so it is searched for one that has moved.
    expect(repo.json("repolint --changed --base HEAD").error).toBe(null);
    expect(readFileSync(repo.path(".git/index"))).toEqual(index);
  },
);
