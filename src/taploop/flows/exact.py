"""The checks that code makes alone: a text, its absence, a field's value, a switch's state."""

import unicodedata
from dataclasses import dataclass

from taploop.core.claims.states import is_on
from taploop.core.claims.subjects import Reading
from taploop.core.claims.values import shown_by
from taploop.core.claims.words import has, plain
from taploop.flows.flow import FlowStep
from taploop.flows.source import suggestion
from taploop.screen.survey import survey
from taploop.screen.view import Control, View
from taploop.screen.words import id_name


@dataclass(frozen=True, slots=True)
class Fault:
    reason: str
    missing: bool = False
    """What the check speaks of is not in view, so scrolling may yet bring it."""


def fault(step: FlowStep, view: View) -> Fault | None:
    """Why the screen fails the check, if it does."""
    if step.kind == "see":
        if shows(view, step.words):
            return None
        return Fault(
            f'"{step.words}" is not on the screen.{_nearest(step.words, _texts(view))}', missing=True
        )
    if step.kind == "not_see":
        if not Reading(view).legible:
            return Fault("The screen is blank or still loading, so it shows nothing either way.")
        return Fault(f'"{step.words}" is on the screen.') if shows(view, step.words) else None
    return _state_fault(step, Reading(view))


def shows(view: View, text: str) -> bool:
    """Whole words in any case: 5 is not in 15 or 1.5."""
    seen = " ".join(_texts(view))
    return _squeezed(text) in _squeezed(seen) and has(seen, text)


def _state_fault(step: FlowStep, reading: Reading) -> Fault | None:
    def state(control: Control) -> str | None:
        if step.kind == "switch":
            return {True: "on", False: "off", None: None}[is_on(control, reading)]
        if control.value is not None or control.password:
            return control.value
        return ", ".join(shown_by(control, reading)) or None

    able = [control for control in reading.controls if control.password or state(control) is not None]
    found = reading.named(step.words, able) or [c for c in able if id_name(c.resource_id) == step.words]
    found = [c for c in found if c.value is not None or c.checked is not None] or found
    subject = f'{step.kind} "{step.words}"'
    if not found:
        return Fault(f"There is no {subject}.{_nearest(step.words, [c.name for c in able])}", missing=True)
    if any(control.password for control in found):
        return Fault(f"The {subject} is masked, so it cannot be read.")
    states = {unicodedata.normalize("NFC", state(control) or "") for control in found}
    if len(states) > 1:
        return Fault(f"There is more than one {subject}, and they differ. Add words of its row to the name.")
    held, wanted = states.pop(), unicodedata.normalize("NFC", step.value)
    if wanted in held if step.partial else wanted == held:
        return None
    return Fault(f"The {subject} is {held}." if step.kind == "switch" else f'The {subject} holds "{held}".')


def _texts(view: View) -> list[str]:
    """A name that was guessed from an id is not on the screen."""
    targets = survey(view.screen).targets
    texts = (("" if t.guessed else t.control.name, t.control.detail, t.control.value) for t in targets)
    return [text for own in texts for text in own if text]


def _nearest(text: str, texts: list[str]) -> str:
    return suggestion(text, texts).replace("Did you mean", "The nearest is").replace("`?", "`.")


def _squeezed(text: str) -> str:
    return "".join(plain(text).split())
