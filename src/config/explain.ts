import { closest } from "fastest-levenshtein";
import * as z from "zod";

/** "did you mean …?" with the nearest of the known names. */
export function suggest(name: string, known: string[]): string {
  if (known.length === 0) return "none is expected here";
  const nearest = closest(
    name.toLowerCase(),
    known.map((each) => each.toLowerCase()),
  );
  return `did you mean "${known.find((each) => each.toLowerCase() === nearest)}"?`;
}

/** Words an unknown key while its object's schema is still at hand. */
export function unknownKeyMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
  const known = Object.keys(issue.inst.shape);
  return issue.keys.map((key) => `unknown key "${key}"; ${suggest(key, known)}`).join(" ");
}

/** One problem with a config value. */
export interface Problem {
  path: PropertyKey[];
  message: string;
}

/** Flattens issues. Of a union's alternatives, the one that the value's type selects is the one to explain. */
export function problemsOf(issues: z.core.$ZodIssue[], prefix: PropertyKey[]): Problem[] {
  return issues.flatMap((issue): Problem[] => {
    const path = [...prefix, ...issue.path];
    const isMismatch = ({ code, path: inner }: z.core.$ZodIssue): boolean =>
      inner.length === 0 && (code === "invalid_type" || code === "invalid_value");
    const meant = issue.code === "invalid_union" ? issue.errors.find((option) => !option.some(isMismatch)) : undefined;
    if (meant) return problemsOf(meant, path);
    const key = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
    return [{ path: [...path, ...key], message: issue.message }];
  });
}
