import { expect, onTestFinished, test, vi } from "vitest";
import { jsonLines, OFFER } from "../../../test/drafts.ts";
import { withPrograms } from "../../../test/programs.ts";
import { Project, script } from "../../../test/project.ts";
import { filesForge } from "./files.ts";
import { githubForge } from "./github.ts";
import { commandForge } from "./protocol.ts";

test.each([
  ["hangs", "sleep 30", "timed out after 0.3 s", 0.3],
  ["fails", `echo '{"posted":true}'; echo broken >&2; exit 3`, "failed with exit code 3"],
  ["prints rubbish", "echo '<html>'", "not in the protocol"],
  ["prints another encoding", String.raw`printf '{"target":"\200","messages":[],"posted":true}'`, "is not UTF-8"],
  ["prints nothing", "true", "not in the protocol"],
  ["answers in another shape", `echo '{"target":"t","messages":[{"author":"a"}]}'`, "not in the protocol"],
])("a forge that %s is never taken at its word", async (_, words, why, timeout) => {
  const forge = commandForge({ command: ["sh", "-c", words], timeout }, ".");
  await expect(forge.read("bike")).rejects.toThrow(why);
  await expect(forge.post({ target: "t", text: "x".repeat(200_000) })).rejects.toThrow(why);
});

test("a forge's answer may have a BOM, CRLF and nulls", async () => {
  const answer = { target: "€", state: null, messages: [{ author: "a", at: null, text: "€", mine: null }] };
  const printed = `\ufeff\r\n${JSON.stringify(answer)}\r\n`;
  expect(await commandForge({ command: ["printf", "%s", printed] }, ".").read("bike")).toEqual({
    target: "€",
    messages: [{ author: "a", at: "", text: "€" }],
  });
});

test("the files forge speaks the protocol as a program, and reads a file as people save it", async () => {
  const timeless = { author: "eli", text: "When?" };
  const saved = `\ufeff${jsonLines(OFFER)}\n${jsonLines(timeless).trim()}`.replaceAll("\n", "\r\n");
  const folder = new Project().write({ "bike.jsonl": saved, "bad.jsonl": `${jsonLines(OFFER)}{"author":"a"}` });
  const forge = commandForge(
    { command: [process.execPath, script("pawl"), "draft", "forge", "files", "."] },
    folder.root,
  );
  expect(await forge.post({ target: "bike", text: "Two\nlines" })).toEqual({ posted: true });
  expect(await forge.read("bike.jsonl")).toEqual({
    conversation: "bike",
    target: "bike",
    messages: [
      OFFER,
      { ...timeless, at: "" },
      { author: "me", at: expect.any(String), text: "Two\nlines", mine: true },
    ],
  });
  expect(await forge.read("car")).toBeNull();
  const direct = filesForge(folder.root);
  await expect(direct.read("bad")).rejects.toThrow("bad.jsonl:2 is not a message: text");
  folder.write({ "old.jsonl": Buffer.from(jsonLines({ ...OFFER, text: "£100" }), "latin1") });
  await expect(direct.read("old")).rejects.toThrow("old.jsonl is not UTF-8");
  await expect(direct.read("../bike")).rejects.toThrow("a conversation is the name of a file");
  expect([(await direct.post({ target: "car", text: "x" })).posted, folder.has("car.jsonl")]).toEqual([false, false]);
});

const GH = `#!/bin/sh
n=$(ls | grep -c asked); cat > asked$n; echo "$* $CLICOLOR_FORCE$GH_FORCE_TTY" > args$n; . ./answer$n
`;
const URL = "https://github.com/acme/shop/issues/7";

/** The GitHub forge over a stand-in `gh`, which runs each of these shell scripts in turn. */
function github(...answers) {
  const folder = withPrograms(new Project(), { gh: GH });
  folder.write(Object.fromEntries(answers.map((answer, at) => [`answer${at}`, answer])));
  vi.stubEnv("PATH", folder.env.PATH).stubEnv("CLICOLOR_FORCE", "1").stubEnv("GH_FORCE_TTY", "1");
  onTestFinished(() => void vi.unstubAllEnvs());
  const asked = (at) => [folder.read(`args${at}`).trim(), JSON.parse(folder.read(`asked${at}`))];
  return { forge: githubForge(folder.root, 30), asked };
}

const printing = (body) => `cat <<'END'\n${JSON.stringify(body)}\nEND\n`;
const comment = (login, body) => ({
  author: login && { login },
  body,
  createdAt: "t",
  viewerDidAuthor: login === "me",
});

function page(nodes, endCursor, hasNextPage, body = "€100") {
  const comments = { nodes, pageInfo: { hasNextPage, endCursor } };
  const issue = { __typename: "Issue", ...comment("dana", body), url: URL, state: "OPEN", title: "A bike", comments };
  return printing({ data: { repository: { issue } } });
}

test("the GitHub forge reads the issue and every page, with the viewer's and deleted users' comments", async () => {
  const hundred = Array.from({ length: 100 }, (_, at) => comment("eli", `${at}`));
  const last = [comment(null, "gone"), comment("me", "mine")];
  const { forge, asked } = github(page(hundred, "c1", true), page(last, "c2", false), page([], null, false, ""));
  const { messages, ...thread } = await forge.read("Acme/shop#7");
  expect([thread, messages.length]).toEqual([{ conversation: URL, target: URL, state: "open" }, 103]);
  expect([messages[0], ...messages.slice(-2)]).toEqual([
    { author: "dana", at: "t", text: "A bike\n\n€100", mine: false },
    { author: "ghost", at: "t", text: "gone", mine: false },
    { author: "me", at: "t", text: "mine", mine: true },
  ]);
  expect(asked(1)).toMatchObject([
    "api graphql --method POST --input -",
    { variables: { owner: "Acme", name: "shop", number: 7, after: "c1" } },
  ]);
  expect((await forge.read(`${URL}#issuecomment-1`)).messages[0].text).toBe("A bike");
});

test("the GitHub forge tells a missing issue from a reading that failed half way", async () => {
  const failing = (type) => `${printing({ data: null, errors: [{ type }] })}exit 1`;
  const more = page([], "c1", true);
  const pull = printing({ data: { repository: { issue: { __typename: "PullRequest" } } } });
  const { forge } = github(failing("NOT_FOUND"), more, failing("RATE_LIMITED"), more, more, "exit 4", pull);
  expect(await forge.read(URL)).toBeNull();
  await expect(forge.read(URL)).rejects.toThrow("RATE_LIMITED");
  await expect(forge.read(URL)).rejects.toThrow("do not advance");
  await expect(forge.read(URL)).rejects.toThrow("exit code 4");
  await expect(forge.read("acme/shop#8")).rejects.toThrow("acme/shop#8 is a pull request");
  await expect(forge.read(URL.replace("issues", "discussions"))).rejects.toThrow("nor the URL of an issue");
});

test("the GitHub forge posts the words as data, and is sure of a failure only on a client error", async () => {
  const saying = (words) => `echo '${words}' >&2; exit 1`;
  const unsure = [saying("gh: HTTP 502"), saying("unexpected EOF")];
  const { forge, asked } = github("true", saying("gh: Issue is locked (HTTP 403)"), "exit 4", ...unsure);
  const post = () => forge.post({ target: URL, text: "@file {owner} $(true)" });
  expect(await post()).toEqual({ posted: true });
  expect(asked(0)).toEqual([
    "api repos/acme/shop/issues/7/comments --method POST --input - --hostname github.com",
    { body: "@file {owner} $(true)" },
  ]);
  expect(await post()).toEqual({ posted: false, error: "gh: Issue is locked (HTTP 403)" });
  expect((await post()).posted).toBe(false);
  await expect(post()).rejects.toThrow("HTTP 502");
  await expect(post()).rejects.toThrow("unexpected EOF");
});
