"""The way in to wheels, sliders, calendars, dials, dates and times.

`adjust` and `adjust_opened` return the proof, or None with nothing sent if the widget is of another kind.
They confirm or close what they worked in, and raise `Blocked` for a value that it cannot take.
"""

import re
from collections.abc import Callable

from taploop.agent.search import Blocked, GoalState, Moves, after, wait
from taploop.agent.widgets import calendars, clocks, date_fields, parts, sliders, wheels
from taploop.agent.widgets.captions import is_general, named, picker_button, scale_of, scales_for
from taploop.agent.widgets.opened import button, close, fresh, tap
from taploop.agent.widgets.parts import Scale, lines_of, moment_of, move
from taploop.core.steps import Step
from taploop.language.words import occurrences
from taploop.screen.survey import survey
from taploop.screen.tree import Rect
from taploop.screen.view import Control, View
from taploop.verify.moments import DATE, TIME, agree, is_for, moments
from taploop.verify.widgets import Widget, widget_of

SHOW_SECONDS = 1.5
"""For the page to show a value that was confirmed."""
READ_BACK = "the value read back"


def captions(step: Step, view: View) -> list[Control]:
    """What the step names, if that is a caption over wheels, a slider, a calendar or the fields of a time."""
    if not (scales := scales_for(value := step.value or "", view)) and not moments(value):
        return []
    controls = named(step.target, view)
    if not controls and len(scales) == 1 and is_general(step.target, scales[0]):
        return [scales[0].parts[0]]
    if any(c.role in ("field", "picker") and not any(c in s.parts for s in scales) for c in controls):
        return []
    found = {s.parts[0]: c for c in reversed(controls) if (s := scale_of(c, scales, view))}
    return [*found.values()] or [c for c in controls if picker_button(c, value, view)]


def adjust(state: GoalState, step: Step, control: Control) -> Moves[str | None]:
    """For the control, or one of `captions`, that a `set` names. Call it before tapping or typing."""
    view, value = state.view, step.value or ""
    if control.role == "slider" and sliders.is_share(value, control, view) and not control.position:
        return None
    if scale := scale_of(control, scales_for(value, view), view):
        captioned = all(part.name and not part.guessed for part in scale.parts)
        if control in scale.parts and captioned and not scale.takes and len(re.findall(r"\d+", value)) < 2:
            scale = (sliders if control.role == "slider" else wheels).scale([control])
        if (yield from _set(state, scale, value)) or _shows(value, _line(control.bounds, state.view)):
            return READ_BACK
        raise Blocked(f'Nothing shows that it took "{value}".')
    if opener := picker_button(control, value, view):
        if proof := (yield from _open(state, step, opener)):
            return proof
        raise Blocked(f"{opener} led to no calendar, clock or wheels.")
    if control.role == "field" and is_for(DATE + TIME, value):
        return (yield from _type(state, step, control))
    return None


def adjust_opened(state: GoalState, step: Step, opener: Control, widget: Widget) -> Moves[str | None]:
    """For what the tap on `opener` has just brought up. `widget` is as it stood before."""
    value, before = step.value or "", widget.view
    stood = {(c.name, c.bounds) for c in before.controls}

    def opened(view: View) -> list[Scale]:
        found = scales_for(value, view) + (clocks.find_list(view) if is_for(TIME, value) else [])
        new = [s for s in found if 2 * sum((c.name, c.bounds) in stood for c in s.parts) <= len(s.parts)]
        return [s for s in new if place is None or s.bounds.clip(place).area]

    def is_open() -> bool:
        shows = any(each.takes == scale.takes for each in opened(state.view))
        return shows or bool(dialog and survey(state.view.screen).dialog == dialog)

    dialog = survey(state.view.screen).dialog
    place = dialog = None if dialog == survey(before.screen).dialog else dialog
    scales = opened(state.view)
    left = stood - {(c.name, c.bounds) for c in state.view.controls}
    own = [s for c in named(step.target, state.view) if (s := scale_of(c, scales, state.view))]
    # On a page of settings, the step's control has yet to be found.
    replaced = not dialog and len(left) > 3 and any(s.parts[0].role == "slider" for s in scales[:1])
    if not scales or ((len(scales) > 1 or replaced) and not (own or scales[0].takes)):
        return None
    scale, place = (own or scales)[0], parts.around(scales)
    covers = dialog or (opener.name, opener.bounds) in left

    try:
        read = yield from _set(state, scale, value, opened)
    except Blocked:
        yield from close(state, widget, is_open)
        raise
    if is_open() and not button("applies", before, state.view):
        parts.rest(state)  # It may yet close by itself.
    if confirm := is_open() and button("applies", before, state.view):
        yield from tap(state, confirm)
    elif is_open() and (covers or left):
        yield from close(state, widget, is_open)
    if covers and not wait(state, lambda _: not is_open(), after(SHOW_SECONDS)):
        raise Blocked("The picker did not close.")
    if wait(state, lambda view: _shows(value, _line(opener.bounds, view)), after(SHOW_SECONDS)):
        return READ_BACK
    line, held = _line(opener.bounds, state.view), " ".join(part.value or "" for part in scale.parts)
    figures = [text for text in line if re.search(r"\d", text)]
    other = any(text in lines_of(opener) or moments(text, among_words=True) for text in figures)
    if read and (confirm or is_open()) and not (other or _shows(held, line)):
        return f"the picker showed {value}"
    raise Blocked(f'The page does not show "{value}" afterwards.')


def _open(state: GoalState, step: Step, opener: Control) -> Moves[str | None]:
    widget = widget_of(opener, state.view)
    yield from tap(state, opener)
    wait(state, lambda view: fresh(widget.view, view), after(parts.COMMIT_SECONDS))
    return (yield from adjust_opened(state, step, opener, widget))


def _set(
    state: GoalState, scale: Scale, value: str, beside: Callable[[View], list[Scale]] | None = None
) -> Moves[bool]:
    """A date with a time takes a calendar and then a clock."""
    moment = moment_of(value) if scale.takes else {}
    if all(part in scale.takes or (part, n) == ("second", 0) for part, n in moment.items()):
        return (yield from scale.set(state, value))
    if beside and scale.takes == DATE:
        yield from scale.set(state, value)
        for clock in (s for s in beside(state.view) if "day" not in s.takes):
            return (yield from clock.set(state, ":".join(f"{moment[p]:02}" for p in TIME if p in moment)))
    raise Blocked(f'Nothing here takes both the date and the time of "{value}".')


def _type(state: GoalState, step: Step, field: Control) -> Moves[str | None]:
    """A picker that the field opens is surer than its format, and needs no Enter."""
    value, form = step.value or "", date_fields.format_of(field)
    is_native = re.search(r"\((YYYY|HH)\S*( HH:MM)?\)$", parts.box_of(field, state.view).node.description)
    if is_native or not (form or state.view.screen.url):
        return None
    try:
        if proof := (yield from _open(state, step, field)):
            return proof
    except parts.OutOfReach:
        if not form:
            raise
    text = date_fields.written(moment_of(value), form) if form else value
    for _ in range(2):
        fields = [c for c in state.view.inputs() if c.role == "field"]
        if now := next((c for c in fields if c.focused), None) or parts.nearest_to(field.bounds, fields):
            sent = yield from move(state, now, text)
            if sent and state.actions[-1].outcome.status in ("verified", "reformatted"):
                return READ_BACK
    raise Blocked(f'{field} did not take "{value}".')


def _line(place: Rect, view: View) -> list[str]:
    """The words on the line of `place`, but for a list's or a calendar's own."""
    hidden = {part for scale in calendars.find(view) + clocks.find_list(view) for part in scale.parts}
    level = [c for c in view.controls if c.bounds.level_with(place) and c not in hidden]
    own = [c for c in level if c.bounds.clip(place).area and c.role != "text"]
    shown = any(c.value or c.detail or re.search(r"\d", c.name) for c in own)
    split = ":".join(c.value or "" for c in level if c.role == "field")
    texts = [text for c in (own if shown else level) for text in lines_of(c)]
    return texts + re.findall(r"^\d\d?(?::\d\d)+$", split)


def _shows(value: str, texts: list[str]) -> bool:
    wanted = next(iter(moments(value)), {})
    if len(wanted) > 1:
        return any(agree(wanted, shown) for text in texts for shown in moments(text, among_words=True))
    return any(occurrences(value, text) for text in texts)
