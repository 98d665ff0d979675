import { planting, type Check } from "../check.ts";
import type { TreeNode } from "../paint/snapshot.ts";

const ROLES = /^(?:button|tab|menuitem\w*|switch)$/;

function isButton({ name, attributes }: TreeNode): boolean {
  return (
    name === "button" ||
    ROLES.test(attributes.role ?? "") ||
    (name === "input" && /^(?:submit|button|reset)$/.test(attributes.type ?? ""))
  );
}

/** Runs in the page: how a control and its parts look once their transitions have ended. */
function lookOf(control: Element): string {
  const shown =
    /^(?:color|background|border|box-shadow|outline|opacity|filter|transform|scale|translate|rotate|top|text-|font-weight|padding|margin|fill|stroke)/;
  for (const animation of control.getAnimations({ subtree: true }))
    if (animation instanceof CSSTransition) animation.finish();
  const parts = [control, ...Array.from(control.querySelectorAll("*")).slice(0, 8)];
  const styles = [
    ...parts.map((part) => getComputedStyle(part)),
    getComputedStyle(control, "::before"),
    getComputedStyle(control, "::after"),
  ];
  const names = Array.from(styles[0]!).filter((name) => shown.test(name));
  return styles.map((style) => names.map((name) => style.getPropertyValue(name))).join();
}

/** Enabled buttons that look the same pressed as hovered. The state is forced, so nothing is clicked. */
export const pressed: Check = {
  name: "pressed",
  sabotage: planting(
    "a button with no pressed state",
    `box.role = "button"; box.textContent = "Planted"; box.style.cssText = "all: initial !important";`,
  ),
  async run({ elements, survey, tab: { cdp } }) {
    const buttons = elements.filter(isButton);
    if (buttons.length === 0) return [];
    await cdp.send("DOM.getDocument", { depth: 0 });
    await cdp.send("CSS.enable");
    const { nodeIds } = await cdp.send("DOM.pushNodesByBackendIdsToFrontend", {
      backendNodeIds: buttons.map(({ id }) => id),
    });
    const looksWhen = async (...forcedPseudoClasses: string[]): Promise<string[]> => {
      await Promise.all(nodeIds.map((nodeId) => cdp.send("CSS.forcePseudoState", { nodeId, forcedPseudoClasses })));
      return Promise.all(buttons.map((button) => survey.camera.remote.call(button, lookOf)));
    };
    const [hovered, active] = [await looksWhen("hover"), await looksWhen("hover", "active")];
    await cdp.send("CSS.disable");
    const isHeld = await Promise.all(
      buttons.map((button) => survey.camera.remote.call(button, (live: Element) => live.matches(":active"))),
    );
    const same = buttons.filter((_, at) => hovered[at] === active[at] && !isHeld[at]);
    return same.map((about) => ({ about, message: "it looks the same while it is pressed" }));
  },
};
