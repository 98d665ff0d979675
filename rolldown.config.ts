import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin, type RolldownOptions } from "rolldown";

const manifest = JSON.parse(readFileSync("package.json", "utf8")) as Record<
  "bin" | "dependencies" | "peerDependencies",
  object
>;

/** Changes whenever what Pawl computes may, so that no build trusts another's cache. */
function buildId(): string {
  const sources = ["src", "gates"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
  );
  const inputs = [...sources.filter((path) => /(?<!\.test)\.ts$/.test(path)).toSorted(), "package.json"];
  return hash("sha1", inputs.map((path) => readFileSync(path, "utf8")).join("\0"));
}

/** Bundled libraries ask that their licences go with them. */
function licences(): Plugin {
  return {
    name: "licences",
    generateBundle() {
      const folders = new Set(
        [...this.getModuleIds()].flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []),
      );
      const texts = [...folders].toSorted().flatMap((folder) =>
        readdirSync(folder)
          .filter((name) => /^licen[cs]e/i.test(name))
          .map((name) => `${folder.replace(/^.*node_modules./, "")}\n\n${readFileSync(join(folder, name), "utf8")}`),
      );
      this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.txt", source: texts.join("\n\n") });
    },
  };
}

const GRAMMARS = ["web-tree-sitter", "tree-sitter-go"];

/** Copies the wasm files beside the parser process. As a dependency, the grammar's package can start a compiler. */
function grammars(): Plugin {
  return {
    name: "grammars",
    generateBundle() {
      for (const name of GRAMMARS) {
        const copies = { [`${name}.wasm`]: `${name}.wasm`, LICENSE: `${name}.LICENSE.txt` };
        for (const [from, fileName] of Object.entries(copies))
          this.emitFile({ type: "asset", fileName, source: readFileSync(join("node_modules", name, from)) });
      }
    },
  };
}

const shared = {
  platform: "node",
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter((name) => name !== "zod"),
  // jsonc-parser's `main` is a UMD file whose requires a bundler cannot follow.
  resolve: { mainFields: ["module", "main"] },
  transform: { target: "node20", define: { PAWL_BUILD: JSON.stringify(buildId()) } },
} satisfies RolldownOptions;

const minify = !process.env.PAWL_DEBUG;

export default defineConfig([
  {
    ...shared,
    input: {
      ...Object.fromEntries(Object.keys(manifest.bin).map((name) => [name, `bin/${name}.ts`])),
      "stale-draft-forge": "probes/stale-draft/forge-process.ts",
    },
    plugins: [licences()],
    // The commands are CommonJS, which Node 20 loads about 20 ms sooner.
    output: {
      dir: "dist",
      cleanDir: true,
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "chunk-[name].cjs",
      minify,
    },
  },
  {
    ...shared,
    input: {
      index: "bin/index.ts",
      kernel: "src/kernel/index.ts",
      probe: "probes/harness/index.ts",
      "parser-process": "src/source/parser-process.ts",
      "phase-process": "probes/harness/phase-process.ts",
      "runtime-resume-probe": "probes/runtime-resume/probe.ts",
      "stale-draft-probe": "probes/stale-draft/probe.ts",
    },
    plugins: [grammars()],
    // tree-sitter's loader holds an `eval` for inline scripts, of which the Go grammar has none.
    checks: { eval: false },
    output: { dir: "dist", chunkFileNames: "chunk-[name].js" },
  },
]);
