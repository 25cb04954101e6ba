// What an element is for, where its markup does not say. A `part` is an element as `tree.js` describes it.

const LOOKS_USABLE = "a:not([name]), [data-action], [data-route], [data-href], .btn, .button, .dropdown-item";

/** Whether an element with no role takes taps, and is more than a stage for other controls. */
function seemsUsable(part, view) {
  const { el, scope, widget, children, reacts, invites } = part;
  if (framesDropdown(el)) return true;
  if (part.isPage || widget === "Dialog" || widget === "WebView" || el.control?.checkVisibility())
    return false;
  const claimed =
    (scope.inList && el.matches("li, tr")) || matchesAny(el, [LOOKS_USABLE, ...scope.delegated]);
  if (!reacts && (scope.inControl || !(invites || claimed))) return false;
  if (!children.some(hasTarget)) return true;
  if (isActiveList(part) || sentences(children).every(onlyTargets)) return false;
  const rows = sentences(children).filter((node) => !node.usable && hasTarget(node) && hasWords(node));
  if (rows.length > 1 && !part.events.has("click")) return false; // It follows a drag of one of its rows.
  const size = area(part.boxes[0]) / area(view);
  return invites || (size < 1 / 3 && !part.delegated.length && (reacts || size < 1 / 8));
}

/** A large area that follows a finger, though nothing in it is out of sight: a feed, or a lock screen. */
function isSwipeSurface({ events, boxes, children, isPage, widget }, view) {
  const follows =
    handles(events, ["pointerdown", "touchstart"]) &&
    handles(events, ["pointermove", "touchmove", "touchend"]);
  return (
    follows &&
    !isPage &&
    !widget &&
    area(boxes[0]) > area(view) / 2 &&
    children.some(isDrawn) &&
    !children.some(hasArea)
  );
}

function hiddenInput({ el, reacts, boxes, children }) {
  const drawnByLabel = (input) => input && (input.type === "file" || CHECKABLE.has(widgetOf(input)));
  if (el.localName === "label") return drawnByLabel(el.control) ? el.control : null;
  const isTrack =
    reacts && height(boxes[0]) < 60 && width(boxes[0]) > 2 * height(boxes[0]) && !children.some(hasWords);
  const inputs = isTrack ? el.querySelectorAll("input") : [];
  return inputs.length === 1 && inputs[0].type === "range" ? inputs[0] : null;
}

/** A menu that hangs out of its trigger. It inherits the trigger's cursor, yet each item is a control. */
const hangsOut = ({ el, style }) =>
  style.position === "absolute" &&
  el.childElementCount > 1 &&
  height(boxOf(el)) > height(boxOf(parentOf(el)));

/** A list that listens, or points, on behalf of its items. */
const isActiveList = ({ el, reacts, invites, scope }) =>
  el.matches("ul, ol, table, tbody") && (reacts || invites || scope.inList);
