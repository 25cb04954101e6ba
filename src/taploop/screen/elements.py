"""Grouping a layout's nodes into the elements that a person sees: a row with its words and switch is one."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, islice

from taploop.screen.layout import MAX_NEAR, PANEL, SCROLLING, SLIVER, Box, Layout
from taploop.screen.text import id_name, id_words, lines, one_line, printable
from taploop.screen.tree import Point, Rect
from taploop.screen.view import Control, Role

_ROLES: dict[str, Role] = {
    "switch": "switch", "checkbox": "checkbox", "radio": "radio", "slider": "slider", "tab": "tab",
    "wheel": "picker", "dropdown": "picker", "progress": "progress",
}  # fmt: skip
_TITLE_ID = re.compile(r"(?<!sub)(?<!sub_)title$|name$", re.IGNORECASE)
_FLUTTER_TAB = re.compile(r"Tab \d+ of \d+")
_FILE_NAME = re.compile(r"[\w+/=%.?&-]{28,}", re.ASCII)
_SWITCH_STATE = re.compile(r"^(?i:on|off)$|(^| )(ON|OFF|开启|关闭|オン|オフ)$")
_TOKENS = re.compile(r"\w+")


@dataclass(slots=True, eq=False)
class Element:
    box: Box
    members: list[Box] = field(default_factory=list)
    """The other boxes whose words and state are its own."""
    role: Role = "text"
    name: str = ""
    details: list[str] = field(default_factory=list)
    row: list[str] = field(default_factory=list)
    context: str = ""
    position: str = ""
    value: str | None = None
    checked: bool | None = None
    selected: bool = False
    aim: Point | None = None
    point: Point | None = None
    tappable: bool = False
    written: bool = False
    """It has words that are drawn as text, not only described."""
    guessed: bool = False
    """Its name is not on the screen: it comes from an id."""
    pixels: str = ""
    merged: bool = False
    lists_time: bool = False
    """A time in it is content, such as one alarm's of several, and not a clock."""
    key: str = ""
    control: Control = field(default_factory=lambda: Control("text", Rect(0, 0, 0, 0)))
    """All of the above that the rest of taploop needs. `survey` sets it."""


def elements_of(layout: Layout) -> tuple[list[Element], tuple[Element, ...]]:
    """Everything that shows and has words or a use, in reading order, and the controls that seem covered."""
    elements = _adopt_loose_words(_group(layout), layout)
    for element in elements:
        _describe(element)
        if element.role == "button" and not element.name and layout.share(element.box.rect) < PANEL:
            element.name = _sizeless_words(element.box)
    shown = [element for element in elements if _shows(element, layout)]
    _mark_tabs(shown)
    return shown, tuple(e for e in elements if e.tappable and e.name and not e.point)


def _group(layout: Layout) -> list[Element]:
    """Give each node to the nearest control above it. A node with none stands alone."""
    # Running totals, so that a subtree's count is one subtraction.
    touches = [0, *accumulate(box.takes_touch for box in layout.boxes)]
    words = [0, *accumulate(box.has_words for box in layout.boxes)]
    elements: list[Element] = []
    owners: dict[Box | None, Element] = {}
    for box in layout.boxes:
        if box.parent and box.parent.widget == "wheel" and box.node.editable:
            continue  # The picker stands for its field.
        if box.node.pixels and box.node.text:  # On a surface, each text may be a control.
            elements.append(Element(box, pixels=box.node.pixels))
            continue
        owner = owners.get(box.parent)
        controls, worded = touches[box.end] - touches[box.index + 1], words[box.end] - words[box.index]
        large = bool(box.children) and layout.share(box.rect) > PANEL
        inferred = not (large or owner or controls) and _looks_usable(box, worded)
        if box.takes_touch or box.widget == "wheel" or inferred:
            elements.append(element := Element(box, tappable=True))
            row = box.node.editable or (box.parent is not None and box.parent.widget == "list")
            surface = box.widget in ("list", "wheel") or (large and not row and (controls or worded > 3))
            owner = None if surface else element
        elif box.widget == "progress" or (box.node.checkable and owner and _has_state(owner)):
            elements.append(Element(box, tappable=box.node.checkable))
        elif owner:
            owner.members.append(box)
        elif box.has_words or _may_be_icon(box, layout):
            elements.append(Element(box))
        if owner and not (box.widget in SCROLLING and large):
            owners[box] = owner
    return elements


def _may_be_icon(box: Box, layout: Layout) -> bool:
    small = box.widget == "image" and max(box.rect.width, box.rect.height) < min(layout.size) * 0.2
    return small and not box.children and bool(id_words(box.node.resource_id))


def _has_state(element: Element) -> bool:
    return any(box.node.checkable for box in element.members[-MAX_NEAR:])


def _looks_usable(box: Box, worded: int) -> bool:
    """Whether a node with no flag for it takes taps all the same, as many lists' rows and tabs do."""
    node, parent = box.node, box.parent
    if box.widget in SCROLLING:
        return False
    if node.checkable or box.widget in ("button", "tab", "dropdown"):
        return True
    if not worded or parent is None:
        return False
    if parent.widget == "tabs" or (node.selected and (node.focusable or bool(box.children))):
        return True
    if parent.widget != "list" or box.in_web:
        return False
    # Among rows that declare taps, one that does not is a heading.
    return node.focusable or not any(row.takes_touch for row in parent.children[:MAX_NEAR])


def _adopt_loose_words(elements: list[Element], layout: Layout) -> list[Element]:
    """Words drawn on a blank control that is not their ancestor are its label."""
    blank = {
        element.box: element
        for element in elements
        if element.box.takes_touch
        and not (element.box.node.editable or element.box.widget == "slider")
        and not any(part.has_words for part in (element.box, *element.members))
        and layout.share(element.box.rect) < PANEL
    }
    kept = []
    for element in elements:
        box = element.box
        loose = blank and box.has_words and not (element.tappable or element.pixels)
        under = layout.controls_at(box.rect.centre, box.layer) if loose else ()
        host = next((other for other in under if other in blank), None)
        if host and host.rect.clip(box.rect).area > box.rect.area * 0.8:
            blank[host].members.append(box)
        else:
            kept.append(element)
    return kept


def _describe(element: Element) -> None:
    box, node = element.box, element.box.node
    toggle = next((part for part in (box, *element.members) if part.node.checkable), None)
    element.role = _role(element, toggle)
    if toggle:
        element.checked = toggle.node.checked
    worded = [member for member in element.members if member.has_words]
    element.selected = node.selected or (bool(worded) and all(member.node.selected for member in worded))
    words = _words(element, worded)
    if element.role == "field" or node.password:
        element.value = "" if node.text == node.hint else printable(node.text)
        if not node.hint and _echoes_id(element.value, node.resource_id):
            element.value, words = "", [one_line(node.text), *words]
    elif box.widget == "wheel":
        rows = (one_line(child.node.text) for child in box.children if child.node.editable)
        element.value = next(rows, node.text or None)
    elif element.role in ("slider", "picker", "progress"):
        shown = (one_line(part.node.text) for part in (box, *worded))
        element.value = next(filter(None, shown), None)
        words = [word for word in words if word != element.value]
        if element.value and element.role != "picker":  # uiautomator2 writes every level as a float.
            element.value = element.value.removesuffix(".0")
    if any(map(_FLUTTER_TAB.fullmatch, words[1:])):
        element.role, words = "tab", [word for word in words if not _FLUTTER_TAB.fullmatch(word)]
    styles = [(part.rect.height, part.node.resource_id) for part in worded if len(part.node.text) > 1]
    element.merged = not node.touch and ("\n" in node.description or len(set(styles)) == 1 < len(styles))
    element.name = words[0] if words else ""
    element.details = [_rest(detail, element.name) for detail in words[1:]]


def _sizeless_words(box: Box) -> str:
    """The words of a child that has no size, unless it is a control or was cut off with its row."""
    inner = () if _is_cut_off(box) else islice(box.node.walk(), 1, MAX_NEAR)
    empty = [node for node in inner if not node.bounds.area]
    if any(node.clickable or node.editable or node.password for node in empty):
        return ""
    return next(filter(None, (one_line(node.words) for node in empty)), "")


def _echoes_id(text: str, resource_id: str) -> bool:
    """A dump with no hints shows an empty field's placeholder as its text, and ids often spell it too."""
    letters = "".join(filter(str.isalpha, text)).casefold()
    spelt = "".join(filter(str.isalpha, id_name(resource_id))).casefold()
    return bool(letters) and letters == spelt


def _rest(detail: str, name: str) -> str:
    """Beside the name "Speaker", the description "Speaker, is on" adds only "is on"."""
    rest = detail.removeprefix(name)
    return (rest[1:].strip() or detail) if rest != detail and rest[:1] in ",.:" else detail


def _role(element: Element, toggle: Box | None) -> Role:
    box = element.box
    if box.node.editable:
        return "field"
    if box.node.options:
        return "picker"
    if box.widget in _ROLES:
        return _ROLES[box.widget]
    if toggle:  # Compose names the widget on a blank child.
        widgets = (part.widget for part in (toggle, *element.members))
        return next((_ROLES[w] for w in widgets if w in ("switch", "checkbox", "radio")), "switch")
    if element.tappable:
        return "tab" if box.parent and box.parent.widget == "tabs" else "button"
    return "image" if box.widget == "image" else "text"


def _words(element: Element, worded: list[Box]) -> list[str]:
    """All that it says, each thing once, and its name first."""
    box, node = element.box, element.box.node
    texts = {part: text for part in (box, *worded) if (text := _text(part, element))}
    described = lines(node.description) if element.tappable else [one_line(node.description)]
    others = [line for part in worded for line in lines(part.node.description)]
    hints = [one_line(part.node.hint) for part in (box, *worded)]
    if not texts:
        # Flutter describes all its words, and writes none.
        element.written = box.widget == "virtual" and box.rect.width > box.rect.height * 1.5
        return _distinct([*hints, *described, *others] if node.editable else [*described, *hints, *others])
    source = box if box in texts else max(texts, key=lambda part: _title_rank(texts[part], part))
    name, shown = texts[source], texts.values()
    element.written = source.widget != "image"
    if source is not box and not node.editable:
        element.aim = source.rect.centre
    # A description that is more than the visible words says what the control is for.
    leads = described and described[0] and name.casefold() not in node.description.casefold()
    if leads and (source is not box or not any(map(str.isalnum, name))):
        return _distinct([*described, *shown, *hints, *others])
    return _distinct([name, *shown, *described, *hints, *others])


def _text(box: Box, element: Element) -> str:
    """A node's text, unless that is a value, a state or an image's file name."""
    node = box.node
    is_value = box is element.box and box.widget in ("slider", "wheel")
    if not node.text or node.password or node.editable or is_value:
        return ""
    text = one_line(node.text)
    if node.checkable:
        return _SWITCH_STATE.sub("", text)
    return "" if box.widget == "image" and _FILE_NAME.fullmatch(text) else text


def _title_rank(text: str, box: Box) -> tuple[bool, bool]:
    """An avatar's initial or a badge may come before a row's title."""
    return len(text) > 1 and box.widget != "image", bool(_TITLE_ID.search(id_name(box.node.resource_id)))


def _distinct(words: list[str]) -> list[str]:
    """Without repeats, or descriptions that only string the others together."""
    kept: dict[str, str] = {}
    seen: set[str] = set()
    for word in filter(None, words):
        tokens = _TOKENS.findall(folded := word.casefold()) if len(words) > 1 else []
        if not (len(kept) > 1 and len(tokens) > 3 and seen.issuperset(tokens)):
            kept.setdefault(folded if tokens else word, word)
        seen.update(tokens)
    return list(kept.values())


def _shows(element: Element, layout: Layout) -> bool:
    """Find where to touch it, and say whether the screen text lists it."""
    box = element.box
    # Web views pile up what has scrolled away along their edge.
    sliver = min(box.rect.width, box.rect.height) <= SLIVER and box.in_web and not box.node.touch
    # A browser drops a touch on the last few pixels of the screen.
    sliver |= bool(box.node.touch) and box.rect.top >= layout.size[1] - SLIVER
    under_window = not box.node.touch and any(cover.contains(box.rect) for cover in box.layer.covers)
    if sliver or under_window or (element.role == "button" and not element.name and _is_cut_off(box)):
        return False
    if top := layout.covered_by(box):
        # A blank surface with nothing drawn on it only catches taps, as over a video. Words show through.
        opaque = box.takes_touch or layout.boxes[-1].z > top.z
        if top.children or top.has_words or (opaque and layout.share(top.rect) > PANEL):
            return False
    if element.tappable:
        element.point = box.rect.centre if box.widget == "wheel" else layout.reach(box, element.aim)
        if _only_wraps(element) or (element.point is None and not (element.name or element.value)):
            return False
        if element.point is None and element.role == "button":
            element.tappable, element.role = False, "text"
        return True
    return bool(element.name) or element.role == "progress" or (element.role == "image" and not box.has_words)


def _is_cut_off(box: Box) -> bool:
    """Whether it is the last few pixels of a row at its list's edge."""
    if box.scroller is None or box.rect.width < box.rect.height * 15:
        return False
    return box.rect.top <= box.scroller.rect.top or box.rect.bottom >= box.scroller.rect.bottom


def _only_wraps(element: Element) -> bool:
    """Whether it is a blank frame around one control, which then stands for both."""
    if element.name or element.role != "button":
        return False
    rect, parts = element.box.rect, (element.box, *element.members)
    inner = [child for part in parts for child in part.children if child.takes_touch]
    if len(inner) != 1 or not rect.contains(inner[0].rect):
        return False
    node = inner[0].node
    return inner[0].rect.area * 2 > rect.area or node.editable or (node.checkable and bool(node.text))


def _mark_tabs(elements: list[Element]) -> None:
    """Buttons side by side, of which one is selected, are tabs."""
    families: dict[tuple[Box | None, int], list[Element]] = {}
    for element in elements:
        if element.role == "button":
            families.setdefault((element.box.parent, element.box.rect.top), []).append(element)
    for family in families.values():
        if len(family) > 1 and sum(element.selected for element in family) == 1:
            for element in family:
                element.role = "tab"
