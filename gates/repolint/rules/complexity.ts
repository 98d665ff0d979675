import { limitFor, limitOptions, SIZE_RULE } from "../limits.ts";
import { functionOf } from "../planting.ts";
import { defineRule } from "../rule.ts";

export const complexity = defineRule({
  name: "complexity",
  ...SIZE_RULE,
  wants:
    "A function has few paths through it. As in ESLint's classic `complexity`, it starts at 1 and each `if`, loop, `case`, `catch`, `?:`, `&&`, `||`, `??`, `?.`, logical assignment and default value adds 1. Go is counted as gocyclo counts it: each `if`, `for`, `case`, `&&` and `||` adds 1, inside function literals too.",
  fix: "Move groups of branches into functions of their own, or replace a chain of conditions with a table.",
  options: () => limitOptions(30),
  create(options) {
    const limitOf = limitFor(options);
    return {
      sabotage: ({ path }) => ({
        fault: "a complex function",
        append: functionOf(path, "if (a) { return }\n".repeat(limitOf(path))),
      }),
      file({ path, facts }) {
        const limit = limitOf(path);
        return facts.functions
          .filter((fact) => fact.complexity > limit)
          .map(({ name, span, ambiguous, complexity: value }) => {
            const message = `${name} has a complexity of ${value}; the limit is ${limit}`;
            return { subject: name, line: span[0], content: span, ambiguous, value, limit, message };
          });
      },
    };
  },
});
