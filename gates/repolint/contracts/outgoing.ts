import { Git } from "../../../src/repo/git.ts";

/** Something that a commit publishes: its message, a file's name, or a line that it adds to a file. */
export interface Published {
  commit: string;
  file: string;
  line: number;
  what: "message" | "name" | "line";
  text: string;
}

// No setting of the user's may change what is shown, or run a program to show it.
const PLAIN = ["--no-color", "--no-show-signature", "--no-notes", "--no-ext-diff", "--no-textconv", "--no-renames"];
const PATCH = ["--root", "--cc", "--relative", "--no-prefix", "--unified=0", "--inter-hunk-context=0"];

function* changesOf(commit: string, patch: string): Generator<Published> {
  let [file, line, parents] = ["", 0, 0];
  for (const text of patch.split("\n")) {
    if (text.startsWith("diff --")) {
      // A plain header names the file twice, and a merge's names it once.
      const names = text.replace(/^diff --\w+ /, "");
      [file, parents] = [text.startsWith("diff --git") ? names.slice(0, names.length >> 1) : names, 0];
    } else if (text.startsWith("new file mode")) yield { commit, file, line: 1, what: "name", text: file };
    else if (text.startsWith("@@")) [parents, line] = [text.indexOf(" ") - 1, Number(/\+(\d+)/.exec(text)![1])];
    else if (parents > 0 && text.startsWith("+".repeat(parents)))
      yield { commit, file, line: line++, what: "line", text: text.slice(parents) };
    else if (parents > 0 && /^[+ ]+$/.test(text.slice(0, parents))) line++;
  }
}

/** What some commits publish below the root, whether or not the last of them still holds it. */
export function* publishedBy(commits: string[], root: string): Generator<Published> {
  const git = new Git(root);
  const log = (args: string[]): string[] =>
    git
      .bytes(["-c", "core.quotePath=false", "log", ...PLAIN, ...args, ...commits, "--"])
      .toString()
      .split(/^\0/m)
      .slice(1);
  for (const record of log(["--format=%x00%h%n%B"])) {
    const [commit = "", text = ""] = record.split(/\n([^]*)/);
    yield { commit, file: commit, line: 1, what: "message", text };
  }
  for (const record of log([...PATCH, "--format=%x00%h"])) yield* changesOf(record.split("\n", 1)[0]!, record);
}
