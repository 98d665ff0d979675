/// <reference lib="dom" />

/** Runs in the page, as source text, so it may use nothing from outside itself. */
export function enableFilters(): void {
  for (const list of Array.from(document.querySelectorAll<HTMLElement>("[data-list]"))) {
    const holder = list.querySelector("[data-items]")!;
    const search = list.querySelector("input")!;
    const choice = list.querySelector("select");
    const more = list.querySelector<HTMLElement>(":scope > button")!;
    const items = [holder, list.querySelector("template")!.content].flatMap((each) => Array.from(each.children));
    const pageSize = Number(list.dataset.list);
    let texts: string[] | undefined;
    let limit = pageSize;
    const draw = (): void => {
      const words = search.value.toLowerCase().split(/\s+/);
      texts ??= items.map((item) => item.textContent.toLowerCase());
      const matching = items.filter(
        (item, at) =>
          (!choice?.value || item.getAttribute("data-badge") === choice.value) &&
          words.every((word) => texts![at]!.includes(word)),
      );
      holder.replaceChildren(...matching.slice(0, limit));
      list.querySelector("output")!.textContent = `${holder.children.length} of ${matching.length}`;
      more.hidden = matching.length <= limit;
    };
    more.hidden = items.length <= limit;
    more.addEventListener("click", () => {
      const shown = limit;
      limit *= 2;
      draw();
      // The button is now far below, or gone, so a keyboard goes on from the first new item.
      const next = holder.children[shown] as HTMLElement;
      next.tabIndex = -1;
      next.focus();
    });
    list.addEventListener("input", () => {
      limit = pageSize;
      draw();
    });
  }
}
