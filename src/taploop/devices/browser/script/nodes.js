// The nodes of the tree. Text is passed up as runs, which `sentences` joins where a block ends.

const isDrawn = (node) => Boolean(node.bounds);
const hasWords = (node) => Boolean(node.text || node.description) || (node.children ?? []).some(hasWords);
const hasTarget = (node) => node.usable || (node.children ?? []).some(hasTarget);
const hasArea = (node) => node.scrollable || (node.children ?? []).some(hasArea);
const targetsIn = (node) => (node.usable ? [node] : (node.children ?? []).flatMap(targetsIn));
const onlyTargets = (node) => node.usable || Boolean(node.children?.every(onlyTargets));
const around = (nodes) => nodes.map((node) => node.bounds).reduce(join);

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
    if (text) result.push({ widget: "TextView", text, bounds: around(drawn), touch: drawn[0].touch });
    if (node) result.push(node);
    runs = [];
  }
  return result;
}
