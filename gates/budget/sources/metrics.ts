import * as z from "zod";
import { messageOf, PawlError } from "../../../src/errors.ts";
import { groupBy } from "../../../src/groups.ts";
import { parseJson } from "../../../src/json-text.ts";
import { isObject, type Json } from "../../../src/json.ts";
import { commandOutput, outputTail } from "../../../src/repo/command.ts";
import { CONFIG_FILE } from "../../../src/repo/repo.ts";
import { commandSettings, levelRule, slackOf, slackSchema, type Fault, type Terms, type Source } from "../source.ts";

const PLANTED = "pawl-planted.json";

const direction = z.enum(["lower", "higher"]);
const schema = z.strictObject({
  ...commandSettings("one JSON object of numbers"),
  direction: direction.default("lower").describe("Which way is better."),
  slack: slackSchema(),
  each: z
    .record(
      z.string(),
      z.strictObject({
        direction: direction.optional().describe("Which way is better for this metric."),
        slack: slackSchema(),
      }),
    )
    .optional()
    .describe("A direction or slack for single metrics, by their dotted names."),
});

type Options = z.output<typeof schema>;

/** A metric that is held in its own way is a rule of its own. */
function ruleOf(name: string, metric: string, options: Options): [rule: string, terms: Terms] {
  return Object.hasOwn(options.each ?? {}, metric)
    ? [`${name}.${metric}`, { ...options, ...options.each![metric] }]
    : [name, options];
}

function flatten(value: Json | undefined, path: string[]): [string, number][] {
  if (isObject(value)) return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]));
  if (path.length === 0) throw new Error("it is not an object");
  if (typeof value !== "number" || !Number.isFinite(value))
    throw new Error(
      `${path.join(".")} is ${typeof value === "number" ? "too large" : JSON.stringify(value).slice(0, 80)}`,
    );
  return [[path.join(".").normalize(), value]];
}

function numbersIn(stdout: string, name: string): [string, number][] {
  try {
    const numbers = flatten(parseJson(stdout.trim()), []);
    if (numbers.length === 0) throw new Error("it is empty");
    const repeated = [...groupBy(numbers, ([metric]) => metric)].find(([, same]) => same.length > 1);
    if (repeated) throw new Error(`two of them are named ${repeated[0]}`);
    return numbers;
  } catch (error) {
    const cause = `the command of ${name} must print one JSON object of numbers: ${messageOf(error)}`;
    throw new PawlError("measurement", stdout.includes("\0") ? cause : cause + outputTail({ stdout, stderr: "" }));
  }
}

/** One fault for each rule, printed from a file since there may be more numbers than an argument holds. */
function faultsOf(name: string, numbers: [string, number][], options: Options): Fault[] {
  return [...groupBy(numbers, ([metric]) => ruleOf(name, metric, options)[0])].map(([rule, [first]]) => {
    const [metric, value] = first!;
    const [, terms] = ruleOf(name, metric, options);
    const step = (2 * Math.abs(value) + slackOf(terms, value) + 1) * (terms.direction === "higher" ? -1 : 1);
    return {
      rule,
      fault: `a worse ${metric}`,
      files: { [PLANTED]: JSON.stringify({ ...Object.fromEntries(numbers), [metric]: value + step }) },
      options: { command: [process.execPath, "-p", `fs.readFileSync("${PLANTED}", "utf8")`] },
    };
  });
}

/** A command that prints a JSON object of numbers. */
export const metrics: Source<Options> = {
  summary: "Budgets, by name, on the numbers that a command prints.",
  schema,
  rules: (name, options) => [
    levelRule(name, options),
    ...Object.keys(options.each ?? {}).map((metric) => levelRule(...ruleOf(name, metric, options))),
  ],
  async read(name, options, root) {
    const numbers = numbersIn(await commandOutput(options, root), name);
    const missing = Object.keys(options.each ?? {}).find((metric) => !numbers.some(([printed]) => printed === metric));
    if (missing !== undefined)
      throw new PawlError("nothing-measured", `the command of ${name} printed no "${missing}"`);
    const findings = numbers.map(([metric, value]) => {
      const [rule, terms] = ruleOf(name, metric, options);
      return {
        rule,
        file: CONFIG_FILE,
        line: 1,
        subject: metric,
        value,
        message: `${metric} is ${value}, and ${terms.direction} is better`,
      };
    });
    return { findings, examined: { metrics: numbers.length }, faults: () => faultsOf(name, numbers, options) };
  },
};
