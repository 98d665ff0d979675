import type { Place } from "../ratchet/model.ts";
import { markdownOf } from "./markdown.ts";
import { reportsIn, type Outcome, type Rendered, type Report, type Surroundings } from "./report.ts";
import { inert, renderText } from "./text.ts";

type Level = "error" | "warning" | "notice";

function data(text: string): string {
  return text
    .split(/\r?\n/)
    .map((line) => inert(line).replaceAll("%", "%25"))
    .join("%0A");
}

function property(text: string): string {
  return data(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

function annotation(
  level: Level,
  title: string,
  { file, line, endLine = line, message }: Place,
  prefix: string,
): string {
  return `::${level} file=${property(prefix + file)},line=${line},endLine=${endLine},title=${property(title)}::${data(message)}`;
}

function annotations({ gate, error, since, widened }: Report, prefix: string): string[] {
  const blocking = since.filter(({ blocks }) => blocks);
  return [
    ...(error === null ? [] : [`::error title=${property(`${gate} was not measured`)}::${data(error)}`]),
    ...blocking.map((moved) => annotation("error", `${gate} ${moved.rule}`, moved, prefix)),
    ...blocking.flatMap(({ rule, related = [] }) =>
      related.map((place) => annotation("warning", `${gate} ${rule}`, place, prefix)),
    ),
    ...widened
      .filter(({ blocks }) => !blocks)
      .map((moved) =>
        annotation(
          "notice",
          `${gate} ${moved.rule} was widened`,
          { ...moved, message: `${moved.message}: ${moved.reason}` },
          prefix,
        ),
      ),
  ];
}

/** Workflow commands that annotate the diff, then the text for the log, and the job's summary. */
export function renderGitHub(outcome: Outcome, { prefix }: Surroundings): Rendered {
  const own = "gates" in outcome && outcome.error !== null ? [`::error title=Pawl::${data(outcome.error)}`] : [];
  const commands = [...own, ...reportsIn(outcome).flatMap((report) => annotations(report, prefix))];
  const { stdout, stderr } = renderText(outcome, { prefix, colour: false });
  return { stdout: commands.map((line) => `${line}\n`).join("") + stdout, stderr, summary: markdownOf(outcome) };
}
