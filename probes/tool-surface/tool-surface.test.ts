import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { blocking, Project, project } from "../../test/project.ts";
import { toolSurface } from "./gate.ts";

const tool = (name, description = "") => ({ name, title: "Not sent", description, inputSchema: { type: "object" } });
const TOOLS = [tool("a"), tool("b", "é".repeat(50)), tool("c"), tool("d")];
const envelope = (result) => JSON.stringify({ jsonrpc: "2.0", id: 1, result });
const measure = (config, flags, root) => toolSurface().measure(config, { flags, root });

async function armsOf(files) {
  const repo = new Project().write(files);
  return (await measure({}, { operands: Object.keys(files).map((file) => repo.path(file)) })).details.arms;
}

test.each([
  ["a bare result", { "t.json": { tools: TOOLS, nextCursor: null } }],
  ["a BOM and CRLF", { "t.json": `\ufeff${JSON.stringify({ tools: TOOLS }, null, 2).replaceAll("\n", "\r\n")}\r\n` }],
  ["an envelope", { "t.json": envelope({ tools: TOOLS }) }],
  [
    "a server's output",
    { "t.json": `${envelope({ capabilities: { tools: {} } })}\r\n\r\n${envelope({ tools: TOOLS })}` },
  ],
  ["two pages", { "1.json": { tools: TOOLS.slice(0, 1), nextCursor: "" }, "2.json": { tools: TOOLS.slice(1) } }],
])("%s gives the list's figures", async (_, files) => {
  // On the wire each tool is 91 bytes, and b has 100 more. 39 of them come before its name.
  const figures = { tools: 4, schemas: 118, largest: 48, "kept, head": 10, "kept, middle": 81, "kept, tail": 117 };
  const arms = await armsOf(files);
  expect(arms.map((arm) => [arm.figures, arm.notes.largest, arm.floor])).toEqual([[figures, "b", null]]);
});

test.each([
  ["{", /t\.json as JSON/],
  ["[]", /t\.json holds no tools\/list result/],
  ['{"error":{"code":-32601,"message":"Method not found"}}', /t\.json holds an error.*Method not found/],
  ['{"tools":[]}', /t\.json lists no tool/],
  ['{"tools":[{"name":"a"}]}', /t\.json is no tools.*tools\[0\]\.inputSchema/s],
  [JSON.stringify({ tools: [tool("a"), tool("a")] }), /t\.json lists a twice/],
])("%s is refused", async (text, message) => {
  await expect(armsOf({ "t.json": text })).rejects.toThrow(message);
});

test("a list that lacks a page gives floors, and cannot be held", async () => {
  const files = { "t.json": { tools: TOOLS, nextCursor: "2" } };
  expect((await armsOf(files))[0].floor).toContain("has a nextCursor");
  await expect(measure({ lists: ["t.json"] }, {}, new Project().write(files).root)).rejects.toThrow("nextCursor");
});

test("a configured list is held to its size", () => {
  const repo = project({ "pawl.json": { "tool-surface": { lists: ["t.json"] } }, "t.json": { tools: TOOLS } });
  expect([repo.run("pawl probe tool-surface --update").code, repo.run("pawl selfcheck").code]).toEqual([0, 0]);
  repo.write({ "t.json": { tools: [...TOOLS, tool("e")] } });
  expect(blocking(repo.json("pawl probe tool-surface"))).toEqual(["worse cost t.json schemas"]);
});

/** A loopback endpoint. `answer` is given how many whole tools a request shares with the start of an earlier one. */
async function endpoint(answer) {
  const received = [];
  const server = createServer(async (request, response) => {
    const { tools, model } = await json(request);
    const shared = received.map((earlier) =>
      tools.findIndex((each, at) => each.function.name !== earlier.tools[at]?.function.name),
    );
    received.push({ tools, model, key: request.headers.authorization });
    const { status = 200, ...body } = answer(Math.max(0, ...shared.map((count) => (count < 0 ? tools.length : count))));
    const choices = [{ finish_reason: "stop", message: { content: "ok" } }];
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ choices, ...body }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  vi.stubEnv("PAWL_API_KEY", "the-secret");
  onTestFinished(() => (vi.unstubAllEnvs(), server.close().closeAllConnections()));
  return { received, flags: { live: `http://127.0.0.1:${server.address().port}/v1`, model: "m" } };
}

const cached = (count) => ({ usage: { prompt_tokens: 20, prompt_tokens_details: { cached_tokens: count } } });

test("--live reads the endpoint's cache, records nothing, and sends the bytes that the probe counts", async () => {
  const { received, flags } = await endpoint(cached);
  const { details, findings } = await measure({}, flags);
  expect([details.arms.map(({ name, figures }) => `${name} ${figures.cached}`), findings]).toEqual([
    ["first 0", "repeat 9", "head 5", "middle 7", "tail 9"],
    [],
  ]);
  expect(received[0]).toMatchObject({ model: "m", key: "Bearer the-secret" });
  const { schemas } = (await measure({}, {})).details.arms[0].figures;
  expect(schemas).toBe(Math.ceil(Buffer.byteLength(JSON.stringify(received[0].tools)) / 4));
});

test.each([
  ["caches nothing", () => cached(0), /control does not differ/],
  ["reports no cached tokens", () => ({ usage: { prompt_tokens: 20 } }), /does not report/],
  ["quotes the key", () => ({ status: 401, error: { message: "bad key the-secret" } }), /bad key PAWL_API_KEY$/],
])("an endpoint that %s is not measured", async (_, answer, message) => {
  await expect(measure({}, (await endpoint(answer)).flags)).rejects.toThrow(message);
});

test("--live sends nothing without an endpoint and a model, or under --update", async () => {
  const { received, flags } = await endpoint(cached);
  await expect(measure({}, { ...flags, live: "" })).rejects.toThrow("base URL");
  await expect(measure({}, { live: flags.live })).rejects.toThrow("needs --model");
  await expect(measure({}, { ...flags, update: true })).rejects.toThrow("never recorded");
  expect(received).toEqual([]);
});
