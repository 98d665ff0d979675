import { isGo, isSource } from "../../../src/source/dialect.ts";
import type { Contract } from "../contract.ts";
import { plantIn } from "./faults.ts";

export const structState: Contract<{ limit: number }> = {
  async check({ limit }, sources) {
    const files = sources.own(isSource);
    const hits = await sources.scan(files, {
      name: "state",
      wants: (text, path) => (isGo(path) ? /Mutex|Locker/ : /\bclass[\s{<]/).test(text),
      parse: "state",
      answer: ({ path, facts }) =>
        (facts?.outline?.state ?? []).flatMap(({ name, span, count: value }) => {
          const fields = isGo(path) ? "scalar fields beside its lock" : "mutable primitive fields";
          const message = `${name} has ${value} ${fields}; the limit is ${limit}`;
          return value > limit
            ? [{ file: path, line: span[0], content: span, subject: name, value, limit, message }]
            : [];
        }),
    });
    return { hits, examined: { files: files.length } };
  },
  async faults({ limit }, sources, hosts) {
    const fields = (type: string): string => Array.from({ length: limit + 1 }, (_, at) => `f${at} ${type}\n`).join("");
    return plantIn(hosts, sources, "too many loose fields", (path) =>
      isGo(path) ? `type planted struct {\nsync.Mutex\n${fields("int")}}\n` : `class Planted {\n${fields("= 0;")}}\n`,
    );
  },
};
