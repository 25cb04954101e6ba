// What shows only while the mouse is over it or its row.

const HOVER_UTILITIES = ["opacity-100", "visible", "flex", "inline", "block"].map(
  (utility) => `[class*="hover:${utility}"]`,
);
const SLOT = 8;

const revealsBySheet = new WeakMap();

const reveals = ({ opacity, visibility, display }) =>
  parseFloat(opacity) > 0 || visibility === "visible" || (display && display !== "none");

/** Selectors for what the mouse reveals. */
function shownOnHover() {
  const search = (rules) =>
    [...rules].flatMap((rule) =>
      /^[^&]*:hover/.test(rule.selectorText ?? "") && reveals(rule.style)
        ? splitList(rule.selectorText)
            .filter((selector) => selector.includes(":hover"))
            .map((selector) => selector.replace(/(?<!\\):hover/g, ":is(*)"))
        : search(rule.cssRules ?? []),
    );
  const ofSheet = (sheet) => {
    try {
      if (!revealsBySheet.has(sheet)) revealsBySheet.set(sheet, search(sheet.cssRules).filter(isSelector));
    } catch {
      revealsBySheet.set(sheet, []); // Another origin's rules cannot be read.
    }
    return revealsBySheet.get(sheet);
  };
  return [...HOVER_UTILITIES, ...[...document.styleSheets].flatMap(ofSheet)];
}

const splitList = (selectors) => selectors.split(/,(?![^(]*\))/);

/** The controls in the hidden `el`, but for those that stay hidden when it shows. */
function controlsIn(el, delegated) {
  const usable =
    USABLE.has(widgetOf(el)) || handles(eventsOf(el), TAPS) || matchesAny(el, [LOOKS_USABLE, ...delegated]);
  const inner = [...el.children]
    .filter((child) => getComputedStyle(child).display !== "none")
    .flatMap((child) => controlsIn(child, delegated));
  return usable && inner.length < 2 ? [el] : inner;
}

/** Nodes for controls that cannot be touched until the mouse comes. Each gets a slot at the end of its row. */
function awaitingMouse(el, scope) {
  const row = nearest(parentOf(el), (each) => solid(boxOf(each)));
  const box = row && clip(boxOf(row), scope.clip);
  if (!box || !solid(box)) return [];
  return controlsIn(el, scope.delegated).flatMap((control) => {
    const taken = found.awaiting.filter((other) => other.row === row).length;
    const left = Math.floor(box[2]) - SLOT * (taken + 1);
    const touch = [left + SLOT / 2, Math.ceil(box[1]) + 1];
    if (left < box[0] || !within(elementAt(touch), row)) return [];
    found.awaiting.push({ row, control, touch });
    return {
      widget: "Button",
      bounds: [left, box[1], left + SLOT, box[3]],
      touch,
      usable: true,
      clickable: true,
      enabled: !isDisabled(control),
      description: nameOf(control) || tidy(control.textContent),
      resource_id: iconIn(control) ?? idOf(control),
    };
  });
}

const awaitingAt = ([x, y]) =>
  found.awaiting.find(({ touch }) => Math.hypot(touch[0] - x, touch[1] - y) < 1)?.control;
