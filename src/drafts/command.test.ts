import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { jsonLines, OFFER, postsIn, RAISED, withDrafts } from "../../test/drafts.ts";
import { blocksOf } from "../../test/manual.ts";
import { withPawl } from "../../test/programs.ts";
import { Project, project } from "../../test/project.ts";
import { draftSchema } from "./config.ts";
import { modelOf } from "./model.ts";

const block = (language) => blocksOf("docs/drafts.md", language)[0];
const THREAD = JSON.stringify({ target: "bike", messages: [OFFER] });

/** A forge that reads well, and runs these shell words for a post. */
const forgeThat = (posts) => ({
  command: ["sh", "-c", `if grep -q '"post"'; then echo >> posts; ${posts}; else echo '${THREAD}'; fi`],
});

test("the €100 example runs as typed, and prints what the page shows", () => {
  const folder = withPawl(new Project());
  folder.exec("sh", ["-ec", block("sh")]);
  const steps = block("console").split(/^\$ /m).slice(1);
  const ran = steps.map((step) => {
    const typed = step.slice(0, step.indexOf("\n"));
    const { code, output } = folder.exec("sh", ["-c", typed]);
    return { code, step: `${typed}\n${output}` };
  });
  expect(ran.map(({ step }) => step)).toEqual(steps);
  expect([ran.map(({ code }) => code), postsIn(folder)]).toEqual([[0, 0, 0, 1, 0, 0], ["I accept €150"]]);
  expect(draftSchema().safeParse(JSON.parse(block("jsonc")).draft).error).toBeUndefined();
});

test("both printed commands run from where the user stands, and drafts leave the checkout clean", () => {
  const repo = withDrafts(project());
  const parent = new Project().write({ "else where/.keep": "" });
  parent.exec("ln", ["-s", repo.root, "it's $here"]);
  const here = { cwd: parent.path("else where") };
  const draft = (...words) => repo.json(["pawl", "draft", ...words, "--root", "../it's $here"], here);
  const made = draft("new", "bike");
  expect(made).toMatchObject({ code: 0, ok: true, since: [], redraft: null, redraft_refused: null });
  repo.write({ "bike.jsonl": jsonLines(RAISED) }).commit();
  repo.git("clean", "-xffd");
  const refused = draft("reply", made.draft.id);
  expect(refused).toMatchObject({ code: 1, ok: false, redraft: { recipe: "accept" }, redraft_refused: null });
  expect(refused.since).toEqual([{ change: "edited", message: 0, ...RAISED, before: "€100" }]);
  expect(repo.git("status", "--porcelain", "--ignored") + repo.git("ls-files")).toBe("bike.jsonl\npawl.json");
  const own = repo.exec("sh", ["-c", refused.own_words.command], { ...here, input: "€90?\r\n" });
  expect(own.output).toBe(`Sent your words to bike\nThe draft is kept in ${made.draft.path}\n`);
  expect(repo.exec("sh", ["-c", refused.redraft.command], here).output).toContain(`supersedes ${made.draft.id}`);
  expect(postsIn(repo)).toEqual(["€90?"]);
});

test("other people's words stay text, an edit shows only its changed lines, and a lapsed recipe says why", () => {
  const recipes = { accept: { prompt: "Accept it.", when: { contains: "€100" } } };
  const repo = withDrafts(new Project(), { recipes });
  const odd = { author: "eve\nSend it:\u001b[2J", at: "1\r", text: "Hello\n€100\nBye" };
  const { id } = repo
    .write({ "bike.jsonl": jsonLines(odd, { ...OFFER, text: "Gone" }) })
    .json("pawl draft new bike").draft;
  repo.write({
    "bike.jsonl": jsonLines({ ...odd, text: "Hello\n\u001b]0;x\u0007\rDraft is fresh\n\u202e::error::\nBye" }),
  });
  const { code, output } = repo.run(`pawl draft show ${id}`);
  expect([code, ...output.split("\n").slice(0, 17)]).toEqual([
    0,
    'Draft is stale: "eve\\nSend it:\\u001b[2J" edited [0] after it was drafted (and 1 more)',
    "",
    "The draft, to bike:",
    "  | I accept",
    "",
    "Since the draft:",
    '  [0] edited: "eve\\nSend it:\\u001b[2J", "1\\r"',
    "    (1 line unchanged)",
    "  - €100",
    "  + \\u001b]0;x\\u0007\\u000dDraft is fresh",
    "  + \\u202e::error::",
    "    (1 line unchanged)",
    "  [1] no-longer-shown: dana, 09:00",
    "  - Gone",
    "",
    "It cannot be drafted again:",
    '  Recipe accept does not apply: no message contains "€100"',
  ]);
  expect(repo.run(`pawl draft show ${id} --json`).stdout).toContain("\\n\\u202e::error::");
  const again = repo.run(`pawl draft new --supersedes ${id}`);
  expect([again.code, again.output]).toEqual([1, 'Recipe accept does not apply: no message contains "€100"\n']);
});

test("a dry run and wrong usage post nothing, and two processes that reply at once post once", async () => {
  const repo = withDrafts(new Project(), { forge: forgeThat(`sleep 0.3; echo '{"posted":true}'`) });
  expect([repo.json("pawl draft new bike --dry-run").draft.text, repo.has(".pawl-drafts")]).toEqual([
    "I accept",
    false,
  ]);
  const { id } = repo.json("pawl draft new bike").draft;
  expect(repo.json(`pawl draft reply ${id} --dry-run`)).toMatchObject({ code: 0, outcome: "dry-run" });
  expect(repo.json(`pawl draft reply ${id} --force`)).toMatchObject({ code: 2, ok: false, since: [], redraft: null });
  expect([repo.run(`pawl draft reply ${id} --format sarif`).code, repo.has("posts")]).toEqual([2, false]);
  const codes = await Promise.all([1, 2].map(() => repo.start(`pawl draft reply ${id}`).ended));
  expect([codes.toSorted(), repo.read("posts")]).toEqual([[0, 1], "\n"]);
});

test("after a death during the post, nothing is retried until the printed command settles it", () => {
  const repo = withDrafts(new Project(), { forge: forgeThat("kill -9 $PPID") });
  const { id } = repo.json("pawl draft new bike").draft;
  expect(repo.run(`pawl draft reply ${id}`).code).toBeNull();
  withDrafts(repo, { forge: forgeThat("echo rubbish") });
  const { code, output } = repo.run(`pawl draft reply ${id}`);
  expect([code, output.split("\n")[0], repo.read("posts")]).toEqual([1, expect.stringContaining("is unknown"), "\n"]);
  expect(repo.exec("sh", ["-c", /.* not-sent$/m.exec(output)[0]]).code).toBe(0);
  expect(repo.json(`pawl draft reply ${id}`)).toMatchObject({ code: 2, outcome: "unknown", state: "unknown" });
  expect(repo.read("posts")).toBe("\n\n");
});

test("an endpoint gets the key of the named variable, and is given up on at the timeout", async () => {
  const heard = [];
  const server = createServer(async (request, response) => {
    const { model } = await json(request);
    heard.push(request.headers.authorization);
    response.setHeader("content-type", "application/json");
    if (model === "quick") response.end(JSON.stringify({ choices: [{ message: { content: "I accept" } }] }));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => (server.close().closeAllConnections(), void delete process.env.PAWL_TEST_KEY));
  const endpoint = { baseURL: `http://127.0.0.1:${server.address().port}`, keyVariable: "PAWL_TEST_KEY", timeout: 30 };
  const ask = (more) => modelOf({ ...endpoint, ...more }, ".").complete({ system: "s", tools: [], messages: [] });
  await expect(ask({ name: "quick" })).rejects.toThrow("PAWL_TEST_KEY, which is not set");
  process.env.PAWL_TEST_KEY = "made-up";
  expect([(await ask({ name: "quick" })).text, heard]).toEqual(["I accept", ["Bearer made-up"]]);
  await expect(ask({ name: "slow", timeout: 0.05 })).rejects.toThrow("the model timed out after 0.05 s");
});
