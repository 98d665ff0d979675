import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { jsonLines, OFFER, postsIn, RAISED, withDrafts } from "../../test/drafts.ts";
import { withPawl, withPrograms } from "../../test/programs.ts";
import { Project, scratch } from "../../test/project.ts";

const lacksTmux = spawnSync("tmux", ["-V"]).status !== 0;

/** An editor that shows what it opened, and adds the line that is typed into it. It outlives a Ctrl-C. */
const EDITOR = '#!/bin/sh\ntrap "" INT; echo "editing <$(cat "$2")>"; read -r line; echo "$line" >> "$2"\n';

/** A stale draft, and a shell in a tmux server of this test's own. */
function terminal() {
  const repo = withPrograms(withPawl(withDrafts(new Project(join(scratch(), "it's here")))), { edit: EDITOR });
  const { id } = repo.json("pawl draft new bike").draft;
  repo.write({ "bike.jsonl": jsonLines(RAISED) });
  const env = { EDITOR: "edit --wait", TMUX_TMPDIR: scratch(), TMUX: undefined };
  const tmux = (...args) => repo.exec("tmux", ["-L", "pawl", "-f", "/dev/null", "-u", ...args], { env });
  expect(tmux("new-session", "-d", "-x", "200", "-y", "200", "sh", "-i").code).toBe(0);
  onTestFinished(() => void tmux("kill-server"));
  let from = 0;
  /** Types some keys, and waits for this text to follow all that was seen before. */
  const press = (keys, text) => {
    tmux("send-keys", ...keys);
    const look = () => {
      const screen = tmux("capture-pane", "-p").stdout;
      expect(screen.slice(from)).toContain(text);
      from = screen.indexOf(text, from) + text.length;
    };
    return vi.waitFor(look, { timeout: 30_000, interval: 60 });
  };
  return { repo, id, press, reply: (text) => press([`pawl draft reply ${id}; echo "exit=$?"`, "Enter"], text) };
}

test.skipIf(lacksTmux)("own words are confirmed once, kept, reopened and checked again", async () => {
  const { repo, press, reply } = terminal();
  await reply("[d] draft again  [w] write your own  [e] write from the draft's words  [q] leave it");
  await press(["e"], "editing <I accept>");
  await press(["C-c"], "^C");
  await press(["at 120", "Enter"], "Send these words to bike? [y/N]");
  await press(["Enter"], "exit=1");
  await reply("[w] reopen your unsent words");
  await press(["w"], "editing <I accept\nat 120>");
  repo.write({ "bike.jsonl": jsonLines(RAISED, { ...OFFER, at: "09:05" }) });
  await press(["today", "Enter"], "[y/N]");
  await press(["y"], "Your words were not sent: the conversation moved after you last looked");
  await press([], "[w] reopen your unsent words");
  expect(postsIn(repo)).toEqual([]);
  await press(["w"], "today>");
  await press(["Enter"], "[y/N]");
  await press(["y"], "exit=0");
  expect(postsIn(repo)).toEqual(["I accept\nat 120\ntoday"]);
});

test.skipIf(lacksTmux)("empty words, Ctrl-C and drafting again all send nothing", async () => {
  const { repo, id, press, reply } = terminal();
  await reply("[q] leave it");
  await press(["w"], "editing <>");
  await press(["Enter"], "Nothing was sent\nexit=1");
  await reply("[w] write your own");
  await press(["C-c"], "exit=1");
  await reply("[q] leave it");
  await press(["d"], `which supersedes ${id}`);
  await press([], "exit=1");
  expect(postsIn(repo)).toEqual([]);
});
