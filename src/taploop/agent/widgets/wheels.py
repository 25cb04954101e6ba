"""Picker wheels: which column takes which part of a value, and turning each by the distance that it needs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from taploop.agent.locate import press
from taploop.agent.search import Blocked, GoalState, Moves
from taploop.agent.widgets import parts
from taploop.agent.widgets.parts import MAX_MOVES, Scale, box_of, move, number_in, number_of
from taploop.language.words import same
from taploop.screen.scrolls import EDGE
from taploop.screen.survey import survey
from taploop.screen.tree import Rect
from taploop.screen.view import Control, View
from taploop.verify.moments import DATE, MONTHS, PARTS, TIME, Moment, agree, half_of, moments, month_of
from taploop.verify.quantities import quantities

Want = int | str | Moment
"""A number (also of a month, or of a half of the day), a row's words, or a date that a row spells."""
MAX_MISSES = 3
"""Turns that bring a wheel no nearer: it has ended, wrapped around, or skips the value."""
OVERSHOOT = 0.12
"""In rows."""


@dataclass(frozen=True, slots=True)
class Wheel:
    control: Control
    rows: Sequence[str]
    """Those that are known. One that cannot be chosen is empty."""
    at: int
    pitch: float
    unit: str
    """The words that stand still beside its value."""
    whole: bool = False
    """Whether `rows` are all that it has. Android tells of three, and a page may draw only those in sight."""

    @property
    def value(self) -> str:
        return self.control.value or ""

    def distance(self, want: Want) -> int | None:
        """In rows. Beyond those that are known, numbers are taken to go on as they do here."""
        if known := [n - self.at for n, row in enumerate(self.rows) if _is(row, want)]:
            return min(known, key=abs)
        numbers = [number for number in map(number_of, self.rows) if number is not None]
        if self.whole or not isinstance(want, int) or len(numbers) != len(self.rows) or len(numbers) < 2:
            return None
        step = min((b - a for a, b in pairwise(numbers)), key=abs)
        return (round((want - numbers[self.at]) / step) or None) if step else None


def find(view: View) -> list[Scale]:
    """Wheels side by side make one widget."""
    lines: list[list[Control]] = []
    for control in _controls(view):
        if lines and lines[-1][-1].bounds.level_with(control.bounds):
            lines[-1].append(control)
        else:
            lines.append([control])
    return [scale(line) for line in lines]


def scale(line: Sequence[Control]) -> Scale:
    return Scale(line, partial(_set, [control.bounds for control in line]))


def _controls(view: View) -> list[Control]:
    return [c for c in view.controls if c.role == "picker" and c.value and box_of(c, view).widget == "wheel"]


def _read(place: Rect, view: View) -> Wheel:
    if not (control := parts.nearest_to(place, _controls(view))):
        raise Blocked("The wheel has left the screen.")
    box, markup, (x, y) = box_of(control, view), control.markup, control.bounds.centre
    beside = (
        other.node.text
        for other in survey(view.screen).layout.boxes
        if other.rect.top < y < other.rect.bottom and x < other.rect.left < place.right + place.height // 4
        if other.node.text.isalpha() and "wheel" not in (other.widget, other.parent and other.parent.widget)
    )
    if markup.rows:
        rows = markup.rows.split("\n")
        is_window = abs(2 * markup.row + 1 - len(rows)) < 2 < len(rows) <= box.rect.height / markup.pitch + 2
        return Wheel(control, rows, markup.row, markup.pitch, next(beside, ""), not is_window)
    at = next(n for n, child in enumerate(box.children) if child.node.editable)
    pitch = max(box.rect.height / 3, box.children[at].rect.height)
    return Wheel(control, [child.node.text for child in box.children], at, pitch, next(beside, ""))


def _is(row: str, want: Want) -> bool:
    if isinstance(want, dict):
        return any(agree(want, shown) for shown in moments(row))
    return number_of(row) == want if isinstance(want, int) else bool(row) and same(row, want)


def _set(places: Sequence[Rect], state: GoalState, value: str) -> Moves[bool]:
    """Larger units go first and no wheel wraps around, so little carries over. A second pass mends that."""

    def wheels() -> list[Wheel]:
        return [_read(place, state.view) for place in places]

    if any(child.node.focused for w in wheels() for child in box_of(w.control, state.view).children):
        yield from press(state, "enter")  # What was typed into a wheel shows before it is its value.
    start, moment = wheels(), parts.moment_of(value)
    spread = moment and len(places) > 1 and _by_part(moment, start)
    plan = partial(_by_part, moment) if spread else partial(_by_words, value)
    order = list(plan(start))
    for column in order * 2:
        want = plan(wheels()).get(column)  # A column's rows may follow from the one before.
        if want is None or not (yield from _turn(state, start[column], want)):
            break
    else:
        if order and all(_is(wheels()[n].value, want) for n, want in plan(wheels()).items()):
            return True
    for column in [*order, *range(len(places))]:
        was, number = start[column], number_of(start[column].value)
        yield from _turn(state, was, was.value if was.whole or number is None else number)
    raise Blocked(f'The {"wheels do" if places[1:] else "wheel does"} not take "{value}".')


def _by_part(moment: Moment, wheels: list[Wheel]) -> dict[int, Want]:
    """Empty unless each column is for a part of its own, and each part has a column."""
    columns = {kind: n for n, kind in enumerate(_kinds(moment, wheels))}
    wants: dict[str, Want] = {part: moment[part] for part in PARTS if part in moment}
    if "date" in columns:
        wants = {"date": {part: moment[part] for part in DATE if wants.pop(part, None)}, **wants}
    if "hour" in moment and "half" in columns:
        rows = wheels[columns["hour"]].rows if "hour" in columns else ()
        twelve = 0 if 0 in map(number_of, rows) else 12
        wants |= {"hour": moment["hour"] % 12 or twelve, "half": moment["hour"] // 12}
    if "hour" in moment:
        wants.setdefault("second", 0)
    unplaced = any(want and part not in columns for part, want in wants.items())
    if unplaced or {"", "words"} & columns.keys() or len(columns) < len(wheels):
        return {}
    return {columns[part]: want for part, want in wants.items() if part in columns and want != {}}


def _kinds(moment: Moment, wheels: list[Wheel]) -> list[str]:
    """Each column is known by its rows. Plain numbers follow the usual orders, or stay unknown."""
    kinds = [_kind(wheel) for wheel in wheels]
    plain = [n for n, kind in enumerate(kinds) if not kind]
    missing = [part for part in ("month", "day") if part not in kinds]
    named: dict[int, str] = {}
    if "hour" in moment:
        dated = len(missing) if "month" in moment and "date" not in kinds else 0
        named = dict(zip(plain[dated:], TIME, strict=False))
        plain = [n for n in plain if n not in named]
    if len(plain) == 2 and kinds[0] != "year":
        days = [n for n in plain if any((number_of(row) or 0) > 12 for row in wheels[n].rows)]
        missing = missing if days == plain[1:] else missing[::-1] if days == plain[:1] else []
    named |= dict(zip(plain, missing, strict=False))
    return [named.get(n, kind) for n, kind in enumerate(kinds)]


def _kind(wheel: Wheel) -> str:
    if half_of(wheel.value) is not None:
        return "half"
    if month_of(wheel.value):
        return "month"
    if any("day" in shown for row in wheel.rows[:3] for shown in moments(row)):
        return "date"
    return "words" if (number := number_in(wheel.value)) is None else "year" if number >= 1000 else ""


def _by_words(value: str, wheels: list[Wheel]) -> dict[int, Want]:
    """A whole row of one column, a duration by the columns' units, or a piece for each column in turn."""
    stated = quantities(value)
    sizes = [sum(sum(q.amounts("duration")) for q in quantities(f"1 {_unit(wheel)}")) for wheel in wheels]
    if len(stated) == 1 and (seconds := sum(stated[0].amounts("duration"))) and all(sizes):
        wants: dict[int, Want] = {}
        for n, size in enumerate(sizes):
            wants[n], seconds = int(seconds // size), seconds % size
        return {} if seconds else wants
    whole = {
        (n, row) for n, wheel in enumerate(wheels) for row in wheel.rows if _says(row, wheel.unit, value)
    }
    return dict(whole) if len(whole) == 1 else _in_turn(value, wheels)


def _says(row: str, unit: str, value: str) -> bool:
    same_moment = moments(row) == moments(value) != ()
    return bool(row) and (same(row, value) or same(f"{row} {unit}", value) or same_moment)


def _unit(wheel: Wheel) -> str:
    return re.sub(r"[-−\d.,\s]+", "", wheel.value) or wheel.unit if re.search(r"\d", wheel.value) else ""


def _in_turn(value: str, wheels: list[Wheel]) -> dict[int, Want]:
    wants: dict[int, Want] = {}
    for n, wheel in enumerate(wheels):
        value = value.lstrip(" ,/:>.") if n else value
        rows = [row for row in wheel.rows if re.match(rf"(?i){re.escape(row)}(?![a-z\d])", value)]
        piece = max(rows, key=len, default="") or (value.partition(" ")[0] if wheels[n + 1 :] else value)
        figure = re.match(r"(-?\d+)\s*([^\W\d]*)", value) if number_in(wheel.value) is not None else None
        if figure and (not figure[2] or _unit(wheel).lower()[:1] in ("", figure[2][0].lower())):
            wants[n], value = int(figure[1]), value[figure.end() :]
        elif piece:
            wants[n], value = (month_of(wheel.value) and month_of(piece)) or piece, value[len(piece) :]
        else:
            return {}
    return {} if re.search(r"\w", value) else wants


def _row_for(want: int | str, wheel: Wheel) -> str:
    """Spelt like the row that the wheel stands on."""
    if isinstance(want, str):
        return want
    if wheel.value.upper() in ("AM", "PM"):
        return "PM" if want else "AM"
    if wheel.value.lower() in MONTHS and 0 < want <= len(MONTHS):
        return MONTHS[want - 1].title()
    padded = re.match(r"0\d", wheel.value) or wheel.control.name == "minutes"
    return re.sub(r"-?\d+", str(want).zfill(2 if padded else 1), wheel.value, count=1)


def _turn(state: GoalState, start: Wheel, want: Want) -> Moves[bool]:
    """Words that are not among the known rows are looked for to one end, and then to the other."""
    gain, best, misses, way, seen = 1.0, math.inf, 0, 1, set[str]()

    def read() -> Wheel:
        return replace(_read(start.control.bounds, state.view), whole=start.whole)

    if len(start.rows) == 1 and not (start.whole or isinstance(want, dict)):  # iOS's is set by value.
        if not _is(read().value, want):
            yield from move(state, read().control, _row_for(want, read()))
        return _is(read().value, want)
    for _ in range(MAX_MOVES):
        wheel = read()
        if (rows := wheel.distance(want)) == 0:
            return True
        if rows is None and (wheel.whole or isinstance(want, int)):
            return False
        if rows is None:
            if wheel.value in seen:
                way, misses, seen = -way, misses + 2, set()
            seen.add(wheel.value)
            rows = way * max(2, len(wheel.rows) // 2)
        elif abs(rows) < best:
            best = abs(rows)
        else:
            misses += 1
        if misses >= MAX_MISSES:
            return False
        asked = yield from _move(state, wheel, rows, gain, by_tap=misses == 1)
        if (left := read().distance(want)) == 0:
            parts.rest(state)
        elif left and abs(asked) > 2 and wheel.distance(want) and 0.4 < (rows - left) / asked < 2.5:
            gain *= asked / (rows - left)
    return False


def _move(state: GoalState, wheel: Wheel, rows: int, gain: float, *, by_tap: bool) -> Moves[float]:
    """Returns how many rows a swipe was meant to turn it. A wheel that ignored one has a row tapped."""
    control, box, to = wheel.control, box_of(wheel.control, state.view), wheel.at + rows
    text = wheel.rows[to] if 0 <= to < len(wheel.rows) else ""
    if box.node.options and text:
        yield from move(state, control, text)
        return 0
    shown = {c.name: c for c in state.view.controls if control.path[-1] in c.path[:-1] and c.enabled}
    between = [wheel.rows[n] for n in range(to, wheel.at, -1 if rows > 0 else 1) if 0 <= n < len(wheel.rows)]
    near = [shown[row] for row in between if row in shown]
    if near and (by_tap or (abs(rows) == 1 and not control.markup.rows)):
        yield from move(state, near[0])
        return 0
    (x, _), height, inset = control.bounds.centre, state.view.screen.size[1], round(wheel.pitch / 3)
    edge = 2 if state.view.screen.url else round(height * EDGE)
    top, bottom = max(control.bounds.top + inset, edge), min(control.bounds.bottom - inset, height - edge)
    start = bottom if rows > 0 else top
    room, pitch = start - 2 if rows > 0 else height - 2 - start, wheel.pitch * gain
    reach = min(abs(rows), max(1, int(room / pitch))) * (1 if rows > 0 else -1)
    # Some wheels pass their value on only when they have snapped, so stop a little beyond the row.
    beyond = math.copysign(OVERSHOOT, rows) * bool(state.view.screen.url)
    end = min(max(start - round((reach + beyond) * pitch), 1), height - 2)
    yield from move(state, control, text or f"{rows:+} rows", (x, start), (x, end))
    return reach
