import { expect, test } from "vitest";
import { listInputs } from "./inputs.ts";

const PATHS = ["fixtures/app/a.tsx", "fixtures/app/a.test.tsx", "fixtures/app/e2e/b.tsx", "fixtures/c.tsx", "d.tsx"];
const judged = (include) => listInputs({ list: (wanted) => PATHS.filter(wanted) }, { include }).judged;

test("a folder that an include spells out is no test folder, but tests inside it are still tests", () => {
  expect(judged(undefined)).toEqual(["d.tsx"]);
  expect(judged(["**/*.tsx"])).toEqual(["d.tsx"]);
  expect(judged(["./fixtures/app/"])).toEqual(["fixtures/app/a.tsx"]);
  expect(judged(["**", "fixtures/app/**"])).toEqual(["d.tsx", "fixtures/app/a.tsx"]);
});
