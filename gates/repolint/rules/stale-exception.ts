import type { RuleInfo } from "../rule.ts";

export const staleException: RuleInfo = {
  name: "stale-exception",
  kind: "absolute",
  wants: "Every entry under a rule's `except` still matches a finding. It is on while any rule has one.",
  fix: "Delete the exception.",
};
