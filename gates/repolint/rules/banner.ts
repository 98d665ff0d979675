import { lineHits } from "../comment-hits.ts";
import { filler } from "../planting.ts";
import { defineRule } from "../rule.ts";

const RULED = /^([-=*#~_/+─━═])\1{3,}|([-=*#~_/+─━═])\2{3,}$|^([-=*#~─━═])\3+ .+ \3{2,}$/u;
const TABLE_OR_DIAGRAM = /[|│┌┐└┘├┤]|--+>|<--/;

export const banner = defineRule({
  name: "banner",
  enabled: "opt-in",
  wants: "Comments hold no rows of separators. A file that needs them to be found in has more than one job.",
  fix: "Delete the row, or give the section a file of its own.",
  create: () => ({
    sabotage: ({ path }) => ({ fault: "a row of separators", append: `${filler(path)}// ==== planted ====\n` }),
    file: ({ facts }) =>
      lineHits(
        facts.comments,
        (text) => RULED.test(text) && !TABLE_OR_DIAGRAM.test(text),
        () => "a comment is a row of separators",
      ),
  }),
});
