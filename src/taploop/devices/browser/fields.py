"""Putting a value into a field, and reading it back. The value may be a secret, so nothing quotes it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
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

_MOST_KEYS = 40  # Input masks and one-letter boxes, which need every key, hold less than this.
_MOST_ARROWS = 200
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_DATES = ("%Y %m %d", "%m %d %Y", "%d %m %Y", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")
_TIMES = ("%H:%M", "%H:%M:%S", "%H %M", "%I:%M %p", "%I:%M:%S %p", "%I %M %p", "%I %p")
_DATES_AND_TIMES = tuple(f"{date} {time}" for date in _DATES for time in _TIMES)
_INPUTS = {  # The spellings, the input's own form, and an example.
    "date": (_DATES, "%Y-%m-%d", "2031-12-25"),
    "time": (_TIMES, "%H:%M:%S", "19:30"),
    "datetime-local": (_DATES_AND_TIMES, "%Y-%m-%dT%H:%M:%S", "2031-12-25 19:30"),
    "month": (("%Y %m", "%m %Y", "%B %Y", "%b %Y"), "%Y-%m", "2031-12"),
}
_PATTERNS = {"week": (r"\d{4}-W\d\d", "2031-W52"), "color": ("#[0-9a-fA-F]{6}", "#3366ff")}
_PLAIN = (
    (r"^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b", " "),
    (r"\b(at|of|the)\b|(?<=\d)(st|nd|rd|th)\b", " "),
    (r"\bsept\b", "sep"),
    (r"\bnoon\b", "12:00"),
    (r"\bmidnight\b", "0:00"),
    (r"(?<=\d) ?([ap])\.?m\b", r" \1m"),
    (r"[-/.,年月日]|(?<=\d)t(?=\d)", " "),
)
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
            return lambda: self._slide(low + share * (high - low), exact=fraction(text) is None)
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

    def _slide(self, number: float, *, exact: bool) -> Outcome:
        """A share, such as "half", is met by the nearest step. An `exact` number is not."""
        wanted = f"{number:.12g}"
        native = self.about["type"] == "range"
        nearest = self.place.document.ask("assign", wanted) if native else self._step_to(float(wanted))
        return read_back(wanted if exact else nearest or wanted, self._value())

    def _step_to(self, wanted: float) -> str | None:
        """A slider that the page draws is moved with the arrow keys. None if it did not follow them."""
        self.place.document.ask("focus")
        seen: list[float] = []
        while len(seen) < _MOST_ARROWS and _NUMBER.fullmatch(found := self._value() or ""):
            if float(found) == wanted or float(found) in seen:
                return None if seen[-1:] == [float(found)] else found
            seen.append(float(found))
            self.tab.page.keyboard.press("ArrowRight" if float(found) < wanted else "ArrowLeft")
        return None

    def _type(self, text: str) -> Outcome:
        try:
            # A touch is answered some time after it is sent, and might undo the selection. A click is not.
            self.tab.page.mouse.click(*self.point)
            about = self.place.document.ask("selectAll")
            if not about:
                return Outcome("mismatch", "the field was tapped but took no focus, so nothing was typed")
            # In a one-line field a line break would submit the form.
            one_line = about["type"] not in ("textarea", "")
            self._press(re.sub(r"\r?\n|\r", " ", text) if one_line else text, every_key=about["watches_keys"])
            if delay_ms := self.place.document.ask("debounce"):
                self.tab.traffic.expect(monotonic() + delay_ms / 1000)
            found = self._value()  # A masked field reports a dot for each character that it holds.
            return read_back(text, found, about["password"] and len(found or "") == len(text))
        except DialogOpened:
            return Outcome("unverifiable", "a dialog opened during the typing")

    def _press(self, text: str, *, every_key: bool) -> None:
        """Keys are slow, so most text goes in at once. The last is a real key, which autocompletes await."""
        keyboard = self.tab.page.keyboard
        tail = re.search(rf"[ -~]{{0,{_MOST_KEYS if every_key else 1}}}\Z", text)
        split = tail.start() if tail else len(text)
        if split:
            keyboard.insert_text(text[:split])
        elif not text:
            keyboard.press("Delete")
        for key in text[split:]:
            keyboard.type(key)


def drag_slider(tab: Tab, place: Place, aimed: dict[str, Any], text: str) -> Callable[[], Outcome]:
    """Returns the call that sets a slider that states no scale and takes no keys: a drag along its track."""
    if (share := fraction(text)) is None:
        raise NotSent("Nothing was set: this slider shows no scale. Give a percentage.")
    track = place.rect(aimed["track"]["box"])

    def at(share: float) -> Point:
        return min(track.right - 1, track.left + max(1, round(share * track.width))), track.centre[1]

    def slide() -> Outcome:
        tab.pointer.drag(at(aimed["track"]["level"] / 100), at(share), needs_mouse=aimed["needs_mouse"])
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
        spellings, form, example = _INPUTS[kind]
        values = {moment.strftime(form).removesuffix(":00") for moment in _parse_dates(text, spellings)}
    if len(values) != 1:
        fault = "could be day first or month first" if values else f"is not a {kind.removesuffix('-local')}"
        raise NotSent(f"Nothing was typed: the text {fault}. Write it like {example}.")
    return values.pop()


def _parse_dates(text: str, spellings: tuple[str, ...]) -> list[datetime]:
    text = text.lower()
    for pattern, plain in _PLAIN:
        text = re.sub(pattern, plain, text)
    moments = []
    for spelling in spellings:
        with suppress(ValueError):
            moments.append(datetime.strptime(" ".join(text.split()), spelling))
    return moments
