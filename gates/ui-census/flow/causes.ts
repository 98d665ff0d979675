import type { Node } from "@babel/types";

/** Why an edge is open. */
export type CauseKind =
  | "package"
  | "import"
  | "global"
  | "parameter"
  | "dynamic-call"
  | "dynamic-method"
  | "dom"
  | "timer"
  | "budget";

/** An open edge. One with no `site` is placed where it is met. */
export interface Cause {
  kind: CauseKind;
  detail: string;
  site?: Node | undefined;
}

/** The classes of sink. The last three do not count by default. */
export type SinkClass =
  | "request"
  | "server-action"
  | "beacon"
  | "socket"
  | "bridge"
  | "declared"
  | "storage"
  | "telemetry"
  | "recovery";
