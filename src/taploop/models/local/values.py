"""Getting a value in: typing it, sliding to it or picking it, and whatever has to be opened first."""

import re
from dataclasses import replace

from taploop.core.concepts import DEEDS
from taploop.core.goals import Choice
from taploop.core.intent import Intent
from taploop.core.progress import is_value, names, offers, shown_value, state_of
from taploop.core.words import FILLER, KINDS, words
from taploop.models.local.options import BLOCKED, DONE, Move
from taploop.models.local.ranker import Ranking
from taploop.models.local.turn import ABSENT, Turn, called
from taploop.screen.view import Candidate, Control

MAX_OPENERS = 2
"""Taps on the way to a field, such as a search icon and then its box."""
_NO_NAME = FILLER | KINDS | frozenset(words("text textarea list spinner picker"))
_OPENING = frozenset(words("add create edit rename"))
_NUMBER = re.compile(r"-?[\d.]+")
_CONFIRM = frozenset(map(words, ("OK", "Save", "Done", "Set", "Apply", "确定", "保存", "完成", "完了")))
_CANCEL = frozenset(map(words, ("Cancel", "取消", "キャンセル")))


def enter_value(turn: Turn) -> Choice:
    intent, options = turn.intent, turn.options
    tapped = [step.action.key for step in turn.sent("tap")]
    if retyped := turn.sent("type", "set")[1:]:
        return options.ruled(BLOCKED, f"The value did not read back, twice: {retyped[-1]}")
    if intent.text is None and tapped:
        return options.ruled(BLOCKED, "The step does not say what to type; put the text in quotes.")
    if intent.verb == "set" and intent.text and (choice := _pick(turn, intent.text)):
        return choice

    def fill(control: Control) -> Move:
        move = options.on(control, "type", "set", "tap", text=intent.text)
        lacks_option = move is not None and move.kind == "tap" and control in options.controls("set")
        return BLOCKED if move is None or move.key in tapped or lacks_option else move

    fields = [field for field in options.fields() if _may_take(intent, field)]
    ready = [field for field in fields if len(fields) == 1 or field.focused]
    opened = tapped and turn.sent("tap")[-1].changed
    if ready and (opened or not (intent.located or set(words(intent.target)) - _NO_NAME)):
        move = fill(ready[0])
        return options.ruled(move, f"{called(ready[0])} does not take this value." if move == BLOCKED else "")
    ranking = turn.rank(fields)
    takes_it = ranking.sure and (intent.verb == "type" or names(intent.target, ranking.sure))
    if not takes_it and len(tapped) < MAX_OPENERS:
        ranking = _opener(turn, ranking) or ranking
    choice = turn.settle(ranking, fill)
    if intent.guessed and choice.verdict == "blocked":
        return replace(choice, reason=f'No field is called "{intent.target}"; put the text in quotes.')
    return choice


def follow_value(turn: Turn) -> Candidate | None:
    """Submit a search, or confirm the dialog or page that was opened to take a value."""
    options, last = turn.options, turn.steps[-1].action
    if turn.intent.searches:
        return options.first("enter") if last.kind == "type" else None
    buttons = {words(control.name): control for control in options.controls("tap")}
    touched = [step.action.control for step in turn.sent("tap") if step.action.control]
    opened = any(control.role != "field" and control != last.control for control in touched)
    confirmed = last.control is not None and words(last.control.name) in _CONFIRM
    asks_for_one = _CANCEL & buttons.keys() or (last.kind == "type" and len(options.fields()) == 1)
    if turn.intent.verb == "set" and opened and asks_for_one and not confirmed:
        return next((options.on(button, "tap") for name, button in buttons.items() if name in _CONFIRM), None)
    return None


def _may_take(intent: Intent, field: Control) -> bool:
    if intent.picks and field.role == "field":  # Of text fields, only a number box is chosen from.
        return all(_NUMBER.fullmatch(value or "") for value in (intent.text, field.value))
    return not intent.guessed or names(intent.target, field)


def _pick(turn: Turn, value: str) -> Choice | None:
    """Choose `value` where the screen lists it, or see that it is set already."""
    target, options = turn.intent.target, turn.options
    for control in options.view.controls:
        if control.role != "field" and names(target, control) and is_value(value, shown_value(control)):
            return options.ruled(DONE)
    listed = [c for c in options.touchable() if c.role not in ("field", "text") and offers(c, value)]
    if options.fields() and not (turn.intent.picks or turn.sent("tap")):
        # Beside a form, "set the title to Delete" must never be taken for the Delete button.
        listed = [control for control in listed if control.checked is not None]
    if not listed or any(names(target, field) for field in options.controls("type", "set")):
        return None
    ranking = turn.rank(listed, Intent(value, target=value, wording=value, near=target if listed[1:] else ""))
    return turn.settle(ranking, lambda c: DONE if state_of(c) else options.on(c, "tap") or BLOCKED)


def _opener(turn: Turn, fields: Ranking) -> Ranking | None:
    """The row or icon that may lead to the field, if no field that shows is likelier."""
    intent, shown = turn.intent, turn.options.fields()
    if not intent.target or intent.guessed or (intent.verb == "type" and fields.absent < ABSENT / 2):
        return None
    others = [control for control in turn.options.touchable() if control not in shown]
    target = "search" if intent.searches else intent.target
    ranking = turn.rank(
        others, replace(intent, verb="tap", said=f"tap {target}", target=target, wording=target)
    )
    control = ranking.sure
    if control and control.role != "text" and (control.role == "picker" or names(target, control)):
        return ranking
    acts = control is not None and not (DEEDS - _OPENING).isdisjoint(words(control.name))
    return None if shown or intent.picks or acts else ranking
