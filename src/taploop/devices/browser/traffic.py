"""Which of a page's requests are worth waiting for. Times are in seconds."""

from collections.abc import Hashable

_CAUSED_WITHIN = 0.5
"""A request that starts this soon after an action is taken to follow from it."""
_CHAINED_WITHIN = 0.1
_TIMER_SLACK = 0.05
_PATIENCE = 3.0
"""The longest that one action's requests are awaited, in all."""
_NAVIGATION_PATIENCE = 15.0


class Traffic:
    """Awaits the requests that an action caused. Polls, long or short, are the page's own business."""

    def __init__(self, now: float) -> None:
        self.acted_at = now
        self._caused_until = now + _CAUSED_WITHIN
        self._expected_at = now
        self._awaited: dict[Hashable, tuple[str, float]] = {}
        self._unprompted: set[str] = set()
        self._polled: set[str] = set()

    def acted(self, now: float, *, ended: bool = False) -> None:
        """Told as an action begins, and again when it has `ended`."""
        if not ended:
            self.acted_at = now
        self._caused_until = max(self._caused_until, now + _CAUSED_WITHIN)

    def expect(self, due: float) -> None:
        """The page has set a timer for its answer, which may be a request."""
        self._expected_at = due + _TIMER_SLACK
        self._caused_until = max(self._caused_until, due + _CHAINED_WITHIN)

    def started(self, request: Hashable, endpoint: str, now: float, *, navigation: bool = False) -> None:
        if navigation:
            self._awaited = {request: ("", now + _NAVIGATION_PATIENCE)}
            self._polled.clear()
        elif now > min(self._caused_until, self.acted_at + _PATIENCE):
            (self._polled if endpoint in self._unprompted else self._unprompted).add(endpoint)
        else:
            self._unprompted.discard(endpoint)
            self._awaited[request] = endpoint, self.acted_at + _PATIENCE

    def ended(self, request: Hashable, now: float) -> None:
        if (awaited := self._awaited.pop(request, None)) and awaited[0] not in self._polled:
            self._caused_until = max(self._caused_until, now + _CHAINED_WITHIN)

    def busy(self, now: float) -> bool:
        for request, (endpoint, deadline) in list(self._awaited.items()):
            if now > deadline or endpoint in self._polled:
                self._polled.add(endpoint)
                del self._awaited[request]
        return bool(self._awaited) or now < self._expected_at
