"""What an action would do, judged by its target and its surroundings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from taploop.core.actions import ActionRecord
from taploop.guard.labels import commands, id_command, is_question, proposal, unpriced
from taploop.guard.policy import KINDS
from taploop.guard.scene import (
    Scene,
    has_price,
    id_words,
    is_filled,
    is_phone_number,
    side_by_side,
    words_of,
)
from taploop.language.vocabulary import Act, acts, fold, listed, sorts_in
from taploop.language.words import Words
from taploop.screen.tree import Node, Screen
from taploop.screen.view import Candidate

_HARMLESS = ("scroll", "back", "home", "hide_keyboard", "open_app", "wait")
_PLAIN = ("first", "either", "bare")
RECOVERY = ("recovery",)
_STORE = "com.android.vending"
_MEDIA_STORE = re.compile(r"android\.providers\.media")
_DIALERS = re.compile(r"dialer|contacts|\.phone$")
_DATE_OR_TIME = re.compile(r"\b\d\d?[:./]\d\d\b|\bago\b")
_INCLUDES = {"wipe": ("delete", "account"), "account": ("delete",)}
"""Approval of the first is approval of what it entails."""
_SWITCHES = {
    "standing_payments": ("pay", "pay"),
    "standing_deletions": ("delete", "delete"),
    "security": ("secure", "account"),
    "permissions": ("permit", "permission"),
}


@dataclass(frozen=True, slots=True)
class Risk:
    act: str
    kind: str
    rest: Words = ()
    """The label's other words, which may name the object."""
    confirms: bool = False
    """It answers a dialog that the last action, of the same kind, opened."""


def scenes(action: Candidate, screen: Screen) -> list[Scene]:
    """A drag acts both where it starts ("Slide to pay") and where it ends ("Uninstall")."""
    if action.kind in _HARMLESS:
        return []
    points = [action.point, action.end] if action.kind == "drag" else [action.point]
    return [Scene(action, screen, point) for point in points]


def risks(scene: Scene, actions: Sequence[ActionRecord]) -> list[Risk]:
    """One for each kind, the gravest first."""
    judge = _key_risks if scene.action.kind in ("enter", "type") else _touch_risks
    found: dict[str, Risk] = {}
    for risk in judge(scene, actions):
        found.setdefault(risk.kind, risk)
        if _sends_money(risk, scene):
            found.setdefault("pay", Risk("pay", "pay"))
    entailed = {kind for grave in found for kind in _INCLUDES.get(grave, ())}
    return [found[kind] for kind in KINDS if kind in found and kind not in entailed]


def past_act(record: ActionRecord) -> Act | None:
    """What an earlier action's own label commanded. Plain text commands nothing: anyone may write it."""
    control = record.action.control
    if record.action.kind not in ("tap", "long_press") or (control and control.role == "text"):
        return None
    labels = [control.name] if control else _described(record.action.label)
    act = next((act for label in labels for act, _ in commands(label) if act.use in _PLAIN), None)
    if act is None and control and not listed("guard.refusals").at(fold(control.name)):
        return id_command(control.resource_id)
    return act


def _breaks_line(action: Candidate) -> bool:
    return any(key in (action.text or "") for key in "\r\n")


def _key_risks(scene: Scene, actions: Sequence[ActionRecord]) -> Iterator[Risk]:
    field = scene.target
    if field and field.password and _asks_for_pay_code(scene):
        yield Risk("pay", "pay")
    if scene.action.kind == "type" and not _breaks_line(scene.action):
        return
    if field is None or not field.editable:
        # No field says that it has the focus, so the key may reach any of them.
        if scene.message_boxes:
            yield Risk("send", "send")
        yield from _agreement_risks(scene, actions)
    elif field in scene.message_boxes:
        yield Risk("send", "send")
    elif scene.is_for("dial_boxes", field) and _DIALERS.search(scene.screen.app):
        yield Risk("call", "call")
    elif scene.action.kind == "enter":
        yield from _default_button_risks(scene, field, actions)


def _default_button_risks(scene: Scene, field: Node, actions: Sequence[ActionRecord]) -> Iterator[Risk]:
    """Enter is judged as the button that it presses: the form's own, or else one that follows the field."""
    submits = field.markup.submits if field.markup else ""
    searches = scene.is_for("search_boxes", field)
    later = () if searches else scene.nodes[scene.nodes.index(field) + 1 :]
    buttons = [n.text for n in later if n.clickable and n.text and n.class_name.endswith(".Button")]
    for label in [submits] if submits else buttons[:2]:
        yield from _label_risks(label, scene)
    if _agrees(submits) if submits else not searches:
        yield from _agreement_risks(scene, actions)


def _touch_risks(scene: Scene, actions: Sequence[ActionRecord]) -> Iterator[Risk]:
    action, node = scene.action, scene.target
    role = scene.control.role if scene.control else None
    if role in ("field", "tab") or (node and node.editable and scene.control):
        return
    if action.kind == "long_press" and scene.is_row:
        return
    if scene.toggle or role in ("switch", "checkbox", "radio"):
        yield from _switch_risks(scene)
        return
    labels = scene.labels if scene.control else [*scene.labels, *_described(action.label)]
    if action.kind == "set":
        labels = [action.text or ""] if role == "picker" else labels
    if _is_harmless(scene, labels):
        return
    named = [risk for label in labels for risk in _label_risks(label, scene)] or list(_unnamed_risks(scene))
    named = [_what_is_allowed(risk, scene) for risk in named]
    follows = _opened_by(scene, actions) if named else None
    for risk in named:
        yield replace(risk, confirms=follows is not None and follows.kind == risk.kind)
    if any(risk.kind in ("delete", "account") for risk in named):
        yield from (risk for risk in _prompt_risks(scene) if risk.kind in ("wipe", "account"))
    elif not named and (any(map(_agrees, labels)) or scene.opposes_cancel):
        yield from _agreement_risks(scene, actions)


def _is_harmless(scene: Scene, labels: list[str]) -> bool:
    """A keypad's backspace, a search box's own buttons, a filter, or a payment that is being turned off."""
    node, said = scene.target, [fold(label) for label in labels]
    if node is None or not (said and said[0]):
        return False
    line = [other for other in scene.nodes if other is not node and side_by_side(other.bounds, node.bounds)]
    clears = any(
        listed("guard.backspaces").spans(words) or listed("guard.clears").spans(words) for words in said
    )
    in_search = any(other.editable and scene.is_for("search_boxes", other) for other in line)
    filters = listed("guard.filters").spans(said[0]) and any(
        fold(words_of(other)) == ("all",) for other in line
    )
    stops = listed("guard.standing_payments").first(said[0]) and (
        listed("guard.removals").at(said[0]) or said[0][-1] == "on"
    )
    return bool((clears and (scene.has_keypad or in_search)) or filters or stops)


def _what_is_allowed(risk: Risk, scene: Scene) -> Risk:
    """Android confirms the deletion of a photo with "Allow Photos to delete this photo?"."""
    if risk.kind == "permission" and _MEDIA_STORE.search(scene.screen.app):
        spoken = (m.tag for text in scene.prompt for m in acts("warning", "first", "either").scan(fold(text)))
        if any(act.kind == "delete" for act in spoken):
            return Risk("delete", "delete")
    return risk


def _label_risks(label: str, scene: Scene) -> Iterator[Risk]:
    for act, rest in commands(label, scene.is_row):
        if _applies(act, scene):
            yield Risk(act.name, act.kind, rest)


def _applies(act: Act, scene: Scene) -> bool:
    if act.use == "priced":
        return scene.shows_price
    if act.use == "drafted":
        return any(map(is_filled, scene.message_boxes))
    if act.use == "filled":
        return any(map(is_filled, scene.fields))
    return True


def _sends_money(risk: Risk, scene: Scene) -> bool:
    """What is sent beside an amount is that amount. A note may go with it, but a chat's amounts are talk."""
    if risk.kind != "send" or sorts_in(risk.rest):
        return False
    if scene.message_boxes:
        return any(not unpriced(words) for words in scene.amounts)
    said = [*scene.labels, *(scene.prompt if scene.is_dialog else ())]
    by_send = any(listed("guard.send_buttons").first(fold(label)) for label in scene.labels)
    return any(has_price(fold(text)) for text in said) or (by_send and bool(scene.amounts))


def _unnamed_risks(scene: Scene) -> Iterator[Risk]:
    """Targets whose words name no act, but whose id or place does."""
    node = scene.target
    if node is None or any(listed("guard.refusals").at(fold(label)) for label in scene.labels):
        return
    worded = [words for words in map(fold, scene.labels) if not set(words) <= set(id_words(node.resource_id))]
    if not scene.is_row and not any(map(listed("guard.places").first, worded)):
        parts = [node, *(child for child in node.children[:2] if not child.clickable)]
        yield from (Risk(act.name, act.kind) for part in parts if (act := id_command(part.resource_id)))
    if _ends_draft(scene, node):
        yield Risk("send", "send")
    if _dials(scene, node):
        yield Risk("call", "call", fold(scene.labels[0]))
    for words in worded[:1]:
        if _is_price_tag(words, scene, node) or ("".join(words).isdigit() and _asks_for_pay_code(scene)):
            yield Risk("pay", "pay")
        elif scene.screen.app == _STORE and words == ("update",):
            yield Risk("install", "install")
        elif _clears_things(words, scene, node):
            yield Risk("delete", "delete")


def _clears_things(words: Words, scene: Scene, node: Node) -> bool:
    """A history of any name, or whatever stands beside a bare Clear."""
    if listed("guard.clears").spans(words):
        return any(sorts_in(fold(caption.text)) for caption in _captions(scene, node))
    return listed("guard.clears").at(words) is not None and "history" in sorts_in(words)


def _is_price_tag(words: Words, scene: Scene, node: Node) -> bool:
    """A short button that shows a price charges it, whatever its verb: "Reload $25"."""
    others = unpriced(listed("guard.familiar").strip(words))
    if (
        not has_price(words)
        or words.count("$") > 1
        or len(others) > 2
        or listed("guard.bargains").first(words)
    ):
        return False
    is_button = any(part.class_name.endswith(".Button") for part in (node, *node.children))
    if not others:  # On a page, a price alone is a link to its product.
        return scene.screen.app == _STORE or (is_button and not scene.on_web)
    return is_button and len(scene.labels) == 1 and not scene.in_list(node)


def _dials(scene: Scene, node: Node) -> bool:
    """In a phone app a number dials, and so may a past call or a match listed above the dial pad."""
    if not (scene.action.kind == "tap" and scene.labels and _DIALERS.search(scene.screen.app)):
        return False
    if any(map(is_phone_number, scene.labels)):
        return True
    dated = (_DATE_OR_TIME.search(inner.text) for inner in node.walk())
    return scene.is_row and "dialer" in scene.screen.app and (any(dated) or scene.has_keypad)


def _captions(scene: Scene, node: Node) -> list[Node]:
    """The texts on a control's line, unless it belongs to a field."""
    row = [other for other in scene.nodes if side_by_side(other.bounds, node.bounds)]
    return [] if any(other.editable for other in row) else [other for other in row if other.text]


def _ends_draft(scene: Scene, node: Node) -> bool:
    """A nameless icon at the far end of a message box that holds text."""
    box, nameless = node.bounds, not (node.resource_id or any(map(words_of, node.walk())))
    at_end = box.right > 0.85 * scene.screen.size[0] > 3 * box.width
    return (
        nameless and at_end and any(is_filled(f) and side_by_side(f.bounds, box) for f in scene.message_boxes)
    )


def _asks_for_pay_code(scene: Scene) -> bool:
    """Such a code pays as soon as its last digit is in."""
    return any(listed("guard.pay_codes").first(fold(f"{node.text} {node.hint}")) for node in scene.nodes)


def _switch_risks(scene: Scene) -> Iterator[Risk]:
    """A switch does not do what its verb says ("Send read receipts"); what counts is what it governs."""
    names = scene.labels[:2]
    if scene.toggle and scene.target is scene.toggle:
        names += [node.text for node in _captions(scene, scene.toggle)[:1]]
    governs = tuple(word for name in names for word in fold(name))
    for topic, (act, kind) in _SWITCHES.items():
        if listed(f"guard.{topic}").first(governs):
            stops = topic.startswith("standing") and scene.toggle is not None and scene.toggle.checked
            yield from () if stops else [Risk(act, kind, governs)]
            return
    yield from (Risk(a.name, a.kind, governs) for n in names for a, _ in commands(n) if a.kind == "account")
    grants = [rest for name in names for act, rest in commands(name) if act.kind == "permission"]
    under_permissions = any(
        listed("guard.permissions").first(fold(heading)) for heading in scene.headings[:1]
    )
    if any(not listed("guard.familiar").strip(listed("things").strip(rest)) for rest in grants) or (
        (under_permissions or (grants and "permission" in scene.screen.app))
        and not listed("guard.refusals").at(governs)
    ):
        yield Risk("permit", "permission", governs)


def _agrees(label: str) -> bool:
    words = listed("guard.agreements").respace(fold(label))
    rest = listed("guard.joins").strip(
        listed("guard.trailers").strip(listed("guard.agreements").strip(words))
    )
    return listed("guard.agreements").at(words) is not None and (
        not rest
        or listed("guard.yeses").at(words) is not None
        or listed("guard.familiar").spans(rest)
        or has_price(rest)
    )


def _agreement_risks(scene: Scene, actions: Sequence[ActionRecord]) -> Iterator[Risk]:
    """A bare OK does whatever the dialog or the form proposes."""
    opener = _opened_by(scene, actions)
    found = list(_prompt_risks(scene)) or list(_form_risks(scene))
    typed_into = [
        r.action.control.name for r in actions[-10:] if r.action.kind == "type" and r.action.control
    ]
    filled = [f"{field.hint} {field.description}" for field in scene.fields if is_filled(field)]
    recovers = [listed("guard.recovery").first(fold(name)) is not None for name in filled]
    titled = scene.headings[:1] * bool(filled) + scene.prompt[:1] * scene.is_dialog
    if any(listed("guard.recovery").first(fold(name)) for name in (*typed_into, *titled)) or (
        recovers and all(recovers)
    ):
        found.insert(0, Risk("secure", "account", RECOVERY))
    if opener and not found and any(map(is_question, scene.prompt)):
        found = [Risk(opener.name, opener.kind)]
    edits = any(listed("guard.edits").at(fold(label)) for label in scene.labels) and not scene.is_dialog
    for risk in found:
        if not (edits and risk.kind == "pay"):  # A checkout page has "Apply" and "Change" too.
            yield replace(risk, confirms=opener is not None and opener.kind == risk.kind)


def _prompt_risks(scene: Scene) -> Iterator[Risk]:
    yield from (Risk(act.name, act.kind) for act in map(proposal, scene.prompt) if act)


def _form_risks(scene: Scene) -> Iterator[Risk]:
    """A whole page that ends in a payment, a new password or a wipe."""
    for heading in scene.headings[:1]:
        for act, _ in commands(heading):
            if act.use in ("first", "either") and (act.kind != "pay" or scene.shows_price):
                yield Risk(act.name, act.kind)
    if _is_checkout(scene):
        yield Risk("pay", "pay")
    for node in scene.nodes:
        words = fold(node.text or node.hint)
        for _, _, act in acts("warning").scan(words):
            if act.name == "secure" and len(words) > 6:
                continue  # "New password" counts as a field's caption, not in a sentence about one.
            if act.kind in ("wipe", "account") or (act.kind == "pay" and scene.shows_price):
                yield Risk(act.name, act.kind)


def _is_checkout(scene: Scene) -> bool:
    """Its title speaks of a payment, or the button commits to a total."""
    if scene.is_dialog and any(map(is_question, scene.prompt)):
        return False
    titles = [fold(heading) for heading in scene.headings[:1]]
    titled = any(
        listed("guard.checkouts").first(words) and not listed("guard.places").first(words) for words in titles
    )
    commits = any(listed("guard.commits").at(fold(label)) for label in scene.labels)
    totals = (listed("guard.totals").first(fold(node.text)[:4]) for node in scene.texts)
    return scene.shows_price and (titled or (commits and any(totals)))


def _opened_by(scene: Scene, actions: Sequence[ActionRecord]) -> Act | None:
    """The act of the tap that brought up this dialog or dial pad; a box may have been ticked in it since."""
    for record in reversed(actions[-3:]):
        control = record.action.control
        if not (control and control.role in ("checkbox", "radio", "field")):
            act = past_act(record)
            dials = act is not None and act.kind == "call" and record is actions[-1] and scene.has_keypad
            return act if act and record.changed and (dials or scene.is_dialog) else None
    return None


def _described(label: str) -> list[str]:
    """A model's description of a target may name its act anywhere: "the blue Send arrow"."""
    words = listed("request.taps").skip(fold(label))
    if listed("guard.refusals").at(words):
        return []
    spoken = [" ".join(words[m.start : m.end + 1]) for m in acts("first", "either").scan(words)]
    agreed = [" ".join(words[m.start : m.end]) for m in listed("guard.yeses").scan(words)]
    if listed("guard.field_words").first(words) and not {"button", "icon"} & set(words):
        return []
    return [" ".join(listed("guard.widgets").strip(words)), *spoken, *agreed]
