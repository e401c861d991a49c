/** Runs in the page. Names each control or text that is cut off or printed over another, and any sideways scroll. */
export function layoutFaults(): string[] {
  const CHECKED = "button, a, input, select, textarea, summary, [role=timer], [role=grid], p, h2, .name, .kind, .chip, .you, .hints li";
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const isOnShow = (element: Element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest(".unseen");
  const describe = (element: Element) =>
    `${element.localName} "${(element.getAttribute("aria-label") ?? element.textContent ?? "").trim().slice(0, 30)}"`;
  const faults: string[] = [];

  /** The part that is not scrolled away. What no scrolling can reach is a fault. */
  const visiblePart = (element: Element) => {
    let { left, right, top, bottom } = element.getBoundingClientRect();
    let scrolls = false;
    for (let box = element.parentElement; box && box !== scope.parentElement; box = box.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(box);
      const edge = box.getBoundingClientRect();
      if (overflowX !== "visible" && !box.matches(".scrolling") && (left < edge.left - 3 || right > edge.right + 1)) faults.push(`${describe(element)} is cut off at the side`);
      if (overflowY === "visible") continue;
      scrolls ||= overflowY === "auto";
      if (!scrolls && (top < edge.top - 1 || bottom > edge.bottom + 1)) faults.push(`${describe(element)} is cut off`);
      [left, right] = [Math.max(left, edge.left), Math.min(right, edge.right)];
      [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
    }
    return { element, left, right, top, bottom };
  };

  const parts = [...scope.querySelectorAll(CHECKED)].filter(isOnShow).map(visiblePart);
  for (const [index, one] of parts.entries()) {
    const { element } = one;
    const spills = element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 2;
    if (element.matches("button, .button, [role=timer]") && spills) faults.push(`${describe(element)} is too small for its text`);
    for (const other of parts.slice(index + 1).filter((other) => !element.contains(other.element))) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (across > 1 && down > 1) faults.push(`${describe(element)} overlaps ${describe(other.element)}`);
    }
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
}
