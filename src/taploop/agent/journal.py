"""Where a run's events and timings go."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from taploop.core.actions import Screenshot
from taploop.core.background import Workers
from taploop.ledger.events import Captured, Event
from taploop.ledger.store import Ledger


class Journal:
    """Writes each event to the ledger at once, from any thread, and keeps it for the run's stream."""

    def __init__(self, ledger: Ledger | None = None) -> None:
        self.ledger = ledger
        self.workers = Workers()
        self.time: defaultdict[str, float] = defaultdict(float)
        self._unread: deque[Event] = deque()

    def record(self, event: Event) -> None:
        if self.ledger:
            self.ledger.write(event)
        self._unread.append(event)

    def attach(self, observation: int, screenshot: Screenshot, label: str = "") -> None:
        """Save a screenshot, off the caller's thread."""
        if ledger := self.ledger:
            name = f"{label}screen-{observation}.{'png' if screenshot.data[1:4] == b'PNG' else 'jpg'}"
            self.workers.start(lambda: ledger.attach(name, screenshot.data))
            self.record(Captured(observation, name))

    def unread(self) -> Iterator[Event]:
        while self._unread:
            yield self._unread.popleft()

    @contextmanager
    def waiting_for(self, cause: str) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self.time[cause] += time.monotonic() - began
