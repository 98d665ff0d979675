import { PawlError } from "../errors.ts";
import { presentHistory } from "../history/exhibits.ts";
import { readHistories } from "../history/history.ts";
import { historyLines } from "../history/lines.ts";
import type { JsonObject } from "../json.ts";
import { baselinePath } from "../ratchet/store.ts";
import { gitFor } from "../repo/tree.ts";
import { chaptersPage } from "../report/html/page.ts";
import { inSession, type Program } from "./actions.ts";
import { formatOf, type Flags } from "./flags.ts";
import { listingsNamed } from "./run-gates.ts";
import { printAnswer } from "./terminal.ts";

/** `pawl history`. It reads only what is committed, and measures nothing. */
export function historyAction(program: Program, names: string[], flags: Flags): Promise<void> {
  if (flags.last !== undefined && !/^[1-9]\d{0,8}$/.test(flags.last))
    throw new PawlError("usage", `--last takes a number of versions, not "${flags.last}"`);
  return inSession(program, { ...flags, base: false }, async (session) => {
    gitFor("pawl history", session.repo);
    const listings = names.length > 0 ? listingsNamed(names, session) : session.listings;
    const gates = await Promise.all(listings.map(({ load }) => load()));
    const reach = { revision: session.tree.revision, last: flags.last === undefined ? undefined : Number(flags.last) };
    const histories = readHistories(session.repo, gates, reach);
    const absent = names.find((name) => !histories.some(({ gate }) => gate === name));
    if (absent !== undefined || histories.length === 0)
      throw new PawlError("nothing-measured", `no commit holds ${absent ? baselinePath(absent) : "a baseline"} yet`);
    printAnswer(
      {
        data: { gates: histories as unknown as JsonObject[] },
        lines: histories.flatMap((history) => [...historyLines(history), ""]).slice(0, -1),
        page: () => chaptersPage("Pawl history", histories.map(presentHistory)),
      },
      formatOf(flags),
    );
  });
}
