import { countingOptions, countLines, limitFor, limitOptions, SIZE_RULE } from "../limits.ts";
import { filler, functionOf } from "../planting.ts";
import { defineRule } from "../rule.ts";

export const functionSize = defineRule({
  name: "function-size",
  ...SIZE_RULE,
  wants:
    "A function, method, accessor or arrow is short enough to read at once. The lines of the functions inside it count too.",
  fix: "Give its steps names of their own, outside the function.",
  options: () => ({ ...limitOptions(120), ...countingOptions() }),
  create(options) {
    const limitOf = limitFor(options);
    return {
      sabotage: ({ path }) => ({
        fault: "a long function",
        append: functionOf(path, filler(path).repeat(limitOf(path))),
      }),
      file({ path, facts }) {
        const limit = limitOf(path);
        return facts.functions.flatMap(({ name, span, implicit, ambiguous }) => {
          const value = implicit ? 0 : countLines(facts.lines, span, options);
          if (value <= limit) return [];
          const message = `${name} has ${value} lines; the limit is ${limit}`;
          return [{ subject: name, line: span[0], content: span, ambiguous, value, limit, message }];
        });
      },
    };
  },
});
