import type { FileCoverage, Report } from "../report.ts";
import { WHOLE_LINE } from "../units.ts";
import type { Format } from "./format.ts";
import { readXml, type Attributes } from "./xml.ts";

function readCondition(file: FileCoverage, line: number, attributes: Attributes, report: Report): void {
  const yes = attributes.number("truecount", 0);
  const no = attributes.number("falsecount", 0);
  // Istanbul, which alone gives a count here, means the branches taken and missed. Clover means the runs of each arm.
  if (attributes.raw("count") !== undefined) return report.countBranches(file, line, yes, yes + no);
  file.branches.add(line, report.shapes.id("true"), yes > 0);
  file.branches.add(line, report.shapes.id("false"), no > 0);
}

function readLine(file: FileCoverage, attributes: Attributes, report: Report): void {
  const line = attributes.number("num");
  const type = attributes.raw("type");
  if (type === "cond" && report.wants.has("branches")) readCondition(file, line, attributes, report);
  if (type === "cond" && attributes.raw("count") === undefined) return;
  const ran = attributes.number("count") > 0;
  if (type !== "method") file.lines.add(line, WHOLE_LINE, ran);
  else if (report.wants.has("functions"))
    file.functions.add(line, report.shapes.id(attributes.raw("signature") ?? attributes.raw("name") ?? ""), ran);
}

/** Clover XML. A file's `name` is its whole path only when it has no `path`. */
export const clover: Format = {
  name: "clover",
  recognises: (start) => /^<coverage\b[^>]*>(?:\s|<!--(?:(?!-->)[^])*-->)*<(?:test)?project\b/.test(start),
  read(pieces, report) {
    let file: FileCoverage | undefined;
    readXml(pieces, {
      open: {
        file: (attributes) => (file = report.file(attributes.text(attributes.raw("path") ? "path" : "name"))),
        line: (attributes) => file && readLine(file, attributes, report),
      },
      close: { file: () => (file = undefined) },
    });
  },
  unrun: (text) =>
    text.replace(/<line\b[^>]*>/g, (line) => {
      const arms = [...line.matchAll(/(?:true|false)count=["'](\d+)/g)].reduce(
        (sum, [, count]) => sum + Number(count),
        0,
      );
      const zeroed = line.replace(/(?<=count=["'])\d+/g, "0");
      return /\scount=/.test(line) ? zeroed.replace(/(?<=falsecount=["'])0/, String(arms)) : zeroed;
    }),
};
