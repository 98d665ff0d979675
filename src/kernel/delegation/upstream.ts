import { fairShare } from "../fair-share.ts";

const BUDGET = 8192;

/** A prompt followed by the answers that it waited for, which share 8 KiB. */
export function withUpstream(prompt: string, upstream: { id: string; answer: string }[]): string {
  const answers = upstream.map(({ answer }) => answer);
  const sections = fairShare(answers, BUDGET).map(
    (kept, at) => `Answer of ${upstream[at]!.id}${kept === answers[at] ? "" : " (cut short)"}:\n${kept}`,
  );
  return [prompt, ...sections].join("\n\n");
}
