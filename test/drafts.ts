import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { Project, script } from "./project.ts";

export const OFFER = { author: "dana", at: "09:00", text: "€100" };
export const RAISED = { ...OFFER, text: "€150" };

/** Messages as the files forge keeps them. */
export const jsonLines = (...messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join("");

/** Puts a program first on a project's PATH, and gives the project. */
export function withProgram(repo, name, source) {
  const bin = new Project().write({ [name]: source });
  chmodSync(bin.path(name), 0o755);
  repo.env.PATH = bin.root + delimiter + repo.env.PATH;
  return repo;
}

/** Installs the built command as `pawl`. */
export const withPawl = (repo) =>
  withProgram(repo, "pawl", `#!${process.execPath}\nrequire(${JSON.stringify(script("pawl"))});\n`);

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
