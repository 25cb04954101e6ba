"""Screens and results in few words, since the caller pays for each."""

from dataclasses import dataclass, field

from taploop.core.actions import ActionRecord
from taploop.core.result import Result
from taploop.screen.labels import EXTRA, line, screen_text
from taploop.screen.survey import survey
from taploop.screen.text import quoted, shortened
from taploop.screen.view import Candidate, Control, View


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    jpeg: str = field(default="", repr=False)
    """In Base64."""
    failed: bool = False


def screen(view: View) -> str:
    """The screen's text, with the id that taps a thing before its line. Other candidates follow."""
    rest, own = {c.id: c for c in view.candidates}, [line(control) for control in view.controls]
    on = {(id(c.control), c.kind): c for c in view.candidates}
    for at, control in enumerate(view.controls):
        if tap := on.get((id(control), "tap")):
            own[at] = f"{rest.pop(tap.id).id} {_tappable(own[at], control, tap)}"
            if hold := on.get((id(control), "long_press")):
                own[at] += f" (hold: {rest.pop(hold.id).id})"
    lines = [screen_text(seen := survey(view.screen), seen.scrolls, own)]
    lines += [f"{c.id} {c.label}" for c in rest.values()]
    if view.verdict:
        lines.append(f"For the goal: {_pick(view)}")
    return "\n".join(lines)


def outcome(result: Result) -> str:
    lines = [f"{result.status}: {result.reason}" if result.reason else result.status]
    if result.answer is not None:
        lines.append(f"Answer: {result.answer}")
    lines += [f"Sent {number}: {_step(step)}" for number, step in enumerate(result.actions, 1)]
    if not result.actions and "was sent" not in result.reason:
        lines.append("Nothing was sent.")
    if result.status in ("error", "out_of_budget"):
        lines.append(f"Ledger: {result.run_dir}")
    return "\n".join(lines)


def _tappable(text: str, control: Control, tap: Candidate) -> str:
    if not (control.name or control.detail or control.value):
        return tap.label.removeprefix("Tap ")  # It says where the thing is.
    if control.context and (control.position or not control.name):
        return f"{text} by {quoted(shortened(control.context, EXTRA))}"
    return text


def _pick(view: View) -> str:
    if choice := view.choice:
        return f"{choice.id} {choice.label}" + (f" ({choice.probability:.0%})" if choice.probability else "")
    return f"{view.verdict} ({view.reason})" if view.reason else str(view.verdict)


def _step(step: ActionRecord) -> str:
    """What changed is left out, since the new screen follows."""
    status = step.outcome.status
    notes = ["" if step.changed else "no change seen"] if status == "sent" else [status, step.outcome.detail]
    said = "; ".join(filter(None, notes))
    return f"{step.action.label} -> {said}" if said else step.action.label
