"""Telling words that change by themselves, such as clocks, from words that answer an action."""

import re

MAX_TICK = 5
"""The most seconds that a timer moves between two reads."""

_CLOCK = re.compile(r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)?(?:\s?[AaPp]\.?[Mm]\b\.?)?")
_SECONDS = re.compile(r"(\d{1,9})(?=\s?(?:s\b|secs?\b|seconds?\b|秒))")
_AGE = re.compile(r"\d{1,4}\s?[a-z]{1,8} ago\b|\d{1,4}\s?[秒分]钟?前")
_MOVING = re.compile(r"\d+(?:[.,:]\d+)*|[.…⠀-⣿]{1,6}$|^[⠀-⣿]")


def has_clock(text: str) -> bool:
    return ":" in text and _CLOCK.search(text) is not None


def has_seconds(text: str) -> bool:
    return re.search(r"\d:\d\d[:.,]\d", text) is not None


def without_clocks(text: str) -> str:
    return _AGE.sub("#", _CLOCK.sub("#", text)) if any(map(str.isdigit, text)) else text


def without_digits(text: str) -> str:
    """Without numbers, or the dots that trail after "Loading"."""
    return _MOVING.sub("", text)


def ticked(old: str, new: str) -> bool:
    """Whether time alone can have turned `old` into `new`: 7:59 into 8:00, but not 7:00 into 7:30."""
    if old == new or old.rstrip(".… ") == new.rstrip(".… "):
        return True
    if without_clocks(old) == without_clocks(new):
        times = zip(_CLOCK.findall(old), _CLOCK.findall(new), strict=False)
        return all(_apart(_count(a), _count(b)) <= MAX_TICK for a, b in times)
    if _SECONDS.sub("#", old) == _SECONDS.sub("#", new):  # Only a countdown: seconds go up as they are typed.
        counts = zip(_SECONDS.findall(old), _SECONDS.findall(new), strict=False)
        return all(0 <= int(a) - int(b) <= MAX_TICK for a, b in counts)
    return False


def _count(clock: str) -> int:
    """A time in its smallest whole unit."""
    units = re.findall(r"(?<![.,\d])\d+", clock)
    return sum(int(unit) * 60**place for place, unit in enumerate(reversed(units)))


def _apart(a: int, b: int) -> int:
    half_day = 12 * 60  # 12:59 is followed by 1:00, and 23:59 by 0:00.
    return min(abs(a - b), (b - a) % half_day if a % 60 == 59 else abs(a - b))
