// The probe's forge, a program of its own. It shows what an arm has put in `shown.json`, so a post is shown only when the
// arm says so, and it notes each post that reaches it.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";

const { op, target, text } = JSON.parse(readFileSync(0, "utf8")) as Record<string, string>;
if (op === "post") appendFileSync("posts.txt", `${JSON.stringify({ target, text })}\n`);
writeFileSync(1, op === "post" ? '{"posted":true}' : readFileSync("shown.json"));
