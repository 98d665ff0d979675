export const OFFER = { author: "dana", at: "09:00", text: "€100" };
export const RAISED = { ...OFFER, text: "€150" };

/** Messages as the files forge keeps them. */
export const jsonLines = (...messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join("");

/** Gives a project the conversation `bike`, and a model that always accepts. */
export function withDrafts(repo, section = {}) {
  const model = { command: ["echo", "I accept"] };
  const draft = { forge: { files: "." }, model, recipes: { accept: { prompt: "Accept it." } }, ...section };
  return repo.write({ "pawl.json": { draft }, "bike.jsonl": jsonLines(OFFER) });
}

/** The words that the files forge has been given. */
export const postsIn = (repo) =>
  repo
    .read("bike.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .flatMap(({ mine, text }) => (mine ? [text] : []));
