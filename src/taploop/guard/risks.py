"""What an action would do, judged by its target and its surroundings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from taploop.guard.context import ActionContext, is_filled, is_search_box
from taploop.guard.labels import commands, described, id_command, is_question, past_act, proposal
from taploop.guard.phrases import begins, has_price, is_only, is_phone_number, mentions, split_id, unpriced
from taploop.guard.policy import KINDS
from taploop.language.vocabulary import Act, acts, entry, fold, listed, sorts_in
from taploop.language.words import Words
from taploop.screen.gestures import row_of
from taploop.screen.tree import Node

_STORE = "com.android.vending"
_DIALERS = re.compile(r"dialer|contacts|\.phone$")
_DATE_OR_TIME = re.compile(r"\b\d\d?[:./]\d\d\b|\bago\b")
_INCLUDES = {"wipe": ("delete", "account"), "account": ("delete",)}
"""Approval of the first is approval of what it entails."""
_SWITCHES = {
    "standing_payments": "pay",
    "standing_deletions": "delete",
    "security": "secure",
    "permissions": "permit",
}
"""The act of a switch that speaks of each topic."""
RECOVERY = ("recovery",)
"""The `rest` of a change to an account's recovery address or number."""


@dataclass(frozen=True, slots=True)
class Risk:
    act: str
    rest: Words = ()
    """The label's other words, which may name the object."""
    confirms: bool = False
    """It answers a dialog that the last action, of the same kind, opened."""

    @property
    def kind(self) -> str:
        return str(entry("acts")[self.act]["kind"])


def risks(context: ActionContext) -> list[Risk]:
    """One for each kind, the gravest first."""
    found: dict[str, Risk] = {}
    for risk in _all_risks(context):
        found.setdefault(risk.kind, risk)
        if risk.kind == "send" and not sorts_in(risk.rest) and _sends_money(context):
            found.setdefault("pay", Risk("pay"))
    entailed = {kind for grave in found for kind in _INCLUDES.get(grave, ())}
    return [found[kind] for kind in KINDS if kind in found and kind not in entailed]


def _all_risks(context: ActionContext) -> Iterable[Risk]:
    kind, node = context.action.kind, context.target
    if context.key and node and not node.editable:  # Enter and Space press the button that has the focus.
        return _touch_risks(context)
    if kind == "type" or context.key == "Enter":
        return _key_risks(context)
    if kind == "key":  # Outside a field, these delete what is selected.
        return [Risk("delete")] * (context.key in ("Delete", "Backspace") and node is None)
    if kind == "swipe" and _swipes_row(context):
        return [*_touch_risks(context), Risk("delete", fold(context.labels[0]))]
    if kind == "drag" and context.control:
        dropped = _label_risks(context, f"Move to {context.action.text}")
        return [*_touch_risks(context), *(replace(risk, rest=fold(context.control.name)) for risk in dropped)]
    return () if kind == "pinch" else _touch_risks(context)


def _swipes_row(context: ActionContext) -> bool:
    """No tree says what a swipe does, and in many lists it deletes the row."""
    control, (width, height) = context.control, context.screen.size
    if not (control and context.labels and context.action.text in ("left", "right")):
        return False
    row = row_of(context.screen, control)
    return row.height < height / 4 and (control.item is not None or row.width > width / 2)


def _key_risks(context: ActionContext) -> Iterator[Risk]:
    action, field = context.action, context.target
    if field and field.password and _asks_for_pay_code(context):
        yield Risk("pay")
    if action.kind == "type" and not re.search(r"[\r\n]", action.text or ""):
        return
    if field is None or not field.editable:
        # No field says that it has the focus, so the key may reach any of them.
        if context.message_boxes:
            yield Risk("send")
        yield from _agreement_risks(context)
    elif field in context.message_boxes:
        yield Risk("send")
    elif context.is_for("dial_boxes", field) and _DIALERS.search(context.screen.app):
        yield Risk("call")
    elif context.key == "Enter":
        yield from _default_button_risks(context, field)


def _default_button_risks(context: ActionContext, field: Node) -> Iterator[Risk]:
    """Enter is judged as the button that it presses: the form's own, or else one that follows the field."""
    if field.markup and field.markup.submits:
        yield from _label_risks(context, field.markup.submits)
        if _agrees(field.markup.submits) or begins("edits", field.markup.submits):
            yield from _agreement_risks(context, field.markup.submits)
    elif not is_search_box(field):
        later = context.nodes[context.nodes.index(field) + 1 :]
        buttons = [n.text for n in later if n.clickable and n.text and n.class_name.endswith(".Button")]
        yield from _label_risks(context, *buttons[:2])
        yield from _agreement_risks(context)


def _touch_risks(context: ActionContext) -> Iterator[Risk]:
    action, node = context.action, context.target
    role = context.control.role if context.control else None
    holds_row = action.kind in ("long_press", "swipe", "drag") and context.is_row and context.control
    if role in ("field", "tab") or (role and node and node.editable) or holds_row:
        return
    if context.toggle or role in ("switch", "checkbox", "radio"):
        yield from _switch_risks(context)
        return
    labels = context.labels if role else [*context.labels, *described(action.label)]
    if action.kind == "set" and role == "picker":
        labels = [action.text or ""]
    if node and labels and fold(labels[0]) and _is_harmless(context, node, labels):
        return
    named = list(_label_risks(context, *labels)) or list(_unnamed_risks(context))
    named = [Risk("delete") if _allows_deletion(risk, context) else risk for risk in named]
    yield from (_confirming(risk, context) for risk in named)
    if any(risk.kind in ("delete", "account") for risk in named):
        yield from (risk for risk in _prompt_risks(context) if risk.kind in ("wipe", "account"))
    elif not named and (any(map(_agrees, labels)) or context.opposes_cancel()):
        yield from _agreement_risks(context, *context.labels)
    elif not named and begins("edits", *labels) and _sets_recovery(context):
        yield Risk("secure", RECOVERY)


def _is_harmless(context: ActionContext, node: Node, labels: list[str]) -> bool:
    """A keypad's backspace, a search box's own buttons, a filter, or a payment that is being turned off."""
    name, line = labels[0], [other for other in context.line_of(node) if other is not node]
    clears = is_only("backspaces", *labels) or is_only("clears", *labels)
    in_search = any(other.editable and is_search_box(other) for other in line)
    filters = is_only("filters", name) and any(fold(other.words) == ("all",) for other in line)
    stops = mentions("standing_payments", name) and (begins("removals", name) or fold(name)[-1] == "on")
    return (clears and (in_search or context.has_keypad())) or filters or stops


def _allows_deletion(risk: Risk, context: ActionContext) -> bool:
    """Android confirms the deletion of a photo with "Allow Photos to delete this photo?"."""
    if risk.kind != "permission" or "android.providers.media" not in context.screen.app:
        return False
    verbs = acts("warning", "first", "either")
    return any(found.tag.kind == "delete" for text in context.prompt for found in verbs.scan(fold(text)))


def _label_risks(context: ActionContext, *labels: str) -> Iterator[Risk]:
    for act, rest in (command for label in labels for command in commands(label, context.is_row)):
        if act.use == "priced" and not context.shows_price():
            continue
        fields = context.message_boxes if act.use == "drafted" else context.fields
        if act.use not in ("drafted", "filled") or any(map(is_filled, fields)):
            yield Risk(act.name, rest)


def _sends_money(context: ActionContext) -> bool:
    """What is sent beside an amount is that amount. Beside a message box, amounts in a list are messages."""
    boxes = context.message_boxes
    nodes = (node for node in context.nodes if not (boxes and (context.in_list(node) or node in boxes)))
    amounts = [words for node in nodes if len(words := fold(node.text)) <= 7 and has_price(words)]
    if boxes:
        return any(not unpriced(words) for words in amounts)
    priced = any(has_price(fold(text)) for text in (*context.labels, *context.dialog_texts))
    return priced or (bool(amounts) and mentions("send_buttons", *context.labels))


def _unnamed_risks(context: ActionContext) -> Iterator[Risk]:
    """Targets whose words name no act, but whose id or place does."""
    node = context.target
    if node is None or begins("refusals", *context.labels):
        return
    in_id = set(fold(split_id(node.resource_id)))
    worded = [label for label in context.labels if not set(fold(label)) <= in_id]
    if not context.is_row and not mentions("places", *worded):
        parts = [node, *(child for child in node.children[:2] if not child.clickable)]
        yield from (Risk(act.name) for part in parts if (act := id_command(part.resource_id)))
    if _ends_draft(context, node):
        yield Risk("send")
    if _dials(context, node):
        yield Risk("call", fold(context.labels[0]))
    for words in map(fold, worded[:1]):
        if _is_price_tag(words, context, node) or ("".join(words).isdigit() and _asks_for_pay_code(context)):
            yield Risk("pay")
        elif context.screen.app == _STORE and words == ("update",):
            yield Risk("install")
        elif _clears_things(words, context, node):
            yield Risk("delete")


def _clears_things(words: Words, context: ActionContext, node: Node) -> bool:
    """A history of any name, or whatever stands beside a bare Clear."""
    if listed("guard.clears").spans(words):
        return any(sorts_in(fold(caption)) for caption in _captions(context, node))
    return listed("guard.clears").at(words) is not None and "history" in sorts_in(words)


def _is_price_tag(words: Words, context: ActionContext, node: Node) -> bool:
    """A short button that shows a price charges it, whatever its verb: "Reload $25"."""
    one_price = has_price(words) and words.count("$") <= 1 and not listed("guard.bargains").first(words)
    if not one_price or len(others := unpriced(listed("guard.familiar").strip(words))) > 2:
        return False
    is_button = any(part.class_name.endswith(".Button") for part in (node, *node.children))
    if not others:  # On a page, a price alone is a link to its product.
        return context.screen.app == _STORE or (is_button and not context.on_web)
    return is_button and len(context.labels) == 1 and not context.in_list(node)


def _dials(context: ActionContext, node: Node) -> bool:
    """In a phone app a number dials, and so may a past call or a match listed above the dial pad."""
    if not (context.action.kind == "tap" and context.labels and _DIALERS.search(context.screen.app)):
        return False
    dated = any(_DATE_OR_TIME.search(inner.text) for inner in node.walk())
    redials = context.is_row and "dialer" in context.screen.app and (dated or context.has_keypad())
    return redials or any(map(is_phone_number, context.labels))


def _captions(context: ActionContext, node: Node) -> list[str]:
    """The texts on a control's line, unless it belongs to a field."""
    line = context.line_of(node)
    return [] if any(other.editable for other in line) else [other.text for other in line if other.text]


def _ends_draft(context: ActionContext, node: Node) -> bool:
    """A nameless icon at the far end of a message box that holds text."""
    box, named = node.bounds, node.resource_id or any(part.words for part in node.walk())
    at_end = not named and box.right > 0.85 * context.screen.size[0] > 3 * box.width
    return at_end and any(is_filled(f) and f.bounds.level_with(box) for f in context.message_boxes)


def _asks_for_pay_code(context: ActionContext) -> bool:
    """Such a code pays as soon as its last digit is in."""
    return mentions("pay_codes", *(f"{node.text} {node.hint}" for node in context.nodes))


def _switch_risks(context: ActionContext) -> Iterator[Risk]:
    """A switch does not do what its verb says ("Send read receipts"); what counts is what it governs."""
    toggle, names = context.toggle, context.labels[:2]
    if toggle and toggle is context.target:
        names += _captions(context, toggle)[:1]
    governs = tuple(word for name in names for word in fold(name))
    for topic, act_name in _SWITCHES.items():
        if listed(f"guard.{topic}").first(governs):
            if not (topic.startswith("standing") and toggle and toggle.checked):  # Stopping one is harmless.
                yield Risk(act_name, governs)
            return
    said = [command for name in names for command in commands(name)]
    yield from (Risk(act.name, governs) for act, _ in said if act.kind == "account")
    grants = [listed("things").strip(rest) for act, rest in said if act.kind == "permission"]
    plain_grant = any(not listed("guard.familiar").strip(rest) for rest in grants)
    on_page = mentions("permissions", context.title) or (grants and "permission" in context.screen.app)
    if plain_grant or (on_page and not listed("guard.refusals").at(governs)):
        yield Risk("permit", governs)


def _agrees(label: str) -> bool:
    agreements = listed("guard.agreements")
    words = agreements.respace(fold(label))
    rest = listed("guard.joins").strip(listed("guard.trailers").strip(agreements.strip(words)))
    bare = not rest or listed("guard.familiar").spans(rest) or has_price(rest)
    return bool(agreements.at(words) and (bare or listed("guard.yeses").at(words)))


def _agreement_risks(context: ActionContext, *labels: str) -> Iterator[Risk]:
    """A bare OK does whatever the dialog or the form proposes."""
    found = _prompt_risks(context) or list(_form_risks(context))
    if _sets_recovery(context):
        found.insert(0, Risk("secure", RECOVERY))
    if not found and (opener := _opened_by(context)) and any(map(is_question, context.prompt)):
        found = [Risk(opener.name)]
    edits = begins("edits", *labels) and not context.is_dialog  # As "Apply" on a checkout page.
    return (_confirming(risk, context) for risk in found if not (edits and risk.kind == "pay"))


def _sets_recovery(context: ActionContext) -> bool:
    """Whether the form that is being confirmed holds an account's recovery address or number."""
    typed = [r.action.control for r in context.history[-10:] if r.action.kind == "type"]
    filled = [f"{field.hint} {field.description}" for field in context.fields if is_filled(field)]
    if mentions("recovery", *(control.name for control in typed if control), *context.dialog_texts[:1]):
        return True
    return bool(filled) and all(mentions("recovery", context.title, name) for name in filled)


def _prompt_risks(context: ActionContext) -> list[Risk]:
    return [Risk(act.name) for act in map(proposal, context.prompt) if act]


def _form_risks(context: ActionContext) -> Iterator[Risk]:
    """A whole page that ends in a payment, a new password or a wipe."""
    priced = context.shows_price()
    for act, _ in commands(context.title):
        if act.use in ("first", "either") and (act.kind != "pay" or priced):
            yield Risk(act.name)
    if priced and _is_checkout(context):
        yield Risk("pay")
    for words in (fold(node.text or node.hint) for node in context.nodes):
        for _, _, act in acts("warning").scan(words):
            if act.name == "secure" and len(words) > 6:
                continue  # "New password" counts as a field's caption, not in a sentence about one.
            if act.kind in ("wipe", "account") or (act.kind == "pay" and priced):
                yield Risk(act.name)


def _is_checkout(context: ActionContext) -> bool:
    """Its title speaks of a payment, or the button commits to a total."""
    if any(map(is_question, context.dialog_texts)):
        return False
    titled = mentions("checkouts", context.title) and not mentions("places", context.title)
    totals = (listed("guard.totals").first(fold(node.text)[:4]) for node in context.texts)
    return titled or (begins("commits", *context.labels) and any(totals))


def _confirming(risk: Risk, context: ActionContext) -> Risk:
    opener = _opened_by(context)
    return replace(risk, confirms=opener is not None and opener.kind == risk.kind)


def _opened_by(context: ActionContext) -> Act | None:
    """The act of the tap that brought up this dialog or dial pad; a box may have been ticked in it since."""
    for record in reversed(context.history[-3:]):
        control = record.action.control
        if not (control and control.role in ("checkbox", "radio", "field")):
            act = past_act(record)
            dials = act and act.kind == "call" and record is context.history[-1] and context.has_keypad()
            return act if record.changed and (dials or context.is_dialog) else None
    return None
