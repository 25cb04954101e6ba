"""Fresh forests from AndroidWorld's forwarder, whose own getter repeats the last one for ever."""

import math
import time
from collections.abc import Iterator
from typing import Any

from taploop.devices.android.link import attempts
from taploop.devices.androidworld.forest import Forest

PAUSE = 0.1
"""The forwarder takes a forest, sends it, waits for the reply, and sleeps this long before the next."""
POLL = 0.004


class Forwarder:
    def __init__(self, controller: Any) -> None:
        self._controller = controller
        self._polled = -math.inf
        self._next_taken_after = -math.inf

    def fresh(self, seconds: float) -> Iterator[Forest]:
        """Forests that were taken after this call began, until the time is up.

        One that arrives later may still have been taken earlier. It carries no time, but it was taken at
        least a pause after the one before it arrived.
        """
        began = time.monotonic()
        self._arrival()
        for _ in attempts(seconds, every=POLL):
            taken_after = self._next_taken_after
            if (forest := self._arrival()) is not None and taken_after >= began:
                yield forest

    def _arrival(self) -> Forest | None:
        """The newest forest since the last call. It stays in the cache, where the evaluators look."""
        absent_at, self._polled = self._polled, time.monotonic()
        self._controller.task_extras()  # So that the next call replaces the cache, and does not add to it.
        forests = self._controller.accumulate_new_extras().get("accessibility_tree", ())
        if not len(forests):
            return None
        self._next_taken_after = absent_at + PAUSE
        return forests[-1]
