"""Steppers and ratings. A number that one cannot take is refused, and the old one is put back."""

from taploop.agent.search import GLANCE, Blocked, GoalState, Moves, after, send, wait
from taploop.agent.widgets.fields import write
from taploop.agent.widgets.opened import again, blur, mismatched, tap
from taploop.screen import gestures
from taploop.verify.widgets import Widget

MAX_TAPS = 40


def count(state: GoalState, widget: Widget, wanted: float) -> Moves[str]:
    """By keys where a page has a field for them, else by the buttons."""
    if widget.number != wanted and widget.field and state.view.screen.url:
        yield from _type(state, widget, wanted)
        if not mismatched(state) or again(state, widget).number != widget.number:
            return (yield from settle(state, widget, wanted))
    if (yield from _step(state, widget, wanted)):
        return f"{widget.subject} shows {wanted:g}"
    yield from _step(state, widget, widget.number)
    raise Blocked(f"{widget.subject} does not step to {wanted:g}.")


def settle(state: GoalState, widget: Widget, wanted: float) -> Moves[str]:
    """A field rounds or limits the number just typed only when the focus leaves it."""
    yield from blur(state)
    now = again(state, widget)
    if now.number == wanted and not (now.field and now.field.markup.invalid):
        return f"{widget.subject} shows {wanted:g}"
    if now.number != widget.number:
        yield from _type(state, widget, widget.number)
        yield from blur(state)
    raise Blocked(f"{widget.subject} does not take {wanted:g}.")


def rate(state: GoalState, widget: Widget, wanted: float) -> Moves[str]:
    start, most = widget.rating, len(widget.stars)
    if not 0 < wanted <= most or wanted % 0.5:
        if wanted == start:
            return f"{widget.subject} shows no stars"
        raise Blocked(f"{widget.subject} takes from 1 to {most} stars.")
    if start is None and wanted == most:  # Stars that look alike may all be lit, and a tap may clear them.
        yield from _tap_star(state, widget, most - 1)
    lit = {star.markup.look for star in again(state, widget).stars[:1]} - {""}
    if start != wanted:
        yield from _tap_star(state, widget, wanted)
    now = again(state, widget)
    all_lit = now.rating is None and lit and lit == {star.markup.look for star in now.stars}
    if now.rating == wanted or (wanted == most and all_lit and state.actions[-1].action.control):
        return f"{widget.subject} shows {wanted:g} stars"
    if now.rating not in (start, None):  # A second tap on the same star clears most ratings.
        yield from _tap_star(state, widget, start or now.rating or 0)
    raise Blocked(f"{widget.subject} did not take {wanted:g} stars.")


def _tap_star(state: GoalState, widget: Widget, number: float) -> Moves[None]:
    """On the left of a star for a half, and on its right for the whole."""
    while stars := again(state, widget).stars:
        star = stars[round(number + 0.25) - 1]
        if not star.enabled:
            raise Blocked(f"{widget.subject} is disabled.")
        box = star.bounds
        x = box.left + round(min(box.width, box.height * 1.3) * (0.25 if number % 1 else 0.7))
        if (yield from send(state, gestures.tap(state.view, star, (x, box.centre[1])))):
            wait(state, lambda _: again(state, widget).rating == number, after(GLANCE))
            return


def _type(state: GoalState, widget: Widget, number: float | None) -> Moves[None]:
    while field := again(state, widget).field:
        if (yield from write(state, field, "" if number is None else f"{number:.12g}")):
            return


def _step(state: GoalState, widget: Widget, wanted: float | None) -> Moves[bool]:
    """Stops at a limit, and as soon as one step shows that the number lies between two."""
    for _ in range(MAX_TAPS):
        now = again(state, widget)
        if (number := now.number) == wanted or number is None or wanted is None or not now.stepper:
            break
        if not (button := now.stepper[wanted > number]).enabled:
            break
        yield from tap(state, button)
        wait(state, lambda _: again(state, widget).number != number, after(GLANCE))
        if (reached := again(state, widget).number) is None or reached == number:
            break
        if not 0 <= (wanted - reached) / (reached - number) <= MAX_TAPS:  # The taps that are left.
            break
    return again(state, widget).number == wanted
