import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, project } from "../../test/project.ts";

const FOLDER = join(CHECKOUT, "fixtures/census");
const fixture = (name) => readFileSync(join(FOLDER, name), "utf8");
const apps = readdirSync(FOLDER).filter((name) => name.endsWith(".tsx"));

test.each(apps)("each root in %s has the verdict written beside it", (name) => {
  const lines = fixture(name).split("\n");
  const expected = lines.flatMap((text) => {
    const verdict = /\/[/*] (MUTATION|READ_ONLY|UNRESOLVED)/.exec(text)?.[1];
    return verdict ? [`${verdict} ${text.trim()}`] : [];
  });
  const files = [name, "api.ts", "server.ts", "common.js"];
  const { roots } = project(Object.fromEntries(files.map((each) => [each, fixture(each)]))).json("ui-census list");
  expect(roots.map(({ verdict, line }) => `${verdict} ${lines[line - 1].trim()}`)).toEqual(expected);
});
