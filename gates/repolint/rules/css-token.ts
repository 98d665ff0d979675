import { defineContract } from "../contract.ts";

export const cssToken = defineContract({
  name: "css-token",
  sparesTests: true,
  wants:
    "Each `var(--x)` with no fallback names a property that a stylesheet or a script assigns. Comments do not count.",
  fix: "Mend the name, assign it, or give a fallback. If a library assigns it, add an exception such as `--radix-*`.",
  options: () => ({}),
  load: async () => (await import("../contracts/css-token.ts")).cssToken,
});
