import { memoize } from "../../../src/groups.ts";
import { planting, type Check, type Hit } from "../check.ts";
import { closest, elementOf, type TreeNode } from "../paint/snapshot.ts";

/** The codes of ISO 15924 that stand for several of Unicode's scripts. */
const MIXED: Record<string, string[]> = {
  Jpan: ["Hani", "Hira", "Kana"],
  Kore: ["Hang", "Hani"],
  Hans: ["Hani"],
  Hant: ["Hani", "Bopo"],
};

const lettersOf = memoize((locale: string): RegExp | undefined => {
  try {
    const { script } = new Intl.Locale(locale).maximize();
    return new RegExp(`[${(MIXED[script!] ?? [script]).map((code) => `\\p{scx=${code}}`).join("")}]`, "u");
  } catch {
    // A tag that names no script gives nothing to hold the text to.
    return undefined;
  }
});

function isVerbatim({ name, attributes }: TreeNode): boolean {
  return /^(?:code|pre|kbd|samp|var|bdi)$/.test(name) || attributes.translate === "no";
}

/** Text with no letter of the script of its language. */
export const script: Check = {
  name: "script",
  sabotage: planting("text in another script", `box.lang = "ja"; box.textContent = "Planted words";`),
  run({ survey, tab }) {
    const hits = new Map<TreeNode, Hit>();
    for (const { text } of survey.judged) {
      const marked = closest(text.node, ({ attributes }) => !!attributes.lang);
      const locale =
        marked && marked.name !== "html" ? marked.attributes.lang : (tab.run.config.locale ?? marked?.attributes.lang);
      const letters = locale && lettersOf(locale);
      // A lone Latin word is mostly an acronym or a unit, unless it is written like a label.
      const isPhrase =
        /\p{L}{2}\P{L}+\p{L}{2}|(?!\p{sc=Latn})\p{L}{2}/u.test(text.content) ||
        /^\s*\p{Lu}\p{Ll}{3,}\s*$/u.test(text.content);
      if (
        !letters ||
        !isPhrase ||
        letters.test(text.content) ||
        /^\(.*\)$|@|:\/\//.test(text.content) ||
        closest(text.node, isVerbatim)
      )
        continue;
      const words = tab.run.redact(text.content).trim().slice(0, 40);
      hits.set(elementOf(text.node), {
        about: elementOf(text.node),
        message: `"${words}" is not in the script of ${locale}`,
      });
    }
    return [...hits.values()];
  },
};
