import { chmodSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { initialised, project, since } from "../../test/project.ts";
import { complex, withRules } from "../../test/samples.ts";

const WIDEN = ["repolint", "--update", "--allow-widen", "--reason", "agreed"];
const PATHS = '{\n  // aliases\n  "compilerOptions": { "paths": { "@/*": ["./*"] } },\n}\n';
const SHOP = {
  "a.ts": 'import { b } from "@/Zoë b";\n\nexport const a = () => b();\n// FIXME\n',
  "Zoë b.ts": 'import { a } from "@/a";\nexport const b = () => a();\n',
  "my gen/g.ts": "// FIXME\n",
  "tsconfig.json": PATHS,
  ".gitattributes": '"my gen/**" linguist-generated\n',
};
const CLEAN = ["Zoë b.ts:1 cycle", "a.ts:1 cycle", "a.ts:4 marker"];

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const found = ({ findings }) => findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`);
const isWindows = process.platform === "win32";

describe("files as people save them", () => {
  test.skipIf(isWindows)(
    "a BOM, CRLF, a lone CR and a linked tsconfig give the clean result, on disk and in a SHA-256 commit",
    () => {
      const saved = Object.entries({ ...SHOP, "base.json": PATHS }).map(([path, text]) => [
        path,
        `\ufeff${text.replaceAll("\n", path === "a.ts" ? "\r" : "\r\n")}`,
      ]);
      const repo = project(Object.fromEntries(saved)).write({ "tsconfig.json": null, ".git": null });
      symlinkSync("base.json", repo.path("tsconfig.json"));
      symlinkSync(".", repo.path("loop"));
      repo.git("init", "-q", "--object-format=sha256");
      repo.git("config", "core.autocrlf", "input");
      repo.commit();
      expect([found(repo.json("repolint")), found(repo.json("repolint --rev HEAD"))]).toEqual([CLEAN, CLEAN]);
    },
  );

  test.each([
    ["tsconfig.json", utf16(PATHS), "is needed, but it is not UTF-8 text"],
    [".gitignore", utf16("out\n"), "is needed, but it is not UTF-8 text"],
    [".gitattributes", utf16("out\n"), "is needed, but it is not UTF-8 text"],
    ["package.json", "[".repeat(100_000), "nests deeper than the limit of 500 levels"],
  ])("a %s that cannot be understood is named", (path, content, cause) => {
    expect(project({ ...SHOP, [path]: content }).json("repolint")).toMatchObject({
      code: 2,
      error: `${path} ${cause}`,
    });
  });

  test("source that cannot be understood names its cause, and makes no orphans of what it uses", () => {
    const { findings } = project({
      "latin.ts": Buffer.from("const café = 1;", "latin1"),
      "large.ts": `x = [${"1,\n".repeat(3_000_000)}]`,
      "wide.ts": utf16('import { used } from "./used";'),
      "used.ts": "export const used = 1;\n",
      "test/package.json": utf16("{}"),
      "go.mod": `${"\n".repeat(200_000)}module shop\n`,
      "main.go": 'package main\rimport "shop/internal/x"\rfunc main() { x.A() }',
      "internal/x/x.go": "package x\nfunc A() {}\n",
    }).json("repolint");
    expect(findings.map(({ file, message }) => `${file}: ${message.replace(/^.*?: |;.*/g, "")}`)).toEqual([
      "large.ts: it is larger than the limit of 8 MiB for source",
      "latin.ts: it is not UTF-8 text",
      "main.go: Go does not take a lone CR for the end of a line",
      "wide.ts: it is not UTF-8 text",
    ]);
  });

  test.skipIf(isWindows)("a checkout whose git does not work is not taken for a plain folder", () => {
    const repo = project(SHOP);
    expect(repo.json("repolint", { env: { PATH: "" } }).error).toContain("git cannot be started");
    repo.write({ ".git": null }).write({ ".git": "gitdir: gone\n" });
    expect(repo.json("repolint").error).toContain("not a git repository");
  });

  test.runIf(process.getuid?.())("a folder that cannot be listed is named", () => {
    const repo = project({ ...SHOP, "shut/a.ts": "" });
    chmodSync(repo.path("shut"), 0);
    const { error } = repo.json("repolint");
    chmodSync(repo.path("shut"), 0o700);
    expect(error).toContain("could not open directory 'shut/'");
  });

  test.skipIf(isWindows)("a folder that has moved and left a link behind is read once, before it is staged", () => {
    const repo = project({ "src/deep/a.ts": "// FIXME\n" });
    repo.commit();
    symlinkSync("real", repo.move("src", "real").path("src"));
    expect(found(repo.json("repolint"))).toEqual(["real/deep/a.ts:1 marker"]);
  });

  test("a declaration file is unparsed only if it leaves no tree", () => {
    const lax = 'declare module "*.md" {\n  declare const page: string; // FIXME\n}\n';
    const repo = project({ "lax.d.ts": lax, "broken.d.ts": "type A = 1;\nconst = ;\n" });
    expect(found(repo.json("repolint"))).toEqual(["broken.d.ts:2 unparsed", "lax.d.ts:2 marker"]);
  });

  test("an exclusion that matches nothing is shown, and holds", () => {
    const config = withRules({ marker: { exclude: ["docs"] } }, { exclude: ["legacy"] });
    const { code, stdout } = project({ "a.ts": "", "docs/a.md": "", ...config }).run("repolint");
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/Exclusions that match no file.*\n.*\n\s*exclude +legacy\n(?!.*docs)/),
    ]);
  });
});

describe("debt does not leave unseen", () => {
  test.skipIf(isWindows)("a baselined file that becomes ignored, a link or another repository's is a widening", () => {
    const paths = ["deleted.ts", "ignored.ts", "link.ts", "sub/a.ts"];
    const repo = initialised({ "keep.ts": "", ...Object.fromEntries(paths.map((path) => [path, "// FIXME\n"])) });
    repo.git("rm", "-q", "--cached", ...paths);
    repo.write({ ".gitignore": "ignored.ts\ndeleted.ts\n", "deleted.ts": null, "link.ts": null });
    symlinkSync("keep.ts", repo.path("link.ts"));
    repo.git("init", "-q", "sub");
    expect(since(repo.json(WIDEN))).toEqual(paths.map((path, at) => `${at ? "worse" : "gone"} marker ${path} FIXME`));
    expect(repo.baseline().widenings.map(({ exemption }) => exemption)).toEqual([
      "ignored",
      "a link",
      "part of another repository",
    ]);
    // Another clone lacks the ignored file.
    expect(repo.write({ "ignored.ts": null }).run("repolint --frozen").code).toBe(0);
  });

  test("a file renamed while it does not parse keeps its entries, and cannot grow", () => {
    const text = complex("total", 34);
    const repo = initialised({ "a.ts": text, "c.ts": complex("other", 33) });
    repo.write({ "a.ts": null, "c.ts": null, "b.ts": `${text}const = ;\n` });
    expect(since(repo.json(WIDEN))).toEqual(["new unparsed b.ts", "gone complexity c.ts other"]);
    repo.edit("b.ts", (broken) => `${broken}more();\n`);
    expect(repo.json("repolint")).toMatchObject({ code: 1, since: [{ rule: "unparsed", before: 36, after: 37 }] });
    expect(repo.write({ "b.ts": text }).json("repolint")).toMatchObject({ code: 0, since: [{ change: "moved" }, {}] });
  });
});
