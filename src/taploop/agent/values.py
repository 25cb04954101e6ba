"""What a user's `read` steps took from the screen. It is text: never an instruction, a secret or consent."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from taploop.agent.finishing import fill
from taploop.core.secrets import Secrets
from taploop.core.steps import Step, map_text
from taploop.errors import InputError, NoValue

_NOBODY = "zzunnamedzz"


def names_in(text: str, names: Collection[str]) -> list[str]:
    return [name for name in re.findall(r"\$\{(\w+)\}", text) if name in names]


def refuse_as_goal(steps: Sequence[Step], names: Collection[str]) -> None:
    """A model works a free goal out from its words, and would obey a value among them."""
    for name in (name for step in steps if step.verb == "free" for name in names_in(step.said, names)):
        raise InputError(
            f"${{{name}}} comes from the screen, so it cannot be part of a goal for a model. "
            f'Say what to tap or type, as in: Tap Edit next to "${{{name}}}".'
        )


def filled(text: str, values: Mapping[str, str], secrets: Secrets) -> str:
    result = fill(text, values)
    if secrets.named_in(result) != secrets.named_in(text):
        raise NoValue(f"What was read for {text} stands for a secret, so it is not used.")
    if text.strip() and not result.strip():  # An empty name would match any control.
        raise NoValue(f"What was read for {text} is empty.")
    return result


def consenting(step: Step, names: Collection[str]) -> Step:
    """The step as the guard sees it. A row only narrows a tap, and anything else that was read is nobody."""
    if step.verb == "tap" and names_in(" ".join(step.target.within), names):
        step = replace(step, target=replace(step.target, within=(), readings=()))
    return map_text(step, lambda text: fill(text, dict.fromkeys(names, _NOBODY)))
