import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { agent, refusalOf } from "../../../test/kernel.ts";
import { openAiProvider } from "../index.ts";

const JSON_TYPE = { "content-type": "application/json" };
const send =
  (body, status = 200) =>
  (response) =>
    response.writeHead(status, { ...JSON_TYPE, "retry-after-ms": "1" }).end(JSON.stringify(body));
const reply = (message, more = {}) => send({ choices: [{ finish_reason: "stop", message }], ...more });
const call = (id, written) => ({ id, type: "function", function: { name: "write", arguments: written } });
const tooMany = send({ error: { message: "slow down" } }, 429);

/** An agent on a loopback server, which gives these answers in order. */
async function served(answers, options = {}) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ url: request.url, key: request.headers.authorization, ...(await json(request)) });
    answers.shift()(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${server.address().port}/v1`;
  const provider = openAiProvider({ baseURL, apiKey: "key", model: "big", maxRetries: 0, ...options });
  return { ...agent({ provider, system: "Be kind." }), received };
}

test("tool calls go round, and bad arguments are refused to the model", async () => {
  const calls = [call("c1", '{"path":"a"}'), call("c2", '{"path":')];
  const { session, written, received } = await served([
    reply({ content: null, tool_calls: calls }),
    reply({ content: "ok" }),
  ]);
  expect([await session.send("go"), written]).toEqual([{ status: "done", text: "ok" }, ["a"]]);
  expect(received[0]).toMatchObject({ url: "/v1/chat/completions", key: "Bearer key", model: "big" });
  expect(received[0].tools.at(-1)).toMatchObject({
    type: "function",
    function: { name: "write", parameters: { required: ["path"] } },
  });
  expect(received[1].messages).toMatchObject([
    { role: "system", content: "Be kind." },
    { role: "user", content: "go" },
    { role: "assistant", tool_calls: [calls[0], { id: "c2" }] },
    { role: "tool", tool_call_id: "c1" },
    { role: "tool", tool_call_id: "c2", content: expect.stringContaining("tool.invalid_input") },
  ]);
});

test("usage has the cached tokens, or null where the endpoint does not say", async () => {
  const usage = { prompt_tokens: 90, completion_tokens: 5 };
  const cached = { ...usage, prompt_tokens_details: { cached_tokens: 64 } };
  const { session } = await served([cached, usage].map((each) => reply({ content: "ok" }, { usage: each })));
  const seen = [];
  session.subscribe((event) => event.type === "usage" && seen.push(event.usage));
  for (const text of ["a", "b"]) await session.send(text);
  expect(seen).toEqual([64, null].map((each) => ({ input: 90, cached: each, output: 5 })));
});

test("a child's model and effort reach the endpoint", async () => {
  const { session, received } = await served([reply({ content: "ok" })]);
  await session.delegate({ prompt: "a", readOnly: true, model: "small", effort: "low" }).result;
  expect(received[0]).toMatchObject({ model: "small", reasoning_effort: "low" });
  expect(received[0]).not.toHaveProperty("tools");
});

test.each([
  ["a cut body", (response) => response.writeHead(200, JSON_TYPE).write('{"choi', () => response.destroy())],
  ["a request that is too long", send({ error: { code: "context_length_exceeded", message: "no" } }, 400)],
])("%s is tried again", async (_, answer) => {
  const { session, received } = await served([answer, reply({ content: "ok" })], { maxRetries: 1 });
  expect([(await session.send("go")).text, received.length]).toEqual(["ok", 2]);
});

test("a 429 is tried again", async () => {
  const { session, received } = await served([tooMany, reply({ content: "ok" })], { maxRetries: 1 });
  expect([(await session.send("go")).text, received.length]).toEqual(["ok", 2]);
});

test.each([
  ["provider.rate_limited", tooMany],
  ["provider.refused", send({ error: { message: "bad key" } }, 401)],
  ["provider.connection", (response) => response.destroy()],
  ["provider.connection", (response) => response.writeHead(200, JSON_TYPE).write('{"choi', () => response.destroy())],
  ["provider.malformed", (response) => response.writeHead(200, JSON_TYPE).end("<html>")],
  ["provider.malformed", send({ choices: [] })],
  ["provider.malformed", send(null)],
  ["provider.malformed", reply({ tool_calls: [{ id: "c", type: "function" }] })],
  ["provider.malformed", reply({ content: [{ type: "text", text: "ok" }] })],
  ["provider.unavailable", send({}, 503)],
  ["provider.refused", send({ error: { message: "no credit" } })],
  ["provider.truncated", send({ choices: [{ finish_reason: "length", message: { tool_calls: [call("c", "{}")] } }] })],
])("%s stores no reply, and the turn can be resumed", async (code, answer) => {
  const { session } = await served([answer, reply({ content: "ok" })]);
  expect([await refusalOf(() => session.send("go")), session.snapshot().messages.length]).toEqual([code, 1]);
  expect((await session.resume()).text).toBe("ok");
});

test("a stop ends a request that gets no answer", async () => {
  const { session } = await served([() => session.stop()]);
  expect(await session.send("go")).toEqual({ status: "stopped" });
});

test("a missing key is refused before any request", async () => {
  expect(await refusalOf(() => served([], { apiKey: undefined }))).toBe("session.invalid_option");
});

test("headers in the environment do not go to the endpoint", async () => {
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer for-another");
  onTestFinished(() => vi.unstubAllEnvs());
  const { session, received } = await served([reply({ content: "ok" })]);
  await session.send("go");
  expect(received[0].key).toBe("Bearer key");
});
