import { PawlError } from "../../../src/errors.ts";
import { isGo, isSource } from "../../../src/source/dialect.ts";
import { isTest } from "../../../src/source/roles.ts";
import type { Contract, ContractHit } from "../contract.ts";
import { NO_INPUT } from "../inputs.ts";
import { plantIn } from "./faults.ts";
import { type Scanned } from "./sources.ts";
import { blanked, matchesIn, wildcards } from "./text.ts";

const STYLESHEET = /\.(?:p?css|postcss|s[ac]ss|less|styl)$/i;
const MARKUP = /\.(?:vue|svelte|astro|html?|svg|gohtml|tmpl|templ|mdx)$/i;

const NAME = String.raw`--[\w\u00a0-\uffff-]+`;
const USE = new RegExp(String.raw`\bvar\(\s*(${NAME})\s*\)`, "gi");
const COMPUTED = String.raw`(?:[$#@]\{[^}\n]*\}[\w-]*)`;
// A declaration, an @property rule, or a Svelte directive.
const DECLARED = new RegExp(String.raw`(?<![\w&-])(${NAME}${COMPUTED}*)(?=\s*:|=["'{])|@property\s+(${NAME})`, "g");
// A script may pass a name to anything that sets it, so each quoted name counts unless it is plainly read.
const QUOTED = new RegExp(
  String.raw`(?<!(?:getPropertyValue|removeProperty)\(\s{0,40})["'\x60](${NAME}${COMPUTED}*)["'\x60](\s*\+)?`,
  "g",
);
const BLOCK_COMMENT = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|url\([^)\n]*\)|(/\*[^]*?(?:\*/|$))`;
const COMMENTS = {
  css: new RegExp(BLOCK_COMMENT, "g"),
  other: new RegExp(String.raw`${BLOCK_COMMENT}|((?<![:\w])//.*|<!--[^]*?(?:-->|$))`, "g"),
};

/** A use of a token, or an assignment in which `*` is a computed part. */
type Mention = ContractHit | { assigns: string };

function codeOf({ path, text, facts }: Scanned): string {
  const found = (): [number, number][] =>
    [...text.matchAll(path.endsWith(".css") ? COMMENTS.css : COMMENTS.other)].flatMap((match) =>
      (match[1] ?? match[2]) ? [[match.index, match.index + match[0].length]] : [],
    );
  return blanked(text, facts?.outline?.regions?.comments ?? found());
}

function mentionsIn(file: Scanned): Mention[] {
  const code = codeOf(file);
  const declared = [...code.matchAll(DECLARED)].map((match) => match[1] ?? match[2]!);
  const quoted = STYLESHEET.test(file.path)
    ? []
    : [...code.matchAll(QUOTED)].map((match) => match[1] + (match[2] ? "*" : ""));
  const assigned = new Set(isTest(file.path) ? [] : [...declared, ...quoted]);
  const uses = new Map(
    matchesIn(code, USE)
      .toReversed()
      .map(({ match, line }) => [match[1]!, line]),
  );
  return [
    ...[...assigned].map((name) => ({ assigns: name.replace(/[$#@]\{[^}]*\}/g, "*") })),
    ...[...uses].map(([subject, line]) => {
      const message = `var(${subject}) has no fallback, and nothing assigns it`;
      return { file: file.path, line, subject, message };
    }),
  ];
}

export const cssToken: Contract<object> = {
  async check(_, sources) {
    // A vendored theme assigns tokens too.
    const files = sources.list(
      (path) => !NO_INPUT.test(path) && (STYLESHEET.test(path) || MARKUP.test(path) || isSource(path)),
    );
    const mentions = await sources.scan(files, {
      name: "tokens",
      wants: (text) => /(?<![\w!-])--[\w\u00a0-\uffff]/.test(text),
      parse: "regions",
      answer: mentionsIn,
    });
    const uses = mentions.filter((mention) => "file" in mention);
    if (uses.length === 0 && !files.some((path) => STYLESHEET.test(path)))
      throw new PawlError("nothing-measured", "css-token is on, but there is no stylesheet and no var()");
    const assigned = new Set(mentions.flatMap((mention) => ("assigns" in mention ? [mention.assigns] : [])));
    const isComputed = wildcards([...assigned].filter((name) => name.includes("*")));
    const hits = uses.filter(({ subject }) => !assigned.has(subject) && !isComputed(subject));
    return { hits, examined: { files: files.length, uses: uses.length } };
  },
  async faults(_, sources, hosts) {
    const sheets = sources.own((path) => STYLESHEET.test(path));
    return [
      ...plantIn(sheets, sources, "an unassigned token", () => "a { color: var(--planted-token); }\n"),
      ...plantIn(
        hosts,
        sources,
        "an unassigned token",
        (path) => `${isGo(path) ? "var _ =" : "void"} "var(--planted-token)"\n`,
      ),
    ];
  },
};
