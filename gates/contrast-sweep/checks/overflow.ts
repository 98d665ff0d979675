import { planting, type Check } from "../check.ts";
import type { Box } from "../paint/boxes.ts";
import { intersect, widthOf } from "../paint/rect.ts";

/** A page that scrolls sideways, by the outermost elements that stick out. */
export const overflow: Check = {
  name: "overflow",
  sabotage: planting(
    "an element wider than the page",
    `dialog.close();
    document.documentElement.append(box);
    document.documentElement.style.overflow = "auto";
    box.style.width = "200vw";`,
  ),
  async run({ page, survey }) {
    const excess = await page.evaluate(() => {
      const root = document.documentElement;
      const scrolling = [root, document.body]
        .map((each) => getComputedStyle(each).overflowX)
        .find((each) => each !== "visible");
      const { scrollWidth, clientWidth } = document.scrollingElement ?? root;
      return /hidden|clip/.test(scrolling ?? "") ? 0 : scrollWidth - clientWidth;
    });
    if (excess <= 1) return [];
    const stage = survey.scenery.stages[0]!;
    const sticksOut = (box: Box | undefined): boolean => {
      const rect = box?.place.space === stage.page ? intersect(box.rect, box.place.clip) : undefined;
      return rect !== undefined && widthOf(rect) > 0 && (rect.right > widthOf(stage.page.port) + 1 || rect.left < -1);
    };
    const culprits = stage.boxes.filter(
      (box) => sticksOut(box) && !sticksOut(box.parent) && !box.node.name.startsWith("::"),
    );
    const message = `the page scrolls sideways by ${excess} px`;
    return culprits.length > 0 ? culprits.map(({ node }) => ({ about: node, message })) : [{ about: "html", message }];
  },
};
