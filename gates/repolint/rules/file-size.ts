import { countingOptions, countLines, limitFor, limitOptions, SIZE_RULE } from "../limits.ts";
import { filler } from "../planting.ts";
import { defineRule } from "../rule.ts";

export const fileSize = defineRule({
  name: "file-size",
  ...SIZE_RULE,
  wants: "A file is short enough to hold one job. Physical lines are counted, as ESLint's `max-lines` counts them.",
  fix: "Move each separate job to a file of its own. The pieces of a baselined file pass if together they exceed the limit by no more than it did.",
  options: () => ({ ...limitOptions(800), ...countingOptions() }),
  create(options) {
    const limitOf = limitFor(options);
    return {
      sabotage: ({ path }) => ({
        fault: "too many lines",
        append: filler(path).repeat(limitOf(path) + options.slack + 1),
      }),
      file({ path, facts }) {
        const limit = limitOf(path);
        const value = countLines(facts.lines, [1, facts.lines.length], options);
        return value > limit
          ? [{ subject: path, line: 1, value, limit, message: `the file has ${value} lines; the limit is ${limit}` }]
          : [];
      },
    };
  },
});
