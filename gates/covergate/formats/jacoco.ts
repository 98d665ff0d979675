import type { FileCoverage } from "../report.ts";
import { WHOLE_LINE } from "../units.ts";
import type { Format } from "./format.ts";
import { readXml, type Attributes } from "./xml.ts";

/** JaCoCo XML. A line ran if any of its instructions did, and a path starts at its package. */
export const jacoco: Format = {
  name: "jacoco",
  recognises: (start) => /^<report\b/.test(start),
  read(pieces, report) {
    const { wants, shapes } = report;
    let groups: string[] = [];
    let folder = "";
    let file: FileCoverage | undefined;
    let owner = "";
    let method: { label: string; line: number } | undefined;
    const fileNamed = (name: string): FileCoverage => report.file(folder ? `${folder}/${name}` : name, groups);

    const line = (attributes: Attributes): void => {
      const number = attributes.number("nr");
      file?.lines.add(number, WHOLE_LINE, attributes.number("ci", 0) > 0);
      if (!wants.has("branches")) return;
      const covered = attributes.number("cb", 0);
      if (file) report.countBranches(file, number, covered, covered + attributes.number("mb", 0));
    };
    const methods: Record<string, (attributes: Attributes) => void> = {
      class(attributes) {
        owner = attributes.raw("name") ?? "";
        file = attributes.raw("sourcefilename") ? fileNamed(attributes.text("sourcefilename")) : undefined;
      },
      method: (attributes) =>
        (method = {
          label: `${owner} ${attributes.raw("name")}${attributes.raw("desc")}`,
          line: attributes.number("line", 0),
        }),
      counter(attributes) {
        if (method && attributes.raw("type") === "METHOD")
          file?.functions.add(method.line, shapes.id(method.label), attributes.number("covered") > 0);
      },
    };

    readXml(pieces, {
      open: {
        group: (attributes) => (groups = [...groups, attributes.text("name")]),
        package: (attributes) => (folder = attributes.text("name")),
        sourcefile: (attributes) => (file = fileNamed(attributes.text("name"))),
        line,
        ...(wants.has("functions") && methods),
      },
      close: { group: () => (groups = groups.slice(0, -1)), method: () => (method = undefined) },
    });
  },
  unrun: (text) =>
    text
      .replace(/(?<=\b(?:ci|covered)=["'])\d+/g, "0")
      .replace(
        /\bmb=["'](\d+)["']\s+cb=["'](\d+)["']/g,
        (_, missed, taken) => `mb="${Number(missed) + Number(taken)}" cb="0"`,
      ),
};
