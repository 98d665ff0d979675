import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { story } from "../fixtures/workbench/server/story.ts";
import { toolsIn } from "../fixtures/workbench/server/tools.ts";
import { withVisit } from "../fixtures/workbench/server/visit.ts";
import { launchChromium } from "../gates/contrast-sweep/chromium.ts";
import { messageSchema } from "../src/kernel/messages.ts";
import { stepSchema } from "../src/kernel/talk/plan.ts";
import { CHECKOUT, Project, scratch } from "./project.ts";

const read = (...path) => readFileSync(join(CHECKOUT, ...path), "utf8");
const setOf = (values) => [...new Set(values)].toSorted();
const valuesOf = async (locator, name) =>
  setOf(await locator.evaluateAll((all, attribute) => all.map((each) => each.getAttribute(attribute)), name));

let browser, server;

/** Runs the README's command, with a temporary folder of its own. */
async function startServer() {
  const folder = mkdtempSync(join(tmpdir(), "pawl-test-"));
  const child = spawn(process.execPath, ["node_modules/jiti/lib/jiti-cli.mjs", "fixtures/workbench/serve.ts"], {
    cwd: CHECKOUT,
    env: { ...process.env, PORT: "0", TMPDIR: folder, TEMP: folder },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const sessions = () => readdirSync(folder).filter((name) => name.startsWith("pawl-workbench-"));
  return { child, ended, url, folder, sessions };
}

beforeAll(async () => {
  [browser, server] = await Promise.all([launchChromium(), startServer()]);
}, 120_000);

afterAll(async () => {
  await browser?.close();
  server.child.kill();
  await server.ended;
  rmSync(server.folder, { recursive: true });
}, 120_000);

/** Opens the page, which may reach nothing but the server and may throw nothing. */
async function visit() {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.route(
    ({ href }) => !href.startsWith(server.url),
    (route) => route.abort(),
  );
  await page.goto(server.url);
  await page.waitForSelector(".workbench");
  return page;
}

/** The tools that the kernel offers to the model. Its source is counted too, since it offers some only at times. */
async function offeredTools() {
  const offered = [];
  await withVisit(
    async () => {},
    (request, signal) => (offered.push(...request.tools.map(({ name }) => name)), story(request, signal)),
  );
  const own = toolsIn(scratch()).map(({ name }) => name);
  const definitions = readdirSync(join(CHECKOUT, "src/kernel"), { recursive: true })
    .filter((path) => /(?<!\.test)\.ts$/.test(path))
    .flatMap((path) => read("src/kernel", path).match(/\bdefineTool\(/g) ?? []);
  expect(setOf(offered).filter((name) => !own.includes(name))).toHaveLength(definitions.length);
  return setOf(offered);
}

test("one scripted turn draws a card for each tool, each role, each step's status and each live run's state", async () => {
  const page = await visit();
  const turn = page.locator("[data-role=user]").last();
  expect(await valuesOf(turn.locator("xpath=following-sibling::*[@data-card]"), "data-card")).toEqual(
    await offeredTools(),
  );
  expect(await valuesOf(page.locator("[data-role]"), "data-role")).toEqual(
    setOf(messageSchema.options.map(({ shape }) => shape.role.value)),
  );
  expect(await valuesOf(page.locator(".tasks [data-status]"), "data-status")).toEqual(
    setOf(stepSchema.shape.status.options),
  );
  const states = /type NodeState =([^;]+)/.exec(read("src/kernel/delegation/graph.ts"))[1].match(/[a-z-]+/g);
  expect(await valuesOf(page.locator(".graph [data-status]"), "data-status")).toEqual(
    setOf(states.filter((state) => !state.startsWith("interrupted-"))),
  );

  await page.evaluate(() => document.querySelectorAll("[aria-expanded=false]").forEach((head) => head.click()));
  const bodies = await page.locator(".card-body").allTextContents();
  expect(bodies).toHaveLength(await page.locator("[data-card]:not(.question)").count());
  expect(bodies).not.toContain("");
  expect(await page.locator(".card:has([data-status=failed]) .subject").allTextContents()).toEqual(["npm test"]);
});

const click = (input) => input.first().click();
const submit = (form) => form.getByRole("textbox").press("Enter");
const inMenu = async (item, page) => {
  await page.getByRole("button", { name: "History", exact: true }).click();
  await item.click();
};

/** In order: an id, how a person uses the input that bears it, and what is on the page only after that. */
const DRIVES = [
  ["theme.switch", (input) => input.last().click(), "html[data-theme=dark]"],
  ["card.toggle", click, "[data-card=read] .card-body"],
  ["goal.save", (input) => input.fill(" Ship it ").then(() => input.blur()), ".goal [value='Ship it']"],
  ["task.complete", click, "text=2 of 4 done"],
  ["task.reopen", click, "text=1 of 4 done"],
  ["run.inspect", click, "dialog :text('Receipts, invoices, statements')"],
  ["run.close", click, "aside:not(:has(dialog))"],
  ["run.inspect", (input) => input.getByText("soak").click(), "dialog :text('None yet')"],
  ["run.cancel", click, ".node:has-text('backfill') [data-status=running]"],
  ["history.fold", inMenu, "[role=alert]:has-text('The history was not folded'):has-text('session.busy')"],
  ["alert.dismiss", click, "main:not(:has([role=alert]))"],
  ["question.type", (input) => input.fill("Not yet"), ".question [value='Not yet']"],
  ["question.answer", submit, "[data-card=shell] [data-status=running]"],
  ["turn.stop", click, "[data-card=shell] [data-status=cancelled]"],
  ["history.fold", inMenu, "[data-card]:has-text('--watch') + .fold"],
  ["turn.resume", click, ".reply:has-text('exact to the cent')"],
  ["message.type", (input) => input.fill("<b>Thanks</b>"), ".composer .primary:enabled"],
  ["message.send", submit, "main:has(.prompt:text-is('<b>Thanks</b>') + .reply):has(.composer .primary:disabled)"],
  ["history.rewind", inMenu, "[role=log]:not(:has-text('Thanks'))"],
];

/** Gives the requests since its last call. They are reported in order, so it sends one more and waits for that. */
function watchRequests(page) {
  const sent = [];
  page.on("request", (request) => sent.push(`${request.method()} ${new URL(request.url()).pathname}`));
  return async () => {
    await Promise.all([
      page.waitForRequest("**/fence"),
      page.evaluate(() => void requestAnimationFrame(() => setTimeout(() => fetch("/fence")))),
    ]);
    return sent.splice(0).filter((request) => request !== "GET /fence");
  };
}

test("each named input sends just the writes that ui-census says it does", async () => {
  const census = new Project(CHECKOUT).json("ui-census");
  expect(census).toMatchObject({ code: 0, findings: [] });
  const named = census.details.roots.flatMap((root) => root.actions.map((id) => ({ id, ...root })));
  const driven = setOf(DRIVES.map(([id]) => id));
  expect(named.map(({ id }) => id).toSorted()).toEqual(driven);
  expect(JSON.parse(read("fixtures/workbench/actions.json"))).toEqual(driven);
  expect(setOf(named.map(({ verdict }) => verdict))).toEqual(["MUTATION", "READ_ONLY"]);

  const page = await visit();
  const requestsSince = watchRequests(page);
  const reads = [];
  for (const [id, use, effect] of DRIVES) {
    expect({ id, before: await page.locator(effect).count() }).toEqual({ id, before: 0 });
    await use(page.locator(`[data-action="${id}"], [data-action-blur="${id}"]`), page);
    await page.locator(effect).waitFor();
    const requests = await requestsSince();
    const writes = requests.filter((request) => !request.startsWith("GET "));
    reads.push(...requests.filter((request) => !writes.includes(request)).map((request) => `${id} ${request}`));
    const root = named.find((each) => each.id === id);
    expect({ id, verdict: root.verdict, writes: root.writes.map(({ endpoint }) => endpoint) }).toEqual({
      id,
      verdict: writes.length > 0 ? "MUTATION" : "READ_ONLY",
      writes,
    });
  }
  expect(setOf(reads)).toEqual(["run.inspect GET /api/result"]);
});

/** Opens a stream, which stays open until the test ends, and gives its first two events. */
async function openStream() {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const { body } = await fetch(`${server.url}api/events`, { signal: controller.signal });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (text.split("\n\n").length < 3) text += (await reader.read()).value;
  const events = [...text.matchAll(/^event: (\w+)\ndata: (.*)$/gm)];
  return Object.fromEntries(events.map(([, name, data]) => [name, JSON.parse(data)]));
}

async function post(stream, path, body) {
  const response = await fetch(`${server.url}api/${path}`, { method: "POST", headers: { "x-stream": stream }, body });
  return [response.status, (await response.json()).code];
}

test("every visit starts from the same state, and a bad write is refused with a code", async () => {
  const first = await openStream();
  const { stream } = first.watermark;
  expect(Object.keys(first)).toEqual(["watermark", "snapshot"]);
  expect(await post(stream, "rewind", '{"length":0}')).toEqual([200, undefined]);
  expect((await openStream()).snapshot).toEqual(first.snapshot);

  expect(await post(stream, "answer", '{"id":"q1","text":"Yes"}')).toEqual([409, "question.ended"]);
  expect(await post(stream, "send", '{"text":" "}')).toEqual([400, "request.invalid"]);
  expect(await post(stream, "send", "{")).toEqual([400, "request.invalid"]);
  expect(await post(stream, "launch", "{}")).toEqual([404, "request.unknown"]);
  expect(await post("another", "stop", "{}")).toEqual([409, "session.closed"]);
});

// This one ends the server, so it comes last. Windows has no signal that a process can catch.
test.skipIf(process.platform === "win32")(
  "neither a closed stream nor SIGTERM in a turn leaves a session",
  async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    await expect.poll(server.sessions, { timeout: 60_000 }).toEqual([]);
    const { watermark } = await openStream();
    expect(await post(watermark.stream, "answer", '{"id":"q1","text":"Yes"}')).toEqual([200, undefined]);
    expect(server.sessions()).not.toEqual([]);
    server.child.kill("SIGTERM");
    expect(await server.ended).toEqual([0, null]);
    expect(server.sessions()).toEqual([]);
  },
);
