import { expect, test } from "vitest";
import { project } from "../../test/project.ts";

test("a new probe runs as it is, fails on a defect, and is never overwritten", () => {
  const repo = project();
  expect(repo.run("pawl probe new mine").stdout).toContain("probe mine.ts");
  expect(repo.run("pawl probe ./mine.ts")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/saved-note +note .* holds/),
  });
  repo.edit("mine.ts", (text) => text.replace("note: load(stage.host.root)", 'note: "other"'));
  for (const format of ["text", "markdown"]) {
    const { stdout } = repo.run(`pawl probe mine.ts --format ${format}`);
    expect([stdout.includes("Defects:"), stdout.includes("baseline")]).toEqual([true, false]);
  }
  expect(repo.run("pawl probe mine.ts --format github")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^::error .*VIOLATED/),
  });
  expect([repo.run("pawl probe new mine").code, repo.read("mine.ts").includes("other")]).toEqual([2, true]);
});

test.each([
  ["export default 1;", "as defineProbe makes it"],
  ["export default {", "cannot load"],
  [
    'import { defineProbe } from "pawl-gates/probe"; export default defineProbe({ arms: [{ name: "a" }] });',
    "the phases of a",
  ],
])("%s is no probe", (source, message) => {
  expect(project({ "p.ts": source }).run("pawl probe p.ts")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("the list has the probes and no gate", () => {
  const names = project()
    .json("pawl probe list")
    .probes.map(({ name }) => name);
  expect([names.includes("runtime-resume"), names.includes("repolint")]).toEqual([true, false]);
});

test("a module that prints and starts a timer when loaded neither spoils the report nor holds the command", () => {
  const repo = project();
  repo.run("pawl probe new mine");
  repo.edit("mine.ts", (text) => `${text}console.log("hello"); setInterval(() => {}, 1000);`);
  expect(repo.json("pawl probe mine.ts")).toMatchObject({ code: 0, status: "held" });
});

test("a built-in probe runs by its name, with its own flags, and a gate does not", () => {
  const repo = project();
  expect(repo.json("pawl probe runtime-resume -list --arm exact").arms.map(({ name }) => name)).toEqual(["exact"]);
  expect(repo.run("pawl probe repolint")).toMatchObject({ code: 2, stderr: expect.stringContaining("neither a file") });
  expect(repo.run("pawl probe --keep runtime-resume").stderr).toContain("flags go after the name");
});

test("a new probe goes in the root that is given", () => {
  const repo = project({ "sub/keep": "" });
  repo.run("pawl probe new mine --root sub");
  expect([repo.has("sub/mine.ts"), repo.has("mine.ts")]).toEqual([true, false]);
  expect([repo.run("pawl probe --root absent new mine").code, repo.has("absent")]).toEqual([2, false]);
});
