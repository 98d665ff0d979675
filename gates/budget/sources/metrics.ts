import * as z from "zod";
import { messageOf, PawlError } from "../../../src/errors.ts";
import { isObject, type Json } from "../../../src/json.ts";
import { commandOutput, commandShape, outputTail } from "../../../src/repo/command.ts";
import { CONFIG_FILE } from "../../../src/repo/repo.ts";
import { levelRule, slackOf, slackSchema, type Fault, type Holding, type Source } from "../source.ts";

const direction = z.enum(["lower", "higher"]);
const schema = z.strictObject({
  ...commandShape(),
  direction: direction.default("lower"),
  slack: slackSchema(),
  each: z.record(z.string(), z.strictObject({ direction: direction.optional(), slack: slackSchema() })).optional(),
});

type Options = z.output<typeof schema>;

/** A metric that is held in its own way is a rule of its own. */
function ruleOf(name: string, metric: string, options: Options): [rule: string, holding: Holding] {
  return Object.hasOwn(options.each ?? {}, metric)
    ? [`${name}.${metric}`, { ...options, ...options.each![metric] }]
    : [name, options];
}

function flatten(value: Json | undefined, path: string[]): [string, number][] {
  if (isObject(value)) return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]));
  if (path.length === 0) throw new Error("it is not an object");
  if (typeof value !== "number" || !Number.isFinite(value))
    throw new Error(`${path.join(".")} is ${JSON.stringify(value)}`);
  return [[path.join("."), value]];
}

function numbersIn(stdout: string, name: string): [string, number][] {
  try {
    const numbers = flatten(JSON.parse(stdout.trim()) as Json, []);
    if (numbers.length === 0) throw new Error("it is empty");
    return numbers;
  } catch (error) {
    const cause = `the command of ${name} must print one JSON object of numbers: ${messageOf(error).split("\n")[0]}`;
    throw new PawlError("measurement", cause + outputTail({ stdout, stderr: "" }));
  }
}

function faultsOf(name: string, numbers: [string, number][], options: Options): Fault[] {
  return numbers.map(([metric, value]) => {
    const [rule, holding] = ruleOf(name, metric, options);
    const step = (2 * Math.abs(value) + slackOf(holding, value) + 1) * (holding.direction === "higher" ? -1 : 1);
    const printed = JSON.stringify({ ...Object.fromEntries(numbers), [metric]: value + step });
    return {
      rule,
      fault: `a worse ${metric}`,
      files: {},
      options: { command: [process.execPath, "-p", "process.argv[1]", printed] },
    };
  });
}

/** A command that prints a JSON object of numbers. */
export const metrics: Source<Options> = {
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
      const [rule, holding] = ruleOf(name, metric, options);
      return {
        rule,
        file: CONFIG_FILE,
        line: 1,
        subject: metric,
        value,
        message: `${metric} is ${value}, and ${holding.direction} is better`,
      };
    });
    return { findings, examined: { metrics: numbers.length }, faults: () => faultsOf(name, numbers, options) };
  },
};
