import { askEach, planting, type Check } from "../check.ts";
import { regionsOf, type Box } from "../paint/boxes.ts";
import { grow } from "../paint/rect.ts";

function isUnseen({ isGone, style, rect, place }: Box): boolean {
  return isGone || style.css.visibility !== "visible" || regionsOf(grow(rect, 1), place).length === 0;
}

/** Endless animations that cost frames although nobody can see them. */
export const unseenAnimation: Check = {
  name: "unseen-animation",
  sabotage: planting(
    "a hidden spinner",
    `box.style.visibility = "hidden";
    box.animate({ rotate: ["0deg", "360deg"] }, { duration: 1000, iterations: Infinity });`,
  ),
  run(inspection) {
    const boxes = inspection.survey.scenery.stages.flatMap((stage) => stage.boxes);
    const unseen = boxes.filter((box) => isUnseen(box) && !box.node.name.startsWith("::")).map(({ node }) => node);
    return askEach(inspection, unseen, (element: Element) => {
      const running = element.getAnimations({ subtree: true }).filter(({ playState, effect }) => {
        const keyframes = effect as KeyframeEffect;
        return (
          playState === "running" && keyframes.target === element && keyframes.getComputedTiming().endTime === Infinity
        );
      });
      const changed = running
        .flatMap(({ effect }) => (effect as KeyframeEffect).getKeyframes().flatMap(Object.keys))
        .join();
      // It was surveyed at its start, and may bring itself into view.
      const isShown = element.checkVisibility({ visibilityProperty: true });
      const isOpaque = element.checkVisibility({ opacityProperty: true });
      const mayAppear = isOpaque ? /transform|translate|scale|left|top|right|bottom|width|height/ : /opacity/;
      const isInClearParent = element.parentElement?.checkVisibility({ opacityProperty: true }) === false;
      if (
        running.length === 0 ||
        /visibility/.test(changed) ||
        (isShown && !isInClearParent && mayAppear.test(changed))
      )
        return false;
      return "an endless animation runs on it, and nobody can see it";
    });
  },
};
