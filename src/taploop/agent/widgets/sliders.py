"""Sliders, moved until the figure that a person sees is the one asked for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from taploop.agent.search import Blocked, GoalState, Moves
from taploop.agent.widgets.opened import mismatched
from taploop.agent.widgets.parts import Scale, box_of, move, number_in
from taploop.screen.setters import fraction, point_along
from taploop.screen.survey import survey
from taploop.screen.tree import Node, Rect
from taploop.screen.view import Control, View
from taploop.verify.quantities import Quantity, quantities
from taploop.verify.values import stated_quantity

MAX_SLIDES = 9


def find(view: View) -> list[Scale]:
    """Two handles on one track make one widget."""
    groups: list[list[Control]] = []
    for before, control in pairwise((None, *view.controls)):
        if not control or control.role != "slider":
            continue
        is_handle = control.bounds.width < 2 * control.bounds.height < 4 * control.bounds.width
        if is_handle and before and before.role == "slider" and before.bounds.level_with(control.bounds):
            groups[-1].append(control)
        else:
            groups.append([control])
    return [scale(group) for group in groups]


def scale(handles: Sequence[Control]) -> Scale:
    return Scale(handles, partial(_set, handles[0]) if len(handles) == 1 else partial(_set_range, handles))


def _set_range(handles: Sequence[Control], state: GoalState, value: str) -> Moves[bool]:
    """The handle that would have to pass the other goes second."""
    ends = re.split(r"(?<=[\d%])\s*[-–]\s*| (?:to|and) |, ", value)
    if len(ends) != len(handles) or not (low := stated_quantity(ends[0])):
        raise Blocked(f"It has {len(handles)} handles. Name one, or give a value for each.")
    places = [_sliders(state.view).index(handle) for handle in handles]
    rises = (low.number or 0) > (number_in(handles[0].value or "") or 0)
    for place, end in [*zip(places, ends, strict=True)][:: -1 if rises else 1]:
        if not (yield from _set(_sliders(state.view)[place], state, end)):
            return False
    return True


def _sliders(view: View) -> list[Control]:
    return [control for control in view.controls if control.role == "slider"]


def is_share(value: str, slider: Control, view: View) -> bool:
    """Whether `value` is a place along the track, such as "half", and not a figure that shows."""
    labelled = any("percent" in figure.kinds for figure in _figures(slider, view))
    return fraction(value) is not None and not (labelled and stated_quantity(value))


def _figures(slider: Control, view: View) -> list[Quantity]:
    """Those written in its own group, or on its line and the one above where it has no group."""
    box, boxes, rect = box_of(slider, view), survey(view.screen).layout.boxes, slider.bounds
    line = max(min(rect.height, rect.width), max(view.screen.size) // 30)
    near = Rect(0, rect.top - 3 * line // 2, view.screen.size[0], rect.bottom + line)
    group = box
    for outer in box.ancestors():
        others = (b for b in boxes[outer.index : outer.end] if b is not box)
        if any(b.widget == "slider" for b in others) or outer.rect.height > rect.height + 4 * line:
            near = near if group is not box else near._replace(bottom=rect.bottom)
            break
        group = outer
    inside = boxes if group is box else boxes[group.index : group.end]
    texts = [
        b.node.text for b in inside if b is not box and b.widget != "slider" and near.holds(b.rect.centre)
    ]
    texts = [slider.markup.reading] if slider.markup.reading else texts or [box.node.description]
    return [figure for text in texts if len(text) < 60 for figure in quantities(text)]


@dataclass(slots=True)
class Slider:
    state: GoalState
    control: Control
    place: int
    """Among the sliders in view."""
    tried: dict[float, float] = field(default_factory=dict)
    """The value that each share of the track gave."""

    @property
    def node(self) -> Node:
        return box_of(self.control, self.state.view).node

    @property
    def raw(self) -> float | None:
        return float(self.node.text) if re.fullmatch(r"-?\d+(\.\d+)?", self.node.text) else None

    def send(self, text: str, share: float) -> Moves[None]:
        view, was = self.state.view, self.control
        point = None if view.screen.url else point_along(was.bounds, share, view.screen.size)
        yield from move(self.state, was, text, point)
        now = _sliders(self.state.view)[self.place :][:1]
        if not now or not (now[0].bounds.level_with(was.bounds) or now[0].bounds.left == was.bounds.left):
            raise Blocked(f"{was} has left its place.")
        self.control = now[0]

    def slide(self, share: float) -> Moves[None]:
        yield from self.send(f"{share * 100:.6g}%", share)

    def seek(self, read: Callable[[], float | None], wanted: float) -> Moves[bool]:
        for _ in range(MAX_SLIDES):
            if read() == wanted or (share := _next_share(self.tried, wanted)) is None:
                break
            yield from self.slide(share)
            if (now := read()) is None:
                break
            self.tried[share] = now
        return read() == wanted


def _next_share(tried: dict[float, float], wanted: float) -> float | None:
    """On the line through the nearest two values, or halfway between after a move that told nothing."""
    if exact := [share for share, value in tried.items() if value == wanted]:
        return exact[-1]
    points = sorted(tried.items())
    if len({value for _, value in points}) < 2:
        shares = (0.5,) if not points else (0.75, 1.0, 0.25) if wanted > points[0][1] else (0.25, 0.0, 0.75)
        return next((share for share in shares if share not in tried), None)
    for (a, low), (b, high) in pairwise(points):
        if (low < wanted) != (high < wanted):
            stalled = [*tried.values()].count([*tried.values()][-1]) > 1
            part = 0.5 if stalled else (wanted - low) / (high - low)
            return None if b - a < 0.003 else a + (b - a) * part
    (a, low), (b, high) = points[0], points[-1]
    share = min(1.0, max(0.0, a + (b - a) * (wanted - low) / (high - low))) if high != low else a
    return None if share in tried else share


def _set(control: Control, state: GoalState, value: str) -> Moves[bool]:
    slider = Slider(state, control, _sliders(state.view).index(control))
    if is_share(value, control, state.view):
        yield from slider.send(value, fraction(value) or 0.0)
        return state.actions[-1].outcome.status == "verified"
    if not (stated := stated_quantity(value)):
        raise Blocked(f'{control} takes a number, not "{value}".')
    if slider.node.class_name.endswith("RatingBar"):
        return (yield from _stars(slider, stated.number or 0))
    kind = min(stated.kinds)

    def labels() -> list[float]:
        return [min(amounts) for f in _figures(slider.control, state.view) if (amounts := f.amounts(kind))]

    figures, raw, span = _figures(control, state.view), slider.raw, slider.node.span
    share = fraction(slider.node.text, span)
    if not labels() and any(f.kinds != {"number"} for f in figures) and kind != "number":
        raise Blocked(f'{control} shows {figures[0].text}, which is not in the unit of "{value}".')
    kind = kind if labels() else "number"
    wanted, before = min(stated.amounts(kind), default=None), labels()
    marks = [n for n, label in enumerate(before) if not (span and label in span)]  # The others mark its ends.
    if wanted is None or (raw is None and not before):
        raise Blocked(f"{control} shows no scale. Give a percentage.")
    # A lone label that is not its value is in other units, even if it equals an end of its range.
    is_unscaled = raw in before or (not marks and len(before) != 1)
    if raw is not None and span and kind == "number" and is_unscaled:
        return (yield from _in_own_units(slider, wanted, raw, span))
    if [before[n] for n in marks] == [wanted] or (not before and raw == wanted):
        return True
    # Only a move tells which figure is its value, and which merely stands beside it.
    changed: list[int] = []
    for probe in (0.5, 0.75) if share is None else (0.3, 0.15) if share > 0.5 else (0.7, 0.85):
        yield from slider.slide(probe)
        changed = [n for n, (old, new) in enumerate(zip(before, labels(), strict=False)) if old != new]
        if changed or (slider.raw != raw and (not before or share is not None)):
            break

    def read() -> float | None:
        return next(iter(labels()[changed[0] :]), None) if changed else slider.raw

    start, now = before[changed[0]] if changed else raw, read()
    if start is None or now is None:
        raise Blocked(f"{control} was moved, but shows no value.")
    slider.tried = ({} if share is None else {share: start}) | {probe: now}
    if (yield from slider.seek(read, wanted)):
        return True
    yield from slider.seek(read, start)
    raise Blocked(f'{control} does not stop at "{value}". It stands at {read():g}.')


def _in_own_units(slider: Slider, wanted: float, start: float, span: tuple[float, float]) -> Moves[bool]:
    low, high = span
    if not low <= wanted <= high:
        raise Blocked(f"{slider.control} runs from {low:g} to {high:g}.")
    slider.tried = {(start - low) / (high - low): start}
    for goal in wanted, start:
        share = (goal - low) / (high - low)
        if slider.raw != goal:
            yield from slider.send(f"{goal:.12g}", share)
        # After a mismatch the device has tried each step. Otherwise it could only aim.
        if (now := slider.raw) is not None and now != goal and not mismatched(slider.state):
            slider.tried[share] = now
            yield from slider.seek(lambda: slider.raw, goal)
        if goal == wanted == slider.raw:
            return True
    raise Blocked(f"{slider.control} does not stop at {wanted:g}. It stands at {slider.control.value}.")


def _stars(bar: Slider, wanted: float) -> Moves[bool]:
    """Android's stars are square. Its tree counts steps, of which a star has one or two."""
    bounds, start = bar.control.bounds, bar.raw
    if not 0 <= wanted <= (stars := round(bounds.width / bounds.height)) or wanted * 2 % 1:
        raise Blocked(f"{bar.control} takes up to {stars} stars, whole or in halves.")

    def tap(count: float) -> Moves[bool]:
        point = bounds.left + round(max(0, count - 0.3) * bounds.width / stars), bounds.centre[1]
        yield from move(bar.state, bar.control, f"{count:g}", point)
        bar.control = _sliders(bar.state.view)[bar.place]
        return bar.raw in (count, 2 * count)

    if (done := (yield from tap(wanted))) or start is None or not (bar.raw and wanted):
        return done
    yield from tap(start / max(1, round(bar.raw / wanted)))
    raise Blocked(f"{bar.control} does not take {wanted:g} stars.")
