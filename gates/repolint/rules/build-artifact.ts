import { globList } from "../../../src/config/globs.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract } from "../contract.ts";

export const buildArtifact = defineContract({
  name: "build-artifact",
  wants: "Git tracks no build output and no merge leftover, and ignores the binary of each Go command.",
  fix: "Untrack it with `git rm -r --cached`, and add it to .gitignore.",
  options: () => ({ outputs: globList().optional().describe("Further files that a build makes.") }),
  proofs: { outputs: tighterWhen.more },
  everywhere: true,
  load: async () => (await import("../contracts/build-artifact.ts")).buildArtifact,
});
