"""Naming an element by its surroundings: its caption, its row, its place among twins."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import islice, takewhile

from taploop.screen.elements import Element
from taploop.screen.index import Index
from taploop.screen.layout import MAX_NEAR, PANEL, SLIVER, Box, Layout
from taploop.screen.text import id_name, id_words, shortened
from taploop.screen.tree import NO_MARKUP, Rect
from taploop.screen.unflagged import with_likely_taps

CONTEXT = 160
"""The most characters of context."""
CAPTION = 60
"""Longer words beside a field are prose, not its caption."""
_READING = re.compile(r"\S{0,7}\s*\d[\d.,:]*\s*\S{0,7}")


class Neighbours:
    def __init__(self, elements: list[Element], layout: Layout) -> None:
        self._width = layout.size[0]
        self._dialog = layout.dialog
        self._named = [e for e in elements if e.name and layout.share(e.box.rect) < PANEL]
        self._by_box = {element.box: element for element in self._named}
        self._indexes = [element.box.index for element in self._named]
        self._index = Index(self._named, [element.box.rect for element in self._named])
        self._controls = [element.box.index for element in elements if element.tappable]
        fields = [element.box.rect for element in elements if element.role == "field"]
        self._fields = Index(fields, fields)
        self._uses = Counter(word for element in self._named for word in (element.name, *element.details))
        self._line = max(max(layout.size) // 40, 20)
        """About the height of a line of text."""
        self.title = next((e for e in self._named if e.role == "text" and self._in_dialog(e)), None)
        """The dialog's first words."""

    def caption(self, element: Element) -> Element | None:
        """The plain words that name a control: on its line, else just above it."""
        rect = element.box.rect
        line = self._beside(element)
        if element.box.node.markup and element.role == "field":  # A text area's caption is at its top.
            line += self._near(element, Rect(0, rect.top + SLIVER, rect.left, rect.top + SLIVER * 2))
        beside = [other for other in line if not (other.tappable or self._in_sidebar(other, element))]
        before = [other for other in beside if other.box.rect.left < rect.left]
        if element.role in ("checkbox", "radio"):  # These stand on either side of their words.
            return min(beside, key=lambda other: _gap(rect, other.box.rect), default=None)
        if element.role == "switch":  # Of a title and a summary, the title.
            return min(before or beside, key=lambda o: (not o.written, o.box.rect.top), default=None)
        before = [other for other in before if other.written and any(map(str.isalpha, other.name))]
        left = max(before, key=lambda other: other.box.rect.left, default=None)
        if left and (column := _column_of(left, element, self._line)):  # Words in its own column come first.
            above = self._above(element)
            return above if above and above.box.index >= column.end else left
        return left or self._above(element)

    def own_button(self, field: Element) -> Element | None:
        """The button that submits it, where a page has put just the two in a group, as for a search."""
        group, markup = field.box.parent, field.box.node.markup
        button = self._by_box.get(group.children[1]) if group and len(group.children) == 2 else None
        return button if button and button.tappable and markup and button.name == markup.submits else None

    def _in_sidebar(self, words: Element, control: Element) -> bool:
        """Whether they lie in another column, which has controls of its own."""
        box, at = _column_of(words, control, self._line), self._controls
        return box is not None and bisect_left(at, box.index) < bisect_left(at, box.end)

    def summary(self, toggle: Element, caption: Element) -> Element | None:
        """The second line of a switch's caption."""
        title = caption.box.rect
        lines = (other for other in self._beside(toggle) if other is not caption and not other.tappable)
        return next((o for o in lines if o.box.rect.left == title.left and o.box.rect.top > title.top), None)

    def reading(self, slider: Element, caption: Element) -> Element | None:
        """A slider's value, written at the end of its caption's line. Two numbers there are its scale."""
        found = [o for o in self._beside(caption) if not o.tappable and _READING.fullmatch(o.name)]
        return found[0] if len(found) == 1 and slider.value is None else None

    def row(self, element: Element) -> list[str]:
        """The words of its row, card or line, those that no other row has first."""
        others = self._row(element) or sorted(self._beside(element), key=lambda other: other.box.index)
        # Another control's words may tell a twin's row from the rest, as an alarm's time does.
        twin = not element.name or element.guessed or self._uses[element.name] > 1
        unique = [o for o in others if twin and o.written and self._uses[o.name] == 1]
        telling = [o for o in others if not o.tappable or element.box.within(o.box) or o in unique]
        others = telling or ([] if element.name and not element.guessed else others)
        words = [*(other.name for other in others), *(word for other in others for word in other.details)]
        words = [word for word in dict.fromkeys(words) if word != element.name]
        return sorted(words[:8], key=lambda word: self._uses[word] > 1)[:5]

    def headings(self, element: Element) -> list[str]:
        """The plain words before it, with the title of its dialog or card."""
        end = bisect_left(self._indexes, element.box.index)
        earlier = reversed(self._named[max(0, end - MAX_NEAR) : end])
        nearest = next((other for other in earlier if other.role == "text" and other.written), None)
        title = self.title if element.role == "button" and self._in_dialog(element) else None
        card = self._card_title(element, nearest) if nearest and self._uses[element.name] > 1 else None
        return [o.name for o in dict.fromkeys((title, card, nearest)) if o and o.name != element.name]

    def _card_title(self, twin: Element, words: Element) -> Element | None:
        """The first words of the smallest group that holds both, unless it holds another twin."""
        card = next((box for box in twin.box.ancestors() if words.box.within(box)), twin.box)
        start, end = bisect_left(self._indexes, card.index), bisect_left(self._indexes, card.end)
        inside = self._named[start:end] if end - start <= MAX_NEAR else []
        alone = sum(other.name == twin.name for other in inside) == 1
        return next((other for other in inside if alone and other.written and len(other.name) > 1), None)

    def host(self, element: Element) -> Element | None:
        """The named row that a control lies in."""
        return next(filter(None, map(self._by_box.get, islice(element.box.ancestors(), 6))), None)

    def shares_a_line(self, words: Element) -> bool:
        """With other plain words, as a table's cell does. Those make no sense once it is taken away."""
        return any(other.role == "text" and other.written for other in self._beside(words))

    def _in_dialog(self, element: Element) -> bool:
        return self._dialog is not None and self._dialog.holds(element.box.rect.centre)

    def _row(self, element: Element) -> list[Element]:
        """The other elements in the smallest row or card around it that has any."""
        for box in (element.box, *islice(element.box.ancestors(), 6)):
            item = box.takes_touch or (box.parent is not None and box.parent.widget == "list")
            if not item and (box is element.box.scroller or box.rect.height > self._line * 8):
                break
            start, end = bisect_left(self._indexes, box.index), bisect_left(self._indexes, box.end)
            if end - start > MAX_NEAR:
                break
            if others := [other for other in self._named[start:end] if other is not element]:
                flat = not item and box.rect.height > element.box.rect.height * 2 and len(box.children) > 4
                return (self._beside(element) if flat else []) or others
            if item and box.parent is element.box.scroller:
                break
        return []

    def _near(self, element: Element, area: Rect) -> list[Element]:
        found = islice(self._index.over(area), MAX_NEAR)
        return [other for other in found if other is not element and other.box.layer is element.box.layer]

    def _beside(self, element: Element) -> list[Element]:
        rect = element.box.rect
        if rect.height > self._line * 6:
            return []
        line = Rect(0, rect.top + rect.height // 4, self._width, rect.bottom - rect.height // 4)
        return [other for other in self._near(element, line) if other.box.scroller is element.box.scroller]

    def _above(self, element: Element) -> Element | None:
        rect = element.box.rect
        area = Rect(rect.left, rect.top - self._line * 3 // 2, rect.right, rect.top + 1)
        above = [other for other in self._near(element, area) if other.box.rect.top < rect.top]
        lowest = max(above, key=lambda other: other.box.rect.bottom, default=None)
        # Words above another field name that one.
        floor = max((f.top for f in self._fields.over(area) if f.centre[1] < rect.top), default=area.top)
        if lowest is None or lowest.tappable or not lowest.written or lowest.box.rect.bottom <= floor:
            return None
        line = [o for o in above if not o.tappable and o.box.rect.bottom > lowest.box.rect.centre[1]]
        return min((o for o in line if o.written), key=lambda other: other.box.rect.left, default=lowest)


def name_from_surroundings(elements: list[Element], layout: Layout, icons: dict[Rect, str]) -> list[Element]:
    """Give captions, context and positions. A caption that has become a name is no longer an element."""
    near = Neighbours([element for element in elements if not element.pixels], layout)
    spent: set[Element] = set()
    for element in elements:
        if element.role == "field":
            _caption_field(element, near, spent)
        elif element.role in ("switch", "checkbox", "radio", "slider", "picker") and not element.name:
            _caption_control(element, near, spent)
        if not element.name:
            element.name, element.guessed = _guess(element, layout), True
    elements = with_likely_taps([element for element in elements if element not in spent], layout)
    twins: dict[tuple[str, str], list[Element]] = {}
    for element in elements:
        if element.tappable or element.point:
            element.row = near.row(element)
            element.context = shortened(", ".join(element.row or near.headings(element)), CONTEXT)
            if (icon := icons.get(element.box.rect)) and may_be_icon(element, layout.size):
                element.details = [element.name] * (element.name != icon and not is_vague(element.name))
                element.name, element.guessed, element.pixels = icon, False, "icon"
            twins.setdefault((element.role, element.name), []).append(element)
    for family in twins.values():
        for place, element in enumerate(family if len(family) > 1 else (), 1):
            element.position = f"{place} of {len(family)}"
    return elements


def is_vague(name: str) -> bool:
    """Android calls a toolbar's first button "Navigate up" whatever it shows, and its editor writes TODO."""
    return name.casefold() in ("", "back or menu", "navigate up", "button", "icon", "image", "todo")


def may_be_icon(element: Element, size: tuple[int, int]) -> bool:
    """Whether it is small, and has no words that say what it shows."""
    short, long = sorted((element.box.rect.width, element.box.rect.height))
    small = short <= min(size) / 4 and long <= min(min(size) / 2, short * 4)
    wordless = element.guessed or (is_vague(element.name) and not element.written)
    return small and wordless and element.role in ("button", "tab", "image")


def _caption_field(field: Element, near: Neighbours, spent: set[Element]) -> None:
    caption = None if field.box.node.description else near.caption(field)
    if not field.name and (button := near.own_button(field)):
        field.details.append(button.name)
        heading = caption.box if caption and (caption.box.node.markup or NO_MARKUP).heading else None
        if heading and field.box.rect.left - heading.rect.right > field.box.rect.width:
            return  # A title at the other end of a header.
    if caption is None or caption in spent or len(caption.name) > CAPTION:
        return
    titled = caption is near.title or "title" in id_name(caption.box.node.resource_id).lower()
    above = caption.box.rect.bottom <= field.box.rect.centre[1]
    if titled and (field.name or id_words(field.box.node.resource_id)):
        return
    if field.name and above:  # It may be a heading, or the help under the field before.
        labelled = field.box.node.markup is not None and field.name != field.box.node.markup.placeholder
        repeats = caption.name.casefold() == field.name.casefold()
        if not (labelled or repeats) and len(caption.name) < CAPTION // 2:
            field.details.append(caption.name)
        return
    _rename(field, caption)
    if not titled and not (above and near.shares_a_line(caption)):
        spent.add(caption)


def _caption_control(element: Element, near: Neighbours, spent: set[Element]) -> None:
    caption = near.caption(element)
    if caption and caption not in spent:
        _rename(element, caption)
        if caption is not near.title:
            spent.add(caption)
        if element.role in ("switch", "checkbox") and (summary := near.summary(element, caption)):
            element.details.append(summary.name)
            spent.add(summary)
        if element.role == "slider" and (reading := near.reading(element, caption)):
            element.value = reading.name
            spent.add(reading)
    elif row := near.host(element):
        element.name = row.name


def _rename(element: Element, caption: Element) -> None:
    element.details = [word for word in (element.name, *caption.details, *element.details) if word]
    element.name = caption.name


def _guess(element: Element, layout: Layout) -> str:
    """A name for something with no words: from its id, else from what its kind usually is."""
    box = element.box
    ids = (id_words(part.node.resource_id) for part in (box, *element.members))
    if name := next(filter(None, ids), ""):
        return name
    if element.role != "button":
        return ""
    if layout.share(box.rect) > PANEL:
        return "background"
    in_corner = box.rect.right < layout.size[0] * 0.2 and box.rect.bottom < layout.size[1] * 0.2
    # A toolbar's own navigation button is the one ImageButton that never has an id.
    return "back or menu" if in_corner and box.node.class_name.endswith("ImageButton") else ""


def _column_of(words: Element, control: Element, line: int) -> Box | None:
    """The largest group of a page that holds them and not the control, if it is taller by over a line."""
    box = [words.box, *takewhile(lambda box: not control.box.within(box), words.box.ancestors())][-1]
    return box if control.box.node.markup and box.rect.height > control.box.rect.height + line else None


def _gap(box: Rect, words: Rect) -> int:
    """Between two sets of words, a box belongs to those after it."""
    return box.left - words.right + box.width if words.left < box.left else max(0, words.left - box.right)
