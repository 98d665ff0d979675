import type { CommentFact, Span } from "../../src/source/facts.ts";
import type { FileHit } from "./rule.ts";

const LICENCE = /@licen[cs]e|@preserve|SPDX-License-Identifier|\bcopyright\b.*(?:\(c\)|©|\d{4})|all rights reserved/i;
const LICENCE_HEADER = /\bcopyright\b|©|\blicen[cs]ed?\b|permission is hereby granted/i;
const LONGEST_SUBJECT = 72;
const TELLING_WORDS = 4;
const CONTEXT_LINES = 6;

/** Whether a comment is a licence, which its authors may not reword. */
export function isLicence({ text, place }: CommentFact): boolean {
  return (place === "header" ? LICENCE_HEADER : LICENCE).test(text.join("\n"));
}

/** The opening words of a text. */
function opening(text: string): string {
  const characters = Array.from(
    text
      .slice(0, LONGEST_SUBJECT * 4)
      .replace(/\s+/g, " ")
      .trim(),
  );
  return characters.slice(0, LONGEST_SUBJECT).join("").trimEnd() + (characters.length > LONGEST_SUBJECT ? "…" : "");
}

/** A hit on some lines of a comment. One too short to be told from others is recognised by the code around it. */
export function commentHit(line: number, text: string[], message: (subject: string) => string): FileHit {
  const whole = text.join(" ");
  const subject = opening(whole);
  const context = (whole.match(/\w+/g)?.length ?? 0) < TELLING_WORDS ? CONTEXT_LINES : 0;
  const content: Span = [line, line + text.length - 1 + context];
  return { line, subject, content, message: message(subject) };
}

/** Tests each line of each comment but licences. */
export function lineHits(
  comments: CommentFact[],
  matches: (text: string) => boolean,
  message: (subject: string) => string,
): FileHit[] {
  return comments.flatMap((comment) => {
    const hits = comment.text.flatMap((text, at) =>
      matches(text) ? [commentHit(comment.line + at, [text], message)] : [],
    );
    return hits.length > 0 && isLicence(comment) ? [] : hits;
  });
}
