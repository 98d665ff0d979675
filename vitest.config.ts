import { defineConfig } from "vitest/config";

// These need the runtimes that `make runtimes` installs.
const RUNTIMES = ["probes/runtime-resume/adapters/*.test.ts"];

export default defineConfig(({ mode }) => ({
  define: { PAWL_BUILD: '"test"' },
  test: {
    include: mode === "runtimes" ? RUNTIMES : ["{bin,src,gates,probes,test}/**/*.test.ts"],
    exclude: mode === "runtimes" ? [] : RUNTIMES,
    setupFiles: ["test/setup.ts"],
    maxWorkers: "100%",
    // Most tests start the built command several times.
    testTimeout: 120_000,
  },
}));
