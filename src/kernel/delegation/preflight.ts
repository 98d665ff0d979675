import { KernelError } from "../errors.ts";
import { overlaps } from "../tools/grant.ts";
import type { Opening } from "./records.ts";

function dependantsOf(items: Opening[]): Map<string, Opening[]> {
  const dependants = new Map<string, Opening[]>();
  for (const { id } of items) {
    if (dependants.has(id)) throw new KernelError("fleet.duplicate_id", `two items are named ${id}`);
    dependants.set(id, []);
  }
  for (const item of items) {
    for (const id of item.dependsOn) {
      if (!dependants.has(id)) throw new KernelError("fleet.unknown_dependency", `${item.id} depends on unknown ${id}`);
      dependants.get(id)!.push(item);
    }
  }
  return dependants;
}

function upstreamFirst(items: Opening[], dependants: Map<string, Opening[]>): Opening[] {
  const unmet = new Map(items.map((item) => [item, item.dependsOn.length]));
  const sorted = items.filter((item) => unmet.get(item) === 0);
  for (const { id } of sorted) {
    for (const next of dependants.get(id)!) {
      unmet.set(next, unmet.get(next)! - 1);
      if (unmet.get(next) === 0) sorted.push(next);
    }
  }
  if (sorted.length === items.length) return sorted;
  const stuck = items.filter((item) => unmet.get(item)! > 0).map(({ id }) => id);
  throw new KernelError("fleet.cycle", `these items are in or behind a cycle: ${stuck.join(", ")}`);
}

function checkWriters(sorted: Opening[]): void {
  const writers: Opening[] = [];
  // For each item, one bit for every writer that is sure to end before it starts, and its own.
  const ordered = new Map<string, bigint>();
  for (const item of sorted) {
    let before = item.dependsOn.reduce((bits, id) => bits | ordered.get(id)!, 0n);
    if (item.grant.length > 0) {
      const rival = writers.find(({ grant }, at) => overlaps(grant, item.grant) && !((before >> BigInt(at)) & 1n));
      if (rival) throw new KernelError("fleet.overlap", `${rival.id} and ${item.id} could write one path at once`);
      before |= 1n << BigInt(writers.push(item) - 1);
    }
    ordered.set(item.id, before);
  }
}

/** Refuses items that cannot run safely. Otherwise gives the length of the longest chain that waits for each. */
export function preflight(items: Opening[]): Map<string, number> {
  const dependants = dependantsOf(items);
  const sorted = upstreamFirst(items, dependants);
  checkWriters(sorted);
  const chains = new Map<string, number>();
  for (const { id } of sorted.toReversed()) {
    const longest = dependants.get(id)!.reduce((most, next) => Math.max(most, chains.get(next.id)! + 1), 0);
    chains.set(id, longest);
  }
  return chains;
}
