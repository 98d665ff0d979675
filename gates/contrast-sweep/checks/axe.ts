import type Axe from "axe-core";
import { PawlError } from "../../../src/errors.ts";
import { planting, type Check, type Hit, type Inspection } from "../check.ts";
import { closest } from "../paint/snapshot.ts";

// oxfmt-ignore
const NAMING = [
  "button-name", "link-name", "label", "select-name", "input-button-name", "input-image-alt", "summary-name",
  "aria-command-name", "aria-input-field-name", "aria-toggle-field-name", "aria-tab-name",
];

/** Runs in a frame: keeps the elements that break some rules, for `broken` to ask about. */
async function runAxe(rules: string[]): Promise<string[]> {
  const { axe } = window as unknown as { axe: typeof Axe };
  const known = new Set(axe.getRules().map(({ ruleId }) => ruleId));
  const { violations, incomplete } = await axe.run({
    runOnly: rules.filter((rule) => known.has(rule)),
    elementRef: true,
    iframes: false,
    preload: false,
    selectors: false,
  });
  // axe only asks for a review of ids that ARIA refers to, though they are duplicates beyond doubt.
  const nodes = [...violations, ...incomplete.filter(({ id }) => id === "duplicate-id-aria")].flatMap(
    (each) => each.nodes,
  );
  const elements = nodes.flatMap(({ element }) => element ?? []);
  Object.assign(window.pawlKept, { broken: new Set(elements) });
  return elements.map(({ localName }) => localName);
}

async function hitsOf({ tab, survey }: Inspection, rules: string[], say: (id: string) => string): Promise<Hit[]> {
  const { default: axe } = await import("axe-core").catch(() => {
    throw new PawlError(
      "config",
      "the checks unnamed and duplicate-id need axe-core; install it with `npm i -D axe-core`",
    );
  });
  const found = await tab.inFrames(async (frame) => {
    await frame.evaluate(
      `window.axe?.version === ${JSON.stringify(axe.version)} || void (() => { const define = undefined; ${axe.source}\n })()`,
    );
    return frame.evaluate(runAxe, rules);
  });
  const names = new Set(found.flat());
  const nodes = survey.scenery.stages
    .flatMap(({ sheet }) => sheet.nodes)
    .filter((node) => names.has(node.name) && closest(node, ({ name }) => name === "html"));
  const isBroken = (element: Element): boolean =>
    (window.pawlKept as { broken?: Set<Element> })?.broken?.has(element) === true;
  const answers = await Promise.all(nodes.map((node) => survey.camera.remote.call(node, isBroken)));
  return nodes.filter((_, at) => answers[at]).map((about) => ({ about, message: say(about.attributes.id ?? "") }));
}

/** Controls with no accessible name. */
export const unnamed: Check = {
  name: "unnamed",
  sabotage: planting("a button with no name", `box.append(document.createElement("button"));`),
  run: (inspection) => hitsOf(inspection, NAMING, () => "this control has no accessible name"),
};

/** Ids that several elements share. */
export const duplicateId: Check = {
  name: "duplicate-id",
  sabotage: planting("two elements with one id", `box.id = dialog.id = "pawl-planted";`),
  run: (inspection) =>
    hitsOf(
      inspection,
      ["duplicate-id", "duplicate-id-active", "duplicate-id-aria"],
      (id) => `several elements have the id "${id}"`,
    ),
};
