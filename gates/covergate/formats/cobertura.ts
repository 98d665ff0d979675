import { tidyPath, type FileCoverage, type Report } from "../report.ts";
import { WHOLE_LINE } from "../units.ts";
import type { Format } from "./format.ts";
import { readXml, type Attributes } from "./xml.ts";

type Line = { number: number; ran: boolean; branches: string | undefined };

/** One `<class>` as it is read. */
interface OpenClass {
  file: FileCoverage;
  hasLines: boolean;
  /** They count only if the class lists none, since Istanbul puts a function's heading here as if it were a line. */
  methodLines: Line[];
  /** The method that is open, and where its lines start in `methodLines`. */
  method?: { label: string; first: number } | undefined;
}

function lineOf(attributes: Attributes, { wants }: Report): Line {
  const branches = wants.has("branches") ? attributes.raw("condition-coverage") : undefined;
  return { number: attributes.number("number"), ran: attributes.number("hits") > 0, branches };
}

function addLine(file: FileCoverage, { number, ran, branches }: Line, report: Report): void {
  if (number === 0) return;
  file.lines.add(number, WHOLE_LINE, ran);
  const counts = branches && /\((\d+)\/(\d+)\)/.exec(branches);
  if (counts) report.countBranches(file, number, Number(counts[1]), Number(counts[2]));
}

function addMethod({ file, method, methodLines }: OpenClass, { wants, shapes }: Report): void {
  const lines = method && wants.has("functions") ? methodLines.slice(method.first) : [];
  const ran = lines.some((line) => line.ran);
  if (lines[0]) file.functions.add(lines[0].number, shapes.id(method!.label), ran);
}

/** Cobertura XML. It lists a line under both its method and its class, and a file may have several classes. */
export const cobertura: Format = {
  name: "cobertura",
  recognises: (start) => /^<coverage\b/.test(start),
  read(pieces, report) {
    let open: OpenClass | undefined;
    readXml(pieces, {
      open: {
        class(attributes) {
          open = { file: report.file(attributes.text("filename")), hasLines: false, methodLines: [] };
        },
        method(attributes) {
          const label = `${attributes.raw("name")}${attributes.raw("signature")}`;
          if (open) open.method = { label, first: open.methodLines.length };
        },
        line(attributes) {
          if (open?.method) open.methodLines.push(lineOf(attributes, report));
          else if (open) {
            open.hasLines = true;
            addLine(open.file, lineOf(attributes, report), report);
          }
        },
      },
      close: {
        method() {
          if (!open) return;
          addMethod(open, report);
          open.method = undefined;
        },
        class() {
          if (open && !open.hasLines) for (const line of open.methodLines) addLine(open.file, line, report);
          open = undefined;
        },
      },
      text: { source: (text) => report.sources.push(tidyPath(text)) },
    });
  },
  unrun: (text) => text.replace(/(?<=\bhits=["']|\bcondition-coverage=["'][^"'(]*\()\d+/g, "0"),
};
