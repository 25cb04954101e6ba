// What Python may ask of a document.

/** The element that the action under way is aimed at. */
let aimed = null;
let focusedBefore = null;

const isField = (el) => ["EditText", "Spinner", "SeekBar"].includes(widgetOf(el));
const announce = (el) =>
  ["input", "change"].forEach((type) => el.dispatchEvent(new Event(type, { bubbles: true, composed: true })));

const isControl = (el) => USABLE.has(widgetOf(el));
const wantsRightButton = (events) =>
  events.has("contextmenu") && !(commands.hasTouch() && handles(events, PRESSES));

let attraction = new AbortController();

/** Chromium moves a touch onto the nearest element that listens to the mouse, so for a while `el` does. */
function attract(el) {
  attraction.abort();
  attraction = new AbortController();
  el?.addEventListener("mouseout", () => {}, { signal: attraction.signal });
}

function describeField(el) {
  const widget = widgetOf(el);
  return {
    widget,
    type: el.type ?? "",
    password: isPassword(el),
    options: widget === "Spinner" ? optionsOf(el).map((option) => tidy(option.label)) : [],
    span: spanOf(el),
    watches_keys: el.maxLength === 1 || handles(eventsOf(el), ["keydown", "keypress"]),
  };
}

const commands = {
  read(sinceAction) {
    const { origin, href: url } = location;
    return { busy: isBusy(sinceAction), root: new Reading().root(), origin, url, title: document.title };
  },

  frame: (index) => found.frames[index],

  /** For each point, whether the frame is on top there. */
  exposed: (index, points) => points.map((point) => elementAt(point) === found.frames[index]),

  /** What lies at `point`: a frame to ask in turn, or the field there, if any. */
  aim(point) {
    const el = elementAt(point);
    aimed = standsFor.get(nearest(el, (each) => standsFor.has(each))) ?? nearest(el, isField);
    const track = nearest(el, (each) => found.tracks.has(each));
    aimed = awaitingAt(point) ?? track ?? aimed;
    focusedBefore = focusedElement();
    attract(el);
    const tapped = nearest(el, (each) => handles(eventsOf(each), TAPS));
    const events = (each) =>
      each.getAttribute("draggable") === "true" ? new Set(["mousedown"]) : eventsOf(each);
    const pressed = nearest(el, (each) => handles(events(each), PRESSES));
    const pageHasMenu = [document, window].some((each) => eventsOf(each).has("contextmenu"));
    return {
      frame: el && widgetOf(el) === "WebView" ? frameOf(el) : null,
      clicks:
        tapped &&
        TAPS.filter((type) => eventsOf(tapped).has(type)).join() === "dblclick" &&
        !nearest(el, isControl)
          ? 2
          : 1,
      awaits_mouse: Boolean(awaitingAt(point)),
      track: aimed && trackFor(aimed, el),
      on_wheel: Boolean(wheelAt(point)),
      // A mouse button that is held and let go is a click, unless the page times the press itself.
      has_menu:
        Boolean(nearest(el, (each) => wantsRightButton(eventsOf(each)))) ||
        (commands.hasTouch() ? pageHasMenu && !pressed : pageHasMenu || !pressed),
      takes_double_click: Boolean(nearest(el, (each) => eventsOf(each).has("dblclick"))),
      field: aimed && isField(aimed) && !isDisabled(aimed) ? describeField(aimed) : null,
      needs_mouse: Boolean(pressed) && !handles(events(pressed), ["pointerdown", "touchstart"]),
    };
  },

  /** Select all in the field, or in one that the page focused in its place. Null if it takes no focus. */
  selectAll() {
    const focused = focusedElement();
    const moved = focused && focused !== focusedBefore && widgetOf(focused) === "EditText";
    if (moved && isPassword(focused) === isPassword(aimed)) aimed = focused;
    aimed.focus();
    if (focusedElement() !== aimed) return null;
    if (aimed.select) aimed.select();
    else getSelection().selectAllChildren(aimed);
    watchTimers();
    return describeField(aimed);
  },

  /** How long the page means to wait before it answers what was typed. */
  debounce: () => endTimerWatch(),

  /** Where the control that awaited the mouse can be clicked, once it shows. */
  revealed: () => findPoint(visibleBoxes(aimed, viewport()), (point) => within(elementAt(point), aimed)),

  /**
   * Whether the page has drawn a new field in place of the one that was typed into, or taken the focus from it, as
   * an opening dialog does. A field that is full, or that passes the focus to the next one, has lost no keys.
   */
  lostKeys() {
    const focused = focusedElement();
    const full = aimed.maxLength >= 0 && aimed.value.length >= aimed.maxLength;
    return !aimed.isConnected || !(full || (focused && isField(focused)));
  },

  level: () => levelOf(aimed),

  scrollWheel,

  /** Whether keys would now go to the slider that is aimed at. */
  focus() {
    for (const el of [aimed.querySelector("[tabindex]"), aimed]) el?.focus({ preventScroll: true });
    return within(focusedElement(), aimed);
  },

  /** Set a value that no keyboard can. The prototype's setter gets past React's tracking of the old one. */
  assign(value) {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(aimed, value);
    const taken = aimed.value; // A slider takes the nearest step.
    announce(aimed);
    return taken;
  },

  /** Pick an option, or toggle it where several may be picked. */
  pick(index) {
    const option = optionsOf(aimed)[index];
    option.selected = !(aimed.multiple && option.selected);
    announce(aimed);
  },

  /** What the field holds. A page that redraws on input may have put a new element in its place. */
  value(point) {
    const el = aimed?.isConnected ? aimed : nearest(elementAt(point), isField);
    if (!el) return null;
    return isPassword(el) ? "•".repeat([...valueOf(el)].length) : valueOf(el);
  },

  /** How an area of the latest read is moved: by the browser, or by the page on a wheel or a swipe. */
  wayToScroll(index) {
    const el = found.areas[index];
    if (el === window || nativeSides(el, getComputedStyle(el)).length) return "native";
    return [el, parentOf(el)].some((each) => eventsOf(each).has("wheel")) ? "wheel" : "swipe";
  },

  scroll: (index, left, top) => found.areas[index].scrollBy({ left, top, behavior: "instant" }),

  outline: (framed) => new Outline(framed),

  reveal,

  /** The date and time with the zone's offset, in ISO form. */
  now() {
    const now = new Date();
    const local = new Date(now - now.getTimezoneOffset() * 6e4).toISOString().slice(0, -1);
    return local + /GMT([+-]\d+)/.exec(now.toString())[1];
  },

  blur: () => focusedElement()?.blur(),

  hasTouch: () => matchMedia("(pointer: coarse)").matches,

  leave() {
    stopWatching();
    attraction.abort();
    delete window[Symbol.for("taploop")];
  },
};

window[Symbol.for("taploop")] = (getEventListeners, name, args) => {
  listenersOf = getEventListeners;
  notePasswords();
  const result = commands[name](...args) ?? null;
  // One string crosses to Python many times faster than the same data as objects.
  return name === "frame"
    ? result
    : JSON.stringify(result, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
};
