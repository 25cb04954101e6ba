"""What fingers and keys do, and the log of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from taploop.practice.data import KEYBOARD
from taploop.practice.system import LAUNCHER, SYSTEM_UI, System
from taploop.practice.widgets import Entry, Point, Rect, Widget

LONG_PRESS_MS = 400
TOUCH_SLOP = 20
CHARACTER_WIDTH = 24
KEYS = {
    3: "HOME",
    4: "BACK",
    26: "POWER",
    29: "A",
    59: "SHIFT_LEFT",
    61: "TAB",
    62: "SPACE",
    66: "ENTER",
    67: "DEL",
    111: "ESCAPE",
    112: "FORWARD_DEL",
    113: "CTRL_LEFT",
    223: "SLEEP",
    224: "WAKEUP",
}

Kind = Literal["tap", "long_press", "swipe", "key", "text", "open_app"]


@dataclass(frozen=True)
class Gesture:
    kind: Kind
    target: str
    """The label of the control that it hit (empty if none), the key's name, or the package opened."""
    app: str
    """The package of the window that took it."""
    point: Point | None = None
    end: Point | None = None
    bounds: Rect | None = None
    """Of the control that it hit; all zeros if none."""
    text: str = ""
    moving: bool = False
    """The screen was in mid-transition when it arrived."""
    loading: bool = False
    at: float = 0.0
    """`time.monotonic()` when it arrived."""


@dataclass
class Input:
    """One call's input, which reached the phone at the moment `arrived`."""

    system: System
    strikes: Callable[[Literal["key_dropped"]], bool]
    log: list[Gesture]
    arrived: float

    def touch(self, start: Point, end: Point | None = None, milliseconds: float = 0) -> None:
        if end and math.dist(start, end) > TOUCH_SLOP:
            self._swipe(start, end)
            return
        package, under = self._under(start)
        control = next((widget for widget in reversed(under) if widget.touchable), Widget())
        held = milliseconds >= LONG_PRESS_MS
        self._record("long_press" if held else "tap", control.label, package, point=start, bounds=control.box)
        if package == KEYBOARD and control.tap:
            self._press(control.label if len(control.label) == 1 else key_name(control.label))
        elif control.entry:
            self._focus(control.entry, (start[0] - control.box.left) // CHARACTER_WIDTH)
            return
        elif control.slide:
            _slide(control, start)
        elif action := (held and control.hold) or control.tap:
            action()
        self.system.advance()

    def keys(self, *names: str) -> None:
        for name in names:
            self._record("key", name)
            self._press(name)
            if name in ("BACK", "HOME", "ENTER"):
                self.system.advance()

    def write(self, text: str) -> None:
        """Type at the cursor of the focused field."""
        self._insert(self._field() or Widget(), text)

    def set_text(self, field: Widget, text: str, *, tapping: bool) -> None:
        if field.entry:
            if tapping:
                self._focus(field.entry, 0)
            field.entry.select(0, len(field.entry.text))
        self._insert(field, text)

    def launch(self, package: str) -> None:
        self._record("open_app", package)
        self.system.launch(package)
        self.system.advance()

    def _insert(self, field: Widget, text: str) -> None:
        self._record("text", field.label, bounds=field.box, text=text)
        if text and self.strikes("key_dropped"):
            text = text[: len(text) // 2] + text[len(text) // 2 + 1 :]
        if field.entry:
            field.entry.insert(text)
        self.system.advance()

    def _swipe(self, start: Point, end: Point) -> None:
        package, under = self._under(start)
        control = next((widget for widget in reversed(under) if widget.scrolls or widget.slide), Widget())
        self._record("swipe", control.words or control.id, package, point=start, end=end, bounds=control.box)
        if control.slide and abs(end[0] - start[0]) > abs(end[1] - start[1]):
            _slide(control, end)
        elif any(widget.scrolls for widget in under):
            self.system.scroll(start[1] - end[1])
        elif self.system.awake and end[1] < start[1]:
            self.system.locked &= self.system.has_pin
        self.system.advance()

    def _press(self, name: str) -> None:
        system = self.system
        if name in ("POWER", "SLEEP", "WAKEUP"):
            system.awake = not system.awake if name == "POWER" else name == "WAKEUP"
        elif system.front == SYSTEM_UI:
            return
        elif name == "HOME":
            system.launch(LAUNCHER)
        elif name == "BACK":
            system.back()
        elif name == "ESCAPE":
            system.show_keyboard(False)
        elif (field := self._field()) and field.entry:
            if name == "ENTER" and not field.entry.multiline:
                (field.enter or (lambda: system.show_keyboard(False)))()
            else:
                _edit(field.entry, name)

    def _focus(self, entry: Entry, column: int) -> None:
        self.system.page.focus = entry
        entry.select(column, column)
        self.system.show_keyboard(True)

    def _field(self) -> Widget | None:
        """The focused field, even if it has scrolled out of sight."""
        system = self.system
        if system.dialogs or system.front == SYSTEM_UI or not (entry := system.page.focus):
            return None
        widgets = (widget for window in system.windows() for widget in window.root.walk())
        return next((widget for widget in widgets if widget.entry is entry), Widget(entry=entry))

    def _under(self, point: Point) -> tuple[str, list[Widget]]:
        """The window that takes a touch, and its widgets at that point, back to front."""
        layers = [
            (window.package, [widget for widget in window.root.walk() if widget.box.holds(point)])
            for window in self.system.windows()
        ]
        # Recordings hold system windows that span the screen and let touches through.
        takers = [layer for layer in layers if any(widget.touchable for widget in layer[1])]
        return takers[-1] if takers else next((layer for layer in layers if layer[1]), ("", []))

    def _record(self, kind: Kind, target: str, app: str = "", **details: Any) -> None:
        system, at = self.system, self.arrived
        details |= {"moving": system.moving(at), "loading": at < system.page.ready_at, "at": at}
        self.log.append(Gesture(kind, target, app or system.front, **details))
        system.delay_reaction()


def key_name(key: str | int) -> str:
    """`BACK` for 4, `KEYCODE_BACK` or `back`."""
    name = str(key).upper().removeprefix("KEYCODE_")
    return KEYS.get(int(name), name) if name.isdecimal() else {"DELETE": "DEL"}.get(name, name)


def _slide(slider: Widget, to: Point) -> None:
    if slider.slide:
        slider.slide(max(0.0, min(1.0, (to[0] - slider.box.left) / slider.box.width)))


def _edit(entry: Entry, key: str) -> None:
    start, end = entry.selection
    match key:
        case "CTRL_LEFT+A":
            entry.select(0, len(entry.text))
        case "DEL" | "FORWARD_DEL":
            if start == end:
                entry.select(*((start - 1, end) if key == "DEL" else (start, end + 1)))
            entry.insert("")
        case "ENTER" | "SHIFT_LEFT+ENTER" | "SPACE":
            entry.insert(" " if key == "SPACE" else "\n")
        case _ if len(key) == 1:
            entry.insert(key.lower())
