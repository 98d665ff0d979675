import { isGo } from "../../../src/source/dialect.ts";
import { exceptionsSchema } from "../contract.ts";
import { defineRule } from "../rule.ts";

export const errorText = defineRule({
  name: "error-text",
  enabled: "default",
  sparesTests: true,
  wants: "No code decides by comparing or searching an error's message, which its author may reword at any time.",
  fix: "Test the error's class or code. In Go, use `errors.Is` or `errors.As`.",
  options: () => ({ except: exceptionsSchema() }),
  create: () => ({
    file: ({ facts }) =>
      (facts.errorTexts ?? []).map(({ name, span }) => ({
        line: span[0],
        content: span,
        subject: name,
        message: `decides by an error's message: ${name}`,
      })),
    sabotage: ({ path }) => ({
      fault: "a test of an error's message",
      append: isGo(path) ? 'var _ = err.Error() == "planted"\n' : 'void (error.message === "planted");\n',
    }),
  }),
});
