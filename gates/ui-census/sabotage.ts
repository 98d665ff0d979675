import type { GateContext, Measurement, Sabotage } from "../../src/gate.ts";
import { readText } from "../../src/repo/snapshot.ts";
import type { Config } from "./config.ts";
import type { Census } from "./measure.ts";

const POST = '() => fetch("/planted", { method: "POST" })';

/** One fault for each rule, in or beside a file that has roots, so that any `include` covers it. */
export async function sabotages(
  config: Config,
  measurement: Measurement,
  context: GateContext,
): Promise<Sabotage<Config>[]> {
  const snapshot = await context.snapshot();
  const { roots } = (measurement as Census).ledger;
  const { file } = roots.find((root) => !root.file.endsWith(".ts")) ?? roots[0]!;
  const append = (code: string): Record<string, string> => ({ [file]: `${readText(snapshot, file)}\n${code}\n` });
  const button = (attributes: string): Record<string, string> =>
    append(`export const PawlPlanted = () => <button ${attributes} />;`);
  const faults: Sabotage<Config>[] = [
    { rule: "undeclared-mutation", fault: "a button that posts and has no id", files: button(`onClick={${POST}}`) },
    {
      rule: "undeclared-unresolved",
      fault: "a button that calls an unknown global",
      files: button("onClick={() => pawlPlanted()}"),
    },
    {
      rule: "refused-declaration",
      fault: "a computed id",
      files: button("onClick={() => {}} data-action={String(1)}"),
    },
    { rule: "unparsed", fault: "a syntax error", files: { [file.replace(/\.\w+$/, "-planted$&")]: "const = ;" } },
    {
      rule: "stale-setting",
      fault: "a read that nothing sends",
      files: {},
      config: { ...config, reads: { ...config.reads, "POST /planted": "planted" } },
    },
  ];
  if (!config.registry) return faults;
  const listed = config.registry.endsWith(".json") ? '["pawl.planted"]' : 'export default ["pawl.planted"];';
  return [
    ...faults,
    {
      rule: "registry-stray",
      fault: "an id that the registry lacks",
      files: button(`onClick={${POST}} data-action="pawl.planted"`),
    },
    { rule: "registry-orphan", fault: "a registered id that nothing declares", files: { [config.registry]: listed } },
  ];
}
