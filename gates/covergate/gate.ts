import { PawlError } from "../../src/errors.ts";
import type { Gate, GateContext } from "../../src/gate.ts";
import { configSchema, PROOFS, settingsOf, type Config } from "./config.ts";
import type { CoverageMeasurement } from "./measure.ts";
import { levelOf, rulesOf } from "./rules.ts";

// `covergate read` should not wait for what only the gate needs.
async function measure(config: Config, context: GateContext): Promise<CoverageMeasurement> {
  return (await import("./measure.ts")).measure(config, context);
}

/** `init` must be green on arrival, so it adds the gate only where the reports at hand can be judged. */
async function detect(config: Config, context: GateContext): Promise<string | undefined> {
  try {
    const { survey } = await measure(config, context);
    const reports = survey.reports.map(({ path }) => JSON.stringify(path));
    return `{\n  "reports": [${reports.join(", ")}],\n  "slack": 0.5\n}`;
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}

/** The gate on test coverage. */
export function covergate(): Gate<Config> {
  const schema = configSchema();
  return {
    name: "covergate",
    reads: "world",
    schema,
    rules: rulesOf,
    settings: settingsOf,
    proofs: PROOFS,
    measure,
    levelOf,
    offer: { section: {}, needs: "a coverage report from your tests" },
    detect: (context) => detect(schema.parse({}), context),
    sabotages: async (config, measurement, { root }) =>
      (await import("./sabotages.ts")).sabotagesOf(config, (measurement as CoverageMeasurement).survey, root),
    flags: [
      { usage: "--all-ranges", summary: "list every uncovered range of a path that fails" },
      {
        usage: "--platform <name>",
        summary: "with perPlatform: whose floors to use, if not this machine's",
        selects: true,
      },
    ],
    subcommands: [
      {
        usage: "read <reports...>",
        summary: "print what some reports cover, overall and for each file",
        flags: [{ usage: "--metric <name>", summary: "lines (the default), branches or functions" }],
        run: async (paths, { flags }) => (await import("./read-command.ts")).readCommand(paths, flags.metric),
      },
    ],
  };
}
