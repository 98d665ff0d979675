import { digest } from "../repo/cache.ts";
import type { Facts } from "./facts.ts";

/** The part of the facts that the import graph needs. */
export type Wiring = Pick<Facts, "links" | "sites">;

/** Facts as one line of text, in three parts of JSON so that a reader can leave some unparsed. */
export function pack({ links, sites, ...rest }: Facts): string {
  return `${JSON.stringify(links)}\t${JSON.stringify(sites)}\t${JSON.stringify(rest)}`;
}

/** Only the links and their sites. */
export function unpackWiring(packed: string): Wiring {
  const [links, sites] = packed.split("\t", 2);
  return { links: JSON.parse(links!) as Facts["links"], sites: JSON.parse(sites!) as Facts["sites"] };
}

/** All of the facts. */
export function unpack(packed: string): Facts {
  return Object.assign(JSON.parse(packed.slice(packed.lastIndexOf("\t") + 1)) as Facts, unpackWiring(packed));
}

/** A short digest of the links. */
export function linksId(packed: string): string {
  return digest(packed.slice(0, packed.indexOf("\t"))).slice(0, 16);
}
