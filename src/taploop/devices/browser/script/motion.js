// Whether the page is still answering the last action. Times are in milliseconds.

const QUIET = 70; // A few frames with no change end a movement.
const NEW_MOVEMENT = 250; // After this long a pause, a change is not part of the one before.
const STIRRING = 1000; // What still changes this long after an action has a life of its own.
const ANIMATING = 2500;
const TRANSITION = 1500; // What takes longer is a countdown, or a toast that waits to fade.
const DEBOUNCE = 600;
const LOADING = 10000;
const COSMETIC = /color|shadow|background|outline|border|fill|stroke|filter/i;

/** For each element that changed lately, when its present movement began and when it last changed. */
const stirred = new Map();

function stir(el) {
  const now = performance.now();
  for (const [old, { last }] of stirred) {
    if (now - last < NEW_MOVEMENT) break;
    stirred.delete(old);
  }
  const first = stirred.get(el)?.first ?? now;
  stirred.delete(el); // Keeps the map in order of last change.
  stirred.set(el, { first, last: now });
}

const isStructural = ({ type, addedNodes, removedNodes }) =>
  type === "attributes" ||
  [...addedNodes, ...removedNodes].some((node) => node.nodeType === Node.ELEMENT_NODE);

/** Elements known to hold nothing fixed, until the DOM changes or a style sheet may have. */
let [unfixed, unfixedUntil] = [new Set(), 0];

const observer = new MutationObserver((records) => {
  for (const { target, attributeName } of records.filter(isStructural)) {
    unfixedUntil = 0;
    if (!attributeName || attributeName === "style") stir(target);
  }
});
const onScroll = ({ target }) => stir(target);

observer.observe(document, { subtree: true, childList: true, attributes: true });
addEventListener("scroll", onScroll, { capture: true, passive: true });

function stopWatching() {
  endTimerWatch();
  observer.disconnect();
  removeEventListener("scroll", onScroll, { capture: true });
}

const isRipple = (el) => !el.textContent && getComputedStyle(el).pointerEvents === "none";

function endsSoon(animation) {
  const { playState, effect, transitionProperty } = animation;
  if (playState !== "running" || COSMETIC.test(transitionProperty ?? "")) return false;
  const { endTime, iterations } = effect.getComputedTiming();
  return (
    endTime <= TRANSITION && iterations <= 1 && effect.target?.checkVisibility() && !isRipple(effect.target)
  );
}

/** Elements seen to animate over and over, or long after any action, such as a player's progress bar. */
const restless = new WeakSet();
const startsOf = new WeakMap();

function isAnimating(sinceAction) {
  const [animations, actedAt] = [document.getAnimations().filter(endsSoon), performance.now() - sinceAction];
  for (const { effect, startTime } of animations) {
    const starts = [...(startsOf.get(effect.target) ?? []), startTime].filter((time) => time > actedAt);
    startsOf.set(effect.target, new Set(starts));
    if (sinceAction > ANIMATING || new Set(starts).size > 2) restless.add(effect.target);
  }
  return animations.some(({ effect }) => !restless.has(effect.target));
}

/** Ends the watch on timers, and gives the longest delay seen. */
let endTimerWatch = () => 0;

/** Note the short timers that the page sets as it hears keys: a debounced search shows no other sign. */
function watchTimers() {
  endTimerWatch();
  const original = window.setTimeout;
  let longest = 0;
  const watched = (window.setTimeout = (handler, delay, ...rest) => {
    if (/^key|input$/.test(window.event?.type) && delay <= DEBOUNCE) longest = Math.max(longest, delay);
    return original(handler, delay, ...rest);
  });
  endTimerWatch = () => {
    if (window.setTimeout === watched) window.setTimeout = original;
    return longest;
  };
}

function isBusy(sinceAction) {
  const now = performance.now();
  const answers = ({ first, last }) => now - last < QUIET && now - first <= sinceAction;
  return (
    (sinceAction < LOADING && document.readyState === "loading") ||
    (sinceAction < STIRRING && [...stirred.values()].some(answers)) ||
    isAnimating(sinceAction)
  );
}
