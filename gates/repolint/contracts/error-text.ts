import type { Contract } from "../contract.ts";
import { isGo } from "../planting.ts";
import { plantIn } from "./faults.ts";
import { isSource } from "./sources.ts";

const MAY_READ_MESSAGE = /\bmessage\b|\bString\(|\.toString\(\)|`[^`\n]*\$\{\w*(?:e|[eE]rr|[eE]rror|ex)\}/;

export const errorText: Contract<object> = {
  async check(_, sources) {
    const files = sources.own(isSource);
    const hits = await sources.scan(files, {
      name: "decisions",
      wants: (text, path) => (isGo(path) ? text.includes("Error()") : MAY_READ_MESSAGE.test(text)),
      parse: "errorTexts",
      answer: ({ path, facts }) =>
        (facts?.outline?.errorTexts ?? []).map(({ name, span }) => {
          const message = `decides by an error's message: ${name}`;
          return { file: path, line: span[0], content: span, subject: name, message };
        }),
    });
    return { hits, examined: { files: files.length } };
  },
  faults: async (_, sources, hosts) =>
    plantIn(hosts, sources, "a test of an error's message", (path) =>
      isGo(path) ? 'var _ = err.Error() == "planted"\n' : 'void (error.message === "planted");\n',
    ),
};
