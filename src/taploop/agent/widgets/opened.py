"""What a tap on a widget opens: telling it from the page, confirming it and closing it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from taploop.agent.search import Blocked, GoalState, Moves, send
from taploop.core.steps import Target
from taploop.guard import classify
from taploop.language.vocabulary import listed
from taploop.language.words import same
from taploop.screen import gestures
from taploop.screen.survey import survey
from taploop.screen.tree import Rect
from taploop.screen.view import Candidate, Control, View
from taploop.verify.rows import shared, titles
from taploop.verify.widgets import Widget, holds, widget_of, widgets

_BLUR = Candidate("blur", "hide_keyboard", "Leave the field", key="hide_keyboard")
_OWN_PARTS = 2
"""A group with no more old controls than this is a dropdown: its caption and its face."""


def again(state: GoalState, widget: Widget) -> Widget:
    """As it stands now. Where its value has replaced its name, it is known by its place."""
    view, was = state.view, widget.subject
    found = widgets(Target(widget.caption, named=True), view)
    if was.position or len(found) > 1:
        found = [w for w in found if (w.subject.position, w.subject.role) == (was.position, was.role)] or [
            w for w in found if w.subject.bounds.clip(was.bounds).area
        ]
    if found:
        return min(found, key=lambda w: abs(w.subject.bounds.top - was.bounds.top))
    places = [part.bounds for part in widget.usable[:1] or [was]]
    there = [c for c in view.controls if _takes_place(c.bounds, places[0]) and len(c.path) > 1]
    lasting = {c.name for c in widget.view.controls} & {c.name for c in view.controls}
    if there and len(lasting) * 2 >= len({c.name for c in widget.view.controls}) - 1:
        now = widget_of(there[0], view)
        return replace(now, caption=widget.caption, parts=now.parts or (there[0],))
    return replace(widget, parts=(), view=view)


def fresh(before: View, now: View) -> list[Control]:
    """The controls that have come since, and not only moved, scrolled in or gone out of reach."""

    def stood(text: Control) -> bool:
        return any(text.name in c.own_words and c.bounds.holds(text.bounds.centre) for c in before.controls)

    # An option may be shaped like the dropdown that shows it, so each old control accounts for one.
    known, new = Counter(map(_shape, before.controls)), set[Control]()
    places = {(_shape(c), c.bounds.top) for c in before.controls}
    ids = {(_shape(c), c.resource_id) for c in before.controls}
    for control in sorted(now.controls, key=lambda c: (_shape(c), c.bounds.top) not in places):
        known[shape := _shape(control)] -= 1
        same_one = (shape, control.bounds.top) in places or (shape, control.resource_id) in ids
        if not (same_one and known[shape] >= 0) and not (control.role == "text" and stood(control)):
            new.add(control)
    new -= _scrolled_in(new, before, now)
    return [control for control in now.controls if control in new]


def _shape(control: Control) -> tuple[object, ...]:
    box = control.bounds
    return control.role == "field", control.name, box.left, box.right, control.markup.popup


def _scrolled_in(new: set[Control], before: View, now: View) -> set[Control]:
    """A scroll to a list's end also brings more of the form, whose Cancel is not the list's."""
    tops = {_shape(c): c.bounds.top for c in before.controls}
    old = [c for c in now.controls if c not in new and _shape(c) in tops]
    shifts = Counter(shift for c in old if (shift := c.bounds.top - tops[_shape(c)]))
    if not shifts or survey(now.screen).dialog not in (None, survey(before.screen).dialog):
        return set()
    shift = shifts.most_common(1)[0][0]
    beyond = {c for c in new if not 0 <= c.bounds.bottom - shift < now.screen.size[1]}

    def in_form(control: Control) -> bool:
        depths = [shared(control, other) for other in old]
        with_list = any(shared(control, other) > max(depths) for other in new - beyond)
        in_dropdown = depths.count(max(depths)) <= min(_OWN_PARTS, len(depths) - 1)
        return not (with_list or in_dropdown)

    return set(filter(in_form, beyond))


def tap(state: GoalState, control: Control) -> Moves[None]:
    """Also plain words, which a handler on the document may answer."""
    if not control.enabled:
        raise Blocked(f"{control} is disabled.")
    while not (yield from send(state, state.view.on(control, "tap") or gestures.tap(state.view, control))):
        twins = [c for c in state.view.controls if (c.name, c.position) == (control.name, control.position)]
        if len(twins := [c for c in twins if c.role == control.role]) != 1:
            raise Blocked(f"{control} went before it was tapped.")
        control = twins[0]


def mismatched(state: GoalState) -> bool:
    """Whether the device read back another value than it was last sent."""
    return state.actions[-1].outcome.status == "mismatch"


def button(kind: str, before: View, view: View) -> Control | None:
    """The new button whose words are on the vocabulary's list of that kind."""
    buttons = [c for c in fresh(before, view) if c.role == "button" and c.enabled]
    named = [c for c in buttons if listed(f"screen.{kind}").names(c.name) and not _is_in_list(c, buttons)]
    return named[-1] if named else None


def close(state: GoalState, widget: Widget, is_open: Callable[[], object]) -> Moves[None]:
    """Without confirming it."""
    ways = _ways_out(state, widget)
    while is_open() and (action := next(filter(None, ways), None)):
        yield from send(state, action)


def blur(state: GoalState) -> Moves[None]:
    """Takes the focus from a page's field. Tab would pick an option, and Enter would send the form."""
    if state.view.screen.url:
        yield from send(state, _BLUR)


def _ways_out(state: GoalState, widget: Widget) -> Iterator[Candidate | None]:
    """Each is worked out on the screen that the one before it left."""
    before = widget.view

    def tap_on(controls: Iterable[Control | None]) -> Candidate | None:
        taps = (gestures.tap(state.view, control) for control in controls if control)
        return next((action for action in taps if not classify(action, state.view)), None)

    yield tap_on([button("no", before, state.view)])
    if not state.view.screen.url:
        yield from state.view.offered("hide_keyboard")
        yield from state.view.offered("back")
        return
    # A tap beside it comes before Escape, since that keeps a value which a picker has passed on.
    scrims = (c for c in state.view.controls if c.resource_id == "touch_outside")
    yield tap_on(c for c in scrims if c not in before.controls)
    in_dialog = survey(before.screen).dialog  # Escape might close the form as well.
    yield None if in_dialog else gestures.key("Escape")
    yield _BLUR
    yield tap_on(button(kind, before, state.view) for kind in ("closes", "backs"))
    yield tap_on(c for c in state.view.controls if c in before.controls and _is_inert(c, widget))
    frames = [part.bounds[:3] for part in widget.usable[:1] if part.role == "button"]
    yield tap_on(part for part in again(state, widget).usable if part.bounds[:3] in frames)
    if state.view.screen.url != before.screen.url:
        yield from state.view.offered("back")


def _is_inert(control: Control, widget: Widget) -> bool:
    """A title, on which a tap is only a tap outside."""
    titled = control.markup.heading or control in titles(widget.view)
    return control.role == "text" and titled and not control.markup.label and control != widget.subject


def _is_in_list(control: Control, buttons: list[Control]) -> bool:
    """An option may be called Done or No, and a chip's cross Close. Cancel ends an action sheet."""
    column = [c for c in buttons if c.bounds[::2] == control.bounds[::2] and c.path[:-1] == control.path[:-1]]
    in_chip = any(holds(c, control) and not c.guessed for c in buttons)
    return in_chip or (len(column) > 1 and not same(control.name, "Cancel"))


def _takes_place(new: Rect, old: Rect) -> bool:
    return new.clip(old).area > 0 and old.level_with(new) and new.height < 3 * old.height
