"""Looking for something that is not in view: the one search by scrolling, and the one wait."""

import time
from collections.abc import Callable, Collection, Generator, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from taploop.core.actions import ActionRecord
from taploop.core.goals import Choice
from taploop.core.steps import Step
from taploop.screen.change import signature
from taploop.screen.survey import survey
from taploop.screen.tree import OPPOSITE, Direction
from taploop.screen.view import Candidate, Control, View
from taploop.verify.judgement import UNSURE, Judgement

T = TypeVar("T")
Moves = Generator[Choice, None, T]
"""Yields each action to send, and returns a `T`. Whoever sends one brings the `GoalState` up to date."""

MAX_SCROLLS = 20
"""In one direction: a feed has no end."""
MAX_BLANKS = 3
"""Scrolls in a row that may show nothing new while the device says that there is more."""
GLANCE = 0.5
"""Seconds to wait for something where it should be, before scrolling away from there."""


class Blocked(Exception):
    """The step cannot go on. The message says why."""


class Circling(Blocked):
    """The chooser keeps picking what leads nowhere new."""


@dataclass(slots=True)
class GoalState:
    """All that code knows while it works on one goal."""

    view: View
    actions: list[ActionRecord]
    choose: Callable[[Step, View], Choice]
    check: Callable[[str], float]
    poll: Callable[[float], bool] = lambda _: False
    """Waits until the view has changed. False if the deadline comes first."""
    typed: Collection[str] = ()
    timeout: float = 0.0
    scrolls: bool = True
    interrupted: Callable[[View], bool] = lambda _: False
    """Whether a pop-up is in the way, so that searching and waiting are of no use."""
    page: Callable[[], View | None] = lambda: None
    """What lies behind a dialog, as the run last saw it."""
    then: tuple[Step, ...] = ()
    """The user's next step and any checks before it."""
    leads: Callable[[], bool] = bool
    """Whether the chooser can work through a free goal, and not only say which control is meant."""
    verdict: Judgement = UNSURE
    """Of the last check."""
    answer: Choice | None = None
    """The chooser's last, until an action is sent."""
    stand_ins: dict[str, Control] = field(default_factory=dict)
    """By the words of the step, the controls that were used although they are called otherwise."""
    spared: Candidate | None = None
    """The tap on a switch that already stood as asked."""
    cut_short: bool = False
    """The last search did not reach the end."""


def send(state: GoalState, action: Candidate) -> Moves[bool]:
    """False if the screen changed first, so that nothing was sent."""
    before, answer, state.answer = len(state.actions), state.answer, None
    shares = dict(answer.probabilities) if answer else {action.id: 1.0}
    if answer and action.id not in shares:  # The target may be on no part of this screen.
        shares[action.id] = shares["BLOCKED"] = shares.get("BLOCKED", 0.0) / 2
    yield Choice("act", action, shares)
    return len(state.actions) > before


def find(state: GoalState, found: Callable[[View], T], first: Direction | None = None) -> Moves[T | None]:
    """What `found` first gives: in view, after a moment, by scrolling, or before the timeout."""
    deadline = after(state.timeout)
    hit: T | None = wait(state, found, min(deadline, after(GLANCE)) if first is None else 0)
    while not hit and not state.interrupted(state.view):
        if (hit := (yield from search(state, found, first))) or not state.poll(deadline):
            break
        hit = found(state.view)
    return hit


def wait(state: GoalState, found: Callable[[View], T], deadline: float) -> T:
    while not (hit := found(state.view)) and not state.interrupted(state.view) and state.poll(deadline):
        pass
    return hit


def search(state: GoalState, found: Callable[[View], T], first: Direction | None = None) -> Moves[T | None]:
    state.cut_short = False
    for action in _route(state, first or "down") if state.scrolls else ():
        yield from send(state, action)
        if (hit := found(state.view)) or state.interrupted(state.view):
            return hit
    return None


def to_end(
    state: GoalState, direction: Direction, pane: str = "", limit: float = MAX_SCROLLS
) -> Iterator[Candidate]:
    """The scrolls that take one pane, by default the largest, to its end. Each is sent before the next."""
    visited, blanks, sent = set[int](), 0, 0
    while found := [s for s in _scrolls(state.view) if s[1].direction == direction and pane in ("", s[0])]:
        if sent >= limit or blanks >= MAX_BLANKS:
            state.cut_short = True
            return
        (pane, action, known), before = found[0], len(state.actions)
        yield action
        sent += 1
        if len(state.actions) > before:
            moved = state.actions[-1].changed
            if not known and (not moved or signature(state.view) in visited):
                return  # The end, or a carousel that has come round.
            blanks = 0 if moved or not state.view.controls else blanks + 1
            visited.add(signature(state.view))


def pane_of(control: Control, view: View) -> str:
    """The innermost pane that holds a control."""
    inside = [
        pane
        for pane, action, _ in _scrolls(view)
        if action.control and action.control.bounds.holds(control.bounds.centre)
    ]
    return inside[-1] if inside else ""


def after(seconds: float) -> float:
    return time.monotonic() + seconds


def _route(state: GoalState, first: Direction) -> Iterator[Candidate]:
    """The keyboard away, to one end, then to the other with each smaller pane on the way."""
    yield from state.view.offered("hide_keyboard")
    ways = (first, OPPOSITE[first])
    main = next((pane for pane, action, _ in _scrolls(state.view) if action.direction in ways), "")
    yield from to_end(state, first, main)
    yield from _other_panes(state, main, ways)
    for action in to_end(state, ways[1], main, 2 * MAX_SCROLLS):
        yield action
        yield from _other_panes(state, main, ways)


def _other_panes(state: GoalState, main: str, ways: Collection[Direction]) -> Iterator[Candidate]:
    """Sideways only where the device knows of more, since a swipe may also turn a page or remove a row."""
    for pane, action, known in _scrolls(state.view):
        along = action.direction in ways
        if action.direction and (pane != main or not along) and (known or along):
            yield from to_end(state, action.direction, pane)


def _scrolls(view: View) -> list[tuple[str, Candidate, bool]]:
    """Each scroll with its pane, the largest first, and whether the device knows of more that way.

    A wheel is left out: scrolling it would change its value.
    """
    boxes = {element.key: scroll.box for scroll, element in survey(view.screen).scrolls}
    panes = ((action.key.partition("|")[2].rpartition("|")[0], action) for action in view.offered("scroll"))
    return [
        (pane, action, box.node.more is not None)
        for pane, action in panes
        if (box := boxes.get(pane))
        and box.widget != "wheel"
        and not (box.node.markup and box.node.markup.wheel)
    ]
