// One pass over the document that gives the tree of what is on screen now.
//
// A `scope` is what an element inherits from its ancestors. A `part` is an element and all that is known of it.

const UNDRAWN = new Set(["head", "script", "style", "template", "noscript", "defs", "datalist"]);
const CLOSED = new Set([
  "input",
  "textarea",
  "select",
  "progress",
  "iframe",
  "frame",
  "img",
  "canvas",
  "video",
]);
const LONG_TEXT = 400;
const MAX_DEPTH = 60; // Deeper groups are flattened.
const SNAP = 12;
const SPACE = { run: " " };

/** What actions need of the latest read. They refer to frames and scroll areas by their place here. */
const nothingFound = () => ({ frames: [], areas: [], awaiting: [], tracks: new Set(), wheels: new Map(), keys: new Map(), inks: new Map() });
const found = nothingFound();

/** The hidden input that an element is drawn for. */
const standsFor = new WeakMap();

/** From far off, only what is fixed can show. It has no offset parent, which is quick to ask. */
function fixedIn(el) {
  if (unfixed.has(el)) return [];
  const fixed = [];
  let isPlain = el.getRootNode() === document; // Changes in a shadow root go unobserved.
  const search = (parent) => {
    const shadow = parent.shadowRoot;
    isPlain &&= !shadow;
    for (let child = (shadow ?? parent).firstElementChild; child; child = child.nextElementSibling) {
      if (child.offsetParent !== null) search(child);
      else if (child.checkVisibility()) fixed.push(child);
      else if (getComputedStyle(child).display === "contents") search(child);
      else isPlain = false; // A style alone may reveal it.
    }
  };
  search(el);
  if (isPlain && !fixed.length) unfixed.add(el);
  return fixed;
}

class Reading {
  view = viewport();
  viewportSource = viewportSource();
  range = new Range();
  targets = new Set();
  blanks = [];
  /** A scrim with nothing in it was just read, so the next thing to show is its dialog. */
  afterScrim = false;
  /** Whether anything shows that moves with the page. Under a dialog, nothing does. */
  pageShows = false;

  root() {
    Object.assign(found, nothingFound());
    if (performance.now() > unfixedUntil) [unfixed, unfixedUntil] = [new Set(), performance.now() + 1000];
    const delegated = [window, document].flatMap((each) => delegatedBy(each));
    const scope = { clip: this.view, positionedClip: this.view, delegated, depth: 0 };
    const nodes = [];
    this.visit(document.documentElement, scope, nodes);
    const more = this.pageShows || !this.targets.size ? pageSides() : [];
    const root = { widget: "FrameLayout", bounds: this.view, children: [...sentences(nodes), ...this.blanks] };
    return more.length ? { ...root, ...scrollArea(window, more) } : root;
  }

  /** Add the nodes for `el` and all inside it. Most of a large page is off screen: that way is cheap. */
  visit(el, scope, nodes, astray = false) {
    const { left, top, right, bottom } = el.getBoundingClientRect();
    const view = this.view;
    if (bottom >= view[1] && top <= view[3] && right >= view[0] && left <= view[2]) {
      if (!astray || el.checkVisibility({ opacityProperty: true })) nodes.push(...this.marked(el, scope, astray));
    } else if (!(left || top || right || bottom)) nodes.push(...this.marked(el, scope, astray));
    else if (
      top > view[3] + height(view) ||
      Math.max(bottom, top + el.scrollHeight) < view[1] - height(view)
    ) {
      for (const fixed of fixedIn(el)) this.visit(fixed, scope, nodes, true);
    } else {
      // Near the screen, a child may stick out into it.
      for (const child of (el.shadowRoot ?? el).children) this.visit(child, scope, nodes, true);
    }
  }

  /** The nodes of `el`, marked with its ids. If it is astray, also with those of the ancestors that were passed over. */
  marked(el, scope, astray) {
    const [first, nodes] = [this.blanks.length, this.nodesOf(el, scope)];
    const touch = (astray || idsOf(el)) && !nodes.some(isDrawn) && inkOf(el);
    if (touch) this.blanks.push({ widget: "View", bounds: [...touch, touch[0] + 1, touch[1] + 1], touch });
    for (let each = el; each; each = astray && parentOf(each)) {
      const ids = [...eachId(each), ...eachId(standsFor.get(each))];
      // What awaits the mouse has nodes, and does not show.
      if (!ids.length || !(isOpaque(each) || each.matches("input, select") || getComputedStyle(each).display === "contents")) continue;
      const key = found.keys.get(each) ?? found.keys.set(each, `${performance.timeOrigin} ${found.keys.size}`).get(each);
      for (const node of [...nodes.filter(isDrawn), ...this.blanks.slice(first)]) (node.marks ??= []).push(...ids.map((id) => [key, id, ""]));
    }
    return nodes;
  }

  nodesOf(el, scope) {
    if (!this.afterScrim) return this.describe(el, scope);
    this.afterScrim = false;
    const nodes = this.describe(el, scope);
    if (nodes.some(isDrawn)) return asDialog(nodes);
    this.afterScrim = true;
    return nodes;
  }

  describe(el, outer) {
    if (UNDRAWN.has(el.localName) || el.inert) return [];
    const style = getComputedStyle(el);
    const isHidden = style.display === "none" || (style.visibility === "hidden" && !outer.hidden);
    if (isHidden && this.showsOnHover(el)) return awaitingMouse(el, outer);
    if (style.display === "none" || this.isFaded(el, style)) return [];
    const scope = this.enter(style, outer);
    noteWheels(el, style);
    if (found.wheels.has(el)) return this.wheel(el, scope);
    const listeners = listenersOf(el);
    const isPage = el === document.body || el === document.documentElement;
    const part = {
      el,
      style,
      scope,
      isPage,
      widget: widgetOf(el, scope.fixed),
      events: eventsOf(el, listeners),
    };
    part.delegated = delegatedBy(el, listeners);
    part.reacts = handles(part.events, TAPS) || el.getAttribute("draggable") === "true";
    part.invites = style.cursor === "pointer" && !outer.pointer;
    part.children = CLOSED.has(el.localName) || part.widget === "EditText" ? [] : this.inside(part);
    part.boxes = style.visibility === "visible" ? visibleBoxes(el, scope.clip) : [];
    if (!part.boxes.length || isAroundWheels(part)) return part.children;
    if (!part.widget && isScrim(part, this.view)) {
      if (!part.children.some(isDrawn)) this.afterScrim = true;
      else if (!sidesOf(el, style).length) return this.overlay(part);
      else part.widget = "Dialog";
    }
    const more = this.isViewport(el) ? [] : sidesOf(el, style);
    if (!more.length && isSwipeSurface(part, this.view)) return this.scroller(part);
    const isUsable =
      USABLE.has(part.widget) || ((!more.length || part.events.has("click")) && seemsUsable(part, this.view));
    const node = this.standIn(part) ?? (isUsable ? this.target(part) : null);
    if (node && !more.length) return [node];
    if (node) return [{ ...scrollArea(el, more), ...node, markup: { ...node.markup, ...natureOf(el, style, more) } }];
    const nodes = more.length ? this.scroller(part, more) : this.scenery(part);
    const touch = isAwaited(el, part.children) && this.sight(el, part.boxes, scope);
    return touch ? [...nodes, { widget: "ProgressBar", bounds: part.boxes.reduce(join), touch, text: "" }] : nodes;
  }

  wheel(el, scope) {
    const nodes = wheelNodes(el, scope);
    this.pageShows ||= nodes.length > 0 && !scope.fixed;
    return nodes;
  }

  isViewport(el) {
    return el === this.viewportSource || el === document.documentElement;
  }

  /** Transparent, and neither a real input over a drawn one nor waiting for the mouse. */
  isFaded(el, style) {
    return Number(style.opacity) <= 0.05 && !el.matches("input, select") && !this.showsOnHover(el);
  }

  showsOnHover(el) {
    this.hovered ??= matchMedia("(hover: hover)").matches ? shownOnHover() : [];
    return matchesAny(el, this.hovered);
  }

  /** An element's own scope: positioning lets it out of some of its ancestors' clips. */
  enter(style, outer) {
    if (style.position === "fixed")
      return { ...outer, clip: this.view, positionedClip: this.view, fixed: true };
    return style.position === "absolute" ? { ...outer, clip: outer.positionedClip } : outer;
  }

  inside(part) {
    const { el, style, scope, widget } = part;
    const clips = style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display);
    const inside = clips && !this.isViewport(el) ? clip(scope.clip, boxOf(el)) : scope.clip;
    const inner = {
      ...scope,
      clip: inside,
      positionedClip:
        style.position !== "static" || style.transform !== "none" ? inside : scope.positionedClip,
      hidden: style.visibility === "hidden",
      pointer: style.cursor === "pointer" && !hangsOut(part),
      inList: isActiveList(part),
      inControl: scope.inControl || USABLE.has(widget),
      spoken: scope.spoken || this.namesShownControl(el),
      markup: withRow(el, style, scope.clip, markupInside(el, style, scope.markup)),
      delegated: [...scope.delegated, ...part.delegated],
      depth: scope.depth + (el.childElementCount > 1),
    };
    const nodes = [];
    for (const child of childrenOf(el)) {
      if (child.nodeType === Node.TEXT_NODE) nodes.push(...this.text(child, part, inner));
      else if (child.localName === "br") nodes.push(SPACE);
      else if (child.nodeType === Node.ELEMENT_NODE) this.visit(child, inner, nodes);
    }
    return nodes;
  }

  text(node, { el, style }, scope) {
    if (!node.data.trim()) return [SPACE];
    if (style.visibility !== "visible" || style.webkitTextSecurity !== "none") return [];
    if (scope.spoken && !scope.inControl && !isHeldPassword(node)) return [];
    this.range.selectNodeContents(node);
    const boxes = visibleBoxes(this.range, scope.clip);
    const owner = style.display === "contents" ? nearest(el, (each) => each.getClientRects().length) : el;
    const touch = this.sight(owner, boxes, scope);
    if (!touch) return [];
    const bounds = boxes.reduce(join);
    if (isHeldPassword(node)) return [{ widget: "TextView", bounds, touch, password: true, text: "••••" }];
    if (isLigature(el, style)) {
      return [{ widget: "ImageView", bounds, touch, description: tidy(node.data.replaceAll("_", " ")) }];
    }
    const markup = style.fontWeight >= 600 ? { ...scope.markup, heading: true } : scope.markup;
    return [{ run: node.length > LONG_TEXT ? visiblePart(node, bounds) : node.data, bounds, touch, markup, el }];
  }

  sight(el, boxes, scope) {
    const point = sightOf(el, boxes);
    this.pageShows ||= Boolean(point) && !scope.fixed;
    return point;
  }

  /** Whether a finger can reach the middle of `el`. */
  isReachable(el) {
    const box = clip(boxOf(el), this.view);
    return solid(box) && Boolean(findPoint([box], (point) => elementAt(point) === el, SPOTS.slice(0, 1)));
  }

  /** Whether `el` is a label whose words its control will say, so that they need not stand twice. */
  namesShownControl(el) {
    if (el.localName !== "label" || framesDropdown(el)) return false;
    const next = el.nextElementSibling;
    const control = el.control ?? next?.querySelector("input, select, textarea") ?? (next?.labels && next);
    return control && this.isReachable(control) && nameOf(control).includes(tidy(wordsOf(el)));
  }

  /** What is drawn in place of a hidden input: a checkbox's or file input's label, or a slider's track. */
  standIn(part) {
    const input = hiddenInput(part);
    if (!input || this.isReachable(input)) return null;
    standsFor.set(part.el, input);
    const widget = part.children.find((child) => child.checkable)?.widget ?? widgetOf(input);
    const children = sentences(part.children).filter(hasWords);
    return this.target({ ...part, widget, children }, input);
  }

  /** Where a touch goes to `el` itself, and not to a control inside it if that can be helped. */
  touchOf({ el, widget, boxes, children }) {
    const lands = (point) =>
      nearest(elementAt(point), (each) => each === el || this.targets.has(each)) === el;
    const reaches = (point) => within(elementAt(point), el);
    // Chromium moves a touch onto an inner control that is near it.
    const inner = children.flatMap(targetsIn).map(({ bounds }) => bounds);
    const isClear = ([x, y]) =>
      !inner.some((box) => area(clip(box, [x - SNAP, y - SNAP, x + SNAP, y + SNAP])));
    return (
      (inner.length ? findPoint(boxes, (point) => isClear(point) && lands(point)) : null) ??
      findPoint(boxes, lands) ??
      (USABLE.has(widget) ? findPoint(boxes, reaches) : null)
    );
  }

  /** The node for something that can be used, if a finger can reach it. `source` holds its state. */
  target(part, source = part.el) {
    const { el, widget, boxes, scope } = part;
    const enabled = !isDisabled(source);
    // Pages let touches through a disabled control, which still shows.
    const touch = this.touchOf(part) ?? (enabled ? null : sightOf(el, boxes));
    if (!touch) return null;
    this.targets.add(el);
    this.pageShows ||= !scope.fixed;
    const node = {
      widget: USABLE.has(widget) ? widget : "Button",
      bounds: boxes.reduce(join),
      touch,
      enabled,
      usable: true,
      clickable: widget !== "Spinner" && widget !== "SeekBar",
      long_clickable: !widget && part.events.has("contextmenu"),
      focused: source === focusedElement(),
      description: nameOf(source),
      resource_id: idOf(source),
      children: sentences(part.children),
      markup: { ...markupOfControl(source, markupInside(el, part.style, scope.markup)), item: el.matches(ITEMS) },
      ...stateOf(source, widget),
    };
    const [only, ...others] = node.children;
    node.markup.lead = only?.markup?.lead;
    if (el.localName === "canvas") node.markup.canvas = true;
    // A tab or menu item around one link is one control.
    if (only?.usable && only.widget === "Button" && !others.length && hasWords(only)) {
      const [selected, markup] = [node.selected || only.selected, { ...node.markup, popup: node.markup.popup || only.markup.popup }];
      return { ...node, selected, markup, touch: only.touch, children: [{ ...only, usable: false, clickable: false }] };
    }
    if (node.widget !== "Button") return node;
    if (!hasWords(node)) return { ...node, ...wordless(part, node, this.view) };
    return isTicked(node) ? { ...node, selected: true } : node;
  }

  /** A scrim with a dialog inside it. */
  overlay(part) {
    const isBare = (point) => elementAt(point) === part.el;
    const touch = part.reacts && findPoint(part.boxes, isBare);
    const outside = touch && this.target({ ...part, children: [] });
    return [...(outside ? [{ ...outside, touch }] : []), ...asDialog(part.children)];
  }

  scroller({ el, style, widget, boxes, children }, more) {
    const touch = findPoint(boxes, (point) => within(elementAt(point), el));
    if (!touch) return sentences(children);
    const bounds = boxes[0];
    const node = {
      ...scrollArea(el, more),
      bounds,
      touch,
      resource_id: idOf(el),
      children: inReadingOrder(sentences(children), style),
      markup: more ? natureOf(el, style, more) : { swiped: true },
    };
    if (!more && style.touchAction.startsWith("pan-y")) node.widget = "HorizontalScrollView";
    return [widget === "Dialog" && node.children.length ? { widget, bounds, children: [node] } : node];
  }

  /** The nodes for what only shows or groups other things. */
  scenery(part) {
    const { el, style, widget, boxes, children, scope } = part;
    const inline = style.display === "inline" && !el.matches("svg, text");
    if (!children.some(isDrawn)) return this.figure(part) ?? (inline ? children : [SPACE]);
    if (inline) return children;
    const nodes = withSigns(inReadingOrder(sentences(children), style));
    const item = !part.isPage && isItem(el, style);
    if (!nodes.length || (widget !== "Dialog" && (nodes.length < 2 || scope.depth > MAX_DEPTH))) {
      return item && el.matches(ITEMS) ? nodes.map((node) => ({ ...node, markup: { ...node.markup, item } })) : nodes;
    }
    const bounds = part.isPage ? this.view : join(boxes.reduce(join), around(nodes));
    return [{ widget: widget === "Dialog" ? widget : "LinearLayout", bounds, children: nodes, markup: { item } }];
  }

  /** A frame, a picture, a progress bar, or a switch that its row operates. Null for anything else. */
  figure({ el, style, widget, boxes, scope }) {
    const checked = widget ? undefined : knobIsRight(el, style);
    if (checked === undefined && !["WebView", "ImageView", "ProgressBar"].includes(widget)) return null;
    const [bounds, touch] = [boxes.reduce(join), this.sight(el, boxes, scope)];
    if (!touch) return [];
    if (widget === "WebView") return [{ widget, bounds, frame: frameOf(el) }];
    if (!widget) return [{ widget: "Switch", bounds, touch, checkable: true, checked }];
    const state = widget === "ProgressBar" ? stateOf(el, widget) : el.localName === "canvas" && { markup: { canvas: true } };
    return [{ widget, bounds, touch, description: nameOf(el), resource_id: idOf(el), ...state }];
  }
}

/** Without `more`, nothing shows which way it moves. */
function scrollArea(el, more) {
  const widget =
    !more || more.includes("up") || more.includes("down") ? "ScrollView" : "HorizontalScrollView";
  return { widget, scrollable: true, more, area: found.areas.push(el) - 1 };
}

/** Where a frame's own coordinates begin in ours, and how they are scaled. */
function frameOf(el) {
  const [box, style] = [boxOf(el), getComputedStyle(el)];
  const scale = width(box) / el.offsetWidth;
  const x = box[0] + scale * (el.clientLeft + parseFloat(style.paddingLeft));
  const y = box[1] + scale * (el.clientTop + parseFloat(style.paddingTop));
  return { index: found.frames.push(el) - 1, x, y, scale };
}
