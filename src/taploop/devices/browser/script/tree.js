// One pass over the document that gives the tree of what is on screen now.

const UNDRAWN = new Set(["head", "script", "style", "template", "noscript", "defs", "datalist"]);
const CLOSED = new Set(["input", "textarea", "select", "progress", "iframe", "frame", "img", "canvas", "video"]);
const LONG_TEXT = 400;
const MAX_DEPTH = 60; // Deeper groups are flattened.

/** The frames and scroll areas of the latest read, which actions refer to by their place here. */
const found = { frames: [], areas: [] };

const hasWords = (node) => Boolean(node.text || node.description) || (node.children ?? []).some(hasWords);
const hasTarget = (node) => node.usable || (node.children ?? []).some(hasTarget);
const around = (nodes) => nodes.map((node) => node.bounds).reduce(join);

class Reading {
  view = viewport();
  focused = focusedElement();
  viewportSource = viewportSource();
  range = new Range();
  targets = new Set();

  root() {
    Object.assign(found, { frames: [], areas: [] });
    const delegated = [window, document].flatMap((each) => delegatedBy(each));
    const scope = { clip: this.view, positionedClip: this.view, delegated, depth: 0 };
    const children = document.documentElement ? sentences(this.visit(document.documentElement, scope)) : [];
    const root = { widget: "FrameLayout", bounds: this.view, children };
    // A dialog over the page takes the swipes, so the page scrolls only if some of its own content shows.
    const more = this.pageShows ? pageSides() : [];
    return more.length ? { ...root, ...this.scrollArea(window, more) } : root;
  }

  /** The nodes for `el` and all inside it. `scope` is what it inherits from its ancestors. */
  visit(el, scope) {
    const rect = el.getBoundingClientRect();
    const [left, top, right, bottom] = this.view;
    if (rect.bottom > top && rect.top < bottom && rect.right > left && rect.left < right) return this.describe(el, scope);
    if (el.localName === "br") return [];
    // Off screen, yet a descendant may be positioned on it.
    if (!el.firstElementChild && !el.shadowRoot && rect.width && rect.height) return [];
    if (!rect.width || !rect.height) return UNDRAWN.has(el.localName) ? [] : this.describe(el, scope);
    const nodes = [];
    const inner = scope.offscreen ? scope : { ...scope, offscreen: true };
    for (let child = (el.shadowRoot ?? el).firstElementChild; child; child = child.nextElementSibling) {
      nodes.push(...this.visit(child, inner));
    }
    return nodes;
  }

  describe(el, outer) {
    const style = getComputedStyle(el);
    if (style.display === "none" || el.inert || this.isFaded(el, style, outer)) return [];
    const scope = this.enter(el, style, outer);
    const widget = widgetOf(el);
    const listeners = listenersOf(el);
    const events = eventsOf(el, listeners);
    const isPage = el === document.body || el === document.documentElement;
    const delegated = delegatedBy(el, listeners);
    const invites = style.cursor === "pointer" && !outer.pointer;
    const reacts = !isPage && (handles(events, TAPS) || el.getAttribute("draggable") === "true");
    const isItem = outer.list && el.matches("li, tr");
    const claimed = isItem || (outer.delegated.length > 0 && el.matches(outer.delegated.join()));
    const inner = {
      ...scope,
      ...this.clipsInside(el, style, scope),
      pointer: style.cursor === "pointer",
      list: el.matches("ul, ol, table, tbody") && (reacts || invites || outer.list),
      delegated: delegated.length ? [...outer.delegated, ...delegated] : outer.delegated,
      inControl: outer.inControl || USABLE.has(widget),
      depth: outer.depth + (el.childElementCount > 1),
    };
    const children = CLOSED.has(el.localName) || widget === "EditText" ? [] : this.inside(el, style, inner);
    const boxes = style.visibility === "visible" ? visibleBoxes(el, scope.clip) : [];
    if (!boxes.length) return children;

    const part = { el, style, widget, boxes, children, events, scope };
    const more = el === this.viewportSource || el === document.documentElement ? [] : this.sidesOf(el, style, widget);
    // A large element that listens is a stage for its controls, not one of them.
    const stage = children.some(hasTarget) && !invites && (!reacts || delegated.length || area(boxes[0]) > area(this.view) / 3) || inner.list;
    const guessed = (reacts || (!isPage && !outer.inControl && (invites || claimed))) && !stage && !more.length;
    const node = this.standIn(part) ?? (USABLE.has(widget) || guessed ? this.target(part) : null);
    if (node) return [node];
    return more.length ? this.scroller(part, more) : this.scenery(part, isPage);
  }

  /** Transparent, and neither a real input under a drawn one nor waiting for the mouse. */
  isFaded(el, style, scope) {
    if (Number(style.opacity) > 0.05 || el.matches("select, input:is([type=checkbox], [type=radio], [type=range], [type=file])")) return false;
    this.hovered ??= matchMedia("(hover: hover)").matches ? shownOnHover().join() : "";
    return !(this.hovered && el.matches(this.hovered));
  }

  /** The scope of `el` itself: positioning lets it out of some of its ancestors' clips. */
  enter(el, style, outer) {
    if (style.position === "fixed") return { ...outer, clip: this.view, positionedClip: this.view, fixed: true };
    return style.position === "absolute" ? { ...outer, clip: outer.positionedClip } : outer;
  }

  clipsInside(el, style, scope) {
    const clips = style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display);
    const isViewport = el === this.viewportSource || el === document.documentElement;
    const inside = clips && !isViewport ? clip(scope.clip, boxOf(el)) : scope.clip;
    const anchors = style.position !== "static" || style.transform !== "none";
    return { clip: inside, positionedClip: anchors ? inside : scope.positionedClip };
  }

  inside(el, style, scope) {
    const nodes = [];
    for (const child of childrenOf(el)) {
      if (child.nodeType === Node.TEXT_NODE) nodes.push(...this.text(child, el, style, scope));
      else if (child.localName === "br") nodes.push({ run: " " });
      else if (child.nodeType === Node.ELEMENT_NODE) nodes.push(...this.visit(child, scope));
    }
    return nodes;
  }

  /** A run of text, which `sentences` joins to its neighbours. */
  text(node, parent, style, scope) {
    if (!node.data.trim()) return [{ run: " " }];
    if (style.visibility !== "visible" || style.webkitTextSecurity !== "none") return [];
    this.range.selectNodeContents(node);
    const boxes = visibleBoxes(this.range, scope.clip);
    const owner = style.display === "contents" ? nearest(parent, (el) => el.getClientRects().length) : parent;
    const touch = boxes.length && sightOf(owner, boxes);
    if (!touch) return [];
    this.pageShows ||= !scope.fixed;
    const bounds = boxes.reduce(join);
    if (/Material (Icons|Symbols)/.test(style.fontFamily)) return [{ widget: "ImageView", bounds, touch, description: tidy(node.data.replaceAll("_", " ")) }];
    return [{ run: node.length > LONG_TEXT ? visiblePart(node, bounds) : node.data, bounds, touch }];
  }

  /** A label that is drawn in place of its hidden checkbox or radio button. */
  standIn(part) {
    const input = part.el.localName === "label" ? part.el.control : null;
    if (!input || !CHECKABLE.has(widgetOf(input))) return null;
    const box = clip(boxOf(input), this.view);
    if (solid(box) && findPoint([box], (point) => elementAt(point) === input, SPOTS.slice(0, 1))) return null;
    const drawn = part.children.find((child) => child.checkable);
    const children = part.children.filter((child) => child !== drawn);
    return this.target({ ...part, widget: drawn?.widget ?? widgetOf(input), children }, input);
  }

  /** The node for something that can be used, if a finger can reach it. `source` holds its state. */
  target({ el, style, widget, boxes, children, events, scope }, source = el) {
    if (el.localName === "label" && el.control && source === el && el.control.checkVisibility()) return null;
    const lands = (point) => nearest(elementAt(point), (each) => each === el || this.targets.has(each)) === el;
    const reaches = (point) => within(elementAt(point), el);
    const touch =
      findPoint(boxes, lands) ??
      (USABLE.has(widget) && findPoint(boxes, reaches)) ??
      null;
    // Pages let touches through a disabled control, which still shows.
    const disabled = isDisabled(source);
    const point = touch || (disabled && sightOf(el, boxes));
    if (!point) return null;
    this.targets.add(el);
    this.pageShows ||= !scope.fixed;
    const node = {
      widget: USABLE.has(widget) ? widget : "Button",
      bounds: boxes.reduce(join),
      touch: point,
      usable: true,
      clickable: widget !== "Spinner" && widget !== "SeekBar",
      long_clickable: events.has("contextmenu"),
      enabled: !disabled,
      focused: source === this.focused && widget === "EditText",
      description: nameOf(source),
      resource_id: idOf(source),
      children: sentences(children),
      ...stateOf(source, widget),
    };
    if (node.widget !== "Button" || hasWords(node)) return node;
    const checked = knobIsRight(el, style) ?? (node.children.length === 1 ? node.children[0].checked : undefined);
    if (checked !== undefined) return { ...node, widget: "Switch", checkable: true, checked, selected: false, children: [] };
    // Words for screen readers, then letters from a style sheet, then the name of the icon inside.
    const description = tidy(node.children.some(hasTarget) || area(node.bounds) > 1e4 ? "" : el.innerText) || drawnText(el);
    return { ...node, description, resource_id: iconIn(el) ?? node.resource_id };
  }

  sidesOf(el, style, widget) {
    if (style.overflow === "visible" || USABLE.has(widget) || CLOSED.has(el.localName)) return [];
    const more = nativeSides(el, style);
    return more.length ? more : swipedSides(el);
  }

  scrollArea(el, more) {
    const sideways = !more.includes("up") && !more.includes("down");
    return { widget: sideways ? "HorizontalScrollView" : "ScrollView", scrollable: true, more, area: found.areas.push(el) - 1 };
  }

  scroller({ el, widget, boxes, children }, more) {
    const touch = findPoint(boxes, (point) => within(elementAt(point), el));
    if (!touch) return sentences(children);
    const [bounds, description] = [boxes[0], nameOf(el)];
    const node = { ...this.scrollArea(el, more), bounds, touch, description, resource_id: idOf(el), children: sentences(children) };
    return [widget === "Dialog" ? { widget, bounds, children: [node] } : node];
  }

  /** The nodes for what only shows or groups other things. */
  scenery({ el, style, widget, boxes, children, scope }, isPage) {
    const bounds = boxes.reduce(join);
    if (widget === "WebView" || widget === "ProgressBar" || (widget === "ImageView" && !children.some(hasTarget) && !children.some((child) => child.bounds))) {
      const touch = sightOf(el, boxes);
      if (!touch) return [];
      this.pageShows ||= !scope.fixed;
      if (widget === "WebView") return [{ widget, bounds, frame: frameOf(el) }];
      const description = nameOf(el);
      return [{ widget, bounds, touch, description, resource_id: idOf(el), ...(widget === "ProgressBar" && stateOf(el, widget)) }];
    }
    if (!children.some((child) => child.bounds)) {
      const checked = widget ? undefined : knobIsRight(el, style);
      const touch = checked !== undefined && sightOf(el, boxes);
      return touch ? [{ widget: "Switch", bounds, touch, checkable: true, checked }] : [{ run: style.display === "inline" ? children.map((child) => child.run).join("") : " " }];
    }
    if (style.display === "inline" && el.localName !== "svg" && !(el instanceof SVGTextElement)) return children;
    const nodes = sentences(children);
    if (widget !== "Dialog" && (nodes.length < 2 || scope.depth > MAX_DEPTH)) return nodes;
    const isDialog = widget === "Dialog";
    return [{ widget: isDialog ? widget : "LinearLayout", bounds: isPage ? this.view : join(bounds, around(nodes.length ? nodes : [{ bounds }])), children: nodes }];
  }
}

/** The name of the icon that is all there is in `el`. */
function iconIn(el) {
  const icon = el.querySelector("svg, img, i, [class*=icon]");
  const named = icon && (icon.hasAttribute("data-icon") || classOf(icon).split(/\s+/).some((name) => ICON_CLASS.test(name)));
  return icon && (named || !idOf(el)) ? idOf(icon) : null;
}

/** Where a frame's own coordinates begin in ours, and how they are scaled. */
function frameOf(el) {
  const [box, style] = [boxOf(el), getComputedStyle(el)];
  const scale = width(box) / el.offsetWidth;
  const x = box[0] + scale * (el.clientLeft + parseFloat(style.paddingLeft));
  const y = box[1] + scale * (el.clientTop + parseFloat(style.paddingTop));
  return { index: found.frames.push(el) - 1, x, y, scale };
}

/** `nodes`, with each stretch of text runs joined into one text node. */
function sentences(nodes) {
  const result = [];
  let runs = [];
  for (const node of [...nodes, null]) {
    if (node?.run !== undefined) {
      runs.push(node);
      continue;
    }
    const [text, drawn] = [tidy(runs.map(({ run }) => run).join("")), runs.filter(({ bounds }) => bounds)];
    if (text) result.push({ widget: "TextView", text, bounds: around(drawn), touch: drawn[0].touch });
    if (node) result.push(node);
    runs = [];
  }
  return result;
}
