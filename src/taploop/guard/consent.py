"""Whether the user's own words asked for this act on this object."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from taploop.core.actions import ActionRecord
from taploop.guard.context import ActionContext
from taploop.guard.labels import past_act
from taploop.guard.objects import objects_of
from taploop.guard.phrases import begins, is_phone_number, mentions
from taploop.guard.policy import Policy
from taploop.guard.risks import RECOVERY, Risk
from taploop.language.consent import Request, addresses_in, consent_of, means_all, naming, verb_at
from taploop.language.vocabulary import fold, listed, sorts_in, stem_set
from taploop.language.words import Words, is_unspaced, stems
from taploop.screen.gestures import GESTURES


def covered(risk: Risk, context: ActionContext, policy: Policy) -> bool:
    if risk.kind in ("pay", "wipe") or not policy.steps:
        return False
    wanted, objects = consent_of(policy.steps), objects_of(risk, context)
    if any(_rules_out(refusal, risk, context, objects) for refusal in wanted.refused):
        return False
    if context.toggle and any(_sets_switch(r, risk, context.toggle.checked) for r in wanted.asked):
        return True
    presses = [request for request in wanted.asked if _names_control(request, risk, context, objects)]
    requests = [r for r in wanted.asked if r.act == risk.act and _same_sort(r, risk, context)]
    bare_yes = context.is_dialog and any(map(listed("guard.agreements").names, context.labels))
    if risk.kind == "account" and bare_yes and not risk.confirms:
        presses = []  # "Tap OK" does not say what it agrees to.
    steps = policy.earlier + policy.steps
    if risk.rest == RECOVERY and not risk.confirms:  # Only words that ask for this change will do.
        orders = (step.said for step in steps if step.verb in ("set", "free"))
        return bool(presses or requests) and mentions("recovery", *orders)
    if risk.kind in ("permission", "account"):
        return bool(presses) or any(_same_setting(request, risk, context) for request in requests)
    if risk.confirms and not objects:
        return bool(presses or requests)
    if objects and all(any(_is_named(text, r, risk, context) for r in requests) for text in objects):
        return True
    if risk.kind in ("send", "call") and _chose_stranger(objects, context, [step.said for step in steps]):
        return False
    unnamed = [request for request in requests if not request.names]
    if any(means_all(request.words) for request in unnamed):
        return True
    # What names no object is good for one use, and shares the count with whatever else the words ask for.
    uses = len(presses) + sum(request.act == risk.act for request in wanted.asked)
    used = _times_done(risk, context.history[policy.since :], None if unnamed else context.labels)
    return bool(presses or unnamed) and (risk.confirms or uses > used)


def _chose_stranger(people: list[str], context: ActionContext, steps: list[str]) -> bool:
    """The run itself chose someone whom the steps point to neither by name nor by place in a list."""
    said = tuple(word for step in steps for word in fold(step))
    if listed("request.positions").first(said):
        return False
    tapped = [fold(_name(record)) for record in context.history if record.action.kind == "tap"]
    strangers = (name for name in map(fold, people) if not set(naming(name)) & set(said))
    return any(_starts(row, name) for name in strangers for row in tapped)


def _is_named(text: str, request: Request, risk: Risk, context: ActionContext) -> bool:
    if addresses := addresses_in(text):
        # An address stands for its owner's name only if the app filled it in: a model could type any.
        typed = any("@" in (record.action.text or "") for record in context.history)
        if request.addresses or len(addresses) > 1 or typed:
            return addresses <= request.addresses
        text = re.split("[<@]", text)[0]
    words = naming(listed("request.locations").strip(fold(text)))
    if is_phone_number(text) or (len(words) > 1 and all(map(str.isdigit, words))):
        return any(_same_number("".join(words), name) for name in request.names)
    if risk.kind == "delete":
        forms = (words, listed("request.options").strip(words), fold(text))
        # In "the Garden shed sketch", the last word says what sort of thing it is.
        sorts = stem_set("nouns").union(stems(context.title))
        shorter = [name[:-1] for name in request.names if name[1:] and set(stems(name[-1])) <= sorts]
        same_name = any(name in forms for name in (*request.names, *shorter))
        return same_name and _sorts([text]) <= sorts_in(request.words)
    return bool(words) and any(_starts(words, name) or _starts(name, words) for name in request.names)


def _starts(words: Words, start: Words) -> bool:
    """So "Ann" is "Ann Lee", but 张三 is not 张三丰."""
    return words[: len(start)] == start and not any(map(is_unspaced, words[len(start) :][:1]))


def _same_number(shown: str, name: Words) -> bool:
    """One of the two may have a country code."""
    said = "".join(takewhile(str.isdigit, name))
    short, long = sorted((shown.lstrip("0"), said.lstrip("0")), key=len)
    return short == long or (len(short) >= 9 and len(long) - len(short) <= 3 and long.endswith(short))


def _rules_out(refusal: Request, risk: Risk, context: ActionContext, objects: list[str]) -> bool:
    """What is spared must be known not to be the object."""
    if not refusal.names:
        spared, sorts = sorts_in(refusal.words), sorts_in(risk.rest)
        return refusal.act == risk.act and not (spared and sorts and spared.isdisjoint(sorts))
    if refusal.act not in ("", risk.act):
        return False
    if risk.kind == "delete" and any(means_all(fold(text)) for text in (*objects, *context.labels)):
        return True
    if not objects:
        return refusal.act == risk.act and not risk.confirms
    return any(set(name) <= set(fold(text)) for name in refusal.names for text in objects)


def _sets_switch(request: Request, risk: Risk, is_on: bool) -> bool:
    """So "Turn off X" covers that switch only while it is on."""
    name = listed("request.common").strip(listed("guard.widgets").strip(request.words))
    named = bool(name) and set(name) <= {*risk.rest, "switch", "toggle"}
    return named and request.act in ("tap", "off" if is_on else "on")


def _names_control(request: Request, risk: Risk, context: ActionContext, objects: list[str]) -> bool:
    """So "Tap Send" covers the control called Send, and the dialog that it opens."""
    kind, said = context.action.kind, listed("guard.widgets").strip(request.words)
    if kind in GESTURES:  # Only words that ask for this gesture on this control cover it.
        return request.act == kind and any(set(said) <= set(fold(label)) for label in context.labels if said)
    if request.act == "set":  # It names a dropdown's option, and never a button.
        return kind == "set" and request.words == fold(context.action.text or "")
    if request.act not in ("tap", "on", "off") or context.toggle or kind == "type":
        return False
    if context.key == "Enter":  # It is how one sends or dials, but says nothing of a deletion.
        names_key = request.act == "tap" and said[-1:] in (("enter",), ("return",))
        return names_key and risk.kind in ("send", "call")
    if kind == "key" and context.target is None:
        return request.words == fold(context.action.text or "")
    if said == ("confirm",) and context.is_dialog and risk.kind not in ("permission", "account"):
        return _same_sort(request, risk, context)
    opener = [_name(context.history[-1])] if risk.confirms else []
    for label in (listed("guard.widgets").strip(fold(label)) for label in (*context.labels, *opener)):
        if request.act != "tap":
            turn = listed(f"request.switch_{request.act}").at(label)
            label = label[turn.end :] if turn else ()
        starts, where = label and said[: len(label)] == label, said[len(label) :]
        if starts and (risk.confirms or _only_names(where, objects) or _names_cell(where, context)):
            return True
    # "Tap Send" also means a button called "Send SMS", and "Tap the trash icon" one called "Delete".
    verb = verb_at(said) if request.act == "tap" and risk.kind != "account" else None
    if verb is None or verb.tag.name != risk.act:
        return False
    if verb.tag.use not in ("first", "either") and (risk.kind == "send" or "icon" not in request.words):
        return False  # "Tap Message" and "Tap Trash" open pages.
    return _only_names(said[verb.end :], objects) and _same_sort(request, risk, context)


def _only_names(where: Words, objects: list[str]) -> bool:
    """Whether words such as "next to Groceries" name nothing but the objects."""
    return set(naming(listed("request.placings").strip(where))) <= {w for text in objects for w in fold(text)}


def _names_cell(where: Words, context: ActionContext) -> bool:
    """Whether they are all the words of a cell in the control's table row, and of no other text."""
    name = naming(listed("request.placings").strip(where))
    cells = (c.name for c in context.cells if naming(fold(c.name)) == name)
    return any(sum(node.text == cell for node in context.nodes) == 1 for cell in cells)


def _times_done(risk: Risk, history: Sequence[ActionRecord], labels: list[str] | None) -> int:
    """By a control with one of `labels`, or by any. Taps in a row are one act: a button, then its dialog."""

    def did(record: ActionRecord) -> bool:
        if record.action.kind == "enter":
            return risk.kind == "send" and mentions("message_boxes", _name(record))
        act = past_act(record)
        return act is not None and act.name == risk.act and (labels is None or _name(record) in labels)

    # Before anything is typed, "Send message" on a contact only opens the box.
    typed = next((index for index, record in enumerate(history) if record.action.kind == "type"), 0)
    return sum(done for done, _ in groupby(map(did, history[typed if risk.kind == "send" else 0 :])))


def _name(record: ActionRecord) -> str:
    return record.action.control.name if record.action.control else ""


def _sorts(texts: Iterable[str]) -> set[str]:
    return {sort for text in texts for sort in sorts_in(fold(text))}


def _same_sort(request: Request, risk: Risk, context: ActionContext) -> bool:
    """So "Delete the alarm" covers neither "Delete contact" nor "Delete all"."""
    if risk.kind != "delete":
        return True
    shown = [*context.labels, *context.dialog_texts[:1]]
    asked, sorts = sorts_in(request.words), _sorts(shown)
    if any(means_all(fold(text)[:8]) for text in shown) and not means_all(request.words):
        return "history" in asked & sorts or ("message" in asked & sorts and risk.confirms)
    return not asked or not sorts or bool(asked & sorts)


def _same_setting(request: Request, risk: Risk, context: ActionContext) -> bool:
    """Whatever the words name, be it the camera or an app, the control or its dialog must name too."""
    shown = [*context.labels, *context.prompt, context.title]
    seen = {word for text in (*shown, context.screen.app) for word in fold(text)}
    asked, sorts = sorts_in(request.words), _sorts(shown)
    if (context.toggle and context.toggle.checked) or (risk.kind == "permission" and not asked <= sorts):
        return False
    if risk.confirms:
        return True
    if risk.act == "secure" and not set(request.words) <= seen:
        same_way = bool(listed("guard.removals").at(request.words)) == begins("removals", *context.labels)
        if not (same_way and asked & sorts):
            return False
    return not request.names or any(set(name) <= seen for name in request.names)
