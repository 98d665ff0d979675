import type { Members } from "../flow/kit.ts";
import type { Value } from "../flow/model.ts";

/** What some packages export. A default export that is not listed is the package itself. */
export interface Library {
  /** Names separated by white space. A final `*` matches any ending, and a package covers its subpaths. */
  packages: string;
  exports?: Members;
  /** What every other export is. Without it, they are open. */
  other?: Value;
}
