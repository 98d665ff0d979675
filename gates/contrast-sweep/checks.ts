import type { Check } from "./check.ts";
import { duplicateId, unnamed } from "./checks/axe.ts";
import { clipped } from "./checks/clipped.ts";
import { errors } from "./checks/errors.ts";
import { fault } from "./checks/fault.ts";
import { overflow } from "./checks/overflow.ts";
import { pressed } from "./checks/pressed.ts";
import { script } from "./checks/script.ts";
import { unseenAnimation } from "./checks/unseen-animation.ts";

/** The opt-in checks, in the order in which they run. */
export const CHECKS: Check[] = [
  clipped,
  overflow,
  errors,
  unnamed,
  duplicateId,
  unseenAnimation,
  pressed,
  script,
  fault,
];
