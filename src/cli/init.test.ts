import { expect, test } from "vitest";
import { GATES } from "../../bin/gates.ts";
import { project } from "../../test/project.ts";

const APP = { "ui/main.jsx": 'export default () => <button onClick={() => fetch("/a", { method: "POST" })} />;\n' };
const offered = (text) => [...text.matchAll(/^ +(".*\}) +needs /gm)].map((match) => match[1]);
const namesIn = (text) => Object.keys(JSON.parse(`{${offered(text).join()}}`));

test("init says how to turn on each gate that is off, every time and where it finds nothing", () => {
  const repo = project({ "a.ts": "run();\n" });
  const others = ["covergate", "ui-census", "contrast-sweep", "budget"];
  const { stdout } = repo.run("pawl init");
  expect([namesIn(stdout), namesIn(repo.run("pawl init").stdout)]).toEqual([others, others]);
  expect(stdout).toMatch(/hook install[^]*probe list/);
  expect(namesIn(project().run("pawl init").stderr)).toEqual(["repolint", ...others]);
});

test("an offered line works as printed", async () => {
  const repo = project({ "dist/a.js": "run();\n" });
  const lines = offered(repo.write({ "pawl.json": {} }).run("pawl init").stderr);
  const sections = JSON.parse(`{${lines.join()}}`);
  for (const { name, load } of GATES.filter(({ isProbe }) => !isProbe))
    expect((await load()).schema.safeParse(sections[name]).success).toBe(true);
  expect(repo.run("pawl budget").stderr).toContain(lines.at(-1));
  expect(repo.write({ "pawl.json": `{${lines.at(-1)}}` }).run("pawl init").code).toBe(0);
  expect(repo.baseline("budget").entries).toMatchObject([{ value: 7 }]);
});

test("installed packages that nobody has ignored do not hide a React app", () => {
  const packages = Array.from({ length: 400 }, (_, at) => [`node_modules/p/${at}.js`, ""]);
  const repo = project({ ...APP, ...Object.fromEntries(packages) });
  expect(repo.run("pawl init").code).toBe(0);
  expect(Object.keys(JSON.parse(repo.read("pawl.json")))).toEqual(["repolint", "ui-census"]);
});
