// What a person can see, and where a finger can land. A box is [left, top, right, bottom].

const SPOTS = [
  [0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.5], [0.96, 0.5],
  [0.1, 0.1], [0.9, 0.1], [0.1, 0.9], [0.9, 0.9], [0.5, 0.02], [0.5, 0.98],
];
const PICTURES = new Set(["img", "svg", "canvas", "video", "embed", "object"]);

const toBox = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
const boxOf = (el) => toBox(el.getBoundingClientRect());
const width = (box) => box[2] - box[0];
const height = (box) => box[3] - box[1];
const area = (box) => Math.max(0, width(box)) * Math.max(0, height(box));
const solid = (box) => width(box) > 1.5 && height(box) > 1.5; // Text for screen readers sits in one pixel.
const clip = (a, b) => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];
const join = (a, b) => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.max(a[2], b[2]),
  Math.max(a[3], b[3]),
];
const visibleBoxes = (source, within) =>
  [...source.getClientRects()].map((rect) => clip(toBox(rect), within)).filter(solid);

function viewport() {
  const { offsetLeft, offsetTop, width, height } = visualViewport;
  return [offsetLeft, offsetTop, offsetLeft + width, offsetTop + height];
}

/** The nodes drawn inside `el`, through shadow roots and slots. Components that imitate slots redefine `childNodes`. */
function childrenOf(el) {
  const slotted = el.localName === "slot" ? el.assignedNodes() : [];
  return slotted.length ? slotted : Reflect.get(Node.prototype, "childNodes", el.shadowRoot ?? el);
}

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;

/** The first of `el` and its ancestors that passes `test`. */
function nearest(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

const within = (el, ancestor) => Boolean(nearest(el, (each) => each === ancestor));

function elementAt([x, y]) {
  let el = document.elementFromPoint(x, y);
  for (let inner; (inner = el?.shadowRoot?.elementFromPoint(x, y)) && inner !== el;) el = inner;
  return el;
}

function focusedElement() {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  return el;
}

/** The first point in `boxes` that passes `test`, middles first. */
function findPoint(boxes, test, spots = SPOTS) {
  for (const [across, down] of spots) {
    for (const box of boxes) {
      const point = [Math.floor(box[0] + width(box) * across), Math.floor(box[1] + height(box) * down)];
      if (test(point)) return point;
    }
  }
  return null;
}

/** Whether `el` hides or dims what lies under it. */
function paints(el) {
  const style = getComputedStyle(el);
  const coloured = !/^rgba\(.*, 0\)$|\/ 0\)$/.test(style.backgroundColor);
  const filled = coloured || style.backgroundImage !== "none" || style.backdropFilter !== "none";
  const pictured = el.localName === "iframe" || (PICTURES.has(el.localName) && el.localName !== "svg");
  return (filled || pictured || el.matches(":modal")) && el.checkVisibility({ opacityProperty: true });
}

/** Whether `el` shows at `point`: it is on top there, or under clear glass only. */
function showsAt(el, point) {
  const top = elementAt(point);
  if (!top) return false;
  if (within(top, el)) return true;
  const isTouchable = getComputedStyle(el).pointerEvents !== "none";
  if (isTouchable && !within(el, top) && paints(top)) return false;
  // A toast lets touches through, and so may a covered screen: only a hit test tells them apart.
  // An animation makes it touchable for that test without changing the DOM.
  const probe = !isTouchable && el.animate({ pointerEvents: ["auto", "auto"] }, 1e3);
  const stack = el.getRootNode().elementsFromPoint(...point);
  if (probe) probe.cancel();
  // An `!important` rule beats the animation. Its parent then stands for it.
  const depth = stack.indexOf(probe && !stack.includes(el) ? parentOf(el) : el);
  // An ancestor is on top through a part that its style sheet draws, such as a button's unlit highlight.
  const isLit = (part) => part.content !== "none" && part.opacity > 0.05 && !/^rgba\(.*, 0\)$/.test(part.backgroundColor);
  const hides = (each) =>
    each.contains(el) ? ["::before", "::after"].some((part) => isLit(getComputedStyle(each, part))) : paints(each);
  return depth >= 0 && !stack.slice(0, depth).some(hides);
}

const isOpaque = (el) => el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
const sightOf = (el, boxes) => findPoint(boxes, (point) => showsAt(el, point), SPOTS.slice(0, 7));

/** Where `el` shows a colour, a frame or something else that has no node, as a drawn spinner does. */
function inkOf(el) {
  const inks = (each) => paints(each) || each.matches("svg, label") || each.clientTop || each.clientLeft ||
    ["::before", "::after"].some((part) => getComputedStyle(each, part).content !== "none");
  if (!isOpaque(el)) return null;
  // A hit test takes longer the larger the page is, so each is made once, and only until one succeeds.
  const inside = document.createTreeWalker(el, NodeFilter.SHOW_ELEMENT);
  for (let each = el, left = 30; each && left--; each = inside.nextNode()) {
    if (!found.inks.has(each)) found.inks.set(each, inks(each) && isOpaque(each) && sightOf(each, visibleBoxes(each, viewport())));
    if (found.inks.get(each)) return found.inks.get(each);
  }
}

/** The part of a long text node that lies between the top and the bottom of `box`. */
function visiblePart(node, box) {
  const range = new Range();
  const firstPast = (isPast) => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setStart(node, middle);
      range.setEnd(node, Math.min(node.length, middle + 40)); // Wide enough to reach past collapsed spaces.
      if (isPast(range.getBoundingClientRect())) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const [start, end] = [firstPast((line) => line.bottom > box[1]), firstPast((line) => line.top >= box[3])];
  return node.data.slice(start, end).toWellFormed();
}
