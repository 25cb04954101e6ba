"""Carrying a wish such as "delete the Shopping note" past its first tap, where the way on is evident."""

from taploop.core.concepts import COMMITS, DEEDS, ON_ITEMS
from taploop.core.errands import (
    NO,
    YES,
    agreeing,
    awaits_answer,
    left_over,
    left_to_next,
    owes_verb,
    refusal,
    says,
    unpicked,
    verb_of,
)
from taploop.core.goals import Choice
from taploop.core.grammar import PARTICLES
from taploop.core.intent import read_step
from taploop.core.words import keywords, words
from taploop.models.local.options import BLOCKED
from taploop.models.local.turn import Turn, called
from taploop.screen.view import Candidate, Control

MAX_TOUCHES = 4
"""The object, its menu, the verb and a confirmation."""


def answer(turn: Turn) -> Candidate | None:
    """A bare "confirm" means the dialog's one button that does not cancel, whatever it says."""
    button = agreeing(turn.options.view.controls)
    agrees = words(turn.intent.said)[:1] in YES and not turn.intent.literal
    return turn.options.on(button, "tap") if button and agrees else None


def approach(turn: Turn) -> Candidate | None:
    """Where no control says the verb, hold or open the row that it is about."""
    intent, options = turn.intent, turn.options
    if verb_of(intent) not in ON_ITEMS or _doers(turn):
        return None
    thing = PARTICLES.sub("", intent.wording.partition(" ")[2])
    row = turn.rank(options.touchable(), read_step(f"tap {thing}")).sure if thing else None
    if row is None or row.role != "button" or row.bounds.width < options.view.screen.size[0] * 0.7:
        return None
    return options.on(row, "long_press", "tap") if DEEDS.isdisjoint(words(row.name)[:1]) else None


def go_on(turn: Turn, then: tuple[str, ...]) -> Choice | None:
    """After a touch: confirm, find the verb, or say what is left undone. None if nothing is."""
    intent, options, touches = turn.intent, turn.options, turn.sent("tap", "long_press")
    may_touch = bool(touches) and touches[-1].changed and len(touches) < MAX_TOUCHES
    if (
        may_touch
        and (option := unpicked(intent, options.view))
        and not left_to_next(turn.steps, options.view, then)
    ):
        return options.ruled(options.on(option, "tap") or BLOCKED)
    if undone := left_over(intent, turn.steps):
        return options.ruled(BLOCKED, f'Nothing has carried out "{undone[:80]}"; give it a step of its own.')
    if left_to_next(turn.steps, options.view, then):
        return None
    if owes_verb(intent, turn.steps):
        if may_touch and (move := _towards_verb(turn)):
            return options.ruled(move)
        if then and verb_of(intent) not in COMMITS:
            return None  # The next step may say the rest.
        reached = called(next(step.action.control for step in reversed(touches) if step.action.control))
        return options.ruled(BLOCKED, f"It got as far as {reached}; say the rest in steps of its own.")
    if error := refusal(intent, turn.steps, options.view, then):
        return options.ruled(BLOCKED, f'The app answered "{error[:80]}".')
    if not awaits_answer(intent, turn.steps, options.view, then):
        return None
    if any(step.action.control and words(step.action.control.name) == words(intent.said) for step in touches):
        return None  # A bare label asks for one tap.
    if may_touch and (button := _confirming(turn)):
        return options.ruled(options.on(button, "tap") or BLOCKED)
    asks = next((control.name for control in options.view.controls if control.role == "text"), "")
    return options.ruled(BLOCKED, f'A dialog ("{asks[:80]}") is open; add a step that answers it.')


def _confirming(turn: Turn) -> Control | None:
    """Only a plain question is answered, or the list in which the wish has just made its choice."""
    controls, last = turn.options.view.controls, turn.steps[-1].action.control
    chose = last is not None and last.role == "radio"
    button = agreeing(c for c in controls if not (chose and c.checked is not None))
    return button if button and (words(button.name) in YES or button in _doers(turn)) else None


def _doers(turn: Turn) -> list[Control]:
    verb, said = verb_of(turn.intent), turn.intent.said
    controls = (c for c in turn.options.controls("tap") if c.role == "button" and words(c.name) not in NO)
    return [control for control in controls if says(control.name, verb, said)]


def _towards_verb(turn: Turn) -> Candidate | None:
    """The one button that says the verb and nothing foreign to the step, or else the overflow menu."""
    options, said = turn.options, turn.intent.said
    doers = [c for c in _doers(turn) if all(says(said, key, c.name) for key in keywords(c.name))]
    if doers:
        return options.on(doers[0], "tap") if len(doers) == 1 else None
    menus = [c for c in options.controls("tap") if words(c.name) == words("More options")]
    opens = len(menus) == 1 and len(turn.sent("tap", "long_press")) == 1 and verb_of(turn.intent) in ON_ITEMS
    return options.on(menus[0], "tap") if opens else None
