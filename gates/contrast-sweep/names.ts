import { addTo, memoize } from "../../src/groups.ts";
import { closest, type Sheet, type TreeNode } from "./paint/snapshot.ts";

const GIVEN = ["data-testid", "data-test", "data-action", "name"];
const LANDMARKS = new Set(["header", "footer", "nav", "main", "aside", "dialog", "form", "table", "svg", "iframe"]);
const GENERATED = /^(?:css|sc|jsx|jss|svelte|astro|ng|emotion|radix|headlessui|mui|ember|data-v)-/;
const STATES = /^(?:is-|has-)|^(?:active|show|open|selected|current|focus|hover|first|last|odd|even)$/;

/** Whether a person chose this name: plain words in lower case. Hashes have digits, capitals or no vowels. */
function isChosen(name: string | undefined): name is string {
  if (!name || !/^[a-z]+(?:[-_]{1,2}[a-z]+)*$/.test(name) || GENERATED.test(name) || STATES.test(name)) return false;
  return !/[^aeiouy_-]{5}/.test(name);
}

/** An element's tag, with whatever lasts of what it is called. */
function lastingName({ name, attributes }: TreeNode): string {
  const given = GIVEN.find((each) => /^[a-z][a-z._:-]*$/i.test(attributes[each] ?? ""));
  if (given) return `${name}[${given}="${attributes[given]}"]`;
  // The id of a heading or a section is often made from its wording.
  if (isChosen(attributes.id) && !/^(?:h\d|section)$/.test(name)) return `${name}#${attributes.id}`;
  const classes = new Set(attributes.class?.split(/\s+/).filter(isChosen));
  return [name, ...[...classes].toSorted().slice(0, 3)].join(".");
}

/** The part of a key that names an element. It holds no wording, no position and no generated name. */
export function subjectOf(element: TreeNode): string {
  const own = lastingName(element);
  const isNamed = (node: TreeNode): boolean =>
    LANDMARKS.has(node.name) || (node.name !== "body" && node.name !== "html" && lastingName(node) !== node.name);
  const holder = own === element.name ? closest(element.parent, isNamed) : undefined;
  return holder ? `${lastingName(holder)} ${own}` : own;
}

/** Makes selectors that find one element today. ` >>> ` steps into a frame or a shadow root. */
export function selectorsIn(sheets: Sheet[]): (element: TreeNode) => string {
  const children = new Map<TreeNode | undefined, TreeNode[]>();
  const ids = new Map<string, TreeNode[]>();
  for (const node of sheets.flatMap(({ nodes }) => nodes)) {
    if (/^[a-z]/.test(node.name) && (node.name !== "html" || node.layout)) addTo(children, node.parent, node);
    if (node.attributes.id) addTo(ids, node.attributes.id, node);
  }
  const placesIn = memoize((parent: TreeNode | undefined) => {
    const counts = new Map<string, number>();
    const places = new Map(
      children
        .get(parent)
        ?.map((node) => [node, counts.set(node.name, (counts.get(node.name) ?? 0) + 1).get(node.name)!]),
    );
    return (node: TreeNode): string => (counts.get(node.name)! > 1 ? `:nth-of-type(${places.get(node)})` : "");
  });
  const selectorOf = memoize((node: TreeNode): string => {
    const { name, attributes, parent } = node;
    const isUnique = /^[a-z][\w-]*$/i.test(attributes.id ?? "") && ids.get(attributes.id!)!.length === 1;
    if (isUnique || name === "body" || parent?.name === "#document") {
      const outer = closest(parent, (each) => each.name === "#document" || (node.shadow !== undefined && !each.shadow));
      const host = outer?.name === "#document" ? outer.parent : outer;
      return (host ? `${selectorOf(host)} >>> ` : "") + (isUnique ? `#${attributes.id}` : name);
    }
    const named = attributes.class?.split(/\s+/).find(isChosen);
    const step = `${name}${named ? `.${named}` : ""}${placesIn(parent)(node)}`;
    return `${selectorOf(parent!)} ${node.shadow && !parent!.shadow ? ">>>" : ">"} ${step}`;
  });
  return selectorOf;
}
