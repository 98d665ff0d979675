import type { Dialect } from "./dialect.ts";
import type { Topic } from "./outline.ts";

/** What a file's facts depend on, besides its bytes. */
export interface Reading {
  dialect: Dialect;
  /** Its path shows that no rule judges it. */
  foreign: boolean;
  /** Asks for one topic of its outline instead of the usual facts. */
  topic?: Topic | undefined;
}

/** One file to be read into facts. */
export interface Job extends Reading {
  bytes: Uint8Array;
}

/** A parser process answers each batch of jobs with their facts, packed and in order. */
export type Reply = { facts: string[] } | { error: string };

/** Why a file that overflows the parser's stack has no facts. */
export const TOO_DEEP = "it nests too deeply to be parsed";
