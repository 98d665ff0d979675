import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { CHECKOUT, project, Project, scratch } from "./project.ts";

const PNPM = join(CHECKOUT, "node_modules/pnpm/bin/pnpm.cjs");
const FILES = {
  "web/package.json": { name: "web", private: true },
  "web/src/a.ts": "export const a = 1;\n",
  ".gitignore": "node_modules\n",
};

function succeed(repo, program, args, cwd = ".") {
  // Behind a proxy, a package manager cannot reach the registry without these.
  const env = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };
  const { code, stdout, output } = repo.exec(program, args, { cwd, env });
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${output}`);
  return stdout;
}

/** This checkout's files as a new repository, so that nothing is built in place while other tests run. */
function sourceCopy() {
  const files = succeed(new Project(CHECKOUT), "git", [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]).split("\0");
  const copy = project();
  for (const file of files) if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), copy.path(file));
  return copy;
}

function tarball({ built = true } = {}) {
  const copy = sourceCopy();
  if (built) cpSync(join(CHECKOUT, "dist"), copy.path("dist"), { recursive: true });
  const folder = scratch();
  // npm 10 runs `prepare` even under --ignore-scripts, so its shell is one that does nothing.
  const flags = ["--script-shell=true", "--silent", "--pack-destination", folder];
  return join(folder, succeed(copy, "npm", ["pack", ...flags]).trim());
}

function expectWorks(repo) {
  const run = (name, ...args) => repo.exec(repo.path(`web/node_modules/.bin/${name}`), args, { cwd: "web" });
  expect(run("pawl", "init")).toMatchObject({ code: 0, stderr: "" });
  expect(repo.baseline().entries).toMatchObject([{ rule: "orphan", file: "web/src/a.ts" }]);
  repo.write({ "web/src/b.ts": "// FIXME\n" });
  const { status, next } = JSON.parse(repo.exec("npx", ["--no", "--", "repolint", "--json"], { cwd: "web" }).stdout);
  expect(status).toBe("broken");
  expect(repo.exec("sh", ["-c", next[0].command], { cwd: "web" }).stdout).toContain("Wrote baselines/repolint.json");
  const library = 'import("pawl-gates").then((pawl) => console.log(typeof pawl.parseBaseline))';
  expect(succeed(repo, "node", ["-e", library], "web")).toBe("function\n");
  const entries = 'for (const name of ["kernel", "probe"]) import(`pawl-gates/${name}`)';
  succeed(repo, "node", ["-e", entries], "web");
  expect(run("runtime-resume", "--arm", "first-turn").code).toBe(0);
  expect(repo.has("web/node_modules/pawl-gates/dist/types/bin/index.d.ts")).toBe(true);
}

describe.skipIf(process.platform === "win32")(
  "it installs into web/ of a repository whose root has no package.json",
  { timeout: 600_000 },
  () => {
    test("from the tarball with npm, scripts disabled", () => {
      const repo = project(FILES);
      succeed(repo, "npm", ["install", "--ignore-scripts", "--prefer-offline", tarball()], "web");
      expectWorks(repo);
    });

    test("from the tarball with pnpm, scripts disabled", () => {
      const repo = project(FILES);
      succeed(repo, "node", [PNPM, "add", "--ignore-scripts", "--store-dir", scratch(), tarball()], "web");
      expectWorks(repo);
    });

    test("from files that were never built, where `pawl` says so", () => {
      const repo = project(FILES);
      succeed(repo, "npm", ["install", "--ignore-scripts", "--prefer-offline", tarball({ built: false })], "web");
      expect(repo.exec("npx", ["--no", "--", "pawl", "init"], { cwd: "web" })).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("without its build script"),
      });
    });

    test("from a git URL", () => {
      const source = sourceCopy();
      source.commit();
      const repo = project(FILES);
      succeed(repo, "npm", ["install", "--prefer-offline", `git+${pathToFileURL(source.root)}`], "web");
      expectWorks(repo);
    });
  },
);
