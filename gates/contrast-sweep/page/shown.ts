/** Text that a control draws by itself. */
export interface Shown {
  /** What was typed is left out, since it may be a secret. */
  text: string;
  pseudo: string;
  colour: string;
  fill: string;
  size: string;
  weight: string;
  opacity: number;
  /** It is drawn in a way that only pixels show. */
  isOdd: boolean;
}

/** Runs in the page: what a form control shows, which a snapshot leaves out. */
export function shownBy(field: HTMLInputElement): Shown[] {
  const shown = (text: string, pseudo = "", isOdd = false): Shown[] => {
    const style = getComputedStyle(field, pseudo);
    const effects = [style.backgroundImage, style.textShadow, style.filter, style.maskImage, style.transform];
    const isDressed = style.backgroundColor !== "rgba(0, 0, 0, 0)" || effects.some((each) => each !== "none");
    if (text.trim() === "" || style.visibility !== "visible") return [];
    const { color: colour, webkitTextFillColor: fill, fontSize: size, fontWeight: weight } = style;
    const opacity = pseudo ? Number(style.opacity) : 1;
    return [{ text, pseudo, colour, fill, size, weight, opacity, isOdd: isOdd || (pseudo !== "" && isDressed) }];
  };
  const element: Element = field;
  if ("label" in element) return shown(String(element.label), "", true);
  if (element instanceof HTMLSelectElement)
    return element.multiple || element.size > 1 ? [] : shown(element.selectedOptions[0]?.label ?? "");
  const { type, value } = field;
  if (/^(?:checkbox|radio|range|color|image|hidden)$/.test(type)) return [];
  if (type === "file") return [...shown("(file name)", "", true), ...shown("(button)", "::file-selector-button", true)];
  if (/^(?:date|time|month|week)/.test(type)) return shown("(value)", "", true);
  if (/^(?:submit|reset|button)$/.test(type))
    return shown(field.hasAttribute("value") || type === "button" ? value : type);
  return value === "" ? shown(field.placeholder, "::placeholder") : shown(value.trim() && "(value)");
}
