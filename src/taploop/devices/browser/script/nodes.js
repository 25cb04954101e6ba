// The nodes of the tree. Text is passed up as runs, which `sentences` joins where a block ends.

const isDrawn = (node) => Boolean(node.bounds);
const hasWords = (node) => Boolean(node.text || node.description) || (node.children ?? []).some(hasWords);
const hasTarget = (node) => node.usable || (node.children ?? []).some(hasTarget);
const hasArea = (node) => node.scrollable || (node.children ?? []).some(hasArea);
const targetsIn = (node) => (node.usable ? [node] : (node.children ?? []).flatMap(targetsIn));
const onlyTargets = (node) => node.usable || Boolean(node.children?.every(onlyTargets));
const around = (nodes) => nodes.map((node) => node.bounds).reduce(join);
const hasDialog = (node) => node.widget === "Dialog" || (node.children ?? []).some(hasDialog);

function asDialog(nodes) {
  const children = sentences(nodes);
  if (!children.length || children.some(hasDialog)) return children;
  return [{ widget: "Dialog", bounds: around(children), children }];
}

/** `nodes` as a person reads them. One passes another only if it is wholly above it, or before it in a line. */
function inReadingOrder(nodes, { direction }) {
  const isLevelWith = (a, b) => b[1] < (a[1] + a[3]) / 2 && (a[1] + a[3]) / 2 < b[3];
  const leads = (a, b) => (direction === "rtl" ? a[0] >= b[2] - 1 : a[2] <= b[0] + 1);
  const precedes = (a, b) => a[3] <= b[1] + 1 || (isLevelWith(a, b) && isLevelWith(b, a) && leads(a, b));
  const ordered = [];
  for (const node of nodes) {
    let place = ordered.length;
    while (place && precedes(node.bounds, ordered[place - 1].bounds)) place--;
    ordered.splice(place, 0, node);
  }
  return ordered;
}

/** `nodes`, with a sign or currency that is a box of its own joined to the number that it touches. */
function withSigns(nodes) {
  return nodes.reduceRight((later, node) => {
    const [next, [, top, right, bottom]] = [later[0], node.bounds];
    const isSign = node.widget === "TextView" && /^[-−–+$€£¥₹]{1,2}$/.test(node.text) && !node.markup?.column;
    const isAmount = isSign && next?.widget === "TextView" && /^[$€£¥₹]?\d/.test(next.text);
    if (isAmount && next.bounds[1] < bottom && Math.abs(next.bounds[0] - right) < (bottom - top) / 2) {
      later[0] = { ...next, text: node.text + next.text, bounds: around([node, next]) };
    } else later.unshift(node);
    return later;
  }, []);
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
    const [text, drawn] = [tidy(runs.map(({ run }) => run).join("")), runs.filter(isDrawn)];
    if (text) {
      const markup = markupOfText(drawn, text);
      const wordsOfKey = (key) => tidy(runs.map(({ run, marks }) => (marks?.some(([own]) => own === key) ? run : " ")).join(""));
      const marks = drawn.flatMap((run) => run.marks ?? []).map(([key, id]) => [key, id, wordsOfKey(key) === text ? "" : wordsOfKey(key)]);
      result.push({ widget: "TextView", text, bounds: around(drawn), touch: drawn[0].touch, markup, marks });
    }
    if (node) result.push(node);
    runs = [];
  }
  return result;
}
