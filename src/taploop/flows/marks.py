"""Describing a control so that it, and no look-alike, is found again in a later run."""

from difflib import SequenceMatcher

from taploop.core.claims.subjects import Reading
from taploop.core.claims.words import terms
from taploop.core.intent import read_step
from taploop.flows.recording import Move
from taploop.flows.variables import REFERENCE, Template
from taploop.screen.survey import survey
from taploop.screen.ticks import without_digits
from taploop.screen.view import Candidate, Control, View
from taploop.screen.words import id_name

UNTITLED = "(untitled)"
MAX_UNLIKE = 6
_ALIKE = 0.6
"""The share of their letters that two names have in common, from which one may pass for the other."""


def dialog_title(view: View) -> str:
    """Empty if no dialog or menu is open."""
    if (box := survey(view.screen).dialog) is None:
        return ""
    texts = (c.name for c in view.controls if c.role == "text" and c.name and box.holds(c.bounds.centre))
    return next(texts, UNTITLED)


def describe(action: Candidate, view: View, words: str, template: Template) -> Move:
    """`words` are those of the goal that the action was chosen for."""
    text = action.text and template.text(action.text)
    control, typed = action.control, action.text or ""
    dialog = "" if action.kind in ("open_app", "home", "wait") else template.label(dialog_title(view))
    if control is None or action.kind in ("scroll", "enter"):
        return Move(action=action.kind, text=text, direction=action.direction, dialog=dialog)
    twins = [c for c in view.controls if c is not control and c != control and _same_name(c, control)]
    row = _row(control, twins, view, words)
    name = template.label(control.name, typed)
    nameless = any(set(row) <= set(_beside(twin)) and _id(twin) == _id(control) for twin in twins)
    nth = _nth(control, view) if (read_step(words).ordinal or 0) > 0 else 0
    return Move(
        action=action.kind,
        role=control.role,
        name=name,
        text=text,
        id=template.label(_id(control), typed),
        row=tuple(template.label(part, typed) for part in row),
        position=control.position if nameless else "",
        nth=nth,
        dialog=dialog,
        unlike=_look_alikes(action, view, words) if name == control.name and not nth else (),
    )


def find(move: Move, view: View) -> Candidate | None:
    """The one candidate that is this move. None if there is none, or if several could be."""
    found = [c for c in view.candidates if c.kind == move.action and c.text == move.text]
    if move.action not in ("open_app", "home", "wait") and not _same(dialog_title(view), move.dialog):
        return None
    if not move.role:
        return next((c for c in found if move.action != "scroll" or c.direction == move.direction), None)
    found = [c for c in found if c.control and _is(c.control, move)]
    found = [c for c in found if not move.nth or (c.control and _nth(c.control, view) == move.nth)]
    if len(found) > 1:
        found = [c for c in found if move.id and c.control and _id(c.control) == move.id]
    return found[0] if len(found) == 1 else None


def passes_for(control: Control, move: Move, words: str) -> bool:
    """Whether `control` is known not to be the move's, however like it a chooser may find it."""
    if not _same(control.name, move.name):
        return any(_same(control.name, name) for name in move.unlike)
    asked = _asked(words) - terms(move.name)
    return bool(asked & terms(" ".join(move.row))) and asked.isdisjoint(terms(" ".join(_beside(control))))


def _is(control: Control, move: Move) -> bool:
    ids = without_digits(_id(control)), without_digits(move.id)  # Pages number their ids anew.
    # A field's placeholder goes once it holds a text.
    named = _same(control.name, move.name) or bool(control.value and move.id and _id(control) == move.id)
    return (
        _role(control.role) == _role(move.role)
        and named
        and (ids[0] == ids[1] or not all(ids))
        and all(any(_same(part, words) for words in _beside(control)) for part in move.row)
        and move.position in ("", control.position)
    )


def _row(control: Control, twins: list[Control], view: View, words: str) -> list[str]:
    """As few of its neighbours' words as will do, since the rest may be a price or a time."""
    asked = _asked(words) - terms(control.name)
    titles = {title.name for title in Reading(view).titles}
    own = _beside(control) if twins else [p for p in _parts(control.context) if p not in titles]
    if dialog_title(view) and not twins:
        return []
    row = [part for part in own if terms(part) & asked]
    for part in own:
        left = [twin for twin in twins if set(row) <= set(_beside(twin))]
        if any(part not in _beside(twin) for twin in left):
            row.append(part)
    listed = any(target.row for target in survey(view.screen).targets if target.control == control)
    return row or own[: listed or not control.name]


def _look_alikes(action: Candidate, view: View, words: str) -> tuple[str, ...]:
    name = action.control.name if action.control else ""
    wanted = terms(name) | _asked(words)
    others = {c.control.name for c in view.candidates if c.kind == action.kind and c.control} - {name, ""}
    likeness = {other: SequenceMatcher(None, name[:80], other[:80]).ratio() for other in sorted(others)}
    alike = [other for other, ratio in likeness.items() if ratio >= _ALIKE or terms(other) & wanted]
    return tuple(sorted(alike, key=likeness.__getitem__, reverse=True)[:MAX_UNLIKE])


def _nth(control: Control, view: View) -> int:
    targets = survey(view.screen).targets
    own = next(target for target in targets if target.control == control)
    kin = [t for t in targets if t.box.scroller is own.box.scroller and t.control.role == control.role]
    return [target for target in kin if _id(target.control) == _id(control)].index(own) + 1


def _asked(words: str) -> frozenset[str]:
    """A secret's name says nothing of the screen."""
    return terms(REFERENCE.sub(" ", words))


def _beside(control: Control) -> list[str]:
    return list(dict.fromkeys(_parts(control.detail) + _parts(control.context)))


def _parts(text: str) -> list[str]:
    return [part for part in text.split(", ") if part]


def _id(control: Control) -> str:
    return id_name(control.resource_id)


def _role(role: str) -> str:
    """A tab is known as one only while some tab is selected."""
    return "button" if role == "tab" else role


def _same_name(a: Control, b: Control) -> bool:
    return _role(a.role) == _role(b.role) and _same(a.name, b.name)


def _same(a: str, b: str) -> bool:
    return a.casefold().split() == b.casefold().split()
