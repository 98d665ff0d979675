import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, PawlError } from "../errors.ts";
import { readBaselineText } from "../ratchet/store.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import { combine, type Outcome, type Report } from "../report/report.ts";
import { listingsNamed, runGates } from "./run-gates.ts";
import type { Session } from "./session.ts";
import type { Request } from "./verdict.ts";

async function detectConfig(session: Session): Promise<string> {
  const sections: string[] = [];
  for (const { name, load } of session.listings) {
    const section = await (await load()).detect?.(session.context());
    if (section !== undefined) sections.push(`  "${name}": ${section.replaceAll("\n", "\n  ")}`);
  }
  if (sections.length === 0)
    throw new PawlError("nothing-measured", `found no files that a gate reads in ${session.repo.root}`);
  return `{\n${sections.join(",\n")}\n}\n`;
}

function writeConfig(root: string, text: string): void {
  try {
    writeFileSync(join(root, CONFIG_FILE), text, { flag: "wx" });
  } catch (error) {
    throw new PawlError("config", `cannot write ${CONFIG_FILE}: ${messageOf(error)}`);
  }
}

/** Writes the config if it is absent and records first baselines. A gate that has one already is only checked. */
export async function init(session: Session, request: Request): Promise<Outcome> {
  const { root } = session.repo;
  const notes: string[] = [];
  if (!session.hasConfig()) {
    writeConfig(root, await detectConfig(session));
    const owned = [CONFIG_FILE, "baselines/"].map(
      (path) => `  /${(session.repo.prefix + path).replaceAll(" ", "\\ ")} @your-org/maintainers`,
    );
    notes.push(
      `Wrote ${join(root, CONFIG_FILE)}. Commit it with baselines/, and run \`pawl check\` in CI.`,
      "So that a maintainer reviews whatever loosens a gate, add these lines to CODEOWNERS:",
      ...owned,
    );
    const others = session.listings.map(({ name }) => name).filter((name) => !session.configured().includes(name));
    notes.push(`To turn on another gate (${others.join(", ")}), give it a section and run \`pawl init\` again.`);
  }
  const reports: Report[] = [];
  for (const listing of listingsNamed(session.configured(), session)) {
    const flags = { ...request.flags, update: readBaselineText(root, listing.name) === undefined };
    reports.push(...(await runGates([listing], session, { ...request, flags })));
  }
  if (reports.length === 0) throw new PawlError("config", `${CONFIG_FILE} configures no gate`);
  return combine(reports, notes);
}
