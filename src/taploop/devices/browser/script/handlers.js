// Which elements answer to a finger, when their markup does not say so.

const TAPS = [
  "click",
  "dblclick",
  "mousedown",
  "mouseup",
  "pointerdown",
  "pointerup",
  "touchstart",
  "touchend",
];
const PRESSES = ["pointerdown", "touchstart", "mousedown"];
const FRAMEWORK_PROPS = /^__react(Props|EventHandlers)\$/;
const FRAMEWORK_ROOT = /^(__reactContainer|_reactListening|_reactRootContainer)/;
const FRAMEWORK_HANDLER = /^(?:\$\$|__)([a-z]+)$/; // Solid and Svelte
const SELECTOR_IN_SOURCE = /\.(?:closest|matches)\(\s*(["'`])(.+?)\1\s*\)/g;
const CLASS_IN_SOURCE = /target\.classList\.contains\(\s*["'`]([\w-]+)/g;
const DATA_IN_SOURCE = /target\.(?:dataset\.(\w+)|getAttribute\(\s*["'`]data-([\w-]+))/g;
const PASSES_EVENT_ON = /(?<![\w$.])([\w$]+(?:\.[\w$]+)*)\(\s*(?:e|ev|evt|event)\s*[,)]/g;
const ONLY_STOPS = /^(function\s*\w*)?\(?\w+\s*\)?\s*(=>)?\s*\{?\s*\w+\.stopPropagation\(\);?\s*\}?$/;

/** DevTools' `getEventListeners`, which is in reach only during a call and is handed in with each. */
let listenersOf;

/** A dialog's panel listens only to keep taps from its backdrop. */
const acts = (handler) => typeof handler !== "function" || !ONLY_STOPS.test(handler);

/** The types of event that `el` handles, itself or through a framework. */
function eventsOf(el, listeners = listenersOf(el)) {
  const keys = Object.keys(el);
  const types = keys.some((key) => FRAMEWORK_ROOT.test(key)) ? [] : Object.keys(listeners);
  const events = new Set(types.filter((type) => listeners[type].some(({ listener }) => acts(listener))));
  for (const key of keys) {
    if (FRAMEWORK_PROPS.test(key)) {
      for (const [name, value] of Object.entries(el[key] ?? {})) {
        if (!value || !/^on[A-Z]/.test(name)) continue;
        // React also puts an empty listener on whatever has `onClick`.
        events[acts(value) ? "add" : "delete"](name.slice(2).toLowerCase().replace("double", "dbl"));
      }
    } else if (FRAMEWORK_HANDLER.test(key) && el[key]) events.add(key.slice(2));
  }
  for (const symbol of Object.getOwnPropertySymbols(el)) {
    if (symbol.description === "events") for (const type of Object.keys(el[symbol] ?? {})) events.add(type);
  }
  return events;
}

const handles = (events, types) => types.some((type) => events.has(type));

const matchesAny = (el, selectors) => selectors.length > 0 && el.matches(selectors.join());

function isSelector(text) {
  try {
    new DocumentFragment().querySelector(text);
    return true;
  } catch {
    return false;
  }
}

const selectorsByHandler = new WeakMap();

/** A handler's source, with that of the global functions that it passes its event to. */
function sourceOf(handler, depth = 2) {
  const callees = [...String(handler).matchAll(PASSES_EVENT_ON)].flatMap(([, name]) => {
    try {
      return depth ? sourceOf((0, eval)(name), depth - 1) : []; // A top-level `const` is not on `window`.
    } catch {
      return [];
    }
  });
  return [handler, ...callees].join("\n");
}

/** The selectors that a handler tests its event's target against, read from its source. */
function selectorsIn(handler) {
  if (!selectorsByHandler.has(handler)) {
    const source = sourceOf(handler);
    const found = (pattern) => [...source.matchAll(pattern)];
    const dashed = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const selectors = [
      ...found(SELECTOR_IN_SOURCE).map((match) => match[2]),
      ...found(CLASS_IN_SOURCE).map((match) => `.${match[1]}`),
      ...found(DATA_IN_SOURCE).map((match) => `[data-${match[2] ?? dashed(match[1])}]`),
    ];
    selectorsByHandler.set(handler, selectors.filter(isSelector));
  }
  return selectorsByHandler.get(handler);
}

/** Selectors for the descendants whose taps `el` handles for them. */
function delegatedBy(el, listeners = listenersOf(el)) {
  const types = TAPS.filter((type) => listeners[type]);
  const jquery = (types.length && window.jQuery?._data?.(el, "events")) || {};
  return types.flatMap((type) => [
    ...listeners[type].flatMap(({ listener }) => selectorsIn(listener)),
    ...(jquery[type] ?? []).map(({ selector }) => selector).filter((text) => text && isSelector(text)),
  ]);
}
