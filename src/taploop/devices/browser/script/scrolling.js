// Areas that scroll: the browser's own, and those that a page moves itself under a finger.

const SLACK = 3; // Rounding leaves a pixel or two that no scroll can reach.
const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
const sides = (room) => Object.keys(room).filter((side) => room[side] > SLACK);

/** The sides of `el` where the browser can reveal more. */
function nativeSides(el, style) {
  const [across, down] = [scrolls(style.overflowX), scrolls(style.overflowY)];
  const [spareX, spareY] = [el.scrollWidth - el.clientWidth, el.scrollHeight - el.clientHeight];
  // Reversed content counts its offset from the far end, in negative numbers.
  const x = el.scrollLeft + (style.direction === "rtl" || style.flexDirection === "row-reverse" ? spareX : 0);
  const y = el.scrollTop + (style.flexDirection === "column-reverse" ? spareY : 0);
  return sides({ ...(down && { up: y, down: spareY - y }), ...(across && { left: x, right: spareX - x }) });
}

/** The element whose overflow the viewport takes over. */
function viewportSource() {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" ? (document.body ?? root) : root;
}

function pageSides() {
  const style = getComputedStyle(viewportSource());
  const free = [style.overflowX, style.overflowY].map(
    (overflow) => overflow !== "hidden" && overflow !== "clip",
  );
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const { pageLeft, pageTop, width, height } = visualViewport;
  const x = style.direction === "rtl" ? pageLeft + scrollWidth - width : pageLeft;
  return sides({
    ...(free[1] && { up: pageTop, down: scrollHeight - height - pageTop }),
    ...(free[0] && { left: x, right: scrollWidth - width - x }),
  });
}

/** The first and last things with content in `el`, and so on down, as far as nothing clips them. */
function tracksIn(el, depth) {
  const shown = [...el.children].filter(
    (child) => child.firstChild && child.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
  const open = (track) => depth > 1 && getComputedStyle(track).overflow === "visible";
  const ends = shown.length > 2 ? [shown[0], shown.at(-1)] : shown;
  return ends.flatMap((track) => [track, ...(open(track) ? tracksIn(track, depth - 1) : [])]);
}

function followsFinger(el) {
  if (!el) return false;
  return (
    handles(eventsOf(el), [...PRESSES, "wheel"]) ||
    /^(none|pan-[xy](?! pan))/.test(getComputedStyle(el).touchAction)
  );
}

/** The sides where a clipping `el` holds more content that a swipe may bring in. */
function swipedSides(el) {
  const frame = boxOf(el);
  if (width(frame) < 40 || height(frame) < 40) return [];
  const parts = tracksIn(el, 3);
  const content = parts.map(boxOf).filter(solid).reduce(join, frame);
  const beyond = (side) => Math.abs(content[side] - frame[side]) - 16; // Shadows and badges stick out a little.
  const more = sides({ up: beyond(1), down: beyond(3), left: beyond(0), right: beyond(2) });
  return more.length && [el, parentOf(el), parentOf(parentOf(el)), ...parts].some(followsFinger) ? more : [];
}

function sidesOf(el, style) {
  if (style.overflow === "visible" || el.matches("input, select, button")) return [];
  const more = nativeSides(el, style);
  return more.length ? more : swipedSides(el);
}
