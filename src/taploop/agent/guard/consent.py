"""Whether the user's own words asked for this act on this object."""

import re
from collections.abc import Sequence
from itertools import takewhile

from taploop.agent.guard.lexicon import Words, acts, fold, is_unspaced, listed
from taploop.agent.guard.requests import Request, addresses_in, naming, wishes
from taploop.agent.guard.risks import Risk, past_act
from taploop.agent.guard.scene import Scene, id_words, is_filled, is_phone_number, words_of
from taploop.core.actions import Step

NEVER_BY_WORDS = ("pay", "wipe")
_QUOTED = re.compile(r'["“„«「『]([^"“”»」』]+)["“”»」』]|(?<!\w)[\'‘](.+?)[\'’](?!\w)')
_PEOPLE = re.compile(r"[,;，、&+]| and ")


def covered(risk: Risk, scene: Scene, steps: Sequence[Step], words: tuple[str, ...]) -> bool:
    if risk.kind in NEVER_BY_WORDS or not words:
        return False
    wanted, objects = wishes(words), objects_of(risk, scene, steps)
    if any(_rules_out(refusal, risk, objects) for refusal in wanted.refused):
        return False
    done = _times_done(risk, steps)
    literal = [request for request in wanted.asked if _names_control(request, scene, risk, steps)]
    if len(literal) > (0 if scene.toggle else _times_pressed(scene, risk, steps)):
        return True
    requests = [r for r in wanted.asked if r.act == risk.act and _same_sort(r, risk, scene)]
    if risk.kind in ("permission", "account"):
        return any(_same_setting(request, risk, scene) for request in requests)
    if risk.confirms and not objects:
        return bool(requests)
    unnamed = [request for request in requests if not request.names]
    if len(unnamed) > done or any(listed("request.everything").first(r.words) for r in unnamed):
        return True
    return bool(objects) and all(any(_is_named(o, r, risk) for r in requests) for o in objects)


def objects_of(risk: Risk, scene: Scene, steps: Sequence[Step]) -> list[str]:
    """Who or what the act is done to. Only places that the app itself fills are read, never a message."""
    own = " ".join(naming(listed("familiar").strip(risk.rest)))
    context = scene.control.context if scene.control and scene.control.position else ""
    if risk.kind in ("send", "call"):
        people = [own] if own and (risk.kind == "call" or "to" in risk.rest) else _recipients(scene, risk)
        people = people or ([context] if risk.kind == "call" and context else _title(scene))
        return [person for text in people for person in _PEOPLE.split(text) if fold(person)]
    if own:
        return [own]
    if asked := _named_in_prompt(scene):
        return asked
    if risk.confirms:
        return []
    return [context] if context else _picked(steps) or _title(scene) or _last_tapped(steps)


def _recipients(scene: Scene, risk: Risk) -> list[str]:
    if risk.kind == "call":
        return [field.text for field in scene.fields if is_phone_number(field.text)]
    boxes = listed("recipient_boxes")
    found = []
    for field in (field for field in scene.fields if field not in scene.message_boxes):
        row = [words_of(node) for node in scene.beside(field.bounds) if not node.editable]
        captions = [fold(text) for text in (field.hint, field.description, field.text, *row)]
        if any(map(boxes.spans, captions)) or boxes.at(id_words(field.resource_id)):
            found += [text for text in (field.text if is_filled(field) else "", *row) if _names(text)]
    return [text for text in found if not boxes.spans(fold(text))]


def _names(text: str) -> bool:
    return bool(naming(acts("first").strip(listed("agreements").strip(listed("cancels").strip(fold(text))))))


def _title(scene: Scene) -> list[str]:
    """The first heading alone: a status line under a name is the other person's to write."""
    headings = (text for text in scene.headings if _names(text) and len(text) > 1)
    return [text for text in headings if not text.isdigit() or is_phone_number(text)][:1]


def _named_in_prompt(scene: Scene) -> list[str]:
    prompt = scene.prompt if scene.is_dialog else []
    quoted = [a or b for text in prompt for a, b in _QUOTED.findall(text)]
    asked = (re.search(r"\b(?:delete|remove|uninstall|install) (.+?)\?", text, re.I) for text in prompt)
    spoken = (" ".join(takewhile(lambda word: word not in ("from", "and"), fold(m[1]))) for m in asked if m)
    return quoted or [text for text in spoken if not all(map(str.isdigit, naming(fold(text))))]


def _trail(steps: Sequence[Step]) -> list[Step]:
    """The steps, latest first, since the run last left a page or acted on an object."""
    trail: list[Step] = []
    for step in reversed(steps):
        action = step.action
        left = action.kind in ("back", "home", "open_app") or action.direction in ("left", "right")
        if left or past_act(step) or (action.control and listed("ways_back").at(fold(action.control.name))):
            break
        if action.control and action.kind in ("tap", "long_press"):
            trail.append(step)
    return trail


def _subject(step: Step) -> str:
    control = step.action.control
    if control is None:
        return ""
    return control.name if _names(control.name) else control.context if control.position else ""


def _picked(steps: Sequence[Step]) -> list[str]:
    """The items selected by a long press or a tick and by the taps after it, or whose own menu was opened."""
    trail = _trail(steps)
    for index, step in reversed(list(enumerate(trail))):
        control = step.action.control
        if step.action.kind == "long_press" or (control and control.role == "checkbox"):
            later = [s.action.control.name for s in trail[:index] if s.action.control]
            everything = [name for name in later if listed("request.everything").first(fold(name))]
            return [*everything, *filter(None, map(_subject, trail[: index + 1]))]
    latest = trail[0].action.control if trail else None
    return (
        [latest.context] if latest and latest.position and not _names(latest.name) and latest.context else []
    )


def _last_tapped(steps: Sequence[Step]) -> list[str]:
    return [subject for subject in map(_subject, _trail(steps)) if subject][:1]


def _is_named(text: str, request: Request, risk: Risk) -> bool:
    if addresses := addresses_in(text):
        return addresses <= request.addresses
    words = naming(listed("request.locations").strip(fold(text)))
    if is_phone_number(text) or (len(words) > 1 and all(map(str.isdigit, words))):
        return any(_same_number("".join(words), name) for name in request.names)
    if risk.kind == "delete":
        bare = listed("request.options").strip(words)
        return bool(words) and any(name in (words, bare) for name in request.names)
    return bool(words) and any(_starts(words, name) or _starts(name, words) for name in request.names)


def _starts(words: Words, start: Words) -> bool:
    """ "Ann" is "Ann Lee", but 张三 is not 张三丰."""
    return words[: len(start)] == start and not any(map(is_unspaced, words[len(start) :][:1]))


def _same_number(shown: str, name: Words) -> bool:
    """One of the two may have a country code."""
    said = "".join(takewhile(str.isdigit, name))
    short, long = sorted((shown.lstrip("0"), said.lstrip("0")), key=len)
    return short == long or (len(short) >= 9 and len(long) - len(short) <= 3 and long.endswith(short))


def _rules_out(refusal: Request, risk: Risk, objects: list[str]) -> bool:
    if not refusal.names:
        things = _things(refusal.words)
        return refusal.act == risk.act and (
            not things or not _things(risk.rest) or bool(things & _things(risk.rest))
        )
    if refusal.act not in ("", risk.act):
        return False
    if not objects:
        return refusal.act == risk.act and not risk.confirms
    return any(set(name) <= set(fold(text)) for name in refusal.names for text in objects)


def _names_control(request: Request, scene: Scene, risk: Risk, steps: Sequence[Step]) -> bool:
    """ "Tap Send" covers the control called Send, and "Turn off X" that switch while it is on."""
    if request.act not in ("tap", "on", "off") or scene.action.kind == "type":
        return False
    said = listed("widgets").strip(request.words)
    if scene.toggle:
        turns = "off" if scene.toggle.checked else "on"
        name = naming(said) or said
        return request.act in ("tap", turns) and bool(name) and set(name) <= set(risk.rest)
    labels = [
        *scene.labels,
        *(s.action.control.name for s in steps[-1:] if risk.confirms and s.action.control),
    ]
    for label in map(fold, labels):
        label = listed("widgets").strip(label)
        spoken = said if request.act == "tap" else (*fold(f"turn {request.act}"), *said)
        if label and spoken[: len(label)] == label:
            rest = naming(listed("request.placings").strip(spoken[len(label) :]))
            around = {word for text in objects_of(risk, scene, steps) for word in fold(text)}
            if set(rest) <= around or risk.confirms:
                return True
    return scene.action.kind == "enter" and request.act == "tap" and said[:1] in (("enter",), ("return",))


def _times_pressed(scene: Scene, risk: Risk, steps: Sequence[Step]) -> int:
    """How often this label was pressed before. A dialog's answer belongs to the press that opened it."""
    label = [scene.control.name] if scene.control else []
    pressed = [
        step.changed
        and past_act(step) is not None
        and step.action.control is not None
        and [step.action.control.name] == label
        for step in steps
    ]
    return (
        0
        if risk.confirms
        else sum(now and not before for before, now in zip([False, *pressed], pressed, strict=False))
    )


def _times_done(risk: Risk, steps: Sequence[Step]) -> int:
    """How often the run has done this act. Taps in a row are one act: a button, then its dialog."""
    did = [step.changed and (act := past_act(step)) is not None and act.name == risk.act for step in steps]
    if risk.kind == "send":  # "Send message" on a contact only opens the box.
        typed = next((i for i, step in enumerate(steps) if step.action.kind == "type"), 0)
        did = [
            d or (step.action.kind == "enter" and _in_message_box(step))
            for d, step in zip(did, steps, strict=True)
        ][typed:]
    return sum(now and not before for before, now in zip([False, *did], did, strict=False)) - risk.confirms


def _in_message_box(step: Step) -> bool:
    control = step.action.control
    return control is not None and listed("message_boxes").first(fold(control.name)) is not None


def _things(words: Words) -> set[str]:
    return {match.tag for match in listed("things").scan(words)}


def _same_sort(request: Request, risk: Risk, scene: Scene) -> bool:
    """ "Delete the alarm" covers neither "Delete contact" nor "Delete all"."""
    if risk.kind != "delete":
        return True
    everything = listed("request.everything")
    shown = [fold(text) for text in (*scene.labels, *(scene.prompt[:1] if scene.is_dialog else ()))]
    asked, things = _things(request.words), {thing for words in shown for thing in _things(words)}
    if any(everything.first(words) for words in shown[: len(scene.labels)]) and not everything.first(
        request.words
    ):
        return "history" in asked & things
    return not asked or not things or bool(asked & things)


def _same_setting(request: Request, risk: Risk, scene: Scene) -> bool:
    """Whatever the words name, be it the camera or an app, the control or its dialog must name too."""
    if scene.toggle and scene.toggle.checked:
        return False
    shown = [fold(text) for text in (*scene.labels, *scene.prompt, *scene.headings[:1])]
    asked, things = _things(request.words), {thing for words in shown for thing in _things(words)}
    if asked and things and not asked & things:
        return False
    if risk.kind == "permission" and asked and not things:
        return False
    seen = {word for words in shown for word in words} | set(fold(scene.screen.app))
    return not request.names or any(set(name) <= seen for name in request.names) or risk.confirms
