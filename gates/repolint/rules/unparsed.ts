import { defineRule } from "../rule.ts";

export const unparsed = defineRule({
  name: "unparsed",
  enabled: "default",
  wants:
    "Every source file can be read and parsed. No other rule sees a file that cannot, and its entries are kept as they are. Its value is its lines, so an accepted one cannot grow.",
  fix: "Mend the syntax error. A file that is not JavaScript, TypeScript or Go, such as Flow or a template, can be excluded.",
  create: () => ({
    sabotage: () => ({ fault: "a syntax error", append: "const = ;\n" }),
    file({ path, facts: { failure } }) {
      if (!failure) return [];
      const { line, cause, lines: value } = failure;
      return [
        {
          subject: path,
          line,
          value,
          message: `the file was not parsed: ${cause}${value > 1 ? `; ${value} lines are not judged` : ""}`,
        },
      ];
    },
  }),
});
