import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, project } from "../../test/project.ts";

const fixture = (name) => readFileSync(join(CHECKOUT, "fixtures/census", name), "utf8");

test.each(["language.tsx", "react.tsx", "clients.tsx", "stores.tsx", "indirect.tsx", "effects.tsx"])(
  "each root in %s has the verdict written beside it",
  (name) => {
    const lines = fixture(name).split("\n");
    const expected = lines.flatMap((text) => {
      const verdict = /\/[/*] (MUTATION|READ_ONLY|UNRESOLVED)/.exec(text)?.[1];
      return verdict ? [`${verdict} ${text.trim()}`] : [];
    });
    const repo = project(Object.fromEntries([name, "api.ts", "server.ts"].map((each) => [each, fixture(each)])));
    const { roots } = repo.json("ui-census list");
    expect(roots.map(({ verdict, line }) => `${verdict} ${lines[line - 1].trim()}`)).toEqual(expected);
  },
);
