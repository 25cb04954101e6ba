// What the markup says of an element's meaning. It fills `Markup` in screen/tree.py.

const ITEMS = "li, tr, article, [role=listitem], [role=row], [role=article]";
const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading]";
const ALERTS = "[role=alert], [role=alertdialog], .error, .errorlist, .errornote, .alert-danger, .invalid-feedback";
const DROPDOWNS = `[role=combobox]:not(select), [aria-haspopup=listbox], [aria-autocomplete=list], [aria-autocomplete=both],
  input[readonly]`;
const PAINTED = 10; // An icon or a segment has no more elements than this.

/** A label around its input is the widget's frame. */
const isCaption = (el) => el.localName === "label" && !el.querySelector("input, select, textarea");

const inputsIn = (form) => form.querySelectorAll("input:not([type=hidden]), select, textarea").length;
const isMainForm = (form) => ![...document.forms].some((other) => inputsIn(other) > inputsIn(form) && other.checkVisibility());
const framesDropdown = (el) => el.localName === "label" && el.contains(el.control) && el.control.matches(DROPDOWNS);

/** A row or a card: by its tag, its frame, or a class that its neighbour shares. */
function isItem(el, style) {
  if (el.matches(ITEMS)) return true;
  const isLike = (other) => other?.localName === el.localName && classOf(other) === classOf(el);
  const repeats = classOf(el) && (isLike(el.previousElementSibling) || isLike(el.nextElementSibling));
  const framed = parseFloat(style.borderLeftWidth) && parseFloat(style.borderTopWidth);
  return Boolean(framed || style.boxShadow !== "none" || (repeats && !/(^|[\s_-])(col|cell)/.test(classOf(el))));
}

/** The headers over a table's cell. Where cells span rows or columns, its place says which they are. */
function columnOf(cell) {
  const rows = cell.closest("table, [role=table], [role=grid]")?.querySelectorAll("tr, [role=row]") ?? [];
  const [left, , right] = boxOf(cell);
  const isOver = (header) => boxOf(header)[0] <= (left + right) / 2 && (left + right) / 2 < boxOf(header)[2];
  const headers = [];
  for (const row of rows) {
    if (!row.lastElementChild?.matches("th, thead td, [role=columnheader]")) break;
    if (row === cell.parentElement) return "";
    const cells = [...cell.parentElement.children];
    if (row.childElementCount === cells.length) headers.push(row.children[cells.indexOf(cell)]);
    else if (row.childElementCount > 1) headers.push(...[...row.children].filter(isOver));
    else if (headers.length) break; // It heads a group of rows.
  }
  return tidy(headers.map(wordsOf).join(" "));
}

/** What all inside `el` inherits. */
function markupInside(el, style, outer) {
  let markup = outer;
  if (el.matches(HEADINGS)) markup = { ...markup, heading: true };
  if (isCaption(el)) markup = { ...markup, label: true };
  if (el.localName === "form") markup = { ...markup, form: isMainForm(el) };
  if (el.matches(ALERTS)) markup = { ...markup, alert: true };
  if (style.textDecorationLine.includes("line-through")) markup = { ...markup, struck: tidy(wordsOf(el)) };
  if (el.matches("td, th, [role=cell], [role=gridcell]")) markup = { ...markup, column: columnOf(el) };
  return markup;
}

/** For a row that has been scrolled sideways, `markup` with the words of the cells that have left the view. */
function withRow(el, { direction }, shown, markup) {
  if (!el.matches("tr, [role=row]")) return markup;
  const hasLeft = (cell) => (direction === "rtl" ? boxOf(cell)[2] - shown[2] : shown[0] - boxOf(cell)[0]) > 16;
  const gone = [...el.children].filter(hasLeft).map((cell) => tidy(wordsOf(cell)));
  return gone.length ? { ...markup, cells: gone.filter(Boolean).join("\n") } : markup;
}

/** How one of a row of like things is painted, which is all that marks a lit star or the chosen segment. */
function lookOf(el) {
  const isBeside = (a, b) => b?.localName === a.localName && Math.abs(boxOf(a)[1] - boxOf(b)[1]) < 8;
  const inRow = (each) => each && [each.previousElementSibling, each.nextElementSibling].some((b) => isBeside(each, b));
  const cell = [el, el.parentElement].find(inRow);
  const inside = cell?.getElementsByTagName("*");
  if (!cell || inside.length > PAINTED) return "";
  const paint = (each) => {
    const { color, backgroundColor, fill, opacity, fontWeight } = getComputedStyle(each);
    const glyph = each.firstElementChild ? "" : each.textContent.replace(/[\p{L}\p{N}\p{P}\s]/gu, "");
    const drawn = each.firstChild ? glyph : (each.getAttribute("d")?.length ?? getComputedStyle(each, "::before").content);
    return [color, backgroundColor, fill, opacity, fontWeight, drawn].join();
  };
  const paints = new Set([cell, ...inside].filter((each) => solid(boxOf(each))).map(paint));
  return String([...[...paints].join()].reduce((hash, letter) => (hash * 31 + letter.charCodeAt()) | 0, 0));
}

const eachId = (el) => ["id", "data-testid", "data-test-id", "data-test", "name"].map((name) => el?.getAttribute(name)).filter(Boolean);
const idsOf = (el) => tidy(eachId(el).join(" "));

function markupOfControl(el, outer) {
  const attribute = (name) => el.getAttribute(name) ?? "";
  const ids = idsOf(el);
  if (el.indeterminate || attribute("aria-checked") === "mixed") return { ...outer, ids, mixed: true };
  if (attribute("aria-valuetext")) outer = { ...outer, reading: tidy(attribute("aria-valuetext")) };
  outer = { ...outer, popup: el.matches(DROPDOWNS), label: isCaption(el), look: lookOf(el) };
  if (!el.matches("input, select, textarea, [aria-invalid], [contenteditable]")) {
    const expanded = el.localName === "summary" ? el.parentElement.open : { true: true, false: false }[el.ariaExpanded];
    return { ...outer, ids, expanded, classes: classOf(el), link: el.matches("a:not([role]), [role=link]") };
  }
  const invalid = attribute("aria-invalid") === "true" || el.matches(":user-invalid");
  const notes = `${attribute("aria-describedby")} ${invalid ? attribute("aria-errormessage") : ""}`.split(/\s+/);
  const shown = notes.map((id) => el.getRootNode().getElementById(id)).filter((note) => note?.checkVisibility());
  const errors = invalid ? errorsBeside(el) : [];
  return {
    ...outer,
    ids,
    invalid,
    several: el.type === "select-multiple",
    counts: attribute("role") === "spinbutton",
    placeholder: tidy(placeholderOf(el)),
    message: tidy([...new Set([...errors, ...shown])].map(wordsOf).join(" ") || (invalid ? el.validationMessage : "")),
    submits: el.localName === "input" && el.form ? defaultButtonOf(el.form) : "",
  };
}

/** The error in a field's own wrapper, which pages often do not tie to the field. */
function errorsBeside(el) {
  const isOwn = (box) => box && !box.matches("form, body") && box.querySelectorAll("input, select, textarea").length < 2;
  const boxes = [el.parentElement, el.parentElement?.parentElement].filter(isOwn);
  const errors = boxes.flatMap((box) => [...box.querySelectorAll(`${ALERTS}, .error-message`)]);
  return errors.filter((error) => error.checkVisibility() && !error.contains(el)).slice(0, 1);
}

/** The label of the button that Enter presses, wherever it lies. */
function defaultButtonOf(form) {
  const button = [...form.elements].find((each) => each.type === "submit" || each.type === "image");
  if (!button) return "";
  return tidy(button.localName === "input" ? button.value : wordsOf(button)) || nameOf(button) || "Submit";
}

/** For one text that these runs make up. It has an element's ids only if it is all of its text. */
function markupOfText(runs, text) {
  const whole = runs.find(({ el }) => idsOf(el) && tidy(el.textContent) === text);
  const first = whole ? { ...runs[0].markup, ids: idsOf(whole.el) } : runs[0].markup;
  if (runs.length === 1) return first;
  return {
    ...first,
    heading: runs.every(({ markup }) => markup?.heading),
    alert: runs.some(({ markup }) => markup?.alert),
    struck: runs.find(({ markup }) => markup?.struck)?.markup.struck,
    lead: runs[0].el === runs[1].el ? "" : tidy(runs[0].run),
  };
}

/** Whether the page marks `el` as still loading. */
const isAwaited = (el, children) =>
  el.getAttribute("aria-busy") === "true" || (!children.some(isDrawn) && /skeleton|shimmer/i.test(classOf(el)));
