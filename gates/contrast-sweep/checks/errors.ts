import { planting, type Check } from "../check.ts";

/** Exceptions and rejections that nothing caught. */
export const errors: Check = {
  name: "errors",
  sabotage: planting("an uncaught error", `reportError(new Error("planted"));`),
  run({ tab }) {
    const lines = tab.traffic.errors.map(
      ({ name, message }) => tab.run.redact(`${name || "Error"}: ${message}`).split("\n")[0]!,
    );
    // Addresses and numbers differ from run to run.
    const bySubject = new Map(
      lines.map((line) => [
        line
          .replace(/\w+:\/\/\S+/g, "URL")
          .replace(/\w*\d\w*/g, "N")
          .slice(0, 120),
        line,
      ]),
    );
    return [...bySubject].map(([about, line]) => ({ about, message: `uncaught ${line.slice(0, 300)}` }));
  },
};
