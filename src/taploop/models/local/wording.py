"""What the encoder is given to read."""

from taploop.core.steps import ENTERING, Step
from taploop.screen.view import Control


def of_step(step: Step) -> str:
    """A text to type says nothing about its field."""
    return step.target.phrase if step.verb in ENTERING else step.said


def of_control(control: Control) -> str:
    role = "" if control.role in ("button", "text", "image") else f"{control.role}: "
    detail = "" if control.detail == control.context else control.detail  # It may be only a neighbour's.
    return role + " | ".join(filter(None, (control.name[:80], detail[:50])))
