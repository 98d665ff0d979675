import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { CHECKS } from "./checks.ts";
import { schema } from "./config.ts";
import { contrastSweep } from "./gate.ts";
import { stopsOf } from "./plan.ts";
import { sweep } from "./sweep.ts";
import { openBrowser } from "./tab.ts";

const HOSTS = ["127.0.0.1"];
let browser;

beforeAll(async () => void (browser = await openBrowser(undefined, HOSTS)), 120_000);
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())), 60_000);
afterAll(() => browser.close(), 60_000);

/** Serves routes, each a page's HTML or a handler. */
async function serve(routes, host = "127.0.0.1") {
  const server = createServer((request, response) => {
    const route = routes[request.url];
    if (typeof route === "function") route(request, response);
    else
      response
        .writeHead(route ? 200 : 404, { "content-type": "text/html; charset=utf-8" })
        .end(route && `<!doctype html>${route}`);
  });
  await once(server.listen(0, host), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://${host}:${server.address().port}`;
}

async function swept(routes, { scenes = {}, login, planted, pictures = 0, ...section } = {}) {
  const config = {
    ...schema.parse({ schemes: ["light"], jobs: 1, ...section }),
    sceneNames: Object.keys(scenes),
    planted,
  };
  const targets = [{ name: "home", url: `${await serve(routes)}/` }];
  const run = { browser, config, targets, hosts: HOSTS, login, redact: String };
  return sweep(run, stopsOf(targets, config, scenes, true), pictures, () => {});
}

const listed = (states) =>
  states.flatMap(({ stop, scheme, sight }) =>
    sight.notes.map(({ rule, subject }) =>
      [rule, subject, scheme, stop.theme, stop.scene?.name].filter(Boolean).join(" "),
    ),
  );

test("each scheme, theme and scene is swept, and a scene adds only what it brings", async () => {
  const home = `<style>@media (prefers-color-scheme: dark) { h1 { color: #ccc } } .sepia h2 { color: #dcb }</style>
    <h1>Title</h1><h2>Part</h2><p style="color: #999">Always</p><details><summary>More</summary><i style="color: #aaa">Inside</i></details>`;
  const scenes = { open: (page) => page.click("summary") };
  const themes = { sepia: { class: "sepia", scheme: "light" } };
  const states = await swept({ "/": home }, { scenes, themes, schemes: ["light", "dark"], pictures: 1 });
  expect(listed(states).map((line) => line.replace("contrast ", ""))).toEqual([
    "p light",
    "h1 dark",
    "p dark",
    "i light open",
    "i dark open",
    "h2 light sepia",
    "p light sepia",
    "i light sepia open",
  ]);
  expect(states.flatMap(({ sight }) => sight.notes.flatMap(({ picture }) => picture?.slice(0, 5) ?? []))).toEqual([
    "iVBOR",
  ]);
});

test.each([
  [
    "a script",
    `<script>if (matchMedia("(prefers-color-scheme: dark)").matches) document.body.style.color = "#ccc"</script>`,
  ],
  ["a value", "<style>p { color: if(media(prefers-color-scheme: dark): #ccc; else: #000) }</style>"],
  ["a picture", "<style>p { background: url(/ground) }</style>"],
])("%s that reads the scheme gets a page of its own in each", async (_, reader) => {
  const home = `<p>Text</p>${reader}`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg"><style>@media (prefers-color-scheme: dark) { svg { background: #111 } }</style></svg>`;
  const ground = (__, response) => response.writeHead(200, { "content-type": "image/svg+xml" }).end(svg);
  expect(listed(await swept({ "/": home, "/ground": ground }, { schemes: ["light", "dark"] }))).toEqual([
    "contrast p dark",
  ]);
});

test("a splash screen is waited out, and text that fades in on scrolling is brought in", async () => {
  const home = `<p style="color: #aaa">Page</p><div id="splash" style="position: fixed; inset: 0; background: #fff">Loading</div>
    <h2 id="late" style="margin-top: 3000px; opacity: 0; color: #ccc">Late</h2><script>setTimeout(() => splash.remove(), 900);
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (late.style.opacity = 1)).observe(late)</script>`;
  expect(listed(await swept({ "/": home }))).toEqual(["contrast p light", "contrast h2 light"]);
});

const guarded = {
  "/": (request, response) =>
    request.headers.cookie === "in=1"
      ? response.writeHead(200, { "content-type": "text/html" }).end('<p style="color: #bbb">Private</p>')
      : response.writeHead(302, { location: "/login" }).end(),
  "/login": `<button onclick="document.cookie = 'in=1'">Log in</button>`,
};

test("a login opens the pages behind it", async () => {
  const login = (page) => page.goto("/login").then(() => page.click("button"));
  expect(listed(await swept(guarded, { login }))).toEqual(["contrast p light"]);
});

test.each([
  ["an HTTP error", {}, {}, "home answered with HTTP 404"],
  ["a redirect", guarded, {}, "home redirected to /login, which is not one of the pages"],
  [
    "a redirect by script",
    { ...guarded, "/": "<p>Wait</p><script>onload = () => location.replace('/login')</script>" },
    {},
    "redirected to /login",
  ],
  [
    "a step that fails",
    { "/": "Text" },
    { scenes: { menu: () => Promise.reject(new Error("no menu")) } },
    'the scene "menu" on home failed: no menu',
  ],
  ["an idle theme", { "/": "Text" }, { themes: { night: { class: "night" } } }, 'the theme "night" changes no colour'],
])("%s is not measured", async (_, routes, section, message) => {
  await expect(swept(routes, section)).rejects.toThrow(message);
});

test("a stream is not waited for, a policy does not blind it, and no style sheet goes missing unremarked", async () => {
  let reached = 0;
  const other =
    process.platform === "linux"
      ? await serve({ "/far.css": (_, response) => response.end(String(reached++)) }, "127.0.0.2")
      : "http://127.0.0.2:1";
  const home = `<meta http-equiv="content-security-policy" content="style-src 'self' ${other}">
    <link rel="stylesheet" href="/own.css"><link rel="stylesheet" href="/lost.css"><link rel="stylesheet" href="${other}/far.css">
    <script>new EventSource("/events"); fetch("/late").then(() => (document.body.innerHTML = "<p>Late</p>"))</script><body>`;
  const states = await swept({
    "/": home,
    "/own.css": (_, response) =>
      response.writeHead(200, { "content-type": "text/css" }).end("p { filter: opacity(.2) }"),
    "/events": (_, response) => response.writeHead(200, { "content-type": "text/event-stream" }).write("\n"),
    "/late": (_, response) => setTimeout(() => response.end(), 200),
  });
  expect(listed(states)).toEqual(["contrast p light", "stylesheet /lost.css light"]);
  expect([reached, states[0].sight.unloaded]).toEqual([
    0,
    [{ kind: "stylesheet", url: "http://127.0.0.2/far.css", cause: "offline" }],
  ]);
});

const checks = CHECKS.map(({ name }) => name);

test("each check finds its fault, and passes the sound twin beside it", async () => {
  const home = `<html lang="ru"><style>
      .cut { width: 40px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
      button { all: unset; padding: 9px } .live:active { background: #eee }
      @keyframes spin { to { rotate: 1turn } } i { display: inline-block; width: 9px; height: 9px; animation: spin 1s infinite }
    </style>
    <p class="cut">Очень длинная строка</p><div class="cut" title="Всё">Очень длинная строка</div>
    <div class="wide" style="width: 3000px; height: 1px"></div><div style="overflow: auto"><hr style="width: 3000px"></div>
    <button class="live empty"></button><button class="dead">Да</button><button disabled>Нет</button>
    <b id="twin">Один</b><b id="twin">Два</b><i class="unseen" style="opacity: 0"></i><i></i>
    <em>Save changes</em><code>npm test</code><span lang="en">Save changes</span>
    <script>
      fetch("/quiet", { method: "POST" });
      fetch("/loud", { method: "PUT" }).then(({ status }) => status === 500 && document.body.append("Ошибка"));
      null.member;
    </script>`;
  expect(listed(await swept({ "/": home }, { checks })).map((line) => line.replace(/ light$/, ""))).toEqual([
    "clipped p.cut",
    "overflow div.wide",
    "errors TypeError: Cannot read properties of null (reading 'member')",
    "unnamed button.empty.live",
    "duplicate-id b#twin",
    "unseen-animation i.unseen",
    "pressed button.dead",
    "script em",
    "fault POST /quiet",
  ]);
});

test("every rule has a sabotage that turns it red", async () => {
  const gate = contrastSweep();
  const config = schema.parse({ checks });
  const red = [];
  for (const { rule, config: faulty } of await gate.sabotages(config, undefined, { root: "." })) {
    const [{ sight }] = await swept({ "/": "<p>Sound</p>" }, { checks: faulty.checks, planted: faulty.planted });
    if (sight.notes.some((note) => note.rule === rule)) red.push(rule);
  }
  expect(red).toEqual(gate.rules(config).map(({ name }) => name));
});
