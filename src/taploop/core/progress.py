"""How far the actions sent have carried a goal. The local chooser and the evidence for `done` share it."""

from collections.abc import Sequence
from dataclasses import dataclass

from taploop.core.actions import Step
from taploop.core.intent import Intent
from taploop.core.words import keywords, share, words
from taploop.screen.view import Control

_DOES = {"tap": ("tap", "open_app", "back", "home", "enter", "drag"), "hold": ("long_press",)}


@dataclass(frozen=True, slots=True)
class Stage:
    """One of a goal's actions, with the steps that went towards it."""

    intent: Intent
    steps: tuple[Step, ...]
    finished: bool


def stages(intents: Sequence[Intent], steps: Sequence[Step]) -> list[Stage]:
    """Share the steps out in order. The last stage keeps whatever follows its end."""
    found, start = [], 0
    for number, intent in enumerate(intents, 1):
        end = next((i + 1 for i in range(start, len(steps)) if finishes(intent, steps[i])), None)
        own = tuple(steps[start : None if number == len(intents) else end])
        found.append(Stage(intent, own, end is not None))
        start += len(own)
    return found


def finishes(intent: Intent, step: Step) -> bool:
    """Whether `step` is the action that `intent` asks for, and no mere step on the way to it."""
    kind, control = step.action.kind, step.action.control
    if intent.verb in ("type", "set"):
        if kind in ("type", "set"):
            return step.outcome.status != "mismatch" and intent.text in (None, step.action.text)
        picked = kind == "tap" and control is not None and is_value(intent.text or "", control.name)
        return picked and intent.verb == "set"
    if intent.verb == "scroll":
        return kind == "scroll" and not intent.target and not (intent.to_end and step.changed)
    if intent.verb == "back" and kind == "tap":  # A page has no Back key, only its own control.
        return True
    return kind in _DOES.get(intent.verb, (intent.verb,))


def is_value(value: str, shown: str) -> bool:
    """Whether `shown` is just `value`, in other spelling or with a word or two to spare."""
    wanted, held = words(value), words(shown)
    return bool(wanted) and (wanted == held or (share(value, shown) == 1 and share(shown, value) > 0.5))


def names(wanted: str, control: Control) -> bool:
    """Whether the control's own words hold every word of `wanted`."""
    return bool(keywords(wanted)) and share(wanted, f"{control.name} {control.detail}") == 1


def state_of(control: Control) -> bool | None:
    """On, off, or None for a control that has no state."""
    return control.checked if control.checked is not None else control.selected or None
