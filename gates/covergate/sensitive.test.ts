import { expect, test } from "vitest";
import { sensitiveBullets } from "./sensitive.ts";

test.each([
  ["- sensitive: src/auth/**", ["src/auth/**"]],
  ["* **Sensitive:** `src/a b`, `lib/*.ts` and `c` — see `docs/x.md`", ["src/a b", "lib/*.ts", "c"]],
  ["1. **sensitive**: src/{a,b}/x.ts, auth (tokens)", ["src/{a,b}/x.ts", "auth"]],
  ["- `sensitive:` [src/a.ts](src/a.ts)\r\n+ SENSITIVE: src\\win\\a.ts.\r\n", ["src/a.ts", "src/win/a.ts"]],
  ["- `sensitive: src/a/**`\n- sensitive:**/keys.ts", ["src/a/**", "**/keys.ts"]],
  ["- sensitive: src/a.ts and its callers", ["src/a.ts"]],
  ["- sensitive:\n  - `a/`: money\n    more words\n  - b/c\n- d/e", ["a/", "b/c"]],
  ["## Sensitive:\n\n- a/b\n\n- c/d\n\n## Other\n- e/f", ["a/b", "c/d"]],
  ["- Sensitive: never log a token\nsensitive: a/b\n- case-sensitive: c/d", []],
  ["```md\n- sensitive: a/b\n```\n<!--\n- sensitive: c/d\n-->\n- sensitive: e/f", ["e/f"]],
  ["- sensitive: a/b c/d; `e/f` `g/h` & i/j or auth", ["a/b", "c/d", "e/f", "g/h", "i/j", "auth"]],
  ["- sensitive: `a/b` (tokens, see x/y), `c/d` (money)", ["a/b", "c/d"]],
  ["- sensitive: a/b,\n  c/d\n- sensitive:\n  e/f", ["a/b", "c/d", "e/f"]],
  ["- sensitive : a/b\n-sensitive: c/d\n> - sensitive: e/f\n- 🔒 Sensitive paths: g/h", ["a/b", "c/d", "e/f", "g/h"]],
  ["- sensitive: 'a/**', “c/d”, **e/f.ts**, **`g/h`**, @src/auth", ["a/**", "c/d", "e/f.ts", "g/h", "src/auth"]],
  ["- **sensitive: a/b** (why)\n- **sensitive: c/****\n- sensitive: e/\\*\\*", ["a/b", "c/**", "e/**"]],
  ["- sensitive: [the login code](src/auth)", ["src/auth"]],
  [
    "- sensitive: app/[id]/page.tsx, app/(shop)/x, src/__init__.py",
    ["app/[id]/page.tsx", "app/(shop)/x", "src/__init__.py"],
  ],
  ["- sensitive: a/b, e.g. tokens\n- sensitive: `c/d` and friends\n- sensitive: e/f—why", ["a/b", "c/d", "e/f"]],
  ["- sensitive: auth checks tokens\n- sensitive: the code in `src/auth`", ["auth", "src/auth"]],
  ["- sensitive: auht\n- sensitive: scr/auth checks tokens", ["auht", "scr/auth"]],
  ["- Sensitive: passwords, tokens and keys are never logged\n- Sensitive: `.env` is never committed", []],
])("%j declares %j", (text, paths) => {
  expect(sensitiveBullets(text, (word) => ["auth", "src/auth"].includes(word)).map(({ path }) => path)).toEqual(paths);
});
