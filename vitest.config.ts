import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { PAWL_BUILD: '"test"' },
  test: {
    include: ["{bin,src,gates,probes,test}/**/*.test.ts"],
    setupFiles: ["test/setup.ts"],
    maxWorkers: "100%",
    // Most tests start the built command several times.
    testTimeout: 120_000,
  },
});
