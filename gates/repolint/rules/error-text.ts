import { defineContract } from "../contract.ts";

export const errorText = defineContract({
  name: "error-text",
  sparesTests: true,
  wants: "No code decides by comparing or searching an error's message, which its author may reword at any time.",
  fix: "Test the error's class or code. In Go, use `errors.Is` or `errors.As`.",
  shape: () => ({}),
  load: async () => (await import("../contracts/error-text.ts")).errorText,
});
