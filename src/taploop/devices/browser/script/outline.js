// What the whole document holds, in view or not, and the one move that brings a piece of it into view.

const MARGIN = 0.25; // The share of an area, at its top and at its foot, where a sticky bar may lie.
const POPUPS = "[role=menu], [role=listbox], [role=dialog], [role=alertdialog], [role=tooltip], [popover]";
const PLACEHOLDER = 48; // An empty box this high may be filled once it comes into view.

/** The elements of the latest outline, each with the areas that hold it, the innermost first. */
const outlined = new Map();
const numbers = new WeakMap();
let lastNumber = 0;

const isCollapsed = (el) => !el.checkVisibility({ visibilityProperty: true }) || height(boxOf(el)) < 2;
const floats = (el) => Boolean(el) && /absolute|fixed/.test(getComputedStyle(el).position);
const isInFlow = (panel) =>
  !(floats(panel) || (panel.childElementCount === 1 && floats(panel.firstElementChild))) &&
  !(panel.matches(`${POPUPS}, [role=tabpanel]`) || panel.querySelector(`:scope > :is(${POPUPS})`));

/** Through slots too. */
function drawnWords(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data : "";
  return getComputedStyle(node).display === "none" ? "" : [...childrenOf(node)].map(drawnWords).join("");
}

/** Hidden ones too, and no icon's. */
function listedWords(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data : "";
  return UNDRAWN.has(node.localName) || isLigature(node) ? "" : [...childrenOf(node)].map(listedWords).join(" ");
}

/** What `el` would unfold, if it plainly heads a collapsed section. That may be nothing until it is opened. */
function foldedBy(el) {
  const isSummary = el.localName === "summary" && el.parentElement?.open === false;
  if (!isSummary && el.ariaExpanded !== "false") return null;
  const leaves = el.matches("a[href]:not([href^='#']), input, select") || (el.form && el.type === "submit");
  const popsUp = (el.ariaHasPopup ?? "false") !== "false" || (el.role ?? "button") !== "button";
  const said = tidy(drawnWords(el));
  if (leaves || popsUp || isDisabled(el) || !/\p{L}/u.test(said) || /\bmenu\b/i.test(said)) return null;
  const holdsMore = (each) => tidy(drawnWords(each)) !== said;
  const tied = isSummary ? el : nearest(el, (each) => each.hasAttribute("aria-controls") || holdsMore(each));
  const named = tied && !holdsMore(tied) && tied.getRootNode().getElementById(tied.getAttribute("aria-controls"));
  const next = nearest(el, (each) => each.nextElementSibling)?.nextElementSibling;
  const panels = isSummary
    ? [...el.parentElement.children].filter((each) => each !== el)
    : [named || next].filter((each) => each && !UNDRAWN.has(each.localName) && (named || isCollapsed(each)));
  if (!panels.every(isInFlow) || (named && !isCollapsed(named))) return null;
  // With no tie to a panel, a dropdown looks the same.
  const isNamedSo = (each) => /accordion|collaps|expansion/i.test(`${each.localName} ${classOf(each)}`);
  const wrapper = !isSummary && !named && nearest(el, (each) => holdsMore(each) || isNamedSo(each));
  const heads = el.closest(HEADINGS) || (wrapper && isNamedSo(wrapper) && !holdsMore(wrapper));
  return isSummary || named || heads ? panels : null;
}

/** How far an area must scroll across and down for `box` to show clear of its edges, and which way that is. */
function shiftFor(box, { frame, more }) {
  const [w, h] = [Math.min(width(box), width(frame) * 0.9), Math.min(height(box), height(frame) / 3)];
  const [x, y] = [box[0] + w / 2 - (frame[0] + frame[2]) / 2, box[1] + h / 2 - (frame[1] + frame[3]) / 2];
  const [across, down] = [x < 0 ? "left" : "right", y < 0 ? "up" : "down"];
  const left = more.includes(across) && Math.abs(x) > (width(frame) - w) / 2 + SLACK ? x : 0;
  const top = more.includes(down) && Math.abs(y) > height(frame) * (0.5 - MARGIN) ? y : 0;
  return { left, top, side: top ? down : left ? across : null };
}

const areaOf = (el) =>
  el === window
    ? { el, frame: viewport(), more: pageSides(), scale: 1 }
    : { el, frame: boxOf(el), more: nativeSides(el, getComputedStyle(el)), scale: width(boxOf(el)) / el.offsetWidth };

const KINDS = { EditText: "field", Spinner: "picker", SeekBar: "slider", RadioButton: "radio", CheckBox: "checkbox", Switch: "switch" };

function aboutOf(el, isNamed) {
  const widget = widgetOf(el);
  const state = CHECKABLE.has(widget) ? (isChecked(el) ? " on" : " off") : "";
  const options = widget === "Spinner" ? [nameOf(el), ...optionsOf(el).map((option) => tidy(option.label))] : [];
  return { about: USABLE.has(widget) ? (KINDS[widget] ?? "button") + state : "", options, named: isNamed };
}

class Outline {
  pieces = [];
  frames = [];
  ends = [];
  whole = true;
  /** The header of each collapsed panel. */
  #headers = new Map();
  #hovered = matchMedia("(hover: hover)").matches ? shownOnHover() : [];
  #source = viewportSource();

  /** In a frame, the document around it has already said whether it can be reached. */
  constructor(framed) {
    outlined.clear();
    const areas = [areaOf(window)].filter(({ more }) => more.length);
    const live = framed || found.areas.includes(window);
    this.#walk(document.documentElement, { areas, live, framed });
    if (live && areas.length) this.#finish(areas[0], this.#piece(document.documentElement, { areas, live }));
  }

  /** Returns the element's words. It is `live` if the latest read showed an area that holds it. */
  #walk(el, outer) {
    if (UNDRAWN.has(el.localName)) return "";
    const [style, header] = [getComputedStyle(el), this.#headers.get(el)];
    const isHidden = style.display === "none" || el.inert || (style.visibility === "hidden" && !outer.header);
    // What awaits the mouse is hidden too.
    if (isHidden && !header && !matchesAny(el, this.#hovered)) return this.#closedList(el, style, outer);
    const scope = { ...outer, header: outer.header ?? header };
    if (style.position === "fixed") Object.assign(scope, { areas: [], live: outer.framed });
    const isPage = el === this.#source || el === document.documentElement;
    const more = scope.header || isPage ? [] : sidesOf(el, style);
    const nature = more.length ? natureOf(el, style, more) : {};
    if (nature.wheel || [...found.wheels.values()].some((wheel) => wheel?.frame === el)) return "";
    const area = more.length && !nature.swiped && !nature.swipe_row && !CLOSED.has(el.localName) && areaOf(el);
    const live = scope.live || found.areas.includes(el);
    const inner = area ? { ...scope, areas: [area, ...scope.areas], live } : scope;
    const panels = foldedBy(el);
    const own = panels && !scope.header && this.#piece(el, scope);
    if (own && !scope.live && !sightOf(el, visibleBoxes(el, viewport()))) return ""; // Something covers it.
    const opens = own || scope.header;
    for (const panel of panels ?? []) this.#headers.set(panel, opens);
    let [words, speaks] = ["", false];
    for (const child of CLOSED.has(el.localName) ? [] : childrenOf(el)) {
      if (child.nodeType === Node.ELEMENT_NODE) words += this.#walk(child, inner);
      else if (child.nodeType === Node.TEXT_NODE && style.webkitTextSecurity === "none" && !isHeldPassword(child)) {
        words += child.data;
        const isLoose = el.localName === "details" && !el.open; // Bare text in a closed one has no panel.
        speaks ||= !isLoose && Boolean(child.data.trim());
      }
    }
    const said = ["aria-label", "placeholder", "title", "alt", "data-tooltip"].map((name) => el.getAttribute(name));
    const isWordless = !words.trim() && (widgetOf(el) || iconName(el));
    const value = el.matches("select, input:is([type=button], [type=submit], [type=reset])") && (valueOf(el) || el.type);
    const texts = [speaks && words, ...said, value, ...(isWordless ? [drawnText(el), swatchColour(el), (iconIn(el) ?? idOf(el)).replaceAll("_", " ")] : [])];
    const ids = idsOf(el);
    if ((ids && el.localName !== "slot") || texts.some(Boolean) || USABLE.has(widgetOf(el))) {
      const about = aboutOf(el, (speaks && !isLigature(el, style)) || [...said, value].some(Boolean));
      this.#add(scope.header ?? this.#piece(el, scope), texts, ids, scope.header, about);
    }
    if (panels && !panels.some((panel) => panel.textContent.trim())) this.#add(opens, [], "", true);
    if (widgetOf(el) === "WebView" && !scope.header && (scope.live || found.frames.includes(el))) {
      this.frames.push({ ...this.#piece(el, scope), ...frameOf(el), at: this.pieces.length });
    }
    const [holder] = scope.header ? [] : scope.areas;
    if (holder && (area || texts.some(Boolean) || isWordless) && solid(boxOf(el))) {
      holder.filled = join(holder.filled ?? boxOf(el), boxOf(el));
    }
    if (area && live) this.#finish(area, this.#piece(el, inner));
    const isEmpty = !el.firstChild && !el.shadowRoot && !isWordless && el.offsetHeight > PLACEHOLDER && !floats(el);
    const isDue = isEmpty || el.ariaBusy === "true" || (speaks && /^\W*loading/i.test(words));
    if (live && !scope.header && (isDue || (nature.swiped && !nature.swipe_row))) this.whole = false;
    return style.display === "inline" ? words : ` ${words} `;
  }

  #add({ id, box, side }, texts, ids, header, { about = "", options = [], named = false } = {}) {
    this.pieces.push({ id, box, side, ids, texts: texts.filter(Boolean).map(tidy).filter(Boolean), folded: Boolean(header), about, options, named });
  }

  /** A hidden list of short texts right after a control is what that control opens. It adds no words. */
  #closedList(el, style, scope) {
    const opener = el.previousElementSibling;
    const opens = opener?.checkVisibility() && (widgetOf(opener) || getComputedStyle(opener).cursor === "pointer");
    let list = el;
    while (opens && list.childElementCount === 1) list = list.firstElementChild;
    const options = opens ? [...list.children].map((each) => tidy(listedWords(each))).filter(Boolean) : [];
    const isLive = scope.live || (opens && sightOf(opener, visibleBoxes(opener, viewport())));
    if (isLive && options.length > 1 && style.position !== "fixed" && options.every((text) => text.length < 200)) {
      const about = nameOf(opener) || tidy(listedWords(opener)) || idOf(opener);
      this.#add(scope.header ?? this.#piece(opener, scope), [], "", false, { options: [about, ...options] });
    }
    return "";
  }

  #piece(el, { areas, live }) {
    const drawn = nearest(el, (each) => each.getClientRects().length) ?? el;
    const box = boxOf(drawn);
    if (!numbers.has(el)) numbers.set(el, ++lastNumber);
    outlined.set(numbers.get(el), { el: drawn, areas: live ? areas.map((each) => each.el) : [] });
    const side = live ? areas.map((each) => shiftFor(box, each).side).find(Boolean) : null;
    return { id: numbers.get(el), box, side: side ?? null };
  }

  /** A virtual list leaves most of its length empty. One that loads as it goes shows that only at an end. */
  #finish({ el, frame, more, filled = frame, scale }, { id }) {
    const { scrollHeight } = el === window ? document.scrollingElement : el;
    const isVertical = more.includes("up") || more.includes("down");
    if (isVertical ? scrollHeight * scale - height(filled) > height(frame) : eventsOf(el).has("scroll")) this.whole = false;
    if (isVertical) this.ends.push(...(more.includes("down") ? ["down", "up"] : ["up"]).map((side) => ({ id, side })));
  }
}

/** Scroll each area that holds a piece until it shows, or the innermost to its `end`. Returns the piece's box.
 * For a frame, `inside` is the box in the frame's own document. */
function reveal(id, end, inside) {
  const { el, areas = [] } = outlined.get(id) ?? {};
  if (!el?.isConnected) return null;
  const boxNow = () => {
    if (!inside) return boxOf(el);
    const { x, y, scale } = frameOf(el);
    return inside.map((edge, side) => (side % 2 ? y : x) + edge * scale);
  };
  for (const area of areas) {
    const now = areaOf(area);
    const { left, top } = end && now.el === areas[0] ? { left: 0, top: end === "up" ? -1e7 : 1e7 } : shiftFor(boxNow(), now);
    now.el.scrollBy({ left: left / now.scale, top: top / now.scale, behavior: "instant" });
  }
  return end && areas[0] === window ? viewport() : boxNow();
}
