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
])("%j declares %j", (text, paths) => {
  expect(sensitiveBullets(text).map(({ path }) => path)).toEqual(paths);
});
