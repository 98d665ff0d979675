import { expect, test } from "vitest";
import { blocking, Project, project } from "../../test/project.ts";

const page = (body) => `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="../site.css">${body}`;

test("a file is swept with its assets, with no config and outside a repository", () => {
  const folder = new Project().write({
    "site.css": "p { color: #999 }",
    "docs/a page.html": page("<h1>Title</h1><p>Faint</p>"),
  });
  const report = folder.json(["contrast-sweep", "docs/a page.html", "--offline"]);
  expect([report.code, report.examined]).toEqual([1, { pages: 1, states: 2, texts: 4 }]);
  expect(report.findings.map(({ variant }) => variant)).toEqual(["dark", "light"]);
  expect(report.findings[1]).toEqual({
    rule: "contrast",
    file: "docs/a page.html",
    line: 1,
    subject: "p",
    variant: "light",
    value: 2.84,
    limit: 4.5,
    message:
      '"Faint" in body > p has 2.84:1 and needs 4.5:1: #999999 on #ffffff, APCA Lc 54.6; #767676 would pass (light)',
    details: expect.objectContaining({
      ratio: 2.84,
      ink: "#999999",
      ground: "#ffffff",
      apca: 54.6,
      suggestion: "#767676",
      selector: "body > p",
      scene: null,
      scheme: "light",
    }),
  });
});

test("keys survive wording, order and generated names, and shards erase nothing and join", () => {
  const note = (name, colour, words) => `<p class="note ${name}" style="color: ${colour}">${words}</p>`;
  const repo = project({
    "pawl.json": { "contrast-sweep": { serve: "dist", pages: ["/", "/settings"], schemes: ["light"], offline: true } },
    "dist/index.html": `${note("css-1x2y3z", "#999", "Before")}<h1>Title</h1>`,
    "dist/settings.html": note("Card_root__a1B2c", "#888", "Same"),
  });
  expect(repo.run("contrast-sweep --update").code).toBe(0);
  repo.write({
    "dist/index.html": `<h1>Title</h1>${note("css-9q8w7e", "#999", "Other words")}`,
    "dist/settings.html": note("kXyzAb", "#aaa", "Same"),
  });
  const shards = [1, 2].map((index) => repo.json(`contrast-sweep --shard ${index}/2`));
  expect(shards.map(({ code, since }) => [code, since.length])).toEqual([
    [0, 0],
    [1, 1],
  ]);
  repo.write({ "reports/1.json": shards[0], "reports/2.json": shards[1] });
  expect(blocking(repo.json("pawl merge-reports reports"))).toEqual(["worse contrast settings p.note"]);
  expect(repo.json("pawl merge-reports reports/1.json").error).toContain("lacks shard 2/2");
});

test("a command starts the app, and a secret reaches the login but no report and no baseline", () => {
  const repo = project({
    "pawl.json": {
      "contrast-sweep": {
        command: [process.execPath, "app.cjs"],
        login: "login.ts",
        schemes: ["light"],
        offline: true,
      },
    },
    "app.cjs": `const server = require("node:http").createServer((request, response) => {
      const { cookie = "" } = request.headers;
      response.setHeader("content-type", "text/html").end(\`<link rel="stylesheet" href="/\${cookie}.css"><p style="color: #aaa">\${cookie}\`);
    }).listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`,
    "login.ts": `export default async (page) => {
      await page.goto("/");
      await page.evaluate((token: string) => (document.cookie = "token=" + token), process.env.APP_TOKEN);
    };`,
  });
  const { stdout } = repo.run("contrast-sweep --update --json", {
    env: { APP_TOKEN: "a-token-long-enough-to-be-cut-short-in-a-quote" },
  });
  expect(JSON.parse(stdout).findings[0].details.text).toBe("token=[secret]");
  expect(stdout + repo.read("baselines/contrast-sweep.json")).not.toContain("a-token");
});

test.skipIf(process.platform === "win32")("on Ctrl-C the app is asked to stop, and is then made to", async () => {
  const repo = project({
    "pawl.json": { "contrast-sweep": { command: [process.execPath, "app.cjs"], offline: true } },
    "app.cjs": `const { writeFileSync } = require("node:fs");
    process.on("SIGTERM", () => writeFileSync("asked", ""));
    const server = require("node:http").createServer((request, response) => {
      if (request.headers["sec-fetch-dest"] === "document") writeFileSync("pid", String(process.pid));
      else response.end();
    }).listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`,
  });
  const { child, ended } = repo.start("contrast-sweep");
  await expect.poll(() => repo.has("pid") && repo.read("pid"), { timeout: 60_000 }).toBeTruthy();
  child.kill("SIGINT");
  await ended;
  expect([child.signalCode, repo.has("asked")]).toEqual(["SIGINT", true]);
  expect(() => process.kill(Number(repo.read("pid")), 0)).toThrow("ESRCH");
});

test.each([
  ["contrast-sweep", "nothing to sweep"],
  ["contrast-sweep absent.html", "there is no file or folder absent.html"],
  ["contrast-sweep blank.html --level A", '--level takes AA or AAA, not "A"'],
  ["contrast-sweep blank.html --offline", "found no text to measure in blank.html"],
  ["contrast-sweep splash.html --offline", "a modal or a splash screen covers it"],
])("%s is exit 2", (command, message) => {
  const { code, stderr } = new Project()
    .write({
      "blank.html": "<p hidden>Hidden</p>",
      "splash.html": '<p>Page</p><i style="position: fixed; inset: 0; background: #fff"></i>',
    })
    .run(command);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("the command ends though a module leaves a timer running", () => {
  const { code, stderr } = new Project()
    .write({
      "pawl.json": '{ "contrast-sweep": { "serve": ".", "scenes": "scenes.ts" } }',
      "scenes.ts": "setInterval(() => {}, 1000); export default {};",
    })
    .run("contrast-sweep");
  expect([code, stderr]).toEqual([2, expect.stringContaining("must name scenes")]);
});
