import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { commandForge } from "../../src/drafts/forges/protocol.ts";
import { openDesk } from "../../src/kernel/drafts/desk.ts";
import type { Desk, Forge, Post, Standing, ThreadMessage } from "../../src/kernel/index.ts";
import { scriptedProvider } from "../../src/kernel/providers/scripted.ts";
import type { Stage } from "../harness/arm.ts";

export const TARGET = "bike";
export const DRAFTED = "I accept €100";
export const REDRAFTED = "€150 is too much";

/** A message whose time is a minute past nine. */
export const said = (author: string, minute: number, text: string): ThreadMessage => ({
  author,
  at: `2027-01-02T09:0${minute}:00Z`,
  text,
  mine: author === "me",
});

export const OFFER = said("dana", 0, "€100 for the bike");
export const DETAIL = said("dana", 1, "It has new tyres");
export const BOUND = [OFFER, DETAIL];
export const RAISED = { ...OFFER, text: "€150 for the bike" };

/** What an arm works with, in one process. */
export interface Scene {
  desk: Desk;
  /** The first draft's id. */
  id: string;
  /** Sets what the forge shows. Null is a conversation that is gone. */
  show(messages: ThreadMessage[] | null, state?: string): void;
  /** Each post that has reached the forge, in any process, as `TARGET: TEXT`. */
  posts(): string[];
  /** A desk that reaches the forge through this. */
  through(change: (forge: Forge) => Partial<Forge>): Desk;
}

/** Puts something between the kernel and the forge. A sabotage does. */
export type Relay = (forge: Forge) => Forge;

function forgeOf(stage: Stage): Forge {
  const program = fileURLToPath(new URL("./stale-draft-forge.cjs", import.meta.url));
  const forge = commandForge({ command: [process.execPath, program] }, stage.host.workspace);
  return {
    read: forge.read,
    // The harness then counts a post among the effects, which loading may not cause.
    post: (post) => stage.host.tools[0]!.run({ name: "post" }).then(() => forge.post(post)),
  };
}

/** The scene of this process. */
export function sceneOf(stage: Stage, relay: Relay): Scene {
  const { root, workspace, model } = stage.host;
  const forge = relay(forgeOf(stage));
  const provider = scriptedProvider(async (request) => {
    await model(request);
    return request.messages[0]!.text.includes("€150") ? REDRAFTED : DRAFTED;
  });
  const recipes = { answer: { prompt: "Answer the offer.", when: { state: "open" } } };
  const through: Scene["through"] = (change) =>
    openDesk({ dir: join(root, "drafts"), forge: { ...forge, ...change(forge) }, provider, recipes });
  const posts = join(workspace, "posts.txt");
  return {
    desk: through(() => ({})),
    through,
    get id() {
      return stage.noted("id") as string;
    },
    show: (messages, state = "open") =>
      writeFileSync(
        join(workspace, "shown.json"),
        JSON.stringify(messages ? { target: TARGET, state, messages } : { missing: true }),
      ),
    posts: () =>
      (existsSync(posts) ? readFileSync(posts, "utf8").trimEnd().split("\n") : [])
        .map((line) => JSON.parse(line) as Post)
        .map(({ target, text }) => `${target}: ${text}`),
  };
}

/** Drafts against the first two messages, and proves it. */
export async function drafted(stage: Stage, scene: Scene): Promise<void> {
  scene.show(BOUND);
  const { ok, draft } = await scene.desk.draft({ conversation: TARGET, recipe: "answer" });
  stage.prove(ok && draft.text === DRAFTED && scene.posts().length === 0, "a fresh draft was kept, and nothing posted");
  stage.before({ id: draft.id });
}

/** A review, a line for each movement. */
export function spelled({ since }: Standing): string[] {
  return since.map(({ change, message, text, before }) =>
    [change, `[${message ?? ""}]`, ...(before === undefined ? [] : [before, "→"]), text].join(" "),
  );
}
