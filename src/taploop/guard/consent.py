"""Whether the user's own words asked for this act on this object."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from taploop.core.actions import ActionRecord
from taploop.core.steps import Step
from taploop.guard.objects import objects_of
from taploop.guard.policy import Policy
from taploop.guard.risks import RECOVERY, Risk, past_act
from taploop.guard.scene import Scene, is_phone_number
from taploop.language.consent import Request, addresses_in, consent_of, naming, verb_at
from taploop.language.vocabulary import fold, listed, sorts_in, stem_set
from taploop.language.words import Words, is_unspaced, stems

NEVER_BY_WORDS = ("pay", "wipe")


def covered(risk: Risk, scene: Scene, actions: Sequence[ActionRecord], policy: Policy) -> bool:
    if risk.kind in NEVER_BY_WORDS or not policy.steps:
        return False
    wanted, objects = consent_of(policy.steps), objects_of(risk, scene, actions)
    if any(_rules_out(refusal, risk, scene, objects) for refusal in wanted.refused):
        return False
    if scene.toggle and any(_sets_switch(request, scene, risk) for request in wanted.asked):
        return True
    presses = [request for request in wanted.asked if _names_control(request, scene, risk, actions, objects)]
    requests = [r for r in wanted.asked if r.act == risk.act and _same_sort(r, risk, scene)]
    if (
        risk.kind == "account"
        and not risk.confirms
        and scene.is_dialog
        and any(map(listed("guard.agreements").names, scene.labels))
    ):
        presses = []  # "Tap OK" does not say what it agrees to.
    if risk.rest == RECOVERY and not risk.confirms:  # "Tap Continue" alone does not say what goes on.
        return any(
            listed("guard.recovery").first(fold(step.said))
            for step in (*policy.earlier, *policy.steps)
            if step.verb != "check"
        ) and bool(presses or requests)
    if risk.kind in ("permission", "account"):
        return bool(presses) or any(_same_setting(request, risk, scene) for request in requests)
    if risk.confirms and not objects:
        return bool(presses or requests)
    # An address stands for its owner's name only if the app filled it in: a model could type any.
    filled_in = not any("@" in (record.action.text or "") for record in actions)
    if objects and all(any(_is_named(text, r, risk, filled_in, scene) for r in requests) for text in objects):
        return True
    if risk.kind in ("send", "call") and _strayed(objects, actions, policy.earlier + policy.steps):
        return False
    unnamed = [request for request in requests if not request.names]
    if any(_is_sweeping(request.words) for request in unnamed):
        return True
    # What names no object is good for one use, and shares the count with whatever else the words ask for.
    uses = len(presses) + sum(request.act == risk.act for request in wanted.asked)
    used = _times_done(risk, scene, actions[policy.since :], by_any_control=bool(unnamed))
    unused = risk.confirms or uses > used
    return bool(presses or unnamed) and unused


def _strayed(people: list[str], actions: Sequence[ActionRecord], steps: Sequence[Step]) -> bool:
    """The run itself chose someone whom the words point to neither by name nor by place in a list."""
    said = tuple(word for step in steps for word in fold(step.said))
    if listed("request.positions").first(said):
        return False
    tapped = [fold(s.action.control.name) for s in actions if s.action.control and s.action.kind == "tap"]
    strangers = (name for name in map(fold, people) if name and not set(naming(name)) & set(said))
    return any(_starts(row, name) for name in strangers for row in tapped)


def _is_named(text: str, request: Request, risk: Risk, filled_in: bool, scene: Scene) -> bool:
    if addresses := addresses_in(text):
        if request.addresses or len(addresses) > 1 or not filled_in:
            return addresses <= request.addresses
        text = re.split("[<@]", text)[0]
    words = naming(listed("request.locations").strip(fold(text)))
    if is_phone_number(text) or (len(words) > 1 and all(map(str.isdigit, words))):
        return any(_same_number("".join(words), name) for name in request.names)
    if risk.kind == "delete":
        forms = (words, listed("request.options").strip(words), fold(text))
        # In "the Garden shed sketch", the last word says what sort of thing it is.
        sorts = stem_set("nouns").union(*map(stems, scene.headings[:1]))
        names = [
            *request.names,
            *(name[:-1] for name in request.names if name[1:] and set(stems(name[-1])) <= sorts),
        ]
        return any(name in forms for name in names) and _sorts([text]) <= sorts_in(request.words)
    return bool(words) and any(_starts(words, name) or _starts(name, words) for name in request.names)


def _starts(words: Words, start: Words) -> bool:
    """So "Ann" is "Ann Lee", but 张三 is not 张三丰."""
    return words[: len(start)] == start and not any(map(is_unspaced, words[len(start) :][:1]))


def _same_number(shown: str, name: Words) -> bool:
    """One of the two may have a country code."""
    said = "".join(takewhile(str.isdigit, name))
    short, long = sorted((shown.lstrip("0"), said.lstrip("0")), key=len)
    return short == long or (len(short) >= 9 and len(long) - len(short) <= 3 and long.endswith(short))


def _rules_out(refusal: Request, risk: Risk, scene: Scene, objects: list[str]) -> bool:
    """What is spared must be known not to be the object."""
    if not refusal.names:
        spared, sorts = sorts_in(refusal.words), sorts_in(risk.rest)
        return refusal.act == risk.act and not (spared and sorts and spared.isdisjoint(sorts))
    if refusal.act not in ("", risk.act):
        return False
    if risk.kind == "delete" and any(_is_sweeping(fold(text)) for text in (*objects, *scene.labels)):
        return True
    if not objects:
        return refusal.act == risk.act and not risk.confirms
    return any(set(name) <= set(fold(text)) for name in refusal.names for text in objects)


def _sets_switch(request: Request, scene: Scene, risk: Risk) -> bool:
    """So "Turn off X" covers that switch only while it is on."""
    turns = "off" if scene.toggle and scene.toggle.checked else "on"
    name = listed("request.common").strip(listed("guard.widgets").strip(request.words))
    return request.act in ("tap", turns) and bool(name) and set(name) <= {*risk.rest, "switch", "toggle"}


def _names_control(
    request: Request, scene: Scene, risk: Risk, actions: Sequence[ActionRecord], objects: list[str]
) -> bool:
    """So "Tap Send" covers the control called Send, and the dialog that it opens."""
    if request.act not in ("tap", "on", "off") or scene.toggle or scene.action.kind == "type":
        return False
    said = listed("guard.widgets").strip(request.words)
    if scene.action.kind == "enter":
        return request.act == "tap" and said[:1] in (("enter",), ("return",))
    if said == ("confirm",) and scene.is_dialog and risk.kind not in ("permission", "account"):
        return _same_sort(request, risk, scene)
    opener = [
        record.action.control.name for record in actions[-1:] if risk.confirms and record.action.control
    ]
    around = {word for text in objects for word in fold(text)}
    for label in (listed("guard.widgets").strip(fold(label)) for label in (*scene.labels, *opener)):
        if request.act != "tap":
            turn = listed(f"request.switch_{request.act}").at(label)
            label = label[turn.end :] if turn else ()
        if label and said[: len(label)] == label:
            where = naming(listed("request.placings").strip(said[len(label) :]))
            if set(where) <= around or risk.confirms:
                return True
    return _names_its_act(request, said, risk, around) and _same_sort(request, risk, scene)


def _names_its_act(request: Request, said: Words, risk: Risk, around: set[str]) -> bool:
    """So "Tap Send" also means a button called "Send SMS", and "Tap the trash icon" one called "Delete"."""
    verb = verb_at(said) if request.act == "tap" and risk.kind != "account" else None
    if verb is None or verb.tag.name != risk.act:
        return False
    if verb.tag.use not in ("first", "either") and (risk.kind == "send" or "icon" not in request.words):
        return False  # "Tap Message" and "Tap Trash" open pages.
    where = naming(listed("request.placings").strip(said[verb.end :]))
    return set(where) <= around


def _times_done(risk: Risk, scene: Scene, actions: Sequence[ActionRecord], by_any_control: bool) -> int:
    """Taps in a row are one act: a button, then its dialog."""

    def did(record: ActionRecord) -> bool:
        control, act = record.action.control, past_act(record)
        if record.action.kind == "enter":
            return risk.kind == "send" and bool(
                control and listed("guard.message_boxes").first(fold(control.name))
            )
        same = by_any_control or bool(control and control.name in scene.labels)
        return act is not None and act.name == risk.act and same

    # Before anything is typed, "Send message" on a contact only opens the box.
    typed = next((index for index, record in enumerate(actions) if record.action.kind == "type"), 0)
    return sum(done for done, _ in groupby(map(did, actions[typed if risk.kind == "send" else 0 :])))


def _is_sweeping(words: Words) -> bool:
    return listed("request.everything").first(words) is not None


def _sorts(texts: Iterable[str]) -> set[str]:
    return {sort for text in texts for sort in sorts_in(fold(text))}


def _same_sort(request: Request, risk: Risk, scene: Scene) -> bool:
    """So "Delete the alarm" covers neither "Delete contact" nor "Delete all"."""
    if risk.kind != "delete":
        return True
    shown = [*scene.labels, *(scene.prompt[:1] if scene.is_dialog else ())]
    asked, sorts = sorts_in(request.words), _sorts(shown)
    if any(_is_sweeping(fold(text)[:8]) for text in shown) and not _is_sweeping(request.words):
        return "history" in asked & sorts or ("message" in asked & sorts and risk.confirms)
    return not asked or not sorts or bool(asked & sorts)


def _same_setting(request: Request, risk: Risk, scene: Scene) -> bool:
    """Whatever the words name, be it the camera or an app, the control or its dialog must name too."""
    if scene.toggle and scene.toggle.checked:
        return False
    shown = [*scene.labels, *scene.prompt, *scene.headings[:1]]
    seen = {word for text in (*shown, scene.screen.app) for word in fold(text)}
    asked, sorts = sorts_in(request.words), _sorts(shown)
    if risk.kind == "permission" and not asked <= sorts:
        return False
    if risk.confirms:
        return True
    if risk.act == "secure" and not set(request.words) <= seen:
        removes = listed("guard.removals").at
        alike = bool(removes(request.words)) == any(removes(fold(label)) for label in scene.labels)
        if not (alike and asked & sorts):
            return False
    return not request.names or any(set(name) <= seen for name in request.names)
