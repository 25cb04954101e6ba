"""Everyday spellings of dates and times, in the one form that a page's input takes."""

import re
from contextlib import suppress
from datetime import datetime

from taploop.errors import NotSent

_DATES = ("%Y %m %d", "%m %d %Y", "%d %m %Y", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")
_TIMES = ("%H:%M", "%H:%M:%S", "%H %M", "%I:%M %p", "%I:%M:%S %p", "%I %M %p", "%I %p")
_INPUTS = {  # The spellings, the input's own form, and an example.
    "date": (_DATES, "%Y-%m-%d", "2031-12-25"),
    "time": (_TIMES, "%H:%M:%S", "19:30"),
    "datetime-local": (
        tuple(f"{date} {time}" for date in _DATES for time in _TIMES),
        "%Y-%m-%dT%H:%M:%S",
        "2031-12-25 19:30",
    ),
    "month": (("%Y %m", "%m %Y", "%B %Y", "%b %Y"), "%Y-%m", "2031-12"),
}
_PATTERNS = {"week": (r"\d{4}-W\d\d", "2031-W52"), "color": ("#[0-9a-fA-F]{6}", "#3366ff")}
_PLAIN = (
    (
        r"^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b|\b(at|of|the)\b|(?<=\d)(st|nd|rd|th)\b",
        " ",
    ),
    (r"\bsept\b", "sep"),
    (r"\bnoon\b", "12:00"),
    (r"\bmidnight\b", "0:00"),
    (r"(?<=\d) ?([ap])\.?m\b", r" \1m"),
    (r"[-/.,年月日]|(?<=\d)t(?=\d)", " "),
)

FORMATTED = frozenset(_INPUTS | _PATTERNS)
"""The types of input that take a whole value, not keys."""


def input_value(kind: str, text: str) -> str:
    """Raises `NotSent`, without quoting `text`, unless it has exactly one meaning."""
    text = text.strip()
    if not text:
        return ""
    if kind in _PATTERNS:
        pattern, example = _PATTERNS[kind]
        values = {text.lower() if kind == "color" else text} if re.fullmatch(pattern, text) else set()
    else:
        spellings, form, example = _INPUTS[kind]
        values = {moment.strftime(form).removesuffix(":00") for moment in _readings(text, spellings)}
    if len(values) != 1:
        fault = "could be day first or month first" if values else f"is not a {kind.removesuffix('-local')}"
        raise NotSent(f"Nothing was typed: the text {fault}. Write it like {example}.")
    return values.pop()


def _readings(text: str, spellings: tuple[str, ...]) -> list[datetime]:
    text = text.lower()
    for pattern, plain in _PLAIN:
        text = re.sub(pattern, plain, text)
    moments = []
    for spelling in spellings:
        with suppress(ValueError):
            moments.append(datetime.strptime(" ".join(text.split()), spelling))
    return moments
