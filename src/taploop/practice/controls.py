"""Android's wheel, drop-down and bars, with the trees and the touch handling of the framework's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from taploop.practice.inputs import TOUCH_SLOP
from taploop.practice.kit import view
from taploop.practice.system import NAVIGATION_BARS, STATUS_BAR, Dialog, System
from taploop.practice.widgets import Entry, Point, Rect, Stroke, Widget

ITEM = 126
WHEEL_ROW = 158
THUMB_PADDING = 42


@dataclass
class Scroller:
    """A list that scrolls apart from its page."""

    extent: int
    offset: int = 0

    def build(self, path: str, items: Sequence[Widget], *, across: bool = False) -> Widget:
        most, axis = max(0, sum(item.size for item in items) - self.extent), 0 if across else 1
        self.offset = max(0, min(most, self.offset))
        stroke: Stroke = "horizontal" if across else "vertical"
        on = {stroke: lambda a, b: setattr(self, "offset", self.offset + a[axis] - b[axis])}
        return view(path, *items, across=across, offset=self.offset, on=on, flags={"scrollable": most > 0})


@dataclass
class Wheel:
    """A NumberPicker. One of three values or fewer does not wrap around."""

    system: System
    values: Callable[[], range]
    get: Callable[[], int]
    set: Callable[[int], object]
    label: Callable[[int], str] = str
    editable: bool = True

    def __post_init__(self) -> None:
        self._entry = Entry("", reformat=self._filter, focusable=self.editable, on_blur=self._commit)
        self._shown = ""

    def build(self) -> Widget:
        value = self.get()
        if self._shown != self.label(value):
            self._entry.text = self._shown = self.label(value)

        def neighbour(step: int) -> list[Widget]:
            other, flags = self._bounded(value + step), {"long-clickable": True, "focusable": False}
            button = view("Button", text=self.label(other), tap=partial(self._turn, step), flags=flags)
            button.place = Rect(0, 0, 200, WHEEL_ROW).shift(0, (step + 1) * WHEEL_ROW)
            return [button] if other != value else []

        middle = view("EditText#numberpicker_input", entry=self._entry, on={"tap": self._edit})
        middle.place, middle.enter = Rect(0, WHEEL_ROW, 200, 2 * WHEEL_ROW), partial(self._turn, 0)
        on = {"vertical": self._scroll, "horizontal": self._scroll, "drag": self._hold_and_scroll}
        parts = *neighbour(-1), middle, *neighbour(1)
        return view("NumberPicker", *parts, size=200, on=on, flags={"scrollable": True})

    def _edit(self, *_: Point) -> None:
        self.system.focus(self._entry if self.editable else None)
        self._entry.select(0, len(self._entry.text))

    def _scroll(self, start: Point, end: Point) -> None:
        rows = round(max(0, abs(start[1] - end[1]) - TOUCH_SLOP) / WHEEL_ROW)
        self._turn(rows if end[1] < start[1] else -rows)

    def _hold_and_scroll(self, start: Point, end: Point) -> None:
        """A long press on a neighbour steps to it. On the middle, it edits and ignores the move."""
        if step := start[1] // WHEEL_ROW - 1:
            self._turn(step)
            self._scroll(start, end)
        else:
            self._edit()

    def _turn(self, steps: int) -> None:
        self.system.focus(None)
        for _ in range(abs(steps)):
            self.set(self._bounded(self.get() + (1 if steps > 0 else -1)))

    def _bounded(self, value: int) -> int:
        values = self.values()
        if len(values) > 3:
            return values[(value - values[0]) % len(values)]
        return max(values[0], min(value, values[-1]))

    def _meant(self, text: str) -> int | None:
        if self._shown.isdecimal():
            return int(text) if text.isdecimal() and int(text) <= self.values()[-1] else None
        return next((one for one in self.values() if self.label(one).lower().startswith(text.lower())), None)

    def _filter(self, text: str) -> str:
        start, end = self._entry.selection
        return text if self._meant(text) is not None else self._entry.text[:start] + self._entry.text[end:]

    def _commit(self) -> None:
        if self._entry.text and (value := self._meant(self._entry.text)) is not None:
            self.set(self._bounded(value))
        self._entry.text = self._shown = self.label(self.get())


def spinner(system: System, options: Sequence[str], value: str, choose: Callable[[str], object]) -> Widget:
    def pick(option: str) -> None:
        system.dialogs.pop()
        choose(option)

    def drop_down() -> None:
        floor = round(system.size[1] / system.scale) - NAVIGATION_BARS[system.navigation]
        height = min(ITEM * len(options), floor - STATUS_BAR)
        top, scroller = min(closed.frame.top, floor - height), Scroller(height, ITEM * options.index(value))
        item = partial(view, "CheckedTextView#text1", size=ITEM, flags={"focusable": False})

        def build() -> Widget:
            items = [item(text=one, checked=one == value, tap=partial(pick, one)) for one in options]
            return scroller.build("ListView", items)

        system.show(Dialog(system.package, build, closed.frame._replace(top=top, bottom=top + height)))

    flags = {"scrollable": True, "long-clickable": True}
    closed = view("Spinner", view("TextView#text1", text=value), tap=drop_down, flags=flags)
    return closed


def bar(kind: str, progress: int, maximum: int, change: Callable[[int], object], **fields: Any) -> Widget:
    """A SeekBar's track stops short of its ends. A touch on a RatingBar counts 0.6 of a step further."""
    width, padding, bias = (800, THUMB_PADDING, 0) if kind == "SeekBar" else (630, 0, 0.6)

    def slide(share: float) -> None:
        along = (share * width - padding) / (width - 2 * padding)
        change(max(0, min(maximum, int(along * maximum + (bias if share else 0) + 0.5))))

    return view(kind, size=width, text=f"{progress}.0", maximum=maximum, slide=slide, **fields)
