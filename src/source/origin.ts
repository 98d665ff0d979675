const LEADING_COMMENTS = /^(?:#!.*)?(?:\s*(?:\/\/.*|\/\*[^]*?(?:\*\/|$)|(["'])use \w+\1;?))*/;
const HEADER_LENGTH = 4096;

const AUTO = String.raw`(?:auto(?:matically)?[- ]?)`;
const SAYS_GENERATED = [
  /(?<![\w`'"])@generated\b/,
  new RegExp(String.raw`\bthis (?:file|code|module|source) (?:is|was|has been) (?:an? )?${AUTO}?generated\b`, "i"),
  new RegExp(String.raw`^\W*${AUTO}generated(?:\W*$|[.,:!]| (?:by|from|with|using|file|code)\b)`, "im"),
  /^\W*(?:Generated|GENERATED) (?:by|file|code|FILE|CODE)\b/m,
  /generated\b[^]{0,200}\b(?:do not|don't) (?:edit|modify)|\b(?:do not|don't) (?:edit|modify)\b[^]{0,200}generated\b/i,
];

/** Whether the comments that open a file say that a tool wrote it. */
export function hasGeneratedHeader(text: string): boolean {
  const header = LEADING_COMMENTS.exec(text.slice(0, HEADER_LENGTH))![0];
  return /generated/i.test(header) && SAYS_GENERATED.some((pattern) => pattern.test(header));
}

/** Whether a text has the long, dense lines that only a minifier writes. */
export function looksMinified(text: string, lineCount: number): boolean {
  if (text.length < 2048 || text.length < lineCount * 200) return false;
  const sample = text.slice(-HEADER_LENGTH);
  return sample.split(" ").length < sample.length * 0.15;
}
