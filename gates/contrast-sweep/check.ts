import type { Page } from "playwright-core";
import type { TreeNode } from "./paint/snapshot.ts";
import type { Survey } from "./survey.ts";
import type { Tab } from "./tab.ts";

/** One thing that a check found, about an element or about a subject that it names itself. */
export interface Hit {
  about: TreeNode | string;
  message: string;
}

/** A page that has just been surveyed. */
export interface Inspection {
  tab: Tab;
  page: Page;
  survey: Survey;
  /** The elements of the snapshot that can be seen. */
  elements: TreeNode[];
  /** Brings a new tab to the same page, and lets something be set up before its scene. */
  replay(before: (page: Page) => Promise<unknown>): Promise<Tab>;
}

/** A fault for `pawl selfcheck`, as a script for the page. */
export interface Planting {
  fault: string;
  script: string;
}

/** A further rule that the walk over pages and scenes can judge. */
export interface Check {
  name: string;
  sabotage: Planting;
  run(inspection: Inspection): Hit[] | Promise<Hit[]>;
}

/** A fault whose script is given `box`, a white dialog above all else. */
export function planting(fault: string, body: string): Planting {
  const script = `(async () => {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    const box = dialog.appendChild(document.createElement("pawl-planted"));
    dialog.style.cssText = "all: revert";
    box.style.cssText = "display: block; padding: 20px; background: #fff; color: #000; font: 16px sans-serif";
    box.textContent = "Planted";
    dialog.showModal();
    ${body}
  })()`;
  return { fault, script };
}

/** The elements for which a function, run in the page, has something to say. */
export async function askEach<Live>(
  { survey }: Inspection,
  nodes: TreeNode[],
  ask: (live: Live) => string | false,
): Promise<Hit[]> {
  const messages = await Promise.all(nodes.map((node) => survey.camera.remote.call(node, ask)));
  return nodes.flatMap((about, at) => (messages[at] ? [{ about, message: messages[at] }] : []));
}
