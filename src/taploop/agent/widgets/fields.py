"""Typing a value: into one field, or into the boxes of a code."""

from taploop.agent.locate import act_on
from taploop.agent.search import Blocked, GoalState, Moves, send
from taploop.agent.widgets.opened import again, fresh, mismatched, tap
from taploop.core.steps import Step
from taploop.language.vocabulary import says
from taploop.language.words import same, stems
from taploop.screen import gestures
from taploop.screen.text import id_words
from taploop.screen.view import Control
from taploop.verify.names import fits
from taploop.verify.widgets import Widget

ATTEMPTS = 2
"""Text that does not read back is typed once more."""


def fill(state: GoalState, step: Step, field: Control) -> Moves[None]:
    if step.value is None:
        yield from act_on(state, field, "tap")
        raise Blocked("The step does not say what to type; put the text in quotes.")
    for _ in range(ATTEMPTS + 2):
        offered = [c.text or "" for c in state.view.offered("set") if c.control == field]
        texts = [t for t in offered if same(t, step.value)] or [t for t in offered if fits(step.value, t)]
        text = texts[0] if len(texts) == 1 else step.value
        tapped = any(r.action.kind == "tap" and r.action.control == field for r in state.actions)
        closed = field.role == "field" and not (field.focused or state.view.on(field, "type", text=text))
        unfocused = closed and (field.enabled or not tapped)
        sent = yield from act_on(state, field, *(("tap",) if unfocused else ("type", "set")), text=text)
        failures = [record for record in state.actions if record.outcome.status == "mismatch"]
        if len(failures) >= (ATTEMPTS if field.role == "field" else 1):
            raise Blocked(f"The value did not read back: {failures[-1]}")
        if sent and not unfocused and not mismatched(state):
            return
        twins = [c for c in state.view.inputs() if (c.name, c.position) == (field.name, field.position)]
        if not (twins := twins or [c for c in state.view.inputs() if c.bounds == field.bounds]):
            break
        field = twins[0]
    raise Blocked(f"{field} did not take the value.")


def is_for(purpose: str, control: Control) -> bool:
    own = f"{control.name} {control.detail} {id_words(control.resource_id)}".replace("🔍", "search ")
    return says(own, stems(purpose)[0], purpose)


def enter_code(state: GoalState, widget: Widget, code: str) -> Moves[str]:
    """A character for each box. A secret is only known when it is sent, so the first box gets all of it."""
    secret, count = "${" in code, len(widget.boxes)
    letters = [code] if secret else [letter for letter in code if letter not in " -"]
    if not secret and len(letters) != count:
        raise Blocked(f"{widget.subject} has {count} boxes, and the text has {len(letters)} characters.")
    for at, letter in enumerate(letters):
        while len(boxes := again(state, widget).boxes) == count and boxes[at].value != letter:
            if (yield from write(state, boxes[at], letter)):
                break
        if len(boxes) != count:
            raise Blocked(f"The boxes of {widget.subject} went before the code was complete.")
    now = again(state, widget)
    if not now.boxes and state.actions[-1].changed:
        return "the screen answered the last box"
    if all(box.value for box in now.boxes) if secret or now.value is None else now.value == "".join(letters):
        return "the boxes took the code"
    raise Blocked(f"The boxes of {widget.subject} did not take the code.")


def key_in(state: GoalState, widget: Widget, code: str) -> Moves[str]:
    """For cells that are only drawn: on the keypad that a tap brings up, or else as keys."""
    before = state.view
    yield from tap(state, widget.usable[0])
    for letter in code:
        shown = again(state, widget).parts
        keys = [c for c in fresh(before, state.view) if c.name == letter and c not in shown]
        yield from tap(state, keys[-1]) if keys else send(state, gestures.key(letter))
        if not state.actions[-1].changed and again(state, widget).parts == shown:
            raise Blocked(f"{widget.subject} did not take the text.")
    cells = [c for c in again(state, widget).parts if not c.guessed and c != widget.subject]
    if cells and not same(code, "".join(c.name for c in cells)) and any(c.name.isalnum() for c in cells):
        raise Blocked(f"{widget.subject} shows something else than was typed.")
    return "the cells took the code"


def write(state: GoalState, field: Control, text: str) -> Moves[bool]:
    """Type any text, also one that the goal does not hold, and leave the reading to the caller."""
    if not field.enabled:
        raise Blocked(f"{field} is disabled.")
    return (yield from send(state, gestures.typing(state.view, field, text)))
