"""Putting a value into a field, and reading it back. The value may be a secret, so nothing quotes it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any

from taploop.core.actions import Outcome
from taploop.devices.browser.calls import DialogOpened
from taploop.devices.browser.reading import Place
from taploop.devices.browser.tab import Tab
from taploop.devices.readback import read_back
from taploop.errors import NotSent
from taploop.screen.setters import fraction
from taploop.screen.tree import Point
from taploop.verify.moments import DATE, PARTS, TIME, moments

_MOST_KEYS = 40  # Input masks and one-letter boxes, which need every key, hold less than this.
_MOST_ARROWS = 200
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_INPUTS = {  # The parts, the input's own form, and an example.
    "date": (DATE, "{year}-{month:02}-{day:02}", "2031-12-25"),
    "time": (TIME, "{hour:02}:{minute:02}:{second:02}", "19:30"),
    "datetime-local": (
        PARTS,
        "{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}",
        "2031-12-25 19:30",
    ),
    "month": (DATE[:2], "{year}-{month:02}", "2031-12"),
}
_PATTERNS = {"week": (r"\d{4}-W\d\d", "2031-W52"), "color": ("#[0-9a-fA-F]{6}", "#3366ff")}
FORMATTED = frozenset(_INPUTS | _PATTERNS)
"""The types of input that take a whole value, not keys."""


@dataclass(frozen=True, slots=True)
class Field:
    """The field that the script's `aim` found at `point`, and what it said `about` it."""

    tab: Tab
    place: Place
    point: Point
    about: dict[str, Any]

    def prepare(self, text: str) -> Callable[[], Outcome]:
        """Returns the call that makes the field hold `text`. Raises `NotSent` if it cannot."""
        widget, kind = self.about["widget"], self.about["type"]
        if widget == "Spinner":
            index = _option(self.about["options"], text)
            return lambda: self._pick(index)
        if widget == "SeekBar":
            low, high = self.about["span"]
            if (share := fraction(text, (low, high))) is None:
                raise NotSent(f"Nothing was set: this slider takes a number from {low} to {high}.")
            return lambda: (self._slide if kind == "range" else self.step_to)(
                share, exact=fraction(text) is None
            )
        if kind in FORMATTED:
            value = input_value(kind, text)
            return lambda: self._assign(value)
        return lambda: self._type(text)

    def _value(self) -> str | None:
        value: str | None = self.place.document.ask("value", self.place.local(self.point))
        return value

    def _pick(self, index: int) -> Outcome:
        self.place.document.ask("pick", index)
        wanted, found = self.about["options"][index], self._value()
        if self.about["type"] == "select-multiple" and found and f", {wanted}, " in f", {found}, ":
            return Outcome("verified")
        return read_back(wanted, found)

    def _assign(self, value: str) -> Outcome:
        self.place.document.ask("assign", value)
        return read_back(value, self._value())

    def _number_at(self, share: float) -> str:
        low, high = self.about["span"]
        return f"{round(low + share * (high - low), 9):.12g}"

    def _slide(self, share: float, *, exact: bool) -> Outcome:
        """A share, such as "half", is met by the nearest step. An `exact` number is not."""
        nearest = self.place.document.ask("assign", wanted := self._number_at(share))
        return read_back(wanted if exact else nearest, self._value())

    def step_to(self, share: float, *, exact: bool) -> Outcome:
        """With the arrow keys, for a slider that the page draws."""
        wanted, seen = float(self._number_at(share)), list[float]()
        takes_keys = self.place.document.ask("focus")
        while len(seen) < _MOST_ARROWS and _NUMBER.fullmatch(found := self._value() or ""):
            if (now := float(found)) == wanted or (now in seen[:-1] and not exact):
                return Outcome("verified")
            if now in seen[:-1]:
                return Outcome("mismatch", "the slider has no step there")
            if now in seen or not takes_keys:
                break
            seen.append(now)
            self.tab.page.keyboard.press("ArrowRight" if now < wanted else "ArrowLeft")
        return Outcome("unverifiable", "the slider took its nearest step")

    def _type(self, text: str, *, at_once: bool = False) -> Outcome:
        try:
            # A touch is answered some time after it is sent, and might undo the selection. A click is not.
            self.tab.page.mouse.click(*self.point)
            about = self.place.document.ask("selectAll")
            if not about:
                return Outcome("mismatch", "the field was tapped but took no focus, so nothing was typed")
            # In a one-line field a line break would submit the form.
            one_line = about["type"] not in ("textarea", "")
            keys = 0 if at_once else _MOST_KEYS if about["watches_keys"] else 1
            self._press(re.sub(r"\r?\n|\r", " ", text) if one_line else text, keys)
            if delay_ms := self.place.document.ask("debounce"):
                self.tab.traffic.expect(monotonic() + delay_ms / 1000)
            found = self._value()  # A masked field reports a dot for each character that it holds.
            outcome = read_back(text, found, about["password"] and len(found or "") == len(text))
            lost = outcome.status == "mismatch" and not at_once and self.place.document.ask("lostKeys")
            if lost and self.place.document.ask("aim", self.place.local(self.point))["field"] == about:
                return self._type(text, at_once=True)
            return outcome
        except DialogOpened:
            return Outcome("unverifiable", "a dialog opened during the typing")

    def _press(self, text: str, keys: int) -> None:
        """Keys are slow, so most text goes in at once. The last `keys` are real: autocompletes await one."""
        keyboard = self.tab.page.keyboard
        tail = re.search(rf"[ -~]{{0,{keys}}}\Z", text)
        split = tail.start() if tail else len(text)
        if split:
            keyboard.insert_text(text[:split])
        elif not text:
            keyboard.press("Delete")
        for key in text[split:]:
            keyboard.type(key)


def drag_slider(
    tab: Tab, place: Place, point: Point, aimed: dict[str, Any], text: str
) -> Callable[[], Outcome]:
    """Returns the call that drags the handle of a drawn slider, and ends with the arrow keys."""
    field = Field(tab, place, point, aimed["field"]) if aimed["field"] else None
    if (share := fraction(text, tuple(field.about["span"]) if field else None)) is None:
        raise NotSent(
            "Nothing was set: this slider takes a percentage, or a number on a scale that it states."
        )
    (left, top), (right, bottom) = aimed["track"]["ends"]

    def at(x: float, y: float) -> Point:
        """A touch on the very end may miss the track."""
        return place.on_screen(min(max(x, left + 1), right - 1) if top == bottom else x, y)

    def slide() -> Outcome:
        end = at(left + share * (right - left), top + share * (bottom - top))
        tab.pointer.drag(at(*aimed["track"]["handle"]), end, needs_mouse=aimed["needs_mouse"])
        if field:
            return field.step_to(share, exact=fraction(text) is None)
        level = place.document.ask("level")
        close = level is not None and abs(level - share * 100) <= 1
        return Outcome("verified") if close else Outcome("unverifiable", "the slider took its nearest step")

    return slide


def _option(options: list[str], text: str) -> int:
    for plain in (str, lambda words: " ".join(words.casefold().split())):
        if plain(text) in (names := [plain(option) for option in options]):
            return names.index(plain(text))
    raise NotSent("Nothing was set: the list has no such option. Use one of its own values.")


def input_value(kind: str, text: str) -> str:
    """A date or time in the one form that its input takes. Raises `NotSent` unless it has one meaning."""
    text = text.strip()
    if not text:
        return ""
    if kind in _PATTERNS:
        pattern, example = _PATTERNS[kind]
        values = {text.lower() if kind == "color" else text} if re.fullmatch(pattern, text) else set()
    else:
        parts, form, example = _INPUTS[kind]
        text = re.sub(r"^(\d\d?)[ .](\d\d)$", r"\1:\2", text)
        meanings = ({"second": 0} | each if "hour" in each else each for each in moments(text))
        values = {form.format(**each).removesuffix(":00") for each in meanings if each.keys() == set(parts)}
    if len(values) != 1:
        fault = "could be day first or month first" if values else f"is not a {kind.removesuffix('-local')}"
        raise NotSent(f"Nothing was typed: the text {fault}. Write it like {example}.")
    return values.pop()
