"""One goal of a planner's reply: plain words, a typed step, or a target that only the picture shows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product
from typing import Annotated, Any

from pydantic import StringConstraints

from taploop.core.goals import Briefing, Goal
from taploop.core.steps import ENTERING, Free, Step, Target
from taploop.errors import InputError
from taploop.language.schema import read_typed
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
    spelling = {
        key: value for key, value in data.items() if key not in ("expect", "optional") and value is not None
    }
    step = replace(_typed(spelling, briefing), author="model")
    return (
        replace(
            Goal.of(step),
            expect=str(data.get("expect") or ""),
            typed=True,
            optional=data.get("optional") is True,
        ),
    )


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
        case {"keep": "screen" | "all" as extent}:
            return Step(
                "keep", f"Keep the text of {'the screen' if extent == 'screen' else 'all'}", value=extent
            )
        case {"zoom": str(name)}:
            return Step("zoom", "Zoom", Target() if name == "all" else _aimed(Target(name), briefing))
    try:
        step = read_typed(spelling)
    except InputError as error:
        raise BadReply(f"a goal was not a step: {error}") from None
    if step.verb in ENTERING:  # A widget's stars and arrows are known by having no names.
        briefing = replace(briefing, view=tree_only(briefing.view))
    return _at(step, _aimed(step.target, briefing), step.drop and _aimed(step.drop, briefing))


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
    said = _WORDS.get(step.verb, step.said).format(target=target, value=step.value, drop=drop)
    said = said.removesuffix(" into the control") if step.verb in _WORDS else step.said
    expect = tuple(c if isinstance(c, Free) else replace(c, target=target, said=said) for c in step.expect)
    return replace(step, said=said, target=target, drop=drop, expect=expect)


def _aimed(target: Target, briefing: Briefing) -> Target:
    """An id means that very control. A name may be a guess at a screen to come, so it need not be exact."""
    view = briefing.view
    if not (pointer := re.fullmatch(rf"{POINTER}(\d+)", target.text or target.id)):
        guess, kind = replace(target, exact=False, guess=briefing.task), target.text.lower()
        # {"text": "switch", "in": "Wi-Fi"} names a kind of control.
        of_kind = replace(guess, text="", phrase="", role=kind)
        return (
            replace(guess, readings=(guess, of_kind)) if target.within and kind in entry("roles") else guess
        )
    if not 0 < int(pointer[1]) <= len(view.controls):
        raise BadReply(f"{pointer[0]} is not on the present screen")
    control = view.controls[int(pointer[1]) - 1]
    row = tuple(control.context.split(", ")[:1]) if control.position and control.item is not None else ()
    return Target(control.name, within=row, exact=True, named=True, phrase=control.name, pointed=control)
