// What an element is, in Android's terms: its widget, its name and its state.

const BY_ROLE = {
  button: "Button", link: "Button", menuitem: "Button", option: "Button", treeitem: "Button",
  combobox: "Button", tab: "Tab", checkbox: "CheckBox", menuitemcheckbox: "CheckBox", radio: "RadioButton",
  menuitemradio: "RadioButton", switch: "Switch", slider: "SeekBar", progressbar: "ProgressBar",
  dialog: "Dialog", alertdialog: "Dialog", img: "ImageView",
};
const BY_TAG = {
  button: "Button", summary: "Button", textarea: "EditText", select: "Spinner", progress: "ProgressBar",
  dialog: "Dialog", iframe: "WebView", frame: "WebView",
};
const BY_INPUT_TYPE = {
  button: "Button", submit: "Button", reset: "Button", image: "Button", file: "Button",
  checkbox: "CheckBox", radio: "RadioButton", range: "SeekBar",
};
const FORMATS = {
  date: "date (YYYY-MM-DD)", time: "time (HH:MM)", "datetime-local": "date and time (YYYY-MM-DD HH:MM)",
  month: "month (YYYY-MM)", week: "week (YYYY-Www)", color: "colour (#RRGGBB)",
};
const CHECKABLE = new Set(["CheckBox", "RadioButton", "Switch", "ToggleButton"]);
const USABLE = new Set([...CHECKABLE, "Button", "Tab", "EditText", "Spinner", "SeekBar"]);
const SELECTED_CLASS = /(^|\s|--|\bis-|\b(tab|item|nav)-)(active|selected|current)(\s|$)|\w-(selected|checked)(\s|$)|(button|btn)-active/;
const DIALOG_CLASS = /(^|\s)(\w+-)?(modal|dialog)(\s|$)/;
const CHECKED_CLASS = /(^|[\s_-])(on|checked|active|selected)(\s|$)/;
const anyOf = (words) => `(?:${words.trim().split(/\s+/).join("|")})`;
const ICON_SETS = anyOf("lucide fa bi mdi ri ti ph feather glyphicon ui-icon icon ic");
const ICON_STYLES = anyOf("solid regular fw lg sm \\dx icon btn button");
const ICON_CLASS = new RegExp(`^${ICON_SETS}[-_]+(?!${ICON_STYLES}$)(.+)`);
const UTILITIES = anyOf(`flex grid block inline relative absolute fixed inset items justify self rounded border
  shadow text font bg cursor transition overflow shrink grow group select outline pointer css sc
  touch truncate sticky transform backdrop whitespace aspect ease duration
  [mp][xytrbl]? [wh] min max`);
const LAYOUT_CLASS = new RegExp(`[:[/\\d]|^-?${UTILITIES}(-|$)`);

const tidy = (text) => (text ?? "").replace(/[\s\u200b\ue000-\uf8ff]+/g, " ").trim(); // Icon fonts use private letters.
const classOf = (el) => el.getAttribute("class") ?? "";
const isEditor = (el) => el.isContentEditable && !el.parentElement?.isContentEditable;
const isDisabled = (el) => el.matches(":disabled") || Boolean(el.closest("[aria-disabled=true]"));

/** `floats`: it is fixed over the page, where a class may be all that marks a dialog. */
function widgetOf(el, floats = false) {
  const [tag, role] = [el.localName, BY_ROLE[el.getAttribute("role")]];
  if (tag === "input") {
    if (el.type === "checkbox" && (role === "Switch" || el.hasAttribute("switch"))) return "Switch";
    return BY_INPUT_TYPE[el.type] ?? (el.readOnly ? "Button" : "EditText");
  }
  if (tag === "textarea" || tag === "select") return el.readOnly ? "Button" : BY_TAG[tag];
  if (isEditor(el)) return "EditText";
  if (el.hasAttribute("aria-pressed")) return "ToggleButton";
  if (tag === "a" && el.hasAttribute("href")) return role ?? "Button";
  if (floats && !role && !BY_TAG[tag] && DIALOG_CLASS.test(classOf(el))) return "Dialog";
  return role ?? BY_TAG[tag] ?? (PICTURES.has(tag) ? "ImageView" : undefined);
}

// A field stays a password after the page's "show" button has made it plain text.
const passwords = new WeakSet();

function isPassword(el) {
  const masked = el.type === "password" || getComputedStyle(el).webkitTextSecurity !== "none";
  // Dropdowns claim a "new-password" only to turn autofill off.
  if (masked || (/-password/.test(el.autocomplete ?? "") && el.role !== "combobox")) passwords.add(el);
  return passwords.has(el);
}

/** What the password fields hold, during one command. A page may reveal it as plain text. */
let heldPasswords = [];

function notePasswords() {
  const values = [...document.querySelectorAll("input[type=password]")].map((el) => el.value);
  heldPasswords = values.filter((text) => text.length > 3); // A shorter one could be any text.
}

const isHeldPassword = (node) => heldPasswords.includes(node.data.trim());

function valueOf(el) {
  if (el.localName === "select")
    return [...el.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (el.isContentEditable) return el.innerText.replace(/\n$/, "").replaceAll("\u00a0", " ");
  if (el.matches("input:not([type=range])")) return el.value; // Its `aria-valuenow` may lag behind.
  return String(el.getAttribute("aria-valuenow") ?? el.value ?? "");
}

const placeholderOf = (el) =>
  ["placeholder", "aria-placeholder", "data-placeholder"].map((name) => el.getAttribute(name)).find(Boolean);

const optionsOf = (select) => [...select.options].filter((option) => !option.matches(":disabled, [hidden]"));

/** A label's words, without those of the field inside it. */
function wordsOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return isHeldPassword(node) ? "" : node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches("select, textarea, script, style")) return "";
  const words = [...childrenOf(node)]
    .filter((child) => child.checkVisibility?.() ?? true)
    .map(wordsOf)
    .join("");
  return getComputedStyle(node).display === "inline" ? words : ` ${words} `;
}

/** A label that is tied to no control, and stands just before this one. */
function looseLabel(el) {
  const first = nearest(
    el,
    (each) => each.previousElementSibling || each.parentElement?.childElementCount > 2,
  );
  const label = el.labels && first?.previousElementSibling;
  return label?.localName === "label" &&
    !label.control &&
    !el.matches("button, [type=checkbox], [type=radio]")
    ? label
    : null;
}

/** An editor's label is tied to the hidden input that it fills, or to nothing. They share a wrapper with no other field. */
function editorLabel(el) {
  const shows = (each) => each !== el && each.checkVisibility() && solid(boxOf(each));
  const hasOther = (box) => [...box.querySelectorAll("input, textarea, [contenteditable]")].filter(isField).some(shows);
  const isFree = (label) =>
    label.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING && shows(label) &&
    !(label.control && (shows(label.control) || !label.control.matches("textarea")));
  for (let box = el.parentElement; box && !hasOther(box); box = box.parentElement) {
    const label = [...box.querySelectorAll("label")].findLast(isFree);
    if (label || box.matches("form, body")) return label;
  }
}

function nameOf(el) {
  const ids = el.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const said = (source) => tidy(wordsOf(source)) || (source.querySelector("img[alt]")?.alt ?? "");
  const spoken = (sources) => tidy(sources.filter(Boolean).map(said).join(" "));
  return (
    spoken(ids.map((id) => el.getRootNode().getElementById(id))) ||
    tidy(el.getAttribute("aria-label")) ||
    spoken(el.labels?.length ? [...el.labels] : [isEditor(el) ? editorLabel(el) : looseLabel(el)]) ||
    tidy(el.getAttribute("alt") || el.getAttribute("title") || el.getAttribute("data-tooltip")) ||
    tidy(el.localName === "svg" ? el.querySelector(":scope > title")?.textContent : "")
  );
}

/** The letters that a style sheet draws in `el`, such as a cross. */
function drawnText(el) {
  const letters = (part) => /^"(.*)"$/.exec(getComputedStyle(el, part).content)?.[1] ?? "";
  return tidy(letters("::before") + letters("::after"));
}

/** Its font draws its words as an icon. */
const isLigature = (el, style = getComputedStyle(el)) =>
  /Material (Icons|Symbols)|Framework7 Icons/.test(style.fontFamily) || /\bmaterial-(icons|symbols)/.test(classOf(el));

const iconName = (el) =>
  el.getAttribute("data-icon") ??
  [...el.classList].map((name) => ICON_CLASS.exec(name)?.[1]).findLast(Boolean);

/** The best that the markup offers in place of a name: an icon's name, an id, a class or a file's name. */
function idOf(el) {
  const classes = classOf(el).split(/\s+/);
  const id = /^[a-z][\w-]*$/i.test(el.getAttribute("id") ?? "") && el.getAttribute("id");
  const given = ["name", "data-action", "data-testid"]
    .map((name) => el.getAttribute(name))
    .find(Boolean);
  const source = el.getAttribute("src") ?? el.querySelector(":scope > use")?.href.baseVal ?? "";
  const file = !source.startsWith("data:") && /([\w-]+)(\.\w+)?(\?.*)?$/.exec(source.slice(-200))?.[1];
  return (
    iconName(el) ||
    id ||
    given ||
    classes
      .filter((name) => name && !LAYOUT_CLASS.test(name))
      .slice(0, 2)
      .join("_") ||
    file ||
    ""
  );
}

/** The name of the icon in `el`, if that says more than `el` does. */
function iconIn(el) {
  const icon = el.querySelector("svg, img, i, [class*=icon]");
  if (!icon || el.hasAttribute("data-action")) return null;
  return iconName(icon) ?? (idOf(el) ? null : idOf(icon));
}

/** For a pill with a round knob, which is how pages draw a switch: whether the knob is on the right. */
function knobIsRight(el, style) {
  const box = boxOf(el);
  const [w, h] = [width(box), height(box)];
  if (h > 48 || w < 1.4 * h || w > 2.8 * h || parseFloat(style.borderTopLeftRadius) < el.offsetHeight / 3)
    return undefined;
  const isKnob = (across, down, radius) =>
    Math.abs(across - down) < 2 && down > 0.55 * el.offsetHeight && parseFloat(radius) > down / 3;
  for (const child of el.children) {
    if (isKnob(child.offsetWidth, child.offsetHeight, getComputedStyle(child).borderTopLeftRadius)) {
      const knob = boxOf(child);
      return knob[0] + knob[2] > box[0] + box[2];
    }
  }
  for (const part of ["::before", "::after"]) {
    const knob = getComputedStyle(el, part);
    if (
      knob.content !== "none" &&
      isKnob(parseFloat(knob.width), parseFloat(knob.height), knob.borderTopLeftRadius)
    ) {
      const left =
        (parseFloat(knob.left) || 0) + new DOMMatrix(knob.transform).e + (parseFloat(knob.translate) || 0);
      return 2 * left + parseFloat(knob.width) > el.offsetWidth;
    }
  }
  return undefined;
}

function isChecked(el) {
  if (el.localName === "input") return el.checked;
  const stated = el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
  return stated ? stated === "true" : CHECKED_CLASS.test(classOf(el));
}

function isSelected(el) {
  const stated = el.getAttribute("aria-selected") ?? el.getAttribute("aria-current") ?? el.getAttribute("data-selected");
  return stated ? stated !== "false" : SELECTED_CLASS.test(classOf(el));
}

function spanOf(el) {
  const limit = (name, usual) =>
    [parseFloat(el[name] ?? el.getAttribute(`aria-value${name}`)), usual].find(Number.isFinite);
  return [limit("min", 0), limit("max", 100)];
}

/** The fields of a tree node that follow from the kind of widget that `el` is. */
function stateOf(el, widget) {
  if (CHECKABLE.has(widget)) return { checkable: true, checked: isChecked(el) };
  if (widget === "SeekBar") return { text: valueOf(el), span: spanOf(el) };
  if (widget === "ProgressBar") return { text: el.position === -1 ? "" : valueOf(el) };
  if (widget === "Spinner")
    return {
      text: valueOf(el),
      options: optionsOf(el)
        .map((option) => tidy(option.label))
        .filter(Boolean),
    };
  if (widget !== "EditText" && !el.matches("input, textarea")) return { selected: isSelected(el) };
  const chosen = el.type === "file" && (el.files[0]?.name ?? "Choose file");
  if (chosen) return { text: nameOf(el) || chosen, description: nameOf(el) && chosen };
  const password = isPassword(el);
  const hint = placeholderOf(el);
  const text = password
    ? valueOf(el) && "••••"
    : valueOf(el) || { submit: "Submit", reset: "Reset" }[el.type];
  if (widget !== "EditText") return { password, text, hint: tidy(hint) };
  // On Android a field's hint is its label.
  const [label = "", example = ""] = [nameOf(el), FORMATS[el.type] ?? tidy(hint)].filter(Boolean);
  return {
    editable: true,
    focused: el === focusedElement(),
    password,
    text,
    hint: label,
    description: example,
  };
}
