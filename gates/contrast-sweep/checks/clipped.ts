import { planting, askEach, type Check } from "../check.ts";
import { intersect, heightOf, widthOf } from "../paint/rect.ts";
import { closest, elementOf } from "../paint/snapshot.ts";

/** Text that is cut off, with no `title` that gives the rest. */
export const clipped: Check = {
  name: "clipped",
  sabotage: planting(
    "text that is cut off",
    `box.textContent = "A planted line that is far too long";
    box.style.cssText += "; width: 60px; white-space: nowrap; overflow: hidden";`,
  ),
  run(inspection) {
    const cut = inspection.survey.judged.filter(({ text: { kind, node, box, size } }) => {
      const isCut = (line: typeof box.rect): boolean => {
        const seen = intersect(line, box.holds.flow.clip);
        return widthOf(line) - widthOf(seen) > 2 || heightOf(line) - heightOf(seen) > size / 2;
      };
      // The box of a line that ends in an ellipsis is cut already, so its element is asked.
      return kind === "run" && (node.run!.lines.some(isCut) || box.style.css["overflow-x"] === "hidden");
    });
    const untitled = cut
      .map(({ text }) => elementOf(text.node))
      .filter((node) => !closest(node, ({ attributes }) => !!attributes.title?.trim()));
    return askEach(inspection, [...new Set(untitled)], (element: HTMLElement) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const text = range.getBoundingClientRect();
      for (let up: Element | null = element; up && up !== document.body; up = up.parentElement) {
        const [{ overflowX, overflowY }, box] = [getComputedStyle(up), up.getBoundingClientRect()];
        const isWide = /hidden|clip/.test(overflowX) && (text.right > box.right + 2 || text.left < box.left - 2);
        const isTall = /hidden|clip/.test(overflowY) && text.bottom > box.bottom + 6;
        if (isWide || isTall) return "its text is cut off, and no title gives the rest";
      }
      return false;
    });
  },
};
