import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { spellingOnDisk } from "../../src/config/disk.ts";
import { memoize } from "../../src/groups.ts";
import { parseJson } from "../../src/json-text.ts";

/** One thing that a tool reported. */
export interface Result {
  ruleId: string;
  /** From the root. Absent for a result about no file. */
  file: string | undefined;
  line: number;
  text: string;
}

function logSchema() {
  const artifact = z.object({
    uri: z.string().optional(),
    uriBaseId: z.string().optional(),
    index: z.int().optional(),
  });
  const message = z.object({
    text: z.string().optional(),
    id: z.string().optional(),
    arguments: z.array(z.string()).optional(),
  });
  const physicalLocation = z.object({
    artifactLocation: artifact.optional(),
    region: z.object({ startLine: z.int().optional() }).optional(),
  });
  const result = z.object({
    ruleId: z.string().optional(),
    ruleIndex: z.int().optional(),
    rule: z.object({ id: z.string().optional(), index: z.int().optional() }).optional(),
    kind: z.string().default("fail"),
    baselineState: z.string().optional(),
    suppressions: z.array(z.object({ status: z.string().default("accepted") })).nullish(),
    message,
    locations: z.array(z.object({ physicalLocation: physicalLocation.optional() })).optional(),
  });
  const rule = z.object({ id: z.string(), messageStrings: z.record(z.string(), message).optional() });
  const notes = z.array(z.object({ message })).default([]);
  const run = z.object({
    tool: z.object({ driver: z.object({ name: z.string(), rules: z.array(rule).default([]) }) }),
    invocations: z
      .array(
        z.object({
          executionSuccessful: z.boolean(),
          toolExecutionNotifications: notes,
          toolConfigurationNotifications: notes,
        }),
      )
      .default([]),
    originalUriBaseIds: z.record(z.string(), artifact).default({}),
    artifacts: z.array(z.object({ location: artifact.optional() })).default([]),
    results: z.array(result, { error: "a run with no results did not finish" }),
  });
  return z.object({ version: z.literal("2.1.0"), runs: z.array(run).min(1, "there are no runs") });
}

type Run = z.output<ReturnType<typeof logSchema>>["runs"][number];
type RawResult = Run["results"][number];
type Descriptor = Run["tool"]["driver"]["rules"][number];
type Artifact = Run["originalUriBaseIds"][string];

function uriOf({ uri = "", uriBaseId }: Artifact, run: Run, depth = 0): string {
  const base =
    uriBaseId === undefined || depth > 8 || uri.startsWith("file:") ? undefined : run.originalUriBaseIds[uriBaseId];
  return (base ? uriOf(base, run, depth + 1).replace(/[^/]$/, "$&/") : "") + uri;
}

function uriOfResult(result: RawResult, run: Run): string | undefined {
  const named = result.locations?.[0]?.physicalLocation?.artifactLocation;
  const artifact = named?.uri === undefined ? run.artifacts[named?.index ?? -1]?.location : named;
  return artifact && uriOf(artifact, run);
}

function fileAt(uri: string, root: string): string {
  const url = uri.startsWith("file:") && uri.replace(/%(?![\da-f]{2})/gi, "%25");
  const whole = resolve(root, url ? fileURLToPath(url) : unescapeUrl(uri.replaceAll("\\", "/")));
  const isOutside = (path: string): boolean => path.startsWith(`..${sep}`) || isAbsolute(path);
  let path = relative(root, whole);
  // A tool may have reached the root through a link, as /tmp is on macOS.
  if (isOutside(path) && existsSync(whole)) path = relative(root, realpathSync(whole));
  // A key that holds a path of one machine would be new on every other.
  if (isOutside(path)) throw new Error(`${uri} is outside the root; make the log in this checkout`);
  return spellingOnDisk(root, path.replaceAll(sep, "/"));
}

function textOf({ id = "", text, arguments: values }: RawResult["message"], rule: Descriptor | undefined): string {
  const template = text ?? rule?.messageStrings?.[id]?.text ?? id;
  return values ? template.replace(/\{(\d+)\}/g, (hole, at: string) => values[Number(at)] ?? hole) : template;
}

function resultsOf(run: Run, root: string): Result[] {
  const { name, rules } = run.tool.driver;
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  const fileOf = memoize((uri: string | undefined) => (uri === undefined ? undefined : fileAt(uri, root)));
  return run.results.filter(isOpen).map((result) => {
    const { id = result.ruleId, index = result.ruleIndex } = result.rule ?? {};
    const rule = rules[index ?? -1] ?? byId.get(id ?? "");
    return {
      ruleId: id ?? rule?.id ?? name,
      file: fileOf(uriOfResult(result, run)),
      line: Math.max(1, result.locations?.[0]?.physicalLocation?.region?.startLine ?? 1),
      text: textOf(result.message, rule),
    };
  });
}

function isOpen({ kind, baselineState, suppressions }: RawResult): boolean {
  const suppressed = Boolean(suppressions?.length) && suppressions!.every(({ status }) => status === "accepted");
  return !["pass", "notApplicable", "informational"].includes(kind) && baselineState !== "absent" && !suppressed;
}

/** The open results of a SARIF 2.1.0 log. It throws if the log is none, or says that its tool failed. */
export function readResults(text: string, root: string): Result[] {
  const parsed = logSchema().safeParse(parseJson(text));
  if (!parsed.success)
    throw new Error(`${z.core.toDotPath(parsed.error.issues[0]!.path)}: ${parsed.error.issues[0]!.message}`);
  return parsed.data.runs.flatMap((run) => {
    const failed = run.invocations.find(({ executionSuccessful }) => !executionSuccessful);
    const [note] = failed ? [...failed.toolExecutionNotifications, ...failed.toolConfigurationNotifications] : [];
    if (failed) throw new Error(`${run.tool.driver.name} says that it failed${note ? `: ${note.message.text}` : ""}`);
    return resultsOf(run, root);
  });
}
