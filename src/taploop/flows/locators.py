"""Recording an action so that its control, and no look-alike, is found again in a later run."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from taploop.agent.gestures import gesture
from taploop.agent.popups import dialog_title, popup_in
from taploop.core.goals import Goal
from taploop.core.history import GoalRecord
from taploop.core.steps import Step, Target, Value
from taploop.flows.recording import WIDGET, RecordedAction
from taploop.flows.variables import Template
from taploop.language.vocabulary import keywords
from taploop.language.words import occurrences, same, stems
from taploop.screen.gestures import GESTURES, key
from taploop.screen.text import id_name
from taploop.screen.ticks import without_digits
from taploop.screen.view import Candidate, Control, View
from taploop.verify.match import match, match_partly
from taploop.verify.names import opposes, qualifies, without_count
from taploop.verify.outcome import ON_THE_WAY
from taploop.verify.rows import titles

MAX_UNLIKE = 6
_ALIKE = 0.6
"""The share of their letters that two names have in common, from which one may pass for the other."""
_ANYWHERE = ("open_app", "home", "wait")


def recorded(record: GoalRecord, template: Template, *, planned: bool) -> tuple[RecordedAction, ...]:
    """What a goal did. A scroll on the way to a control is kept only as a direction."""
    actions, way = list[RecordedAction](), list[RecordedAction]()
    means_state = planned or any(step.verb != "tap" for step in record.goal.steps)
    for at in range(len(record.actions) + 1):
        for setting in (each for each in record.settings if each.actions.start == at):
            direction, way = next((scroll.direction for scroll in way if scroll.direction), None), []
            actions.append(replace(_of_setting(setting.step, template), direction=direction))
        if at == len(record.actions) or any(at in setting.actions for setting in record.settings):
            continue
        sent, view = record.actions[at], record.screens[at]
        action = describe(sent.action, view, record.goal, template)
        if action.action in ON_THE_WAY:
            if sent.changed or action.action != "scroll":
                way.append(action)
        elif sent.outcome.status != "mismatch" and not sent.action.unfolds:  # It may be open next time.
            if action.placed:  # A place in view means something only after the same scrolls.
                actions, way = actions + way, []
            if means_state and (switch := toggled(sent.action)):
                action = replace(action, turns="off" if switch.checked else "on")
            popup, incidental = popup_in(view), planned or sent is not record.actions[-1]
            if incidental and popup and popup.button.key == sent.action.key:
                action = replace(action, optional=True)
            direction = next((scroll.direction for scroll in way if scroll.direction), None)
            actions.append(replace(action, direction=direction))
            way = []
    return tuple(actions + way if planned else actions)


def _of_setting(step: Step, template: Template) -> RecordedAction:
    target, value = step.target, step.value or ""
    return RecordedAction(
        action="set",
        role=WIDGET,
        name=template.label(target.text, value),
        text=template.text(value),
        turns="on" if step.verb == "select" else None,
        id=template.label(target.id, value),
        row=tuple(template.label(row, value) for row in target.within),
        nth=target.nth,
    )


def as_step(action: RecordedAction) -> Step:
    """The `set` that a widget's recording stands for."""
    target = Target(action.name, action.id, within=action.row, nth=action.nth, named=True, phrase=action.name)
    value, said = action.text or "", f"Set {action.name} to {action.text}"
    return Step("select" if action.turns else "set", said, target, value, (Value(target, value, said=said),))


def toggled(action: Candidate) -> Control | None:
    """The switch, checkbox or radio button that an action taps."""
    control = action.control
    return control if action.kind == "tap" and control and control.checked is not None else None


def describe(action: Candidate, view: View, goal: Goal, template: Template) -> RecordedAction:
    control, typed = action.control, action.text or ""
    dialog = "" if action.kind in _ANYWHERE else template.label(dialog_title(view))
    text = action.text and template.text(action.text)
    if control is None or action.kind in ("scroll", "enter"):
        return RecordedAction(action=action.kind, text=text, direction=action.direction, dialog=dialog)
    # A count that the step does not mention, as in "Inbox (3)", changes from run to run.
    called = control.name if occurrences(control.name, goal.text) else without_count(control.name)
    twins, name = _named(control.role, called, view), template.label(called, typed)
    row = _row(control, twins, view, goal)
    same_id = [twin for twin in _in_row(row, twins, view) if _id(twin) == _id(control)]
    asked = next((step.target.nth for step in goal.steps if step.target.nth), 0)
    nth = _nth(control, view, asked)
    return RecordedAction(
        action=action.kind,
        role=control.role,
        name=name,
        pixels=control.pixels,
        text=text,
        id=template.label(_id(control), typed),
        row=tuple(template.label(part, typed) for part in row),
        position=control.position if len(same_id) > 1 else "",
        nth=nth,
        dialog=dialog,
        side=action.direction,
        drop_row=tuple(template.label(row, typed) for row in _drop_row(action, goal)),
        unlike=_look_alikes(action, view, goal.text) if name == called and not nth else (),
    )


def find(action: RecordedAction, view: View) -> Candidate | None:
    """The one candidate that is this action. None if there is none, or if several could be."""
    offered = [c for c in view.offered(action.action) if c.text == action.text]
    if action.action not in _ANYWHERE and not same(dialog_title(view), action.dialog):
        return None
    if action.action == "key":
        return key(action.text or "")
    if not action.role and action.action not in GESTURES:
        return next((c for c in offered if c.kind != "scroll" or c.direction == action.direction), None)
    found: Sequence[Control | None] = controls(action, view) if action.role else [None]
    if action.action in GESTURES and len(found) == 1:
        drop = Target(action.text or "", exact=True, within=action.drop_row)
        return gesture(action.action, found[0], view, action.text or "", drop, action.side)
    return next((c for c in offered if [c.control] == found), None)


def controls(action: RecordedAction, view: View) -> list[Control]:
    """Those that could be the action's control."""

    def fits(control: Control) -> bool:
        # Pages number their ids anew, and write a variable's value in their own case.
        ids = {without_digits(each).casefold() for each in (_id(control), action.id) if each}
        in_place = action.position in ("", control.position) and action.nth == _nth(control, view, action.nth)
        # An id that was made of classes holds in whatever order the page lists them.
        reordered = set(action.id.split("_")) <= set(re.split(r"[\s_]", control.markup.classes))
        return (len(ids) <= 1 or reordered) and in_place

    twins = _named(action.role, action.name, view)
    if not twins and action.id:  # A field's placeholder goes once it holds a text.
        twins = [control for control in view.inputs() if control.value and _id(control) == action.id]
    found = list(filter(fits, _in_row(action.row, twins, view)))
    return [control for control in found if _id(control) == action.id] if len(found) > 1 else found


def rules_out(lost: RecordedAction | None, control: Control | None, view: View) -> bool:
    """Whether `control` is known not to be the lost one under a new name."""
    if not (lost and control):
        return False
    if same(control.name, lost.name):
        return not (lost.nth or _in_row(lost.row, [control], view))
    stood_beside = any(same(control.name, name) for name in lost.unlike)
    return stood_beside or opposes(lost.name, control.name) or qualifies(lost.name, control.name, "", False)


def _named(role: str, name: str, view: View) -> list[Control]:
    """A tab is known as one only while some tab is selected."""
    roles = ("tab", "button") if role in ("tab", "button") else (role,)
    kin = [control for control in dict.fromkeys((*view.controls, *view.touchable())) if control.role in roles]
    return [c for c in kin if same(c.name, name)] or [c for c in kin if same(without_count(c.name), name)]


def _in_row(row: tuple[str, ...], twins: Sequence[Control], view: View) -> list[Control]:
    target = Target(twins[0].name if twins else "", within=row, exact=True, every=True)
    return match(target, view, twins) or match_partly(target, view, twins)


def _row(control: Control, twins: list[Control], view: View, goal: Goal) -> tuple[str, ...]:
    """The row that the step names, or else the first words that tell the control from its twins."""
    targets = [each for step in goal.steps for each in (step.target, *step.target.readings)]
    asked = [row for target in targets for row in target.within]
    beside = [part for text in (control.detail, control.context) for part in text.split(", ") if part]
    said = set(keywords(goal.text)) - set(stems(control.name))
    alone, headings = len(twins) == 1, [title.name for title in titles(view)]
    spoken = [part for part in beside if said.intersection(stems(part)) and not (alone and part in headings)]
    for row in asked + spoken + ([] if alone and control.name else beside):
        if not same(row, control.name) and _in_row((row,), twins, view) == [control]:
            return (row,)
    return ()


def _drop_row(action: Candidate, goal: Goal) -> tuple[str, ...]:
    return next((step.drop.within for step in goal.steps if step.drop and action.kind == "drag"), ())


def _look_alikes(action: Candidate, view: View, words: str) -> tuple[str, ...]:
    name = action.control.name if action.control else ""
    wanted = set(keywords(f"{name} {words}"))
    others = {c.control.name for c in view.offered(action.kind) if c.control} - {name, ""}
    likeness = {other: SequenceMatcher(None, name[:80], other[:80]).ratio() for other in sorted(others)}
    alike = [other for other in likeness if likeness[other] >= _ALIKE or wanted.intersection(stems(other))]
    return tuple(sorted(alike, key=likeness.__getitem__, reverse=True)[:MAX_UNLIKE])


def _nth(control: Control, view: View, like: int) -> int:
    """Its place among the things of its kind, counted as `like` is: from 1, back from -1, or not at all."""
    kind = (control.role, _id(control), len(control.path))
    kin = [c for c in view.controls if (c.role, _id(c), len(c.path)) == kind]
    if not like or control not in kin:
        return 0
    return kin.index(control) + 1 if like > 0 else kin.index(control) - len(kin)


def _id(control: Control) -> str:
    return id_name(control.resource_id)
