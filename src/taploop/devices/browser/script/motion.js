// Whether the page is still answering the last action. Times are in milliseconds.

const QUIET = 70; // A few frames with no change end a movement.
const NEW_MOVEMENT = 250; // After this long a pause, a change is not part of the one before.
const STIRRING = 1000; // What still changes this long after an action has a life of its own.
const ANIMATING = 2500;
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
const observer = new MutationObserver((records) =>
  records.filter(isStructural).forEach(({ target }) => stir(target)),
);
const onScroll = ({ target }) => stir(target);

observer.observe(document, { subtree: true, childList: true, attributeFilter: ["style"] });
addEventListener("scroll", onScroll, { capture: true, passive: true });

function stopWatching() {
  observer.disconnect();
  removeEventListener("scroll", onScroll, { capture: true });
}

const isRipple = (el) => !el.textContent && getComputedStyle(el).pointerEvents === "none";

function endsSoon(animation) {
  const { playState, effect, transitionProperty } = animation;
  if (playState !== "running" || COSMETIC.test(transitionProperty ?? "")) return false;
  const { endTime, localTime } = effect.getComputedTiming();
  return endTime - localTime < ANIMATING && effect.target?.checkVisibility() && !isRipple(effect.target);
}

/** Elements seen to animate long after any action, such as a player's progress bar. */
const restless = new WeakSet();

function isAnimating(sinceAction) {
  const targets = document
    .getAnimations()
    .filter(endsSoon)
    .map(({ effect }) => effect.target);
  if (sinceAction > ANIMATING) targets.forEach((el) => restless.add(el));
  return targets.some((el) => !restless.has(el));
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
