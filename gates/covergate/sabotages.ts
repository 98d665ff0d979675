import { readFileSync, realpathSync } from "node:fs";
import { join, posix, resolve, sep } from "node:path";
import { matchGlobs } from "../../src/config/globs.ts";
import type { Sabotage } from "../../src/gate.ts";
import type { Edits } from "../../src/repo/overlay.ts";
import { folderOf, joinPath } from "../../src/source/resolve/paths.ts";
import { decode } from "../../src/text.ts";
import type { Config } from "./config.ts";
import { FORMATS } from "./formats/formats.ts";
import { isSource } from "./sources.ts";
import type { Survey } from "./survey.ts";

// It reads as code in every language, whichever way that language is recognised.
const UNTESTED = "const func = (a) => { a(); };\n";

/** The reports, rewritten as if no test had run. One that lies outside the tree or behind a link goes to the root. */
function unrunReports({ reports }: Survey, root: string): Edits {
  const inside = join(realpathSync(root), sep);
  return Object.fromEntries(
    reports.map(({ path, format }, at) => {
      const real = realpathSync(resolve(root, path));
      const isOwn = real.startsWith(inside) && real === join(inside, path);
      const text = FORMATS.find(({ name }) => name === format)!.unrun(decode(readFileSync(real)));
      return [isOwn ? path : `pawl-selfcheck-${at}`, text];
    }),
  );
}

/** A new source under a floor, with the paths to declare for it if every floor is a single file's. */
function untestedFile(config: Config, { files, holdersOf }: Survey): { file: string; paths: string[] } {
  const excluded = matchGlobs(config.exclude);
  const hasFloor = (file: string): boolean => holdersOf(file).length > 0;
  const held = [...files.keys()].filter(hasFloor);
  const siblings = held
    .flatMap((file) =>
      [posix.extname(file), ".js"].map((ending) => joinPath(folderOf(file), `pawl_selfcheck${ending}`)),
    )
    .filter((file) => isSource(file) && !excluded(file));
  const under = siblings.find(hasFloor);
  const file = under ?? siblings[0] ?? "pawl_selfcheck.js";
  return { file, paths: under ? config.paths : [...config.paths, `{${file},${held[0]}}`] };
}

/** Faults that are planted in the reports at hand, so that no test runs again. */
export function sabotagesOf(config: Config, survey: Survey, root: string): Sabotage<Config>[] {
  const unrun = unrunReports(survey, root);
  const { file, paths } = untestedFile(config, survey);
  const asUnrun = { ...config, run: undefined, reports: Object.keys(unrun) };
  const planted = { files: { ...unrun, [file]: UNTESTED }, config: { ...asUnrun, paths } };
  return [
    ...config.metrics.map((rule) => ({ rule, fault: "reports in which nothing ran", files: unrun, config: asUnrun })),
    { rule: "unreported", fault: `${file}, which no report lists`, ...planted },
    { rule: "changed-lines", fault: `${file}, new and untested`, ...planted },
  ];
}
