import { defineRule } from "../rule.ts";

export const unparsed = defineRule({
  name: "unparsed",
  version: 1,
  enabled: "default",
  wants:
    "Every source file can be read and parsed. No other rule sees a file that cannot, and its entries are kept as they are.",
  fix: "Mend the syntax error. A file that is not JavaScript, TypeScript or Go, such as Flow or a template, can be excluded.",
  create: () => ({
    sabotage: () => ({ fault: "a syntax error", append: "const = ;\n" }),
    file: ({ path, facts: { failure } }) =>
      failure ? [{ subject: path, line: failure.line, message: `the file was not parsed: ${failure.cause}` }] : [],
  }),
});
