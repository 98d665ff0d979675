import { project } from "./project.ts";

/** A source of that many lines, each a statement. */
export const statements = (count) => Array.from({ length: count }, (_, at) => `run(${at});\n`).join("");

/** An lcov report. Each file is a string with a character for each line: `x` ran, `-` did not, a space is no code. */
export const lcov = (files) =>
  Object.entries(files)
    .map(([name, marks]) => {
      const lines = [...marks].map((mark, at) => (mark === " " ? "" : `DA:${at + 1},${mark === "x" ? 1 : 0}\n`));
      return `SF:${name}\n${lines.join("")}end_of_record\n`;
    })
    .join("");

/** Sources with the report that they would have. */
export const covered = (files) => ({
  ...Object.fromEntries(Object.entries(files).map(([name, marks]) => [name, statements(marks.length)])),
  "coverage/lcov.info": lcov(files),
});

/** A repository with these sources and their report, and no floors yet. */
export const unrecorded = (files, covergate = {}, more = {}) =>
  project({ ".gitignore": "coverage/\n", "pawl.json": { covergate }, ...covered(files), ...more });

/** The same with its floors recorded and committed. */
export function floored(files, covergate = {}, more = {}) {
  const repo = unrecorded(files, covergate, more);
  const { code, output } = repo.run("covergate --update");
  if (code !== 0) throw new Error(`covergate --update failed: ${output}`);
  repo.commit();
  return repo;
}

/** Marks for a file of which so many lines ran. */
export const share = (ran, total) => "x".repeat(ran).padEnd(total, "-");
