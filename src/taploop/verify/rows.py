"""Which controls belong to the row, card or section that some words name. Structure decides before place."""

from collections.abc import Sequence

from taploop.language.words import stems
from taploop.screen.view import Control, View

_TITLE_BAND = 0.08
_HEADING_BAR = 3
"""The most controls in a group that only heads what follows it."""


def owned(anchor: Control, twins: Sequence[Control], view: View) -> list[Control]:
    """Those of `twins` that lie in the row or card of `anchor`, or in the section that it heads."""
    if anchor in twins:
        return [anchor]
    inside = [control for control in twins if not _in_other_item(anchor, control, view)]
    # A card's own button comes before those of the cards inside it.
    inside = [c for c in inside if anchor.item is not None and c.item == anchor.item] or inside
    closest = _closest(anchor, inside)
    if beside := [c for c in closest if level(anchor, c) and c.item in (None, c.path[-1:], *anchor.path)]:
        return _in_line(anchor, beside, view)
    alone = len(closest) == 1 < len(twins)
    return [c for c in closest if not has_own_label(anchor, c, view) and _covers(anchor, c, view, alone)]


def level(a: Control, b: Control) -> bool:
    return (
        a.bounds.top <= b.bounds.centre[1] < a.bounds.bottom
        or b.bounds.top <= a.bounds.centre[1] < b.bounds.bottom
    )


def line_of(control: Control, view: View) -> list[Control]:
    """The other controls on its line, in the smallest group that has any, from left to right."""
    line = [other for other in view.controls if other is not control and level(control, other)]
    line = [o for o in _closest(control, line) if control.item in (None, *control.path[-1:], *o.path)]
    return sorted(line, key=lambda other: other.bounds.left)


def value_beside(caption: Control, view: View) -> Control | None:
    """What a bare caption stands for: the other half of its tile, the next thing on its line, or below."""
    box = caption.bounds
    beside = next((c for c in line_of(caption, view) if c.bounds.left >= box.centre[0]), None)
    if beside and _is_figure(beside):
        return beside
    if mate := _tile_mate(caption, view):
        below, among_tiles = mate.bounds.top > box.top, beside and _tile_mate(beside, view)
        if among_tiles or (_is_figure(mate) and not beside):
            return mate if below or _is_figure(mate) else None
    under = _hugging_below(caption, view)
    return under if not beside or (under and _is_figure(under) and alike(beside, caption)) else beside


def _hugging_below(caption: Control, view: View) -> Control | None:
    box, at = caption.bounds, view.controls.index(caption)
    before, after = view.controls[:at][-1:], view.controls[at + 1 : at + 2]
    if not after or after[0].bounds.centre[1] < box.bottom or _in_other_item(after[0], caption, view):
        return None
    stacked = before and before[0].bounds.top <= box.top  # Or it ends the tile to the left.
    gap = after[0].bounds.top - box.bottom
    above = box.top - before[0].bounds.bottom if stacked else box.height
    grouped = not before or shared(caption, after[0]) > shared(caption, before[0])
    marked = caption.name.endswith(":") or after[0].bounds.left > box.left + box.height
    return after[0] if gap < box.height * 1.5 and (grouped or marked or gap < above) else None


def titles(view: View) -> list[Control]:
    """The controls that say which screen this is: its heading and its selected tabs."""
    top = min((control.bounds.top for control in view.controls), default=0)  # A dialog starts lower down.
    texts = [c for c in view.controls if c.role == "text" and any(map(str.isalpha, c.name))]
    first = [c for c in texts if c.bounds.centre[1] < top + view.screen.size[1] * _TITLE_BAND][:1]
    largest = sorted((c for c in texts if c.markup.heading), key=lambda c: -c.bounds.height)[:1]
    return [*dict.fromkeys(largest + first), *(c for c in view.controls if c.selected and c.role == "tab")]


def title_stems(view: View) -> set[str]:
    return {stem for title in titles(view) for stem in stems(title.name)}


def _tile_mate(control: Control, view: View) -> Control | None:
    """The other of two that stand one above the other in a group of their own."""
    others = [other for other in view.controls if other is not control]
    mates = _closest(control, others)
    return mates[0] if len(mates) == 1 < len(others) and not level(control, mates[0]) else None


def _is_figure(control: Control) -> bool:
    return sum(map(str.isdigit, control.name)) >= max(1, sum(map(str.isalpha, control.name)) // 3)


def _closest(control: Control, others: Sequence[Control]) -> list[Control]:
    """Those of `others` that lie with `control` in the smallest group that holds any of them."""
    depths = [shared(control, other) for other in others]
    deepest = max(depths, default=0)
    return [other for other, depth in zip(others, depths, strict=True) if depth == deepest]


def shared(a: Control, b: Control) -> int:
    """How deep the smallest group that holds both lies."""
    differences = (at for at, (x, y) in enumerate(zip(a.path, b.path, strict=False)) if x != y)
    return next(differences, min(len(a.path), len(b.path)))


def _in_other_item(anchor: Control, control: Control, view: View) -> bool:
    """An Android list keeps a section's heading in a row of its own, which a page does not."""
    if anchor.item is None or anchor.item in control.path:
        return False
    shares_it = sum(other.item == anchor.item for other in view.controls) > 1
    return shares_it or anchor.role != "text" or anchor.markup.item


def _in_line(anchor: Control, twins: list[Control], view: View) -> list[Control]:
    """Of several on one line, each follows its words, unless the line begins with one."""
    if len(twins) == 1 and not any(alike(o, anchor) for o in line_of(twins[0], view) if o is not anchor):
        return twins
    line = sorted([anchor, *line_of(anchor, view)], key=lambda control: control.bounds.left)
    if len(twins) == 1 and twins[0].item is not None:
        return twins
    line = line[::-1] if line[0] in twins else line
    return [control for control in line[line.index(anchor) :] if control in twins][:1]


def alike(a: Control, b: Control) -> bool:
    """Whether two texts are set in one style, as the names of two rows are."""
    if a.resource_id and b.resource_id and a.role == b.role == "text":
        return a.resource_id == b.resource_id
    same_size = abs(a.bounds.height - b.bounds.height) <= 1
    return a.role == b.role and same_size and a.markup.heading == b.markup.heading


def has_own_label(anchor: Control, control: Control, view: View) -> bool:
    """Whether the control's line has words like the anchor's in their place, which makes it another row."""
    line = [other for other in line_of(control, view) if other.name and other.role == anchor.role]
    return any(alike(other, anchor) and abs(other.bounds.left - anchor.bounds.left) < 48 for other in line)


def under_later_heading(anchor: Control, control: Control, view: View) -> bool:
    """Whether a heading between them starts another section, such as one of related items."""
    order = view.controls.index
    between = view.controls[order(control) + 1 : order(anchor)] if control in view.controls else ()
    own = titles(view)
    return any(o.markup.heading and o not in own and not level(o, anchor) for o in between)


def _covers(anchor: Control, control: Control, view: View, alone: bool) -> bool:
    """`alone`: the smallest group that holds both has no twin of the control, and others do."""
    if control not in view.controls:
        return False
    start, end, depth = view.controls.index(anchor), view.controls.index(control), shared(anchor, control)
    branch = sum(shared(anchor, other) > depth for other in view.controls)
    rivals = [other for other in view.controls[start + 1 : end] if other.name and alike(other, anchor)]
    nearer = [other for other in rivals if shared(other, control) > depth]
    if alone or (control.item is not None and control.item == anchor.item):
        heads = anchor.markup.heading
        return not (nearer and (branch > 1 or heads)) and (alone or not rivals or not heads)
    above = start < end and anchor.bounds.top < control.bounds.top
    return above and not rivals and branch <= _HEADING_BAR
