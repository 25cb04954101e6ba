"""What an id names on a screen, whether or not it is a control, and what shows inside it."""

from taploop.screen.layout import SLIVER, Box, Layout
from taploop.screen.survey import Survey, survey
from taploop.screen.text import id_name, one_line
from taploop.screen.view import Control, View


def containers(id: str, view: View) -> list[list[Control]]:
    """What each holds that is on screen and uncovered. An empty one takes up room, and may draw nothing."""
    seen, found = survey(view.screen), dict[object, list[Control]]()
    for top in seen.layout.boxes if id else ():
        node, own = top.node, (top.node.resource_id, id_name(top.node.resource_id), top.node.description)
        native = [(top, id, "")] if not node.markup and id in own and _exposed(top, seen.layout) else []
        for key, _, words in (m for m in (node.markup.marks if node.markup else native) if m[1] == id):
            found.setdefault(key, []).extend(_held(top, words, seen))
    return [*found.values()]


def _held(top: Box, words: str, seen: Survey) -> list[Control]:
    """Controls, single texts of controls that are only partly inside, and views that draw themselves."""
    shown = [(e, b) for e in seen.elements for b in (e.box, *e.members) if b.within(top)]
    held = [e.control for e, box in shown if box is e.box and not words]
    parts = ((e, b) for e, b in shown if (words or not e.box.within(top)) and words in b.node.words)
    held += (Control("text", b.rect, one_line(words or b.node.words), whole=e.control) for e, b in parts)
    boxes = seen.layout.boxes[top.index : top.end]
    blank = (b for b in boxes if not (b.children or b.node.class_name.endswith(("Layout", "Group"))))
    drawn = [Control("image", b.rect) for b in blank if not b.has_words and _exposed(b, seen.layout)]
    return held + drawn * (bool(shown) or not any(box.has_words for box in boxes))


def _exposed(box: Box, layout: Layout) -> bool:
    empty = box.node.class_name.endswith("TextView") and not (box.has_words or box.takes_touch)
    sliver = box.in_web and not box.node.touch and min(box.rect.width, box.rect.height) <= SLIVER
    under = any(cover.contains(box.rect) for cover in box.layer.covers)
    return not (empty or sliver or under or layout.covered_by(box))
