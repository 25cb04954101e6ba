"""Calendar grids: which month each cell is in, and the way to another month."""

import re
from functools import partial

from taploop.agent.search import Blocked, GoalState, Moves, after, wait
from taploop.agent.widgets import parts, wheels
from taploop.agent.widgets.parts import COMMIT_SECONDS, MAX_MOVES, Cell, Scale, around, lines_of, move
from taploop.language.vocabulary import fold, listed
from taploop.screen.tree import Rect
from taploop.screen.view import Control, View
from taploop.verify.moments import DATE, MONTHS, Moment, agree, is_month_or_weekday, moments, month_of
from taploop.verify.rows import shared
from taploop.verify.widgets import INPUTS

Run = list[Cell]
"""Days that count up."""
Months = dict[int, Run]
"""By the number of months since the year 0."""
FEW_TAPS = 6
"""A month that is more taps away than this is reached through the list of years."""
_DAY = re.compile(r"(?:\D{0,12} )?0?([1-9][0-9]?)(?:[ ,].*)?")
_YEAR = re.compile(r"(?:\D+ )?([12][0-9]{3}) ?年?")


def find(view: View) -> list[Scale]:
    return [
        Scale(parts.controls_of(*runs), partial(_set, caption, around(*runs)), DATE)
        for caption, runs in _calendars(view)
    ]


def _calendars(view: View) -> list[tuple[str, list[Run]]]:
    """Each with the last words before it that are not a calendar's own. A list of months is one calendar."""
    starts = {run[0].control: run for run in _runs(view)}
    groups: list[tuple[str, list[Run]]] = [("", [])]
    for control in view.controls if starts else ():
        runs = groups[-1][1]
        if control in starts:
            # A pop-up lies outside the page's own elements, and may lie over another calendar.
            root = shared(view.controls[0], view.controls[-1])
            if runs and shared(runs[-1][0].control, control) <= root < len(control.path) - 2:
                groups.append(("", []))
            groups[-1][1].append(starts[control])
        elif _is_caption(control) and not (runs and around(runs[-1]).holds(control.bounds.centre)):
            groups.append((control.name, []))
    return [(caption, runs) for caption, runs in groups if any(map(_in_weeks, runs))]


def _is_caption(text: Control) -> bool:
    worded = re.search(r"[^\W\d]{3}", text.name) and not re.search(r"\d", text.name)
    return text.role == "text" and bool(worded) and not is_month_or_weekday(text.name)


def _runs(view: View) -> list[Run]:
    """Numbers that count up, along a line and on in the next. None, unless some run in weeks."""
    runs: list[Run] = []
    for control in (c for c in view.controls if c.role not in INPUTS):
        days = filter(None, map(_DAY.fullmatch, sorted(lines_of(control), key=len)))
        cell = Cell(next((int(found[1]) for found in days), 0) or _spelt(control).get("day", 0), control)
        if last := next((run for run in runs[:-4:-1] if _follows(run, cell)), None):
            last.append(cell)
        elif 0 < cell.number < 32:
            runs.append([cell])
    weeks = [around(run) for run in runs if _in_weeks(run)]

    def is_days(run: Run) -> bool:
        """A month may show only its first or last day."""
        (day, control), box = run[0], run[0].bounds
        fits = any(week.left < box.centre[0] < week.right and 5 * box.width < week.width for week in weeks)
        return fits and bool(run[1:] or (control.role != "text" and day in (1, 28, 29, 30, 31)))

    return list(filter(is_days, runs))


def _in_weeks(run: Run) -> bool:
    boxes = [cell.bounds for cell in run]
    in_line = len(run) > 7 and (boxes[0].level_with(boxes[1]) or boxes[1].level_with(boxes[2]))
    return in_line and boxes[7].left < boxes[0].centre[0] < boxes[7].right


def _follows(run: Run, cell: Cell) -> bool:
    last, new = run[-1].bounds, cell.bounds
    if cell.number != run[-1].number + 1:
        return False
    if new.height > 2.5 * max(c.bounds.height for c in run) > 50 and cell.control.role == "text":
        return False  # A month's number, drawn large behind its days.
    return new.left > last.left if last.level_with(new) else new.top > last.top and new.left <= last.left


def _spelt(cell: Control) -> Moment:
    """The date in a cell's own label."""
    found = (moments(text, among_words=True) for text in lines_of(cell))
    return next((each[0] for each in found if len(each) == 1 and "day" in each[0]), {})


def _index(date: Moment) -> int:
    return date["year"] * 12 + date["month"] - 1


def _years(view: View) -> list[Cell]:
    found = ((_YEAR.fullmatch(c.value or parts.face_of(c)), c) for c in view.controls)
    return [Cell(int(year[1]), control) for year, control in found if year and not moments(year[0])]


def _title_over(grid: Rect, view: View) -> tuple[int | None, list[Control]]:
    """The nearest month above that is written with its year, in one control or in two side by side."""
    years, titles = _years(view), list[tuple[int, list[Control]]]()
    for control in view.controls:
        texts, box = [" ".join(lines_of(control)), *lines_of(control)], control.bounds
        said = next((m[0] for text in texts if len(m := moments(text)) == 1), {})
        if said.keys() == {"year", "month"}:
            titles.append((_index(said), [control]))
        elif said.keys() == {"month"} and (level := [y for y in years if y.bounds.level_with(box)]):
            year = min(level, key=lambda y: (y.control.role == "text", abs(y.bounds.left - box.right)))
            titles.append((_index(said | {"year": year.number}), [control, year.control]))
    sky = grid._replace(top=0, bottom=grid.top + 4)
    above = [title for title in titles if sky.clip(box := around(title[1])).area and box.bottom <= sky.bottom]
    return max(above, key=lambda title: around(title[1]).bottom, default=(None, []))


def _title_parts(grid: Rect, view: View) -> list[Control]:
    """Its month, then its year. Android writes only the year where the tree can read it."""
    near = [c for _, c in _years(view) if 0 < grid.top - c.bounds.top < grid.width]
    return _title_over(grid, view)[1] or [c for c in near if c.bounds.left < grid.right][-1:]


def _months(runs: list[Run], view: View, assumed: int | None) -> Months:
    """A grid's longest run is the month of its title. The cells of the months around it are left out."""
    months: Months = {}
    weeks = list(filter(_in_weeks, runs))
    for run in sorted(runs, key=len, reverse=True):
        wide, spelt = around(run) if run in weeks else around(*weeks), _spelt(run[-1].control)
        month = _title_over(wide._replace(top=around(run).top), view)[0] or assumed
        if "year" in spelt:
            month = _index(spelt)
            if len(run) < 15 and any(_adjoins(run, months[n]) for n in (month - 1, month + 1) if n in months):
                continue
        if month is not None and spelt.get("month") in (None, month % 12 + 1):
            months.setdefault(month, run)
    return months


def _adjoins(run: Run, other: Run) -> bool:
    """Whether the two share a grid, with no room for a title between them."""
    upper, lower = sorted((around(run), around(other)), key=lambda rect: rect.top)
    return lower.top - upper.bottom < run[0].bounds.height / 2


def _set(caption: str, place: Rect, state: GoalState, value: str) -> Moves[bool]:
    date = {part: n for part, n in parts.moment_of(value).items() if part in DATE}
    effects: dict[int, int] = {}
    """How many months each arrow was seen to move."""
    assumed, jumped = None, False

    def overlap(runs: list[Run]) -> float:
        return around(*runs).clip(place).area / max(around(*runs).area, place.area)

    def read(view: View) -> Months:
        """Its caption may have scrolled away, but is never another."""
        own = [runs for words, runs in _calendars(view) if words in (caption, "")]
        found = len(own) == 1 or any(map(overlap, own))
        return _months(max(own, key=overlap), view, assumed) if found else {}

    def turned(old: Months, view: View) -> Months:
        return new if (new := read(view)).keys() != old.keys() else {}

    if not (months := read(state.view)):
        raise Blocked("The calendar does not say its month.")
    if "day" not in date:
        raise Blocked(f'A calendar takes a day, not "{value}".')
    date.setdefault("year", min(months) // 12)
    wanted = _index(date)
    for _ in range(MAX_MOVES + 10):
        if not (months := wait(state, read, after(COMMIT_SECONDS))):
            break
        now = min(months, key=lambda month: abs(month - wanted))
        cells, gap, grid = months[now], wanted - now, around(months[now])
        if not gap and (day := dict(cells).get(date["day"])):
            if not ((parts.is_chosen(day) and not state.actions) or (yield from move(state, day))):
                continue
            deadline = after(COMMIT_SECONDS if read(state.view) else 0)
            return wait(state, lambda view: _is_chosen(date, read(view).get(wanted, []), view), deadline)
        arrows = parts.arrows_of(around(*months.values()), state.view) if gap else []
        steps = dict(enumerate(_guess(arrows, grid, state.view))) | effects
        nearer = [n for n, (_, c) in enumerate(arrows) if c.enabled and abs(gap - steps[n]) < abs(gap)]
        best = min(nearer, key=lambda n: abs(gap - steps[n]), default=None)
        taps = 0 if best is None else gap / steps[best]
        far = taps > FEW_TAPS and now // 12 != date["year"]
        if gap and not jumped and (far or any(c.role in INPUTS for c in _title_parts(grid, state.view))):
            jumped = True
            yield from _jump(state, grid, date)
        elif not arrows:
            assumed = None if gap else now
            if not (yield from parts.scroll_on(state, cells, gap or date["day"] - cells[0][0], page=not gap)):
                break
        elif best is None:
            break
        elif taps > MAX_MOVES:
            raise parts.OutOfReach(f'"{value}" is {taps:.0f} taps away in this calendar.')
        elif (yield from move(state, arrows[best].control)):
            later = wait(state, partial(turned, months), after(2 * COMMIT_SECONDS))
            effects[best] = min(later or months) - min(months)
    raise Blocked(f'The calendar does not reach "{value}".')


def _guess(arrows: list[Cell], grid: Rect, view: View) -> list[int]:
    """Of four arrows, the outer two turn the year, unless the month and the year have a pair each."""
    steps = [arrow.number for arrow in arrows]
    if len(arrows) == 4:
        title, steps = _title_over(grid, view)[1], [12 * steps[0], *steps[1:3], 12 * steps[3]]
        if title[1:] and around(title).holds(arrows[1].bounds.centre):
            steps = [-1, 1, -12, 12] if title[1].bounds > title[0].bounds else [-12, 12, -1, 1]
    for n, (way, arrow) in enumerate(arrows):
        if units := {found.tag for found in listed("pickers.parts").scan(fold(arrow.name))} & {*DATE[:2]}:
            steps[n] = 12 * way if "year" in units else way
    return steps


def _is_chosen(date: Moment, cells: Run, view: View) -> bool:
    """Its cell says so, or the calendar's heading spells the date."""
    if not (day := dict(cells).get(date["day"])):
        return False
    grid, days = around(cells), parts.controls_of(*_runs(view))
    headings = (c for c in view.controls if c not in days and abs(c.bounds.top - grid.top) < 1.5 * grid.width)
    marked = parts.is_chosen(day) or re.search(r"(?<!not )\bselected", day.own_words, re.IGNORECASE)
    return bool(marked) or any(agree(date, _spelt(heading)) for heading in headings)


def _jump(state: GoalState, grid: Rect, date: Moment) -> Moves[None]:
    """To the year, and the month if that is asked next. The title is a field, or leads to lists or wheels."""
    if not (title := _title_parts(grid, state.view)):
        return
    if title[-1].role in INPUTS:
        return (yield from _fill_title(state, grid, date))
    line, others = title[-1].bounds, [*title, *parts.controls_of(parts.arrows_of(grid, state.view))]
    icons = (c for c in state.view.touchable() if parts.is_icon(c) and c.bounds.level_with(line))
    carets = [c for c in icons if abs(c.bounds.left - line.right) < c.bounds.width and c not in others]

    def years(view: View) -> list[Cell]:
        found = [y for y in _years(view) if y.bounds.top > line.centre[1] and y.control.role != "picker"]
        return found if len(found) > 3 else []

    def months(view: View) -> list[Cell]:
        found = [Cell(n, c) for c in view.controls if (n := month_of(parts.face_of(c)))]
        return [month for month in found if month.bounds.top > line.centre[1]] if len(found) > 5 else []

    yield from move(state, title[-1])
    if drums := [each for each in wheels.find(state.view) if each.bounds.clip(grid).area]:
        yield from drums[0].set(state, f"{MONTHS[date['month'] - 1]} {date['year']}")
        for closer in _title_over(grid, state.view)[1][:1]:
            yield from move(state, closer)
        return
    headers = carets + [c for _, c in _years(state.view) if c.bounds.level_with(line)]
    if headers and months(state.view) and not years(state.view):
        yield from move(state, headers[-1])
    if years(state.view) and not (yield from parts.pick(state, years, date["year"])):
        raise Blocked(f"The calendar has no year {date['year']}.")
    yield from parts.pick(state, months, date["month"])


def _fill_title(state: GoalState, grid: Rect, date: Moment) -> Moves[None]:
    """A list of years or months goes to its nearest option."""
    for at, name in (-1, "year"), (0, "month"):
        for part in _title_parts(grid, state.view)[at:][:1]:
            options = parts.box_of(part, state.view).node.options
            ranked = sorted(options, key=lambda option: abs((parts.number_of(option) or 0) - date[name]))
            texts = [str(date["year"])] if part.role == "field" and name == "year" else ranked
            if texts and texts[0] != part.value:
                yield from move(state, part, texts[0])
