"""What a thing's surroundings say of it: its caption, its row, its place among twins."""

import re
from bisect import bisect_left
from itertools import islice

from taploop.screen.layout import CROWD, Box, Layout
from taploop.screen.spatial import Index
from taploop.screen.things import PANEL, Thing
from taploop.screen.tree import Rect
from taploop.screen.words import id_words, shortened

CONTEXT = 160
"""The most characters of context."""
_CAPTIONED = frozenset({"field", "switch", "checkbox", "radio", "slider", "picker"})
_READING = re.compile(r"\W*\d[\d.,:]*\s*\S{0,7}")


class Neighbours:
    def __init__(self, things: list[Thing], layout: Layout) -> None:
        self._layout = layout
        self._named = [t for t in things if t.name and layout.share(t.box.rect) < PANEL]
        self._indexes = [thing.box.index for thing in self._named]
        self._index = Index(self._named, [thing.box.rect for thing in self._named])
        self._line = max(layout.size) // 40
        """About the height of a line of text."""

    def caption(self, thing: Thing) -> Thing | None:
        """The plain words that name a control: on its line, else just above it."""
        rect = thing.box.rect
        beside = [other for other in self._beside(thing) if not other.tappable]
        before = [other for other in beside if other.box.rect.left < rect.left]
        if thing.role in ("checkbox", "radio"):  # These stand on either side of their words.
            return min(beside, key=lambda other: _gap(rect, other.box.rect), default=None)
        if thing.role == "switch":
            return min(before or beside, key=lambda o: (o.box.rect.top, _gap(rect, o.box.rect)), default=None)
        before = [other for other in before if any(map(str.isalpha, other.name))]
        return max(before, key=lambda other: other.box.rect.left, default=None) or self._above(thing)

    def reading(self, slider: Thing, caption: Thing) -> str:
        """A slider's value, as written on its own line or its caption's."""
        near = (*self._beside(caption), *(() if caption in self._beside(slider) else self._beside(slider)))
        return next((o.name for o in near if not o.tappable and _READING.fullmatch(o.name)), "")

    def context(self, thing: Thing) -> str:
        """The words of its row or card, else those on its line, else the heading above it."""
        others = self._row(thing) or sorted(self._beside(thing), key=lambda other: other.box.index)
        others = [o for o in others if o.name != thing.name or o.details]
        plain = [other for other in others if not other.tappable or thing.box.within(other.box)]
        if not plain and thing.name and not thing.guessed and (heading := self._heading(thing)):
            plain = [heading]
        words = (word for other in plain or others for word in (other.name, *other.details))
        return shortened(", ".join(islice((word for word in words if word != thing.name), 6)), CONTEXT)

    def host(self, thing: Thing) -> Thing | None:
        """The named row that a control lies in."""
        for box in islice(thing.box.ancestors(), 6):
            i = bisect_left(self._indexes, box.index)
            if i < len(self._named) and self._named[i].box is box:
                return self._named[i]
        return None

    def _inside(self, box: Box) -> list[Thing]:
        start = bisect_left(self._indexes, box.index)
        return self._named[start : min(start + CROWD, bisect_left(self._indexes, box.end))]

    def _row(self, thing: Thing) -> list[Thing]:
        """The other things in the smallest row or card around it that has any."""
        for box in islice(thing.box.ancestors(), 6):
            item = box.parent is not None and (box.parent.widget == "list" or box.takes_touch)
            if box is thing.box.scroller or (box.rect.height > self._line * 8 and not item):
                break
            if others := [other for other in self._inside(box) if other is not thing]:
                stacked = box.rect.height > thing.box.rect.height * 2 and len(box.children) > 4
                return (self._beside(thing) if stacked and not item else []) or others
        return []

    def _near(self, thing: Thing, area: Rect) -> list[Thing]:
        found = islice(self._index.over(area), CROWD)
        return [other for other in found if other is not thing and other.box.layer is thing.box.layer]

    def _beside(self, thing: Thing) -> list[Thing]:
        rect = thing.box.rect
        if rect.height > self._line * 6:
            return []
        line = Rect(0, rect.top + rect.height // 4, self._layout.size[0], rect.bottom - rect.height // 4)
        return [other for other in self._near(thing, line) if other.box.scroller is thing.box.scroller]

    def _above(self, thing: Thing) -> Thing | None:
        rect = thing.box.rect
        area = Rect(rect.left, rect.top - self._line * 3 // 2, rect.right, rect.top + 1)
        above = [other for other in self._near(thing, area) if other.box.rect.top < rect.top]
        lowest = max(above, key=lambda other: other.box.rect.bottom, default=None)
        if lowest is None or lowest.tappable:
            return None
        line = [o for o in above if not o.tappable and o.box.rect.bottom > lowest.box.rect.centre[1]]
        return min(line, key=lambda other: other.box.rect.left, default=lowest)

    def _heading(self, thing: Thing) -> Thing | None:
        end = bisect_left(self._indexes, thing.box.index)
        earlier = reversed(self._named[max(0, end - CROWD) : end])
        return next((other for other in earlier if other.role == "text"), None)


def name_from_surroundings(things: list[Thing], layout: Layout) -> list[Thing]:
    """Give captions, context and positions. A caption that has become a name is no longer a thing itself."""
    near = Neighbours(things, layout)
    captions: set[Thing] = set()
    for thing in things:
        if thing.role in _CAPTIONED and (caption := _take_caption(thing, near, captions)):
            captions.add(caption)
        if not thing.name and (thing.tappable or thing.role == "progress"):
            ids = (id_words(box.node.resource_id) for box in (thing.box, *thing.members))
            thing.name, thing.guessed = next(filter(None, ids), ""), True
    things = [thing for thing in things if thing not in captions]
    for thing in things:
        if thing.tappable:
            thing.context = near.context(thing)
    _number_twins(things)
    return things


def _take_caption(thing: Thing, near: Neighbours, taken: set[Thing]) -> Thing | None:
    """Name a control after its row or caption. Returns the caption if the name now says all of it."""
    placeholder = thing.role == "field" and not (thing.box.node.hint or thing.box.node.description)
    if (thing.name and not placeholder) or (thing.box.parent and thing.box.parent.widget == "wheel"):
        return None
    caption = near.caption(thing)
    if caption is None or (thing.role == "field" and caption in taken):
        if not thing.name and (row := near.host(thing)):
            thing.name = row.name
        return None
    above = caption.box.rect.bottom <= thing.box.rect.centre[1] and thing.role == "field"
    if (len(caption.name) > 60 and thing.role == "field") or (thing.name and above):
        return None
    if thing.role == "slider" and thing.value is None:
        thing.value = near.reading(thing, caption) or None
    thing.details = [*filter(None, [thing.name]), *caption.details, *thing.details]
    thing.name = caption.name
    return caption


def _number_twins(things: list[Thing]) -> None:
    twins: dict[tuple[str, str], list[Thing]] = {}
    for thing in things:
        if thing.tappable:
            twins.setdefault((thing.role, thing.name), []).append(thing)
    for family in twins.values():
        for place, thing in enumerate(family if len(family) > 1 else (), 1):
            thing.position = f"{place} of {len(family)}"


def _gap(a: Rect, b: Rect) -> int:
    return max(0, a.left - b.right, b.left - a.right)
