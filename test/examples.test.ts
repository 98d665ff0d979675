import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { unrecorded } from "./coverage-samples.ts";
import { agent } from "./kernel.ts";
import { blocksOf, PAGES } from "./manual.ts";
import { withPawl, withPrograms } from "./programs.ts";
import { CHECKOUT, initialised, project } from "./project.ts";
import { complex } from "./samples.ts";

/** Lines that need what a test lacks, by the test or the target that runs their like. */
const ELSEWHERE = {
  "test/install.test.ts": /^npm install/,
  ".ci/run": /^make /,
  "probes/harness/sweep/sweep.test.ts": /--adapter \.\/my-adapter/,
  "make runtimes": /--adapter (?:langgraph|pi)\b/,
  "make bench-contrast": /npm pack|apt-get|dpkg-deb|^for |^done/,
  "gates/contrast-sweep/gate.test.ts": /localhost:3000/,
  "gates/covergate/formats/formats.test.ts": /^npx vitest/,
  "probes/tool-surface/tool-surface.test.ts": /--live/,
  "probes/runtime-resume/command.test.ts": /--shard|reports$/,
};

const NPX = '#!/bin/sh\n[ "$1" = --no ] && shift 2\nexec "$@"\n';
const DEBT = { "src/cart.ts": complex("total", 35) };
const HTML = "<!doctype html><title>Shop</title><p>Welcome</p>";
const ADAPTER = { "my-adapter.ts": blocksOf("docs/adapters.md", "ts")[0] };

/** A repository that holds, in a folder, a session whose child has written. */
async function withSession(folder) {
  const { session, dir } = agent();
  await session.delegate({ prompt: JSON.stringify([["write", { path: "a" }]]), writes: ["a"] }).result;
  await session.close();
  const repo = project();
  cpSync(dir, repo.path(folder), { recursive: true });
  return repo;
}

/** Where each page's commands are typed. */
const PLACES = {
  "README.md": () => project(DEBT),
  "docs/ci.md": () => initialised(DEBT),
  "docs/contrast-sweep.md": () => project({ "docs/index.html": HTML, "dist/index.html": HTML }),
  "docs/covergate.md": () => unrecorded({ "src/a.js": "xx-" }),
  "docs/falsifiers.md": () => project(),
  "docs/fanout.md": () => withSession(".session"),
  "docs/lease.md": () => withSession("sessions/one"),
  "docs/recall.md": () => project(),
  "docs/repolint.md": () => initialised(DEBT),
  "docs/reports.md": () => initialised(DEBT),
  "docs/tool-surface.md": () => project({ "tools.json": { tools: [{ name: "a", inputSchema: { type: "object" } }] } }),
};

const typedOn = (page) =>
  blocksOf(page, "sh")
    .flatMap((block) => block.trim().split("\n"))
    .filter((line) => !Object.values(ELSEWHERE).some((pattern) => pattern.test(line)));

/** A page's one transcript, as what is typed and what is printed. */
const transcriptOn = (page) => /^\$ (.*)\n([^]*)/.exec(blocksOf(page, "console")[0]).slice(1);

describe.skipIf(process.platform === "win32")("the manual", () => {
  // The drafts page is one story, which src/drafts/command.test.ts plays.
  const pages = PAGES.filter((page) => page !== "docs/drafts.md" && typedOn(page).length > 0);

  test.each(pages)("the commands of %s run as typed", async (page) => {
    const repo = withPrograms(withPawl(await PLACES[page]()), { npx: NPX });
    for (const line of typedOn(page))
      expect({ line, ...repo.exec("sh", ["-c", line]) }).toMatchObject({ line, code: 0 });
  });

  test("runtime-resume prints what its page shows, and the page's probe runs on the adapter of the guide", () => {
    const repo = withPawl(project({ ...ADAPTER, "probe.ts": blocksOf("docs/runtime-resume.md", "ts")[0] }));
    const [typed, printed] = transcriptOn("docs/runtime-resume.md");
    expect(repo.exec("sh", ["-c", typed]).stdout).toContain(printed);
    expect(repo.run("pawl probe ./probe.ts").stdout).toMatch(/one-turn +history .* persisted-direct/);
  });

  test("falsify prints what its page shows", () => {
    const repo = withPawl(project({ "total.js": "exports.total = 6;\n" }));
    const commit = repo.commit().slice(0, 7);
    const check =
      "const { total } = require('../total.js');\nif (total !== 5) console.log(`expected 5, got ${total}`), process.exit(1);\n";
    repo.write({ "total.js": "exports.total = 5;\n", "test/total.test.js": check });
    const [typed, printed] = transcriptOn("docs/falsifiers.md");
    expect(repo.exec("sh", ["-c", typed]).stdout).toBe(printed.replace("3f2a9c1", commit));
  });

  test("the kernel's agent uses its tool, and a second run continues the conversation", async () => {
    const call = { id: "c", type: "function", function: { name: "list", arguments: '{"folder":"papers"}' } };
    const server = createServer(async (request, response) => {
      const { messages } = await json(request);
      const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
      const message =
        messages.at(-1).role === "tool"
          ? { content: results.join() }
          : { tool_calls: [{ ...call, id: `c${results.length}` }] };
      response
        .setHeader("content-type", "application/json")
        .end(JSON.stringify({ choices: [{ finish_reason: "stop", message }] }));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const repo = project({
      "agent.mjs": blocksOf("docs/kernel.md", "js")[0],
      "papers/will.txt": "",
      "node_modules/.keep": "",
    });
    symlinkSync(CHECKOUT, repo.path("node_modules/pawl-gates"));
    symlinkSync(`${CHECKOUT}/node_modules/zod`, repo.path("node_modules/zod"));
    const env = { ...repo.env, BASE_URL: `http://127.0.0.1:${server.address().port}`, API_KEY: "key", MODEL: "any" };
    const ask = async () =>
      (await promisify(execFile)(process.execPath, ["agent.mjs", "What is here?"], { cwd: repo.root, env })).stdout;
    expect([await ask(), await ask()]).toEqual(["will.txt\n", "will.txt,will.txt\n"]);
  });
});
