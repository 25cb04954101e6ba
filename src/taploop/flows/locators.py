"""Recording an action so that its control, and no look-alike, is found again in a later run."""

from difflib import SequenceMatcher

from taploop.agent.popups import dialog_title, popup_in
from taploop.core.history import GoalRecord
from taploop.core.steps import Target
from taploop.flows.recording import RecordedAction
from taploop.flows.variables import Template
from taploop.language.vocabulary import keywords
from taploop.language.words import same, stems
from taploop.screen.text import id_name
from taploop.screen.ticks import without_digits
from taploop.screen.view import Candidate, Control, View
from taploop.verify.match import match
from taploop.verify.names import opposes, qualifies
from taploop.verify.outcome import ON_THE_WAY
from taploop.verify.rows import titles

MAX_UNLIKE = 6
_ALIKE = 0.6
"""The share of their letters that two names have in common, from which one may pass for the other."""
_ANYWHERE = ("open_app", "home", "wait")


def recorded(record: GoalRecord, template: Template, *, planned: bool) -> list[RecordedAction]:
    """What a goal did. A scroll on the way to a control is kept only as a direction."""
    actions, way = list[RecordedAction](), list[RecordedAction]()
    for sent, view in zip(record.actions, record.screens, strict=True):
        action, control = sent.action, sent.action.control
        described = describe(action, view, record, template)
        if action.kind in ON_THE_WAY:
            way += [described] * (sent.changed or action.kind != "scroll")
        elif sent.outcome.status != "mismatch":
            if (
                described.position or described.nth
            ):  # A place in view means something only after the same scrolls.
                actions, way = actions + way, []
            means_state = planned or any(step.verb != "tap" for step in record.goal.steps)
            toggles = action.kind == "tap" and control and control.checked is not None and means_state
            popup = popup_in(view)
            notes = {
                "direction": next((scroll.direction for scroll in way if scroll.direction), None),
                "turns": ("off" if control.checked else "on") if control and toggles else None,
                "optional": bool(
                    popup and popup.button.key == action.key and (planned or sent is not record.actions[-1])
                ),
            }
            actions.append(described.model_copy(update=notes))
            way = []
    return actions + way * planned


def describe(action: Candidate, view: View, record: GoalRecord, template: Template) -> RecordedAction:
    control, typed = action.control, action.text or ""
    dialog = "" if action.kind in _ANYWHERE else template.label(dialog_title(view))
    text = action.text and template.text(action.text)
    if control is None or action.kind in ("scroll", "enter"):
        return RecordedAction(action=action.kind, text=text, direction=action.direction, dialog=dialog)
    twins, name = _named(control.role, control.name, view), template.label(control.name, typed)
    row = _row(control, twins, view, record)
    left = match(Target(control.name, within=row, exact=True, every=True), view, twins)
    nth = _nth(control, view) if any(step.target.nth > 0 for step in record.goal.steps) else 0
    return RecordedAction(
        action=action.kind,
        role=control.role,
        name=name,
        text=text,
        id=template.label(_id(control), typed),
        row=tuple(template.label(part, typed) for part in row),
        position=control.position if sum(_id(twin) == _id(control) for twin in left) > 1 else "",
        nth=nth,
        dialog=dialog,
        unlike=_look_alikes(action, view, record.goal.text) if name == control.name and not nth else (),
    )


def find(action: RecordedAction, view: View) -> Candidate | None:
    """The one candidate that is this action. None if there is none, or if several could be."""
    offered = [c for c in view.candidates if c.kind == action.action and c.text == action.text]
    if action.action not in _ANYWHERE and not same(dialog_title(view), action.dialog):
        return None
    if not action.role:
        return next(
            (c for c in offered if action.action != "scroll" or c.direction == action.direction), None
        )
    twins = _named(action.role, action.name, view)
    found = match(Target(action.name, within=action.row, exact=True, every=True), view, twins)
    if not twins and action.id:  # A field's placeholder goes once it holds a text.
        found = [control for control in view.inputs() if control.value and _id(control) == action.id]
    # Pages number their ids anew.
    found = [
        c for c in found if not (_id(c) and action.id) or without_digits(_id(c)) == without_digits(action.id)
    ]
    found = [
        c
        for c in found
        if action.position in ("", c.position) and action.nth in (0, action.nth and _nth(c, view))
    ]
    found = [c for c in found if _id(c) == action.id] if len(found) > 1 else found
    return next((c for c in offered if len(found) == 1 and c.control == found[0]), None)


def passes_for(control: Control, lost: RecordedAction, view: View) -> bool:
    """Whether `control` is known not to be the lost one under a new name."""
    if same(control.name, lost.name):
        return (
            not match(Target(control.name, within=lost.row, exact=True, every=True), view, [control])
            and not lost.nth
        )
    stood_beside = any(same(control.name, name) for name in lost.unlike)
    return stood_beside or opposes(lost.name, control.name) or qualifies(lost.name, control.name, "", False)


def _named(role: str, name: str, view: View) -> list[Control]:
    """A tab is known as one only while some tab is selected."""
    roles = ("tab", "button") if role in ("tab", "button") else (role,)
    return [control for control in view.controls if control.role in roles and same(control.name, name)]


def _row(control: Control, twins: list[Control], view: View, record: GoalRecord) -> tuple[str, ...]:
    """The row that the step names, or else the first words that tell the control from its twins."""
    alone = len(twins) == 1
    asked = [
        row
        for step in record.goal.steps
        for each in (step.target, *step.target.readings)
        for row in each.within
    ]
    parts = [part for text in (control.detail, control.context) for part in text.split(", ") if part]
    said, headings = (
        set(keywords(record.goal.text)) - set(stems(control.name)),
        [t.name for t in titles(view)],
    )
    spoken = [part for part in parts if said.intersection(stems(part)) and not (alone and part in headings)]
    for row in (*asked, *spoken, *(() if alone and control.name else parts)):
        if not same(row, control.name) and match(
            Target(control.name, within=(row,), exact=True, every=True), view, twins
        ) == [control]:
            return (row,)
    return ()


def _look_alikes(action: Candidate, view: View, words: str) -> tuple[str, ...]:
    name = action.control.name if action.control else ""
    wanted = set(keywords(f"{name} {words}"))
    others = {c.control.name for c in view.candidates if c.kind == action.kind and c.control} - {name, ""}
    likeness = {other: SequenceMatcher(None, name[:80], other[:80]).ratio() for other in sorted(others)}
    alike = [
        other for other, ratio in likeness.items() if ratio >= _ALIKE or wanted.intersection(stems(other))
    ]
    return tuple(sorted(alike, key=likeness.__getitem__, reverse=True)[:MAX_UNLIKE])


def _nth(control: Control, view: View) -> int:
    kin = (
        c
        for c in view.controls
        if (c.role, _id(c), len(c.path)) == (control.role, _id(control), len(control.path))
    )
    return [*kin, control].index(control) + 1


def _id(control: Control) -> str:
    return id_name(control.resource_id)
