"""Who or what an act is done to. Only places that the app itself fills are read, never a message."""

import re
from collections.abc import Sequence
from itertools import takewhile

from taploop.core.actions import ActionRecord
from taploop.guard.risks import Risk, past_act
from taploop.guard.scene import Scene, id_words, is_filled, is_phone_number, words_of
from taploop.language.clauses import Quoted
from taploop.language.consent import naming
from taploop.language.vocabulary import acts, fold, listed
from taploop.screen.ticks import has_clock, without_clocks

_PEOPLE = re.compile(r"[,;，、&+]| and ")
_ADDRESSED = re.compile(r"(?:Message|Reply to) ([@#].+|[A-Z].*)")


def objects_of(risk: Risk, scene: Scene, actions: Sequence[ActionRecord]) -> list[str]:
    """From the most specific place that names any; empty if none does."""
    rest = takewhile(lambda word: word not in ("from", "via", "using"), risk.rest)
    own = " ".join(naming(listed("guard.familiar").strip(tuple(rest))))
    if risk.kind in ("send", "call"):
        return [one for text in _people(own, risk, scene) for one in _PEOPLE.split(text) if fold(one)]
    named = [own] if own else _named_in_prompt(scene)
    if named or risk.confirms:
        return named
    return (
        _row_name(scene)
        or _picked(actions)
        or _name_field(scene)
        or _title(scene)
        or _last_tapped(actions)
        or _card_name(scene)
    )


def _people(own: str, risk: Risk, scene: Scene) -> list[str]:
    if own and (risk.kind == "call" or "to" in risk.rest):
        return [own]
    if risk.kind == "send":
        return _recipients(scene) or _title(scene) or _card_name(scene)
    if risk.confirms:
        return []  # The last tap put this number into the dial pad.
    dialled = [field.text for field in scene.fields if is_phone_number(field.text) or field.text.isdigit()]
    return dialled or _row_name(scene) or _title(scene) or _card_name(scene)


def _row_name(scene: Scene) -> list[str]:
    """The item that a button in a list belongs to."""
    control = scene.control
    on_item = control and (control.position or (scene.in_list(scene.target) and not scene.is_row))
    if control and control.item is not None and not on_item:  # The only such button, in a row of a page.
        on_item = any(
            node.text and control.context.startswith(node.text) for node in scene.beside(control.bounds)
        )
    if not (control and control.context and on_item):
        return []
    # The context joins all of a row's texts, and only the first is its name.
    line = [n.text for n in scene.texts if n.text and f"{control.context}, ".startswith(f"{n.text}, ")]
    return [max(line, key=len, default=control.context)]


def _name_field(scene: Scene) -> list[str]:
    """An editor's heading names the folder or the sort of thing, and its Title or Name field the thing."""
    return [f.text for f in scene.fields if is_filled(f) and listed("guard.name_fields").names(f.hint)][:1]


def _card_name(scene: Scene) -> list[str]:
    """A page about one thing, such as a contact, names it first. A chat's first text may be a message."""
    if scene.message_boxes or scene.in_window:
        return []
    return [node.text for node in scene.texts if not scene.in_list(node) and _names(node.text)][:1]


def _recipients(scene: Scene) -> list[str]:
    boxes = listed("guard.recipient_boxes")
    found = []
    for field in (field for field in scene.fields if field not in scene.message_boxes):
        row = [words_of(node) for node in scene.beside(field.bounds) if not node.editable]
        captions = [fold(text) for text in (field.hint, field.description, field.text, *row)]
        if any(map(boxes.spans, captions)) or boxes.at(id_words(field.resource_id)):
            found += [text for text in (field.text if is_filled(field) else "", *row) if _names(text)]
    found = found or [named[1] for box in scene.message_boxes if (named := _ADDRESSED.match(box.hint))]
    return [text for text in found if not boxes.spans(fold(text))]


def _names(text: str) -> bool:
    if has_clock(text) and not without_clocks(text).strip("# "):
        return False
    return bool(
        naming(
            acts("first").strip(listed("guard.agreements").strip(listed("guard.cancels").strip(fold(text))))
        )
    )


def _title(scene: Scene) -> list[str]:
    """The first heading alone: a status line under a name is the other person's to write."""
    headings = (text for text in scene.headings if _names(text) and len(text) > 1)
    return [text for text in headings if not text.isdigit() or is_phone_number(text)][:1]


def _named_in_prompt(scene: Scene) -> list[str]:
    prompt = scene.prompt if scene.is_dialog else []
    quoted = [quote[1:-1] for text in prompt for quote in Quoted(text).quotes]
    asked = (re.search(r"\b(?:delete|remove|uninstall|install) (.+?)\?", text, re.I) for text in prompt)
    spoken = (" ".join(takewhile(lambda word: word not in ("from", "and"), fold(m[1]))) for m in asked if m)
    return quoted or [text for text in spoken if not all(map(str.isdigit, naming(fold(text))))]


def _trail(actions: Sequence[ActionRecord]) -> list[ActionRecord]:
    """The steps, latest first, since the run last left a page or acted on an object."""
    trail: list[ActionRecord] = []
    for record in reversed(actions):
        action = record.action
        left = action.kind in ("back", "home", "open_app") or action.direction in ("left", "right")
        if (
            left
            or past_act(record)
            or (action.control and listed("guard.ways_back").at(fold(action.control.name)))
        ):
            break
        if action.control and action.kind in ("tap", "long_press"):
            trail.append(record)
    return trail


def _subject(record: ActionRecord) -> str:
    control = record.action.control
    if control is None:
        return ""
    return control.name if _names(control.name) else control.context if control.position else ""


def _picked(actions: Sequence[ActionRecord]) -> list[str]:
    """The items selected by a long press or a tick and by the taps after it, or whose own menu was opened."""
    trail = _trail(actions)
    for index, record in reversed(list(enumerate(trail))):
        control = record.action.control
        if record.action.kind == "long_press" or (control and control.role == "checkbox"):
            later = [s.action.control.name for s in trail[:index] if s.action.control]
            everything = [name for name in later if listed("request.everything").first(fold(name))]
            return [*everything, *filter(None, map(_subject, trail[: index + 1]))]
    latest = trail[0].action.control if trail else None
    return (
        [latest.context] if latest and latest.position and not _names(latest.name) and latest.context else []
    )


def _last_tapped(actions: Sequence[ActionRecord]) -> list[str]:
    return [subject for subject in map(_subject, _trail(actions)) if subject][:1]
