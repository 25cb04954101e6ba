"""The tree that every device produces."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

Point = tuple[int, int]
Direction = Literal["up", "down", "left", "right"]
"""The side of the content to reveal, not the way that the finger moves."""
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
TOWARDS: dict[Direction, Point] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
WAYS: dict[str, Direction] = {way: way for way in TOWARDS}
MASK = "••••"
"""Stands for any password that is not empty, so that not even its length is kept."""


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return max(0, self.right - self.left) * max(0, self.bottom - self.top)

    @property
    def centre(self) -> Point:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def contains(self, other: "Rect") -> bool:
        return self[0] <= other[0] and self[1] <= other[1] and self[2] >= other[2] and self[3] >= other[3]

    def level_with(self, other: "Rect") -> bool:
        return self.top < other.centre[1] < self.bottom or other.top < self.centre[1] < other.bottom

    def clip(self, other: "Rect") -> "Rect":
        """The part shared with `other`; its area is 0 if there is none."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(left, top, min(self.right, other.right), min(self.bottom, other.bottom))


@dataclass(frozen=True, slots=True)
class Markup:
    """What a page says of an element, and Android's tree does not."""

    item: bool = False
    """It is a row or a card."""
    heading: bool = False
    alert: bool = False
    link: bool = False
    expanded: bool | None = None
    popup: bool = False
    """It says that it opens a list of values, or is an input that takes no keys."""
    label: bool = False
    """It is the caption of another control, though it takes taps."""
    several: bool = False
    """A picker that takes more than one value."""
    counts: bool = False
    """A field for a number that the page may round or limit."""
    look: str = field(default="", compare=False)
    """For one of a row of like controls: equal for those that are painted alike."""
    wheel: bool = False
    """It scrolls, and what it stops on is a value."""
    rows: str = ""
    """A wheel's rows, one to a line. The line of one that cannot be chosen is empty."""
    row: int = 0
    """The place among them of the one that it stands on."""
    pitch: float = 0.0
    """The distance from one row to the next."""
    reading: str = ""
    """A slider's value in the page's own words."""
    swipe_row: bool = False
    """It is a row that a swipe slides aside."""
    swiped: bool = False
    """The page moves it under a finger, and the browser cannot scroll it."""
    canvas: bool = False
    invalid: bool = False
    mixed: bool = False
    """A checkbox that is neither on nor off."""
    struck: str = ""
    """The part of its words that is struck through."""
    ids: str = ""
    """Its id, test id and name, with spaces between them."""
    marks: tuple[tuple[str, str, str], ...] = ()
    """For each id of an element that it lies in: that element's key, the id, and its words if not all."""
    classes: str = field(default="", compare=False)
    """A button's or link's, of which the first few stand in for a missing id."""
    lead: str = ""
    """The first element's words, in a text that several make up."""
    column: str = ""
    """The header of its table column."""
    cells: str = ""
    """The cells of its table row that have scrolled out of view, one a line."""
    placeholder: str = ""
    message: str = ""
    """What the page says of a field's value."""
    submits: str = ""
    """The label of the button that Enter in this field presses."""
    form: bool = field(default=False, compare=False)
    """It lies in the page's largest form. A header's search is a form too."""


NO_MARKUP = Markup()


@dataclass(frozen=True, slots=True)
class Node:
    bounds: Rect
    class_name: str = ""
    """An Android widget class. Other platforms name the nearest one, such as `android.widget.CheckBox`."""
    text: str = ""
    description: str = ""
    hint: str = ""
    resource_id: str = ""
    clickable: bool = False
    long_clickable: bool = False
    editable: bool = False
    scrollable: bool = False
    checkable: bool = False
    checked: bool = False
    selected: bool = False
    enabled: bool = True
    focusable: bool = False
    focused: bool = False
    password: bool = False
    drawing_order: int = 0
    touch: Point | None = None
    """A point that the device's own hit test gave to this node. It overrides our geometry."""
    more: frozenset[Direction] | None = None
    """The sides with more content, where the device knows them."""
    span: tuple[float, float] | None = None
    """A slider's least and greatest value, where the device knows them. `text` is its value."""
    options: tuple[str, ...] = ()
    """The values of a picker that the device can set directly. `text` is its value."""
    site: str = ""
    """The origin of the frame that a field is in, where that is not the page itself."""
    markup: Markup | None = None
    pixels: Literal["", "text", "unsure"] = ""
    """It was read from a screenshot, surely or not."""
    children: tuple["Node", ...] = ()

    @property
    def words(self) -> str:
        return self.text or self.description

    def masked(self) -> "Node":
        """The one place where a password's text is dropped."""
        if not (self.password and self.text):
            return self
        if self.text == self.hint:  # An empty field reports its hint as its text.
            return replace(self, text="")
        return replace(self, text=MASK, description="" if self.text in self.description else self.description)

    def walk(self) -> Iterator["Node"]:
        """This node and its descendants, in document order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))


@dataclass(frozen=True, slots=True)
class Window:
    root: Node
    app: str = ""
    kind: Literal["app", "keyboard", "system"] = "app"
    """`system` is a bar or a handle: it covers what lies under it, and is not read."""


@dataclass(frozen=True, slots=True)
class Screen:
    size: tuple[int, int]
    """Width and height, in the units of bounds and points."""
    windows: tuple[Window, ...]
    """Back to front. Invisible nodes are left out."""
    app: str = ""
    """The package in front, or the page's origin."""
    busy: bool = field(default=False, compare=False)
    """The device knows that a load or an animation is under way."""
    unreadable: str = ""
    """Why there is no tree, when only the pixels can be seen."""
    url: str = ""
    title: str = ""
    """The document's, as a browser's tab shows it."""
    downloads: tuple[str, ...] = ()
    """The names of the files that the page has downloaded."""
    icons: tuple[tuple[Rect, str], ...] = ()
    """The names that a screenshot gives to the controls with these bounds."""
    readers: tuple["Reader", ...] = field(default=(), compare=False)
    bare: "Screen | None" = field(default=None, compare=False)
    """The screen before `readers` added to it."""

    def nodes(self) -> list[Node]:
        return [node for window in self.windows for node in window.root.walk()]


Reader = Callable[[Screen, Callable[[Rect], Any]], Screen]
"""Adds to a screen what it sees in crops of the screenshot. Returns the same object if it got none."""
