"""What wheels, sliders, calendars and clocks have in common."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from taploop.agent.search import Blocked, GoalState, Moves, after, send
from taploop.language.vocabulary import fold, listed
from taploop.screen.layout import Box
from taploop.screen.survey import survey
from taploop.screen.tree import Point, Rect
from taploop.screen.view import Candidate, Control, Kind, View
from taploop.screen.windows import span
from taploop.verify.moments import Moment, half_of, moments, month_of

COMMIT_SECONDS = 0.4
"""A widget may spring back, or pass its value on, this long after it has come to rest."""
MAX_MOVES = 30


class OutOfReach(Blocked):
    """The widget may have the value, but too many moves away."""


class Cell(NamedTuple):
    """A control with the number that it stands for."""

    number: int
    control: Control

    @property
    def bounds(self) -> Rect:
        return self.control.bounds


@dataclass(frozen=True, slots=True)
class Scale:
    """One widget on the screen."""

    parts: Sequence[Control]
    set: Callable[[GoalState, str], Moves[bool]]
    """Whether the value then read back from the widget. Raises `Blocked` if it cannot take it."""
    takes: Sequence[str] = ()
    """The parts of a moment that it is for. Empty if it takes any value."""

    @property
    def bounds(self) -> Rect:
        return around(self.parts)


def around(*groups: Iterable[Control | Cell | Scale]) -> Rect:
    return span([each.bounds for group in groups for each in group])


def controls_of(*groups: Iterable[Cell]) -> list[Control]:
    return [cell.control for cells in groups for cell in cells]


def box_of(control: Control, view: View) -> Box:
    return survey(view.screen).layout.boxes[control.path[-1]]


def nearest_to(place: Rect, controls: Iterable[Control]) -> Control | None:
    near = (c for c in controls if c.bounds.clip(place).area)
    return min(near, key=lambda c: math.dist(c.bounds.centre, place.centre), default=None)


def lines_of(control: Control) -> list[str]:
    return [text for text in (control.value, "" if control.guessed else control.name, control.detail) if text]


def face_of(control: Control) -> str:
    """Its shortest line: a cell shows "7", and may be labelled "7 o'clock"."""
    return min(lines_of(control), key=len, default="")


def is_chosen(control: Control) -> bool:
    return control.selected or bool(control.checked)


def number_in(text: str) -> int | None:
    """The one whole number of a text such as "07" or "7 hours"."""
    found = re.fullmatch(r"\D*?([0-9]{1,9})\D*", text)
    return int(found[1]) if found else None


def number_of(text: str) -> int | None:
    """Also of a month, or of a half of the day."""
    found = next((n for n in (month_of(text), half_of(text), number_in(text)) if n is not None), None)
    return -found if found and text.startswith(("-", "−")) else found


def moment_of(value: str) -> Moment:
    """Empty if `value` is no date or time."""
    if len(meanings := moments(value)) > 1:
        raise Blocked(f'"{value}" could be more than one date. Write it like 2031-12-25.')
    return meanings[0] if meanings and len(meanings[0]) > 1 else {}


def move(
    state: GoalState,
    control: Control,
    to: str | None = None,
    at: Point | None = None,
    end: Point | None = None,
) -> Moves[bool]:
    """Tap a part, set it `to` a value, or swipe it to an `end`. False if the screen changed first."""
    if not control.enabled:
        raise Blocked(f"{control} is disabled.")
    kind: Kind = "swipe" if end else "tap" if to is None else "type" if control.role == "field" else "set"
    own = state.view.on(control, "tap")
    at = at or (own and own.point) or box_of(control, state.view).node.touch or control.bounds.centre
    label = f"Tap {control}" if to is None else f'{"Turn" if end else "Set"} {control} to "{to}"'
    key = f"adjust|{kind}|{control.name}|{to}|{at}"
    return (yield from send(state, Candidate(kind, kind, label, at, to, end=end, control=control, key=key)))


def rest(state: GoalState) -> None:
    deadline = after(3 * COMMIT_SECONDS)
    while state.poll(min(deadline, after(COMMIT_SECONDS))):
        pass


def arrows_of(grid: Rect, view: View) -> list[Cell]:
    """The arrows on the nearest line above or beside a grid, from the left, each with -1 or 1 for its way."""
    third = grid.width // 3
    reach = Rect(grid.left - third, grid.top - 2 * third, grid.right + third, grid.bottom)
    near = [c for c in view.controls if reach.holds(c.bounds.centre) and not grid.holds(c.bounds.centre)]
    near = [c for c in near if c.role != "text"]

    def lowest_line(controls: list[Control]) -> list[Cell]:
        lowest = max(controls, key=lambda c: c.bounds.bottom, default=None)
        line = (Cell(_way(c.name), c) for c in controls if lowest and c.bounds.level_with(lowest.bounds))
        return sorted(line, key=lambda arrow: arrow.bounds)

    if named := lowest_line([c for c in near if _way(c.name) and not c.guessed]):
        return named
    icons = [c for c in near if (c.guessed or not c.name) and is_icon(c) and c.bounds.centre[1] < grid.top]
    if len(dict(line := lowest_line([c for c in icons if _way(c.name)]))) == 2:
        return line
    if len(line := lowest_line(icons)) in (2, 4) and line[0].bounds.right <= line[1].bounds.left + 2:
        return [Cell(1 if 2 * n >= len(line) else -1, arrow.control) for n, arrow in enumerate(line)]
    return []


def is_icon(control: Control) -> bool:
    return control.bounds.width < 2 * control.bounds.height


def _way(name: str) -> int:
    earlier = not name.strip("<‹«←◀❮") or listed("pickers.earlier").first(fold(name))
    later = not name.strip(">›»→▶❯") or listed("pickers.later").first(fold(name))
    return bool(later) - bool(earlier)


def scroll_on(state: GoalState, cells: list[Cell], way: int, *, page: bool = False) -> Moves[bool]:
    """Scroll the list that holds `cells`, or even the `page`. False if nothing scrolls that way."""
    view, direction = state.view, "down" if way > 0 else "up"
    if not (own := box_of(cells[len(cells) // 2].control, view).scroller):
        return False
    is_list = own.rect.width < 2 * around(cells).width or own.rect.height < view.screen.size[1] / 2
    for pane in [own, *own.ancestors()] if page else [own] if is_list else []:
        for action in view.offered("scroll"):
            if action.direction == direction and action.control and action.control.bounds == pane.rect:
                return not (yield from send(state, action)) or state.actions[-1].changed
    return False


def pick(state: GoalState, read: Callable[[View], list[Cell]], wanted: int) -> Moves[bool]:
    """Tap a number in a list that runs in order, scrolling or paging towards it. False if it has none."""
    seen: list[list[int]] = []
    while (cells := read(state.view)) and len(seen) < MAX_MOVES:
        numbers = [cell.number for cell in cells]
        if wanted in numbers:
            if (yield from move(state, cells[numbers.index(wanted)].control)):
                return True
        elif numbers in seen or (numbers == sorted(numbers) and numbers[0] < wanted < numbers[-1]):
            break
        else:
            way, rises = 1 if wanted > numbers[-1] else -1, numbers[-1] >= numbers[len(cells) // 2]
            if not (yield from scroll_on(state, cells, way if rises else -way)):
                arrows = [c for own, c in arrows_of(around(cells), state.view) if own == way and c.enabled]
                if not (arrows and (yield from move(state, arrows[0]))):
                    break
        seen.append(numbers)
    return False
