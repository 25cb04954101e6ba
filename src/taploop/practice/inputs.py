"""What fingers and keys do, and the log of it."""

import math
import string
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from taploop.practice.data import KEYBOARD
from taploop.practice.system import LAUNCHER, STATUS_BAR, SYSTEM_UI, System
from taploop.practice.widgets import Entry, Point, Rect, Stroke, Widget

LONG_PRESS_MS = 400
TOUCH_SLOP = 20
DOUBLE_TAP_SLOP = 260
CHARACTER_WIDTH = 24
KEYS = {
    3: "HOME", 4: "BACK", 19: "DPAD_UP", 20: "DPAD_DOWN", 21: "DPAD_LEFT", 22: "DPAD_RIGHT", 24: "VOLUME_UP",
    25: "VOLUME_DOWN", 26: "POWER", 57: "ALT_LEFT", 59: "SHIFT_LEFT", 61: "TAB", 62: "SPACE", 66: "ENTER",
    67: "DEL", 111: "ESCAPE", 112: "FORWARD_DEL", 113: "CTRL_LEFT", 117: "META_LEFT", 122: "MOVE_HOME",
    123: "MOVE_END", 164: "VOLUME_MUTE", 187: "APP_SWITCH", 223: "SLEEP", 224: "WAKEUP",
    **dict(enumerate(string.digits, 7)), **dict(enumerate(string.ascii_uppercase, 29)),
}  # fmt: skip
SERVER_KEYS = {"DELETE": "DEL", "RECENT": "APP_SWITCH"} | {KEYS[n][5:]: KEYS[n] for n in range(19, 23)}

Kind = Literal[
    "tap", "double_tap", "long_press", "swipe", "drag", "pinch", "key", "text", "open_app", "status_bar"
]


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

    def touch(
        self, start: Point, end: Point | None = None, milliseconds: float = 0, *, holds: bool = False
    ) -> None:
        """With `holds`, the finger rests for a long press before it moves."""
        if end and math.dist(start, end) > TOUCH_SLOP:
            self._swipe(start, end, holds)
            return
        package, under = self._under(start)
        control = next((widget for widget in reversed(under) if widget.touchable), Widget())
        held = holds or milliseconds >= LONG_PRESS_MS
        stroke: Stroke = "double_tap" if "double_tap" in control.on and self._second_tap(start) else "tap"
        kind: Kind = "long_press" if held else "tap" if stroke == "tap" else "double_tap"
        target = _name(control) if control.on else control.label
        self._record(kind, target, package, start, bounds=control.box)
        if package == KEYBOARD and control.tap:
            self._press(control.label if len(control.label) == 1 else key_name(control.label))
        elif stroke in control.on:
            self._stroke(control, stroke, start, start)
        elif not under and self.system.dialogs and self.system.dialogs[-1].cancelable:
            self.system.focus(None)
            self.system.dialogs.pop()
        elif control.entry:
            self._focus(control.entry, (start[0] - control.box.left) // CHARACTER_WIDTH)
            return
        elif control.slide:
            _slide(control, start)
        elif action := (held and control.hold) or control.tap:
            action()
        self.system.advance()

    def pinch(self, *points: Point) -> None:
        """Where two fingers start, then where they end."""
        package, under = self._under(points[0])
        takers = (widget for widget in under if "pinch" in widget.on and widget.box.holds(points[1]))
        control = next(takers, Widget())
        self._record("pinch", control.label, package, points[0], end=points[2], bounds=control.box)
        if control.on:
            control.on["pinch"](*((x - x2, y - y2) for (x, y), (x2, y2) in (points[:2], points[2:])))
        self.system.advance()

    def status_bar(self, command: str) -> None:
        self._record("status_bar", command, SYSTEM_UI)
        self.system.show_shade(command != "collapse")

    def keys(self, *names: str) -> None:
        for name in names:
            self._record("key", name)
            self._press(name)
            if name in ("BACK", "HOME", "ENTER"):
                self.system.advance()

    def write(self, text: str, *, pasted: bool = False) -> None:
        """Type at the cursor of the focused field."""
        self._insert(self._field() or Widget(), text, by_key=not pasted)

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

    def _insert(self, field: Widget, text: str, *, by_key: bool = False) -> None:
        self._record("text", field.label, bounds=field.box, text=text)
        if text and self.strikes("key_dropped"):
            text = text[: len(text) // 2] + text[len(text) // 2 + 1 :]
        for piece in text if by_key else [text]:
            if entry := field.entry and (self.system.page.focus if by_key else field.entry):
                entry.insert(piece)
        self.system.advance()

    def _second_tap(self, point: Point) -> bool:
        if not (self.log and (first := self.log[-1]).kind == "tap" and first.point):
            return False
        gap = self.arrived - first.at - self.system.latency.tap
        return 0.04 <= gap <= 0.3 and math.dist(first.point, point) < DOUBLE_TAP_SLOP * self.system.scale

    def _stroke(self, control: Widget, stroke: Stroke, *points: Point) -> None:
        scale, (left, top, *_) = self.system.scale, control.frame
        control.on[stroke](*((round(x / scale) - left, round(y / scale) - top) for x, y in points))

    def _swipe(self, start: Point, end: Point, holds: bool) -> None:
        package, under = self._under(start)
        sideways, down = abs(end[0] - start[0]) > abs(end[1] - start[1]), end[1] > start[1]
        strokes: dict[Stroke, bool] = {"drag": holds, "horizontal": sideways, "vertical": not sideways}
        strokes["pull"] = down and not sideways and not self.system.page.scroll
        takers = [(one, way) for one in reversed(under) for way in strokes if strokes[way] and way in one.on]
        control = next((widget for widget in reversed(under) if widget.scrolls or widget.slide), Widget())
        control, stroke = takers[0] if takers else (control, None)
        kind: Kind = "drag" if holds else "swipe"
        self._record(kind, _name(control), package, start, end=end, bounds=control.box)
        if down and not sideways and start[1] < STATUS_BAR * self.system.scale:
            self.system.show_shade(True)
        elif stroke:
            self._stroke(control, stroke, start, end)
        elif control.slide and sideways:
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
        elif name.startswith("VOLUME_"):
            _volume(system.data.settings, name)
        elif system.lock_screen:
            return
        elif name == "APP_SWITCH":
            system.show_recents()
        elif name in ("TAB", "SHIFT_LEFT+TAB"):
            self._tab(1 if name == "TAB" else -1)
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
        if entry.focusable:
            self.system.focus(entry)
            entry.select(column)

    def _tab(self, step: int) -> None:
        """To the next field in sight, and from the last to the first."""
        widgets = (widget for window in self.system.windows()[:1] for widget in window.root.walk())
        if entries := [widget.entry for widget in widgets if widget.entry and widget.entry.focusable][::step]:
            focus = self.system.page.focus
            entry = entries[(entries.index(focus) + 1) % len(entries) if focus in entries else 0]
            self._focus(entry, len(entry.text))

    def _field(self) -> Widget | None:
        """The focused field, even if it has scrolled out of sight."""
        system = self.system
        if system.lock_screen or not (entry := system.page.focus):
            return None
        widgets = (widget for window in system.windows() for widget in window.root.walk())
        unseen = None if system.dialogs else Widget(entry=entry)
        return next((widget for widget in widgets if widget.entry is entry), unseen)

    def _under(self, point: Point) -> tuple[str, list[Widget]]:
        """The window that takes a touch, and its widgets at that point, back to front."""
        layers = [
            (window.package, [widget for widget in window.root.walk() if widget.box.holds(point)])
            for window in self.system.windows()
        ]
        # Recordings hold system windows that span the screen and let touches through.
        takers = [layer for layer in layers if any(widget.touchable for widget in layer[1])]
        return takers[-1] if takers else next((layer for layer in layers if layer[1]), ("", []))

    def _record(
        self, kind: Kind, target: str, app: str = "", point: Point | None = None, **details: Any
    ) -> None:
        system, at = self.system, self.arrived
        details |= {"moving": system.moving(at), "loading": at < system.page.ready_at, "at": at}
        self.log.append(Gesture(kind, target, app or system.front, point, **details))
        system.delay_reaction()


def key_name(key: str | int) -> str:
    """`BACK` for 4, `KEYCODE_BACK` or `back`."""
    name = str(key).upper()
    name = KEYS.get(int(name), name) if name.isdecimal() else name
    return SERVER_KEYS.get(name, name.removeprefix("KEYCODE_"))


def _name(control: Widget) -> str:
    """What takes a stroke is not named after its content, unless it is a row."""
    own = control.words or control.id or (control.kind if control.on else "")
    return control.label if control.tap else own


def _volume(settings: dict[str, Any], key: str) -> None:
    step = {"VOLUME_UP": 4, "VOLUME_DOWN": -4}.get(key, 0)
    settings["media_volume"] = max(0, min(100, settings["media_volume"] + step))
    settings["muted"] = not step and not settings["muted"]


def _slide(slider: Widget, to: Point) -> None:
    if slider.slide:
        slider.slide(max(0.0, min(1.0, (to[0] - slider.box.left) / slider.box.width)))


def _edit(entry: Entry, key: str) -> None:
    start, end = entry.selection
    match key:
        case "CTRL_LEFT+A":
            entry.select(0, len(entry.text))
        case "DPAD_LEFT" | "DPAD_RIGHT":
            step = start == end  # Or the cursor goes to an end of the selection.
            entry.select(max(0, start - step) if key == "DPAD_LEFT" else end + step)
        case "DPAD_UP" | "MOVE_HOME" | "DPAD_DOWN" | "MOVE_END":
            entry.select(0 if key in ("DPAD_UP", "MOVE_HOME") else len(entry.text))
        case "DEL" | "FORWARD_DEL":
            if start == end:
                entry.select(*((start - 1, end) if key == "DEL" else (start, end + 1)))
            entry.insert("")
        case "ENTER" | "SHIFT_LEFT+ENTER" | "SPACE":
            entry.insert(" " if key == "SPACE" else "\n")
        case _ if len(key) == 1:
            entry.insert(key.lower())
