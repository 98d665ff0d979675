import { join } from "node:path";
import { messageOf, PawlError } from "../errors.ts";
import { readBaselineText } from "../ratchet/store.ts";
import { createFile } from "../repo/create.ts";
import { CONFIG_FILE, type Repo } from "../repo/repo.ts";
import { combine, type Outcome, type Report } from "../report/report.ts";
import { alignedLines } from "../report/text.ts";
import { sectionFor } from "./gate-run.ts";
import { programWords } from "./invocation.ts";
import { listingsNamed, runGates } from "./run-gates.ts";
import type { Session } from "./session.ts";
import type { Request } from "./verdict.ts";

/** How to turn on each gate that is off. */
async function offers(session: Session): Promise<string[]> {
  const pawl = programWords("pawl");
  const off = session.listings.filter(({ name }) => !session.configured().includes(name));
  const gates = await Promise.all(off.filter(({ isProbe }) => !isProbe).map(({ load }) => load()));
  const rows = gates.flatMap(({ name, offer }) => (offer ? [[sectionFor(name, offer), `needs ${offer.needs}`]] : []));
  return [
    ...(rows.length > 0
      ? [`To turn on a gate, add its line to ${CONFIG_FILE} and run init again:`, ...alignedLines(rows)]
      : []),
    ...(off.some(({ isProbe }) => isProbe)
      ? [`The probes of agent runtimes are turned on the same way. To see them: ${pawl} probe list`]
      : []),
  ];
}

function firstSteps({ root, prefix, git }: Repo): string[] {
  const pawl = programWords("pawl");
  const wrote = `Wrote ${join(root, CONFIG_FILE)}.`;
  if (!git) return [`${wrote} This is no git checkout, so there is no hook, base or history. To check: ${pawl} check`];
  const owned = [CONFIG_FILE, "baselines/"].map((path) => `/${(prefix + path).replaceAll(" ", "\\ ")}`);
  return [
    `${wrote} Commit it with baselines/, then:`,
    ...alignedLines([
      [`${pawl} check`, "in CI"],
      [`${pawl} hook install`, "in each clone, to check before a push"],
    ]),
    "So that a maintainer reviews whatever loosens a gate, add these lines to CODEOWNERS:",
    ...owned.map((path) => `  ${path} @your-org/maintainers`),
  ];
}

async function detectConfig(session: Session): Promise<string> {
  const sections: string[] = [];
  for (const { name, load } of session.listings) {
    const section = await (await load()).detect?.(session.context());
    if (section !== undefined) sections.push(`  "${name}": ${section.replaceAll("\n", "\n  ")}`);
  }
  if (sections.length === 0) {
    const cause = `found no files that a gate reads in ${session.repo.root}`;
    throw new PawlError("nothing-measured", [cause, ...(await offers(session))].join("\n"));
  }
  return `{\n${sections.join(",\n")}\n}\n`;
}

function writeConfig(root: string, text: string): void {
  try {
    createFile(join(root, CONFIG_FILE), text);
  } catch (error) {
    throw new PawlError("config", `cannot write ${CONFIG_FILE}: ${messageOf(error)}`);
  }
}

/** Writes the config if it is absent and records first baselines. A gate that has one already is only checked. */
export async function init(session: Session, request: Request): Promise<Outcome> {
  const { root } = session.repo;
  const isNew = !session.hasConfig();
  if (isNew) writeConfig(root, await detectConfig(session));
  const reports: Report[] = [];
  for (const listing of listingsNamed(session.configured(), session)) {
    const flags = { ...request.flags, update: readBaselineText(root, listing.name) === undefined };
    reports.push(...(await runGates([listing], session, { ...request, flags })));
  }
  const others = await offers(session);
  if (reports.length === 0) throw new PawlError("config", [`${CONFIG_FILE} configures no gate`, ...others].join("\n"));
  return combine(reports, [...(isNew ? firstSteps(session.repo) : []), ...others]);
}
