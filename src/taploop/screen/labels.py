"""How a screen and its controls are put into words for a model."""

from collections.abc import Sequence
from itertools import groupby

from taploop.screen.elements import Element
from taploop.screen.recent import recent
from taploop.screen.scrolls import Scroll
from taploop.screen.survey import Survey
from taploop.screen.text import one_line, quoted, shortened
from taploop.screen.tree import Rect
from taploop.screen.view import Control

MAX_WORDS = 4000
"""More characters than one screen can show. A field or page may report far more than is in view."""
POINTER = "@"
"""Before a control's number, it makes the id by which a planner points at it."""
NAME = 48
EXTRA = 28

SIDES = {"up": "above", "down": "below", "left": "to the left", "right": "to the right"}


def screen_text(seen: Survey, scrolls: Sequence[tuple[Scroll, Element]], lines: Sequence[str] = ()) -> str:
    """One line for each control, or else `lines`. A screen's own words stand only inside quotation marks."""
    screen = seen.screen
    text = [f"App: {one_line(screen.app) or 'unknown'}"]
    if screen.unreadable:
        return f"{text[0]}\nThe screen cannot be read as text: {one_line(screen.unreadable)}"
    overlays = {"A dialog or menu": seen.dialog, "A side menu": seen.layout.drawer}
    text += [f"{what} is open." for what, there in overlays.items() if there]
    if keyboard := seen.keyboard:
        hides = any(box.takes_touch and keyboard.contains(box.rect) for box in seen.layout.boxes)
        text.append("The keyboard is open. It hides some controls." if hides else "The keyboard is open.")
    text += lines or _lines(seen) or ["Nothing readable shows."]
    sure = dict.fromkeys(scroll.direction for scroll, _ in scrolls if scroll.sure)
    unsure = dict.fromkeys(scroll.direction for scroll, _ in scrolls if scroll.direction not in sure)
    for opening, directions in (("More content", sure), ("Maybe more", unsure)):
        if directions:
            text.append(f"{opening}: {', '.join(SIDES[direction] for direction in directions)}")
    return "\n".join(text)


@recent
def _lines(seen: Survey) -> list[str]:
    """A run of equal lines, such as a calendar's blank cells, is one line and a count."""
    runs = ((text, sum(1 for _ in run)) for text, run in groupby(line(e.control) for e in seen.elements))
    return [text if count == 1 else f"{text} x{count}" for text, count in runs]


def states(control: Control) -> list[str]:
    on, off = ("on", "off") if control.role == "switch" else ("checked", "unchecked")
    flags = {
        on: control.checked and not control.markup.mixed,
        off: control.checked is False and not control.markup.mixed,
        "mixed": control.markup.mixed,
        "selected": control.selected,
        "password": control.password,
        "empty": control.value == "" and control.role == "field",
        "focused": control.focused,
        "disabled": not control.enabled,
        "invalid": control.markup.invalid,
        "maybe misread": control.pixels == "unsure",
    }
    return [word for word, holds in flags.items() if holds]


def title(element: Element, size: tuple[int, int], *, brief: bool = False) -> str:
    """What a label calls a control: `switch Dark theme (off)`. `brief` leaves out what only describes it."""
    control = element.control
    role = "" if control.role == "button" and control.name else control.role
    in_list = bool(element.row) and element.box.scroller is not None and control.bounds.top > size[1] * 0.15
    placed = not control.name and not in_list
    name = f"at {_place(control.bounds, size)}" if placed else shortened(control.name, NAME)
    words = f"{role} {name}{' icon' * (control.pixels == 'icon')}".strip()
    room = min(EXTRA, NAME - len(name))
    if control.detail and room > 10 and (not brief or control.position or role == "field"):
        words += f", {shortened(control.detail, room)}"
    if control.value and not control.password and (element.guessed or not brief):
        words += f" = {quoted(shortened(one_line(control.value), EXTRA))}"
    notes = [] if brief else states(control)
    if control.context and (not control.name or (control.position and (element.row or not control.detail))):
        notes.append(f"by {shortened(control.context, EXTRA)}")
    if control.position:
        notes.append(control.position)
    return f"{words} ({', '.join(notes)})" if notes else words


def line(control: Control) -> str:
    parts: list[str] = [] if control.role == "text" else [control.role]
    if control.pixels == "icon":
        parts.append(f"({control.name} icon)")
    elif control.name:
        parts.append(f"({control.name})" if control.guessed else quoted(shortened(control.name, MAX_WORDS)))
    if control.detail:
        parts.append(quoted(shortened(control.detail, MAX_WORDS)))
    if control.value:
        parts.append(f"= {quoted(shortened(control.value, MAX_WORDS))}")
    return " ".join(parts + states(control))


def _place(rect: Rect, size: tuple[int, int]) -> str:
    x, y = rect.centre
    row = ("top", "middle", "bottom")[min(2, y * 3 // size[1])]
    return f"{row} {('left', 'centre', 'right')[min(2, x * 3 // size[0])]}"
