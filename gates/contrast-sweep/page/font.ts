/** Runs in the page: by how much `font-size-adjust` magnifies an element's glyphs. */
export function fontAdjustment(element: Element): number {
  const { fontFamily, fontWeight, fontStyle, fontSizeAdjust } = getComputedStyle(element);
  const [adjusted, plain] = [fontSizeAdjust, "none"].map((adjust) => {
    const sample = document.createElementNS("http://www.w3.org/1999/xhtml", "pawl-sample");
    const font = `font: ${fontStyle} ${fontWeight} 1000px ${fontFamily}; font-size-adjust: ${adjust};`;
    sample.style.cssText = `all: initial; position: fixed; visibility: hidden; ${font}`.replaceAll(";", " !important;");
    sample.textContent = "M";
    document.documentElement.append(sample);
    const width = sample.offsetWidth;
    sample.remove();
    return width;
  });
  return plain ? adjusted! / plain : 1;
}
