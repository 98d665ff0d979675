import { memoize } from "../../../src/groups.ts";
import type { Format } from "./format.ts";
import { badRecord, eachLine } from "./pieces.ts";

const MODE = /^mode: *(?:set|count|atomic)\s*$/m;
const BLOCK = /^(.+):(\d{1,9})\.(\d{1,9}),(\d{1,9})\.(\d{1,9}) (\d{1,9}) (\d+)$/;

/** What `go test -coverprofile` writes. A block weighs as many statements as it holds. */
export const go: Format = {
  name: "go",
  recognises: (start) => start.startsWith("mode:"),
  read(pieces, report) {
    const fileNamed = memoize((name: string) => report.file(name));
    eachLine(pieces("\n"), (bytes, start, end) => {
      const text = bytes.toString("utf8", start, end);
      const found = BLOCK.exec(text);
      // Profiles that were joined with `cat` repeat their first line.
      if (!found && MODE.test(text)) return;
      if (!found) throw badRecord(text);
      const [, name, line, column, endLine, endColumn, statements, count] = found;
      const shape = { extent: Number(endLine) - Number(line), weight: Number(statements), column: Number(column) };
      if (shape.extent < 0) throw badRecord(text);
      const { lines } = fileNamed(name!);
      if (shape.weight === 0) return;
      const id = report.shapes.id(`${column} ${shape.extent} ${endColumn} ${statements}`, shape);
      lines.add(Number(line), id, Number(count) > 0);
    });
  },
  unrun: (text) => text.replace(/ \d+(?=\s*$)/gm, " 0"),
};
