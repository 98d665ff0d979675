import * as z from "zod";
import { PawlError } from "../../errors.ts";
import type { Forge, Post, Posted, Thread, ThreadMessage } from "../../kernel/drafts/forge.ts";
import { runCommand, type Finished } from "../../repo/command.ts";
import { failureOf, parseJson } from "./protocol.ts";

// Pages go by cursor, which a deletion during the reading cannot shift. The only `orderBy` would move an edited comment.
const QUERY = `query ($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    issue: issueOrPullRequest(number: $number) {
      __typename
      ... on Issue {
        url state title body createdAt viewerDidAuthor author { login }
        comments(first: 100, after: $after) {
          nodes { body createdAt viewerDidAuthor author { login } }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }
}`;

const commentSchema = z.object({
  body: z.string(),
  createdAt: z.string(),
  viewerDidAuthor: z.boolean(),
  author: z.object({ login: z.string() }).nullable(),
});

const issueSchema = commentSchema.extend({
  url: z.string(),
  state: z.string(),
  title: z.string(),
  comments: z.object({
    nodes: z.array(commentSchema),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  }),
});

const issueOrPull = z.discriminatedUnion("__typename", [
  issueSchema.extend({ __typename: z.literal("Issue") }),
  z.object({ __typename: z.literal("PullRequest") }),
]);

const pageSchema = z.object({ data: z.object({ repository: z.object({ issue: issueOrPull }) }) });
const notFoundSchema = z.object({ errors: z.array(z.object({ type: z.literal("NOT_FOUND") })).min(1) });

const SHORT = /^(?<owner>[\w-]+)\/(?<name>[\w.-]+)#(?<number>\d+)$/;
const LONG =
  /^https:\/\/(?<host>\w[\w.-]*)\/(?<owner>[\w-]+)\/(?<name>[\w.-]+)\/(?:issues|pull)\/(?<number>\d+)\/?(?:[?#].*)?$/;
const NEEDS_LOGIN = 4;

type Address = { host?: string; owner: string; name: string; number: string };
type Api = (address: Address, path: string, body: object) => Promise<Finished>;

function addressOf(text: string): Address {
  const address = (SHORT.exec(text) ?? LONG.exec(text))?.groups as Address | undefined;
  if (!address) throw new PawlError("usage", `"${text}" is neither OWNER/REPO#NUMBER nor the URL of an issue`);
  return address;
}

/** GitHub gives no author for a deleted account, and shows it as `ghost`. */
function messageFrom({ author, createdAt, body, viewerDidAuthor }: z.infer<typeof commentSchema>): ThreadMessage {
  return { author: author?.login ?? "ghost", at: createdAt, text: body, mine: viewerDidAuthor };
}

function isNotFound({ stdout }: Finished): boolean {
  try {
    return notFoundSchema.safeParse(JSON.parse(stdout)).success;
  } catch {
    return false;
  }
}

async function read(api: Api, conversation: string): Promise<Thread | null> {
  const address = addressOf(conversation);
  const comments: ThreadMessage[] = [];
  const cursors = new Set<string | null>();
  for (let after: string | null = null; !cursors.has(after);) {
    cursors.add(after);
    const variables = { owner: address.owner, name: address.name, number: Number(address.number), after };
    const finished = await api(address, "graphql", { query: QUERY, variables });
    if (finished.code !== 0 && isNotFound(finished)) return null;
    if (finished.code !== 0) throw failureOf("gh", finished);
    const { issue } = parseJson(finished.stdout, pageSchema, "gh's answer holds no issue").data.repository;
    if (!("url" in issue))
      throw new PawlError("usage", `${conversation} is a pull request, whose reviews this forge would not see`);
    const { url, state, title, body, comments: page } = issue;
    comments.push(...page.nodes.map(messageFrom));
    after = page.pageInfo.endCursor;
    if (page.pageInfo.hasNextPage) continue;
    const opening = messageFrom({ ...issue, body: body === "" ? title : `${title}\n\n${body}` });
    return { conversation: url, target: url, state: state.toLowerCase(), messages: [opening, ...comments] };
  }
  throw new PawlError("measurement", "GitHub's pages of comments do not advance");
}

/** Only a client error shows that nothing was posted. After a server error or a lost connection, anything may have been. */
async function post(api: Api, { target, text }: Post): Promise<Posted> {
  const address = addressOf(target);
  const path = `repos/${address.owner}/${address.name}/issues/${address.number}/comments`;
  const finished = await api(address, path, { body: text });
  if (finished.code === 0) return { posted: true };
  if (finished.code === NEEDS_LOGIN || /^gh: .*\bHTTP 4(?!08|99)\d\d\)?$/m.test(finished.stderr))
    return { posted: false, error: finished.stderr.trim() };
  throw failureOf("gh", finished);
}

/** The forge for GitHub's issues, through `gh` and with its login. `timeout` is in seconds, for each call. */
export function githubForge(root: string, timeout: number): Forge {
  // Either of these would have gh colour its JSON.
  const env = { GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined };
  const api: Api = ({ host }, path, body) => {
    const command = ["gh", "api", path, "--method", "POST", "--input", "-", ...(host ? ["--hostname", host] : [])];
    return runCommand({ command, timeout, env, input: JSON.stringify(body) }, root);
  };
  return { read: (conversation) => read(api, conversation), post: (what) => post(api, what) };
}
