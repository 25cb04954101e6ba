"""One goal of a planner's reply: plain words, a typed step, or a target that only the picture shows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product
from typing import Annotated, Any

from pydantic import StringConstraints

from taploop.core.goals import Briefing, Goal
from taploop.core.steps import ENTERING, Step, Target
from taploop.errors import InputError
from taploop.language.schema import read_typed
from taploop.language.steps import aimed
from taploop.language.vocabulary import entry
from taploop.models.replies import Lenient, Texts, validated
from taploop.models.service import BadReply
from taploop.screen.labels import POINTER
from taploop.screen.see import tree_only
from taploop.screen.view import Candidate, Kind

MAX_GUESSES = 6
_WORDS = {
    "press": "Press {value}",
    "tap": "Tap {target}",
    "long_press": "Long press {target}",
    "double_tap": "Double-tap {target}",
    "type": 'Type "{value}" into {target}',
    "set": 'Set {target} to "{value}"',
    "turn": "Turn {value} {target}",
    "swipe": "Swipe {value} on {target}",
    "drag": "Drag {target} to {drop}",
    "pinch": "Pinch {value} on {target}",
    "read": "Read {target} as {value}",
}


class Worded(Lenient):
    goal: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    texts: Texts = ()
    expect: str = ""
    action: str = ""
    target: str = ""
    drop: str = ""


def read_goals(data: Any, briefing: Briefing) -> tuple[Goal, ...]:
    if data == "resume":
        return briefing.dropped
    if not isinstance(data, dict) or "goal" in data:
        return (_in_words(worded(data), briefing),)
    spelling = {key: value for key, value in data.items() if value is not None}
    expect, optional = str(spelling.pop("expect", "") or ""), spelling.pop("optional", None) is True
    goal = Goal.of(replace(_typed(spelling, briefing), author="model"))
    return (replace(goal, expect=expect, typed=True, optional=optional),)


def worded(data: Any) -> Worded:
    return validated({"goal": data} if isinstance(data, str) else data, Worded)


def visual(kind: Kind, target: str, *, drop: str = "", text: str | None = None) -> Candidate:
    """An action whose point the grounder has yet to find."""
    verb = f'Type "{text}" into' if kind == "type" else kind.replace("_", " ").capitalize()
    label = f"{verb} {target} to {drop}" if drop else f"{verb} {target}"
    return Candidate("visual", kind, label, text=text, key=label)


def _in_words(goal: Worded, briefing: Briefing) -> Goal:
    target, drop = goal.target.strip(), goal.drop.strip()
    if not (target and briefing.can_ground):
        return Goal(goal.goal, goal.texts, goal.expect)
    match goal.action or ("drag" if drop else "tap"):
        case "tap" | "long_press" as kind:
            return Goal(goal.goal, goal.texts, goal.expect, visual(kind, target), target)
        case "drag" if drop:
            return Goal(goal.goal, goal.texts, goal.expect, visual("drag", target, drop=drop), target, drop)
    raise BadReply('a goal with a "target" needs the "action" tap, long_press, or drag with a "drop"')


def _typed(spelling: dict[str, Any], briefing: Briefing) -> Step:
    if len(guesses := list(islice(_guesses(spelling), MAX_GUESSES))) > 1:
        first, *others = (_typed(guess, briefing) for guess in guesses)
        targets = tuple(each for step in (first, *others) for each in (*step.target.readings, step.target))
        return _at(first, replace(first.target, readings=targets), first.drop)
    spelling = guesses[0]
    match spelling:
        case {"keep": "screen"}:
            return Step("keep", "Keep the text of the screen", value="screen")
        case {"keep": "all"}:
            return Step("keep", "Keep the text of all", value="all")
        case {"zoom": str(name)}:
            return Step("zoom", "Zoom", Target() if name == "all" else _resolved(Target(name), briefing))
    try:
        step = read_typed(spelling)
    except InputError as error:
        raise BadReply(f"a goal was not a step: {error}") from None
    if step.verb in ENTERING:  # A widget's stars and arrows are known by having no names.
        briefing = replace(briefing, view=tree_only(briefing.view))
    return _at(step, _resolved(step.target, briefing), step.drop and _resolved(step.drop, briefing))


def _guesses(spelling: Any) -> Iterator[Any]:
    """A list of guesses may stand for any name, the likeliest first."""
    if isinstance(spelling, dict):
        choices = (islice(_guesses(value), MAX_GUESSES) for value in spelling.values())
        yield from (dict(zip(spelling, values, strict=True)) for values in product(*choices))
    elif isinstance(spelling, list) and spelling:
        yield from chain.from_iterable(map(_guesses, spelling))
    else:
        yield spelling


def _at(step: Step, target: Target, drop: Target | None) -> Step:
    """In plain words, as history and replay files show it."""
    said = step.said
    if step.verb in _WORDS:
        said = _WORDS[step.verb].format(target=target, value=step.value, drop=drop)
        said = said.removesuffix(" into the control")
    return aimed(replace(step, drop=drop), target, said=said)


def _resolved(target: Target, briefing: Briefing) -> Target:
    """An id means that very control. A name may be a guess at a screen to come, so it need not be exact."""
    view = briefing.view
    if not (pointer := re.fullmatch(rf"{POINTER}(\d+)", target.text or target.id)):
        guess, kind = replace(target, exact=False, guess=briefing.task), target.text.lower()
        if target.within and kind in entry("roles"):  # As in {"text": "switch", "in": "Wi-Fi"}.
            return replace(guess, readings=(guess, replace(guess, text="", phrase="", role=kind)))
        return guess
    if not 0 < int(pointer[1]) <= len(view.controls):
        raise BadReply(f"{pointer[0]} is not on the present screen")
    control = view.controls[int(pointer[1]) - 1]
    row = tuple(control.context.split(", ")[:1]) if control.position and control.item is not None else ()
    return Target(control.name, within=row, exact=True, named=True, phrase=control.name, pointed=control)
