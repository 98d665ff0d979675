import { CONTRACTS } from "./contracts.ts";
import type { LintRule, RuleInfo } from "./rule.ts";
import { banner } from "./rules/banner.ts";
import { commentedCode } from "./rules/commented-code.ts";
import { complexity } from "./rules/complexity.ts";
import { cycle } from "./rules/cycle.ts";
import { errorText } from "./rules/error-text.ts";
import { essay } from "./rules/essay.ts";
import { fileSize } from "./rules/file-size.ts";
import { functionSize } from "./rules/function-size.ts";
import { layering } from "./rules/layering.ts";
import { marker } from "./rules/marker.ts";
import { narrative } from "./rules/narrative.ts";
import { orphan } from "./rules/orphan.ts";
import { privateWord } from "./rules/private-word.ts";
import { staleException } from "./rules/stale-exception.ts";
import { unparsed } from "./rules/unparsed.ts";

/** The rules that another rule's options turn on. */
export const DERIVED_RULES: RuleInfo[] = [privateWord, staleException];

/** The built-in rules on facts and on the import graph. */
export const RULES: LintRule[] = [
  fileSize,
  functionSize,
  complexity,
  essay,
  banner,
  narrative,
  commentedCode,
  marker,
  errorText,
  orphan,
  cycle,
  layering,
  unparsed,
];

/** Every rule that `rules` in the config may name. */
export const NAMED_RULES = [...RULES, ...CONTRACTS];
