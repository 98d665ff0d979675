import type { Fault } from "../contract.ts";
import { neighbourOf, withCode } from "../planting.ts";
import type { Sources } from "./sources.ts";

const MOST_HOSTS = 4;

/** Faults that add code to a few files, and beside them. */
export function plantIn(hosts: string[], sources: Sources, fault: string, codeFor: (path: string) => string): Fault[] {
  return hosts.slice(0, MOST_HOSTS).flatMap((host) =>
    [host, neighbourOf(host)].map((path) => ({
      fault: `${fault} in ${path}`,
      files: { [path]: withCode(path, host, sources.text(host), codeFor(path)) },
    })),
  );
}
