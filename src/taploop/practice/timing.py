"""How long things take."""

import time
from dataclasses import dataclass

Span = tuple[float, float]


@dataclass(frozen=True)
class Latency:
    """Seconds. A pair is a range, from which each duration is drawn by the phone's seed."""

    read: float = 0.0
    tap: float = 0.0
    """Any input: a tap, a swipe, a key, a text or opening an app."""
    screenshot: float = 0.0
    transition: Span = (0.02, 0.06)
    """A page, a dialog or the keyboard sliding in, or a list gliding to rest."""
    loading: Span = (0.0, 0.0)
    """A spinner in place of a new page's content, after its transition."""
    loading_chance: float = 1.0
    """The share of new pages that load."""
    reaction: Span = (0.0, 0.0)
    """How long the tree still shows the old screen after an input."""


INSTANT = Latency(transition=(0.0, 0.0))


def sleep_until(moment: float) -> None:
    if (left := moment - time.monotonic()) > 0:
        time.sleep(left)
