import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { GATES } from "../bin/gates.ts";
import { referenceOf, settingsOf } from "./config-reference.ts";
import { blocksOf, PAGES, textOf } from "./manual.ts";
import { CHECKOUT, project } from "./project.ts";

const published = () => JSON.parse(project().run("pawl schema").stdout);

test("the configs in the docs, and Pawl's own, are valid for their gates and for the published schema", async () => {
  const validate = addFormats(new Ajv({ strict: false })).compile(published());
  const configs = [textOf("pawl.json"), ...PAGES.flatMap((page) => blocksOf(page, "jsonc?"))]
    .map((text) => parse(text))
    .filter((config) => GATES.some(({ name }) => config[name]));
  expect(configs.length).toBeGreaterThan(5);
  for (const config of configs) {
    expect([validate(config), validate.errors]).toEqual([true, null]);
    for (const { name, load } of GATES)
      expect((await load()).schema.safeParse(config[name] ?? {}).error).toBeUndefined();
  }
  expect(validate({ repolint: { rules: { complexity: { limt: 1 } } } })).toBe(false);
});

test("the reference of settings is the one that the schemas give, and says what each means", async () => {
  const schema = published();
  const settings = Object.values(schema.properties).flatMap((section) => settingsOf(section));
  expect(settings.filter(({ meaning }) => !meaning)).toEqual([]);
  await expect(referenceOf(schema)).toMatchFileSnapshot(join(CHECKOUT, "docs/config.md"));
});

const prose = (page) => textOf(page).replace(/^```[^]*?^```/gm, "");
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads somewhere, and the README leads to every page", () => {
  const links = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? posix.join(posix.dirname(page), path) : page,
      anchor,
    })),
  );
  const isSound = ({ target, anchor }) =>
    existsSync(join(CHECKOUT, target)) && (!anchor || anchorsOf(target).includes(anchor));
  expect(links.filter((link) => !isSound(link))).toEqual([]);
  const listed = links.filter(({ page }) => page === "README.md").map(({ target }) => target);
  expect(PAGES.filter((page) => page !== "README.md" && !listed.includes(page))).toEqual([]);
});
