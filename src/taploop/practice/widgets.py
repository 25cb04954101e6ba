"""Widgets, their layout and their XML. Sizes are in the pixels of a screen 1080 wide."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from xml.sax.saxutils import escape

Point = tuple[int, int]
Action = Callable[[], object]
Stroke = Literal["tap", "double_tap", "horizontal", "vertical", "pull", "drag", "pinch"]

UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
ASTRAL = re.compile("[\U00010000-\U0010ffff]")
ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


class Rect(NamedTuple):
    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    @staticmethod
    def around(x: int, y: int, across: int, down: int) -> "Rect":
        return Rect(x - across, y - down, x + across, y + down)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def shift(self, x: int, y: int) -> "Rect":
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def clip(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


@dataclass(eq=False)
class Entry:
    """What a text field holds. It outlives the widgets, which are built afresh for every look."""

    hint: str
    text: str = ""
    password: bool = False
    multiline: bool = False
    reformat: Callable[[str], str] = str
    selection: tuple[int, int] = (0, 0)
    focusable: bool = True
    on_change: Action = lambda: None
    on_blur: Action = lambda: None

    @property
    def shown(self) -> str:
        return ("•" * len(self.text) if self.password else self.text) or self.hint

    def select(self, start: int, end: int | None = None) -> None:
        """With no `end`, put the cursor there."""
        size = len(self.text)
        self.selection = max(0, min(start, size)), min(start if end is None else end, size)

    def insert(self, text: str) -> None:
        """Replace the selection, and leave the cursor after the new text."""
        head, tail = self.text[: self.selection[0]], self.text[self.selection[1] :]
        self.text = self.reformat(head + (text if self.multiline else text.replace("\n", " ")) + tail)
        self.select(max(0, len(self.text) - len(tail)))
        self.on_change()


@dataclass(eq=False, slots=True)
class Widget:
    kind: str = "android.widget.LinearLayout"
    children: list["Widget"] = field(default_factory=list)
    text: str = ""
    description: str = ""
    id: str = ""
    size: int = 0
    """Its extent along its parent's axis; 0 shares what is left."""
    across: bool = False
    padding: int = 0
    """Left free above and below its children."""
    scrolls: bool = False
    selected: bool = False
    focused: bool = False
    checked: bool | None = None
    entry: Entry | None = None
    tap: Action | None = None
    hold: Action | None = None
    enter: Action | None = None
    slide: Callable[[float], object] | None = None
    maximum: int = 100
    """Of a slider's progress, which is its text."""
    on: dict[Stroke, Callable[[Point, Point], object]] = field(default_factory=dict)
    """Each is given a stroke's start and end within `frame`; for a pinch, the gaps between the fingers."""
    flags: dict[str, bool] = field(default_factory=dict)
    """What the dump says where that differs from what the widget does."""
    place: Rect | None = None
    """Within its parent, for a widget that does not follow its siblings."""
    offset: int = 0
    """How far its children have scrolled, apart from the page."""
    frame: Rect = field(default_factory=Rect)
    """Its whole extent, before clipping and scaling."""
    box: Rect = field(default_factory=Rect)

    def walk(self) -> Iterator["Widget"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def touchable(self) -> bool:
        return bool(self.tap or self.entry or self.slide or "tap" in self.on)

    @property
    def value(self) -> str:
        return self.entry.shown if self.entry else self.text

    @property
    def words(self) -> str:
        return self.entry.hint if self.entry else self.description or self.text

    @property
    def label(self) -> str:
        """Its own words, or else the first that it contains."""
        return next((widget.words for widget in self.walk() if widget.words), self.id)


@dataclass(frozen=True)
class Window:
    package: str
    root: Widget
    display: int = 0


def lay_out(widget: Widget, box: Rect, visible: Rect, scale: float, scroll: int = 0) -> None:
    """Give every widget its bounds on the screen, and drop those that are out of sight."""
    shown = box.clip(visible)
    widget.frame, widget.box = box, Rect(*(round(edge * scale) for edge in shown))
    box = box._replace(top=box.top + widget.padding, bottom=box.bottom - widget.padding)
    sizes = [child.size for child in widget.children if not child.place]
    spare = max(0, (box.width if widget.across else box.height) - sum(sizes)) // max(1, sizes.count(0))
    start = (box.left if widget.across else box.top) - (scroll if widget.scrolls else widget.offset)
    children, widget.children = widget.children, []
    for child in children:
        end = start + (child.size or spare)
        place = box._replace(left=start, right=end) if widget.across else box._replace(top=start, bottom=end)
        if child.place:
            place, end = child.place.shift(box.left, box.top), start
        part, start = place.clip(shown), end
        if part.width > 0 and part.height > 0:
            lay_out(child, place, shown, scale, scroll)
            widget.children.append(child)


def to_xml(windows: Sequence[Window], rotation: int, *, stock: bool) -> bytes:
    """The dialect of `uiautomator dump` if `stock`, and otherwise that of uiautomator2's server."""
    nodes = "".join(_node(window.root, 0, window, stock) for window in windows)
    if not stock:
        nodes = ASTRAL.sub("..", nodes)
    head = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"
    return f'{head}<hierarchy rotation="{rotation}">{UNPRINTABLE.sub(".", nodes)}</hierarchy>'.encode()


def _node(widget: Widget, index: int, window: Window, stock: bool) -> str:
    entry, box, package = widget.entry, widget.box, window.package
    name = f"{package}:id/{widget.id}" if widget.id and ":" not in widget.id else widget.id
    flags = {
        "checkable": widget.checked is not None,
        "checked": widget.checked,
        "clickable": widget.tap or entry,
        "enabled": True,
        "focusable": widget.touchable,
        "focused": widget.focused,
        "scrollable": widget.scrolls,
        "long-clickable": widget.hold or entry,
        "password": entry and entry.password,
        "selected": widget.selected,
    } | widget.flags
    text = "" if stock and widget.slide else widget.value
    hint = escape(entry.hint, ENTITIES) if entry else ""
    extra = f' visible-to-user="true" drawing-order="{index}" hint="{hint}" display-id="{window.display}"'
    return (
        f'<node index="{index}" text="{escape(text, ENTITIES)}" resource-id="{name}" class="{widget.kind}" '
        f'package="{package}" content-desc="{escape(widget.description, ENTITIES)}" '
        + "".join(f'{flag}="{"true" if value else "false"}" ' for flag, value in flags.items())
        + f'bounds="[{box.left},{box.top}][{box.right},{box.bottom}]"{"" if stock else extra}>'
        + "".join(_node(child, place, window, stock) for place, child in enumerate(widget.children))
        + "</node>"
    )
