import { readdirSync, readFileSync, realpathSync, utimesSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { project, scratch } from "../../test/project.ts";

const CHECK = `if (require("./sum.js") !== 5) { console.log("wrong sum"); process.exit(1); }`;

/** A repository whose fault is fixed in the working tree, beside a test that is not committed. */
function fixed() {
  const repo = project({
    "sum.js": "module.exports = 6;",
    "old.js": CHECK,
    "package.json": "{}",
    ".gitignore": "node_modules",
  });
  repo.commit();
  // Node 22 and later would keep their compile cache in TMPDIR too.
  Object.assign(repo.env, { TMPDIR: scratch(), NODE_COMPILE_CACHE: scratch() });
  return repo.write({ "sum.js": "module.exports = 5;", "new.js": CHECK });
}

const leftovers = (repo) => [...readdirSync(repo.env.TMPDIR), ...repo.git("worktree", "list").split("\n").slice(1)];

function falsify(repo, flags, ...command) {
  const { code, stdout } = repo.run(["pawl", "falsify", "--json", "--before", "HEAD", ...flags, "--", ...command]);
  expect(leftovers(repo)).toEqual([]);
  return { code, ...JSON.parse(stdout) };
}

test("it says REPRODUCED and then FIXED, and leaves the tree alone", () => {
  const repo = fixed();
  const before = repo.git("status", "--porcelain");
  const { code, stdout } = repo.run("pawl falsify --before HEAD --carry new.js -- node new.js");
  expect(stdout).toMatch(
    /^Carried back new.js\nREPRODUCED on HEAD \(\w{7}\): exit 1\n {2}wrong sum\nFIXED on the working tree: exit 0\n$/,
  );
  expect([code, repo.git("status", "--porcelain")]).toEqual([0, before]);
});

test.each([
  [[], ["node", "-e", "0"], 1, "NOT REPRODUCED"],
  [["--after", "HEAD"], ["node", "old.js"], 1, "STILL BROKEN"],
  [["--expect", "wrong sum", "--setup", "echo 0 > made.js"], ["node", "-r", "./made.js", "old.js"], 0, "FIXED"],
  [["--expect", "Cannot find module"], ["node", "new"], 0, "FIXED"],
])("%j %j is exit %i, %s", (flags, command, code, verdict) => {
  expect(falsify(fixed(), flags, ...command)).toMatchObject({ code, verdict });
});

test.each([
  [[], ["no-such-program"], "could not be started"],
  [[], ["node", "-e", "process.exit(127)"], "could not run (exit 127)"],
  [[], ["node", "new.js"], "add --carry new.js"],
  [[], ["node", "new"], "could not start (Cannot find module"],
  [[], ["npm", "run", "repro"], "could not start (Missing script"],
  [[], ["node", "-e", "process.exit(137)"], "was killed (exit 137)"],
  [["--timeout", "0.2"], ["node", "-e", "setInterval(() => {}, 99)"], "timed out"],
  [["--setup", "exit 3"], ["node", "old.js"], "exit code 3"],
  [["--expect", "other"], ["node", "old.js"], 'without printing "other"'],
  [["--carry", "absent"], ["node", "old.js"], "matches no file"],
  [["--after", "nowhere"], ["node", "old.js"], "no commit nowhere"],
])("%j %j is not measured", (flags, command, message) => {
  const expected = { code: 2, verdict: "NOT MEASURED", before: null, error: expect.stringContaining(message) };
  expect(falsify(fixed(), flags, ...command)).toMatchObject(expected);
});

test("installed packages are there, and a deleted file is gone", () => {
  const repo = fixed().write({ "node_modules/dep/index.js": "", "old.js": null });
  const { verdict } = falsify(repo, [], "node", "-e", 'require("dep"); process.exit(+fs.existsSync("old.js"))');
  expect(verdict).toBe("FIXED");
});

test.skipIf(process.platform === "win32")("Ctrl-C ends the reproducer and removes the worktrees", async () => {
  const repo = fixed();
  const source = `require("fs").writeFileSync(${JSON.stringify(repo.path("pid"))}, String(process.pid)); setInterval(() => {}, 99);`;
  const { child, ended } = repo
    .write({ "wait.js": source })
    .start("pawl falsify --before HEAD --carry wait.js -- node wait.js");
  await vi.waitFor(() => expect(repo.read("pid")).not.toBe(""), 60_000);
  child.kill("SIGINT");
  expect([await ended, leftovers(repo)]).toEqual([null, []]);
  await vi.waitFor(() => expect(() => process.kill(Number(repo.read("pid")), 0)).toThrow("ESRCH"), 10_000);
});

test("a reproducer that the later revision lacks is not measured there", () => {
  const { verdict, error } = falsify(fixed().write({ "old.js": null }), [], "node", "old.js");
  expect([verdict, error]).toEqual(["NOT MEASURED", expect.stringContaining("the working tree has no old.js")]);
});

test("a pass on the same files is no fix", () => {
  const once = `const at = ${JSON.stringify(`${scratch()}/ran`)}; if (!fs.existsSync(at)) fs.writeFileSync(at, ""), process.exit(1)`;
  const { verdict, error } = falsify(fixed(), ["--carry", "sum.js,new.js"], "node", "-e", once);
  expect([verdict, error]).toEqual(["NOT MEASURED", expect.stringContaining("the same files")]);
});

test("a test that was changed and not carried is named", () => {
  const { stdout } = fixed().write({ "old.js": "" }).run("pawl falsify --before HEAD -- node old.js");
  expect(stdout).toContain("old.js differs between the revisions");
});

test("neither PWD nor an absolute path leads back to the user's tree", () => {
  const repo = fixed().write({ "new.js": `require("fs").writeFileSync(process.env.PWD + "/made", ""); ${CHECK}` });
  repo.env.PWD = repo.path(".");
  const { verdict } = falsify(repo, ["--carry", "new.js"], "node", realpathSync(repo.path("new.js")));
  expect([verdict, readdirSync(repo.path(".")).includes("made")]).toEqual(["FIXED", false]);
});

test("an edited submodule is checked out on neither side", () => {
  const [repo, library] = [fixed(), project({ "a.js": "" })];
  library.commit();
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.path("."), "lib");
  repo.commit();
  repo.write({ "lib/a.js": "0" });
  expect(falsify(repo, [], "node", "-e", 'process.exit(+!fs.existsSync("lib/a.js"))').verdict).toBe("STILL BROKEN");
});

test.runIf(process.platform === "linux")("a daemon that the reproducer started is ended", async () => {
  const repo = fixed();
  const source = `const child = child_process.spawn("sleep", ["30"], { detached: true, stdio: "ignore" }); console.log(child.pid); process.exit(1)`;
  const { before, after } = falsify(repo, [], "node", "-e", source);
  for (const { output } of [before, after])
    await vi.waitFor(() => expect(() => process.kill(Number(output), 0)).toThrow("ESRCH"), 10_000);
});

test("the user's index is not rewritten for a file that was only touched", () => {
  const repo = fixed();
  utimesSync(repo.path("old.js"), 1, 1);
  const index = readFileSync(repo.path(".git/index"));
  expect(falsify(repo, [], "node", "old.js").verdict).toBe("FIXED");
  expect(readFileSync(repo.path(".git/index"))).toEqual(index);
});
