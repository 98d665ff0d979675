import { INERT, PURE, VALUE, WRAPS, writes } from "../flow/kit.ts";
import type { Value } from "../flow/model.ts";
import type { Behaviour } from "../config.ts";
import { FETCH } from "./http.ts";
import { EFFECT } from "./react.ts";

/** The words in which both the table of packages and a user's config describe behaviour. */
export const VOCABULARY: Record<Behaviour, Value> = {
  value: VALUE,
  inert: INERT,
  pure: PURE,
  wraps: WRAPS,
  effect: EFFECT,
  fetch: FETCH,
  write: writes("declared"),
  storage: writes("storage"),
  telemetry: writes("telemetry"),
};
