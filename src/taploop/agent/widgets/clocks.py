"""Clock dials, and lists of times or of hours and minutes."""

import math
import re
from functools import partial
from itertools import pairwise, product

from taploop.agent.search import Blocked, GoalState, Moves, after, wait
from taploop.agent.widgets import parts
from taploop.agent.widgets.parts import COMMIT_SECONDS, Cell, Scale, around, face_of, is_chosen, move
from taploop.screen.tree import Point, Rect
from taploop.screen.view import Control, View
from taploop.verify.moments import TIME, half_of, moments
from taploop.verify.widgets import INPUTS


def find(view: View) -> list[Scale]:
    if dial := _dial(12, view) or _dial(60, view):
        return [Scale(parts.controls_of(dial[1]), partial(_set_dial, around(dial[1])), TIME)]
    columns = _columns(view)
    return [Scale(parts.controls_of(*columns), _set_columns, TIME)] if len(columns) in (2, 3) else []


def find_list(view: View) -> list[Scale]:
    """Only in what was just opened: on a page, such times may be anything."""
    return [Scale(parts.controls_of(times), _set_list, TIME)] if len(times := _times(view)) > 3 else []


def set_half(state: GoalState, hour: int, near: Rect) -> Moves[bool]:
    """Tap AM or PM. A lone one turns into the other, or opens a list of both. False if there is neither."""
    halves = _halves(state.view, near)
    if len(halves) == 1 and hour // 12 not in halves:
        yield from move(state, halves[1 - hour // 12])
    if len(both := _halves(state.view, near)) == 2 and not is_chosen(both[hour // 12]):
        yield from move(state, both[hour // 12])
    return bool(halves)


def has_half(hour: int, view: View, near: Rect) -> bool:
    """Whether nothing says that it is the other half of the day."""
    halves = _halves(view, near)
    return not (other := halves.get(1 - hour // 12)) or (len(halves) == 2 and not is_chosen(other))


def _halves(view: View, near: Rect) -> dict[int, Control]:
    def distance(control: Control) -> float:
        return math.dist(control.bounds.centre, near.centre)

    close = (c for c in view.controls if distance(c) < 1.5 * max(near.width, near.height))
    inwards = sorted(close, key=distance, reverse=True)
    return {half: c for c in inwards for text in parts.lines_of(c) if (half := half_of(text)) is not None}


def _numbers(view: View) -> list[Cell]:
    short = (c for c in view.controls if c.role not in INPUTS and len(face_of(c)) < 12)
    return [Cell(n, c) for c in short if (n := parts.number_in(face_of(c))) is not None and n < 61]


def _dial(turn: int, view: View) -> tuple[Point, list[Cell]] | None:
    """One on which `turn` is a full turn: its centre, and the numbers that lie at their own angle."""
    numbers = _numbers(view)

    def lies_right(cell: Cell, centre: Point, radius: float) -> bool:
        across, up = cell.bounds.centre[0] - centre[0], centre[1] - cell.bounds.centre[1]
        off = math.remainder(math.degrees(math.atan2(across, up)) - cell.number * 360 / turn, 360)
        return abs(off) < 6 and 0.4 * radius < math.hypot(across, up) < 1.7 * radius

    ends = ([c.bounds.centre for n, c in numbers if n == turn * quarter // 4] for quarter in (1, 3))
    for (right, y), (left, other_y) in product(*ends):
        centre = (left + right) // 2, y
        cells = [cell for cell in numbers if lies_right(cell, centre, (right - left) / 2)]
        if len(cells) > 9 and abs(y - other_y) < 9:
            return centre, cells
    return None


def _heading(view: View, face: Rect) -> list[Cell]:
    """The hour and the minute, written large on either side of a colon."""
    numbers = sorted((n for n in _numbers(view) if not face.holds(n.bounds.centre)), key=lambda n: n.bounds)
    for colon in (c.bounds for c in view.controls if c.name == ":"):
        for hour, minute in pairwise(n for n in numbers if n.bounds.level_with(colon)):
            if hour.bounds.left < colon.left < minute.bounds.left:
                return [hour, minute]
    return []


def _set_dial(face: Rect, state: GoalState, value: str) -> Moves[bool]:
    moment = parts.moment_of(value)
    hour, minute = moment["hour"], moment["minute"]

    def show(turn: int) -> Moves[tuple[Point, list[Cell]]]:
        """The minutes may follow the hour by themselves."""
        shown = wait(state, partial(_dial, turn), after(2 * COMMIT_SECONDS if turn == 60 else 0))
        if not shown and (pair := _heading(state.view, face)):
            yield from move(state, pair[turn == 60].control)
        if not (dial := wait(state, partial(_dial, turn), after(2 * COMMIT_SECONDS))):
            raise Blocked(f"The dial does not show its {'hours' if turn == 12 else 'minutes'}.")
        return dial

    halved = yield from set_half(state, hour, face)
    hours = dict((yield from show(12))[1])
    own = [n for n in ((hour % 12 or 12, hour % 12) if halved else (hour, hour or 24)) if n in hours]
    if not own or not (halved or len(hours) > 12):
        raise Blocked(f'The dial does not take "{value}".')
    yield from move(state, hours[own[0]])
    # Android gives each multiple of five more than its share of the circle, so aim away from those.
    degrees = minute * 6 + (0, 2.3, 0.8, -0.8, -2.3)[minute % 5]
    for _ in range(3):
        (x, y), cells = yield from show(60)
        near = min(cells, key=lambda cell: abs(math.remainder(cell.number - minute, 60))).control
        radius, angle = math.dist(near.bounds.centre, (x, y)), math.radians(degrees)
        point = round(x + radius * math.sin(angle)), round(y - radius * math.cos(angle))
        yield from move(state, near, at=point)
        pair = [cell.number for cell in _heading(state.view, face)]
        if not (pair and (_dial(60, state.view) or _dial(12, state.view))) or pair[1] == minute:
            return pair == [own[0], minute] and has_half(hour, state.view, face)
        degrees += 3 * math.remainder(minute - pair[1], 60)
    raise Blocked(f'The dial does not stop at "{value}".')


def _columns(view: View) -> list[list[Cell]]:
    """Lists of numbers side by side, from the left."""
    lists: dict[int, list[Cell]] = {}
    for cell in _numbers(view):
        if (parent := parts.box_of(cell.control, view).parent) and parent.widget != "wheel":
            lists.setdefault(parent.index, []).append(cell)
    columns = [
        cells
        for cells in lists.values()
        if len(cells) > 1 and around(cells).width < 1.5 * cells[0].bounds.width
        # The first and the last may be cut off, and go by their labels.
        if all(re.fullmatch(r"\d\d?", face_of(c)) for _, c in cells[1:-1] or cells)
        if all(c.role != "text" for _, c in cells)
    ]
    level = [cells for cells in columns if around(cells).level_with(around(columns[-1]))]
    return sorted(level, key=lambda cells: cells[0].bounds.left)


def _set_columns(state: GoalState, value: str) -> Moves[bool]:
    """Picking in the last list may close them all."""
    moment, columns = parts.moment_of(value), _columns(state.view)
    place, chosen = around(*columns), []
    halved = len(_halves(state.view, place)) == 2

    def column(n: int, view: View) -> list[Cell]:
        cells = now[n] if len(now := _columns(view)) == len(columns) else []
        return [Cell(number % 12 if halved and not n else number, c) for number, c in cells]

    for n, part in enumerate(TIME[: len(columns)]):
        wanted = moment.get(part, 0) % (12 if halved and not n else 60)
        if not (yield from parts.pick(state, partial(column, n), wanted)):
            raise Blocked(f'The lists do not have "{value}".')
        chosen.append(any(number == wanted and is_chosen(c) for number, c in column(n, state.view)))
    yield from set_half(state, moment["hour"], place)
    half = _halves(state.view, place).get(moment["hour"] // 12)
    return all(chosen) and (not halved or bool(half and is_chosen(half)))


def _times(view: View) -> list[Cell]:
    found = ((moments(c.name), c) for c in view.controls if c.role not in INPUTS)
    cells = [Cell(m[0]["hour"] * 60 + m[0]["minute"], c) for m, c in found if m and m[0].keys() <= set(TIME)]
    parents = [c.path[:-1] for _, c in cells]
    return [cell for cell, parent in zip(cells, parents, strict=True) if parents.count(parent) > 2]


def _set_list(state: GoalState, value: str) -> Moves[bool]:
    wanted = (moment := parts.moment_of(value))["hour"] * 60 + moment["minute"]
    if not (yield from parts.pick(state, _times, wanted)):
        raise Blocked(f'The list does not have "{value}".')
    return any(n == wanted and is_chosen(c) for n, c in _times(state.view))
