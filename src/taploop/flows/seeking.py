"""Looking for something that is not in view: by waiting, and by scrolling."""

import time
from collections.abc import Callable, Iterator

from taploop.agent.execute import execute
from taploop.agent.run import Run
from taploop.agent.watch import Observation
from taploop.screen.change import signature
from taploop.screen.tree import Direction
from taploop.screen.view import Candidate

MAX_SCROLLS = 20
"""In one direction: a feed has no end."""
_OPPOSITE: dict[Direction, Direction] = {"down": "up", "up": "down", "left": "right", "right": "left"}


def waiting(run: Run, deadline: float) -> Iterator[Observation]:
    """The screen each time that it has changed and settled, until a read begun after `deadline`."""
    last = run.watch.latest
    while last.began < deadline:
        before, last = last, run.watch.poll()
        if last.view.text != before.view.text:
            yield run.settle()
            last = run.watch.latest


def sweeping(run: Run, first: Direction | None = None) -> Iterator[Observation]:
    """The screen after each step of a search: the keyboard away, then to one end and to the other."""
    if _send(run, lambda c: c.kind == "hide_keyboard"):
        yield run.settle()
    for direction in first or "down", _OPPOSITE[first or "down"]:
        yield from scrolling(run, direction)


def scrolling(run: Run, direction: Direction) -> Iterator[Observation]:
    visited = set[int]()
    for _ in range(MAX_SCROLLS):
        if not _send(run, lambda c: c.kind == "scroll" and c.direction == direction):
            return
        yield (seen := run.settle())
        if run.history.goals[-1].steps[-1].changed and signature(seen.view) in visited:
            return  # A carousel has come round.
        visited.add(signature(seen.view))


def after(seconds: float) -> float:
    return time.monotonic() + seconds


def _send(run: Run, wanted: Callable[[Candidate], bool]) -> bool:
    seen = run.settle()
    # In a blank stretch of a page a scroll changes nothing, which does not make it the end.
    view = run.view(seen, run.history.goals[-1].goal) if seen.view.controls else seen.view
    action = next(filter(wanted, view.candidates), None)
    return action is not None and execute(run, action, view, seen) is None
