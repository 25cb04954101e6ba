"""Claims that a control is on, selected, enabled, focused or empty."""

from taploop.core.claims.evidence import UNSURE, Evidence, Judgement, agreed
from taploop.core.claims.statements import Claim, State
from taploop.core.claims.subjects import ROLES, Reading
from taploop.core.claims.words import plain, same, segments, terms
from taploop.screen.view import Control

NAMES: dict[State, tuple[str, str]] = {
    "on": ("off", "on"),
    "selected": ("unselected", "selected"),
    "usable": ("greyed out", "usable"),
    "focused": ("unfocused", "focused"),
    "empty": ("filled", "empty"),
}
_WRITTEN = dict.fromkeys(("on", "enabled", "已开启", "オン"), True) | dict.fromkeys(
    ("off", "disabled", "已关闭", "オフ"), False
)
# "Save is enabled" speaks of the button. "Bluetooth is enabled" does not speak of the row that leads to it.
_COMMANDS = terms(
    "ok save send submit next continue done sign log login register confirm apply add create delete "
    "cancel end call run start stop pay buy checkout finish post undo redo reset"
)


def judge_state(claim: Claim, reading: Reading) -> Judgement:
    found = reading.named(claim.subject)
    verdict = agreed(_state(claim, control, reading) for control in found)
    if verdict.holds is None and claim.state == "selected" and not claim.negated:
        for control in reading.controls:
            if control.role == "picker" and control.value and same(control.value, claim.subject):
                return Judgement(True, (Evidence(control.name, value=control.value),))
    return verdict


def is_on(control: Control, reading: Reading) -> bool | None:
    """By its own mark, by a line that says "Off", or by the one nameless switch of its row."""
    if control.checked is not None:
        return control.checked
    lines = [*segments(control.name)[1:], *segments(control.detail), control.value or ""]
    if len(written := {_WRITTEN[line] for line in map(plain, lines) if line in _WRITTEN}) == 1:
        return written.pop()
    mark = reading.row_mark(control)
    return mark.checked if mark else None


def _state(claim: Claim, control: Control, reading: Reading) -> Judgement:
    state = _meaning(claim, control, reading) if claim.state == "enabled" else claim.state
    holds = _has(state, control, reading)
    if state is None or holds is None:
        return UNSURE
    return Judgement(holds, (Evidence(control.name, NAMES[state][holds], row=reading.row(control)),))


def _meaning(claim: Claim, control: Control, reading: Reading) -> State | None:
    """What "enabled" means of this control."""
    on = is_on(control, reading)
    if on is not None:
        return None if on and not control.enabled else "on"
    a_control = terms(claim.subject) & ROLES.keys() or control.role == "field"
    a_command = control.role == "button" and terms(control.name.split(" ")[0]) & _COMMANDS
    return "usable" if a_control or a_command or not control.enabled else None


def _has(state: State | None, control: Control, reading: Reading) -> bool | None:
    match state:
        case "on":
            return is_on(control, reading)
        case "selected" if control.checked is not None:
            return control.checked
        case "selected" if control.selected:
            return True
        case "selected" if any(c.selected and c.role == control.role for c in reading.beside(control)):
            return False  # Many apps mark no selection at all, so only a marked neighbour tells.
        case "usable" if control.role != "text" or not control.enabled:
            return control.enabled
        case "focused" if control.role == "field" and any(c.focused for c in reading.controls):
            return control.focused
        case "empty" if control.role == "field" and not control.password and control.value is not None:
            return not control.value.strip()
    return None
