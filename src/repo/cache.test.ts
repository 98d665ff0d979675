import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { initialised, project, script, since } from "../../test/project.ts";
import { complex, withRules } from "../../test/samples.ts";
import { Cache } from "./cache.ts";
import { listFiles, WorkingTree } from "./working-tree.ts";

const cacheFiles = (repo) =>
  readdirSync(repo.path(".git/pawl"), { recursive: true })
    .map((name) => join(repo.path(".git/pawl"), name))
    .filter((path) => statSync(path).isFile());

test("an edit that keeps size and mtime is seen, also once the file's stamp is trusted", async () => {
  const repo = project({ "a.ts": "// fine!\n" });
  utimesSync(repo.path("a.ts"), 1e9, 1e9);
  const idNow = async () => {
    const tree = await WorkingTree.open(repo.root, listFiles(repo.root, undefined), new Cache(repo.path(".git/pawl")));
    const id = tree.id("a.ts");
    tree.close();
    return id;
  };
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  expect(await idNow()).toBe(repo.git("hash-object", "a.ts"));
  expect(cacheFiles(repo)).toHaveLength(1);
  repo.write({ "a.ts": "// FIXME\n" });
  utimesSync(repo.path("a.ts"), 1e9, 1e9);
  expect(await idNow()).toBe(repo.git("hash-object", "a.ts"));
  now.mockRestore();
});

test("an edit that git is told to overlook is seen", () => {
  const repo = initialised({ "a.ts": "// fine!\n" });
  repo.git("update-index", "--assume-unchanged", "a.ts");
  expect(since(repo.write({ "a.ts": "// FIXME\n" }).json("repolint"))).toEqual(["new marker a.ts FIXME"]);
});

test.each([
  ["truncated", (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ["emptied", () => ""],
  ["altered but still JSON", (bytes) => bytes.toString().replaceAll(":35", ":31")],
])("a cache that is %s gives the same report", (_, damage) => {
  const repo = project({ "a.ts": complex("f", 35) });
  const fresh = repo.json("repolint");
  for (const path of cacheFiles(repo)) writeFileSync(path, damage(readFileSync(path)));
  expect(repo.json("repolint")).toEqual(fresh);
  expect(fresh.findings).toMatchObject([{ value: 35 }]);
});

test("a cache that cannot be written is only slower", () => {
  expect(project({ "a.ts": "// FIXME\n", ".git/pawl": "a file" }).json("repolint").findings).toHaveLength(1);
});

test.skipIf(process.platform === "win32")("a full disk leaves no piece of a file in the cache", () => {
  const repo = project({ "a.ts": complex("f", 35) });
  const { stdout } = repo.exec("sh", ["-c", `ulimit -f 0; exec node "${script("repolint")}" --json`]);
  expect([JSON.parse(stdout).findings.length, ...cacheFiles(repo)]).toEqual([1]);
});

test("the cache keeps no private word, not even from before the list", () => {
  const repo = project({ "a.ts": "// TODO ask Bluebird\n", ".git/words": "bluebird\n" });
  const quotes = () => cacheFiles(repo).some((path) => /bluebird/i.test(readFileSync(path, "utf8")));
  repo.run("repolint");
  expect(quotes()).toBe(true);
  repo.write({ ...withRules({ forbid: { words: ".git/words" } }), "b.txt": Buffer.from("\ufeffBluebird", "utf16le") });
  const secrets = repo.json("repolint").findings.filter(({ rule }) => rule === "private-word");
  expect([quotes(), ...secrets.map(({ subject }) => subject)]).toEqual([false, "entry 1", "UTF-16"]);
});
