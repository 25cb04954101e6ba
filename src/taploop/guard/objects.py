"""Who or what an act is done to. Only places that the app itself fills are read, never a message."""

import re
from itertools import takewhile

from taploop.guard.context import ActionContext, is_filled
from taploop.guard.labels import past_act
from taploop.guard.phrases import begins, is_only, is_phone_number, split_id
from taploop.guard.risks import Risk
from taploop.language.clauses import Quoted
from taploop.language.consent import means_all, naming
from taploop.language.vocabulary import acts, fold, listed
from taploop.screen.ticks import has_clock, without_clocks
from taploop.screen.view import Control
from taploop.verify.names import is_command

_PEOPLE = re.compile(r"[,;，、&+]| and ")
_ADDRESSED = re.compile(r"(?:Message|Reply to) ([@#].+|[A-Z].*)")
_MENU_OF = re.compile(r"(?:more|(?:more )?(?:options|actions)) for ['\"‘“]?(.+?)['\"’”]?", re.I)


def objects_of(risk: Risk, context: ActionContext) -> list[str]:
    """From the most specific place that names any; empty if none does."""
    rest = takewhile(lambda word: word not in ("from", "via", "using"), risk.rest)
    own = " ".join(naming(listed("guard.familiar").strip(tuple(rest))))
    if risk.kind in ("send", "call"):
        return [one for text in _people(own, risk, context) for one in _PEOPLE.split(text) if fold(one)]
    named = [own] if own else _named_in_dialog(context.dialog_texts)
    if named or risk.confirms:
        return named
    places = (_row_name, _picked, _name_field, _title, _last_tapped, _card_name)
    return next(filter(None, (place(context) for place in places)), [])


def _people(own: str, risk: Risk, context: ActionContext) -> list[str]:
    if own and (risk.kind == "call" or "to" in risk.rest):
        return [own]
    if risk.kind == "send":
        return _recipients(context) or _title(context) or _card_name(context)
    if risk.confirms:
        return []  # The last tap put this number into the dial pad.
    dialled = [field.text for field in context.fields if is_phone_number(field.text) or field.text.isdigit()]
    return dialled or _row_name(context) or _title(context) or _card_name(context)


def _row_name(context: ActionContext) -> list[str]:
    """The item that a button in a list belongs to."""
    control, first = context.control, next(iter(context.cells), None)
    if first and first.markup.link and _is_name(first.name) and not is_command(first.name):
        return [first.name]  # A control's context may leave out the links of its row.
    if not (control and control.context):
        return []
    line = (node.text for node in context.nodes if node.text and node.bounds.level_with(control.bounds))
    in_page_row = (control.item is not None or context.on_web) and any(map(control.context.startswith, line))
    if not (control.position or (context.in_list(context.target) and not context.is_row) or in_page_row):
        return []
    # A control's context joins all of its row's texts, and only the first is the row's name.
    firsts = [n.text for n in context.texts if n.text and f"{control.context}, ".startswith(f"{n.text}, ")]
    return [max(firsts, key=len, default=control.context)]


def _name_field(context: ActionContext) -> list[str]:
    """An editor's heading names the folder or the sort of thing, and its Title or Name field the thing."""
    return [f.text for f in context.fields if is_filled(f) and listed("guard.name_fields").names(f.hint)][:1]


def _card_name(context: ActionContext) -> list[str]:
    """A page about one thing, such as a contact, names it first. A chat's first text may be a message."""
    if context.message_boxes or context.in_window:
        return []
    return [node.text for node in context.texts if not context.in_list(node) and _is_name(node.text)][:1]


def _recipients(context: ActionContext) -> list[str]:
    found: list[str] = []
    for field in (field for field in context.fields if not context.is_for("message_boxes", field)):
        line = [node.words for node in context.line_of(field) if not node.editable]
        captioned = is_only("recipient_boxes", field.hint, field.description, field.text, *line)
        if captioned or begins("recipient_boxes", split_id(field.resource_id)):
            found += filter(_is_name, (field.text if is_filled(field) else "", *line))
    found = found or [named[1] for box in context.message_boxes if (named := _ADDRESSED.match(box.hint))]
    return [text for text in found if not is_only("recipient_boxes", text)]


def _is_name(text: str) -> bool:
    """Whether it is more than a time, a command or common words."""
    if has_clock(text) and not without_clocks(text).strip("# "):
        return False
    words = listed("guard.agreements").strip(listed("guard.cancels").strip(fold(text)))
    return bool(naming(acts("first").strip(words)))


def _title(context: ActionContext) -> list[str]:
    """The first heading alone: a status line under a name is the other person's to write."""
    headings = (text for text in context.headings if _is_name(text) and len(text) > 1)
    return [text for text in headings if not text.isdigit() or is_phone_number(text)][:1]


def _named_in_dialog(texts: list[str]) -> list[str]:
    quoted = [quote[1:-1] for text in texts for quote in Quoted(text).quotes]
    asked = (re.search(r"\b(?:delete|remove|uninstall|install) (.+?)\?", text, re.I) for text in texts)
    spoken = (" ".join(takewhile(lambda word: word not in ("from", "and"), fold(m[1]))) for m in asked if m)
    return quoted or [text for text in spoken if not all(map(str.isdigit, naming(fold(text))))]


def _touched(context: ActionContext) -> list[tuple[Control, bool]]:
    """Each control and whether it was held, latest first, since the run left a page or acted on an object."""
    touched = []
    for record in reversed(context.history):
        action, control = record.action, record.action.control
        turns_page = action.kind == "scroll" and action.direction in ("left", "right")
        left = turns_page or action.kind in ("back", "home", "open_app")
        if left or past_act(record) or (control and begins("ways_back", control.name)):
            break
        if control and action.kind in ("tap", "long_press", "swipe"):
            touched.append((control, action.kind != "tap"))
    return touched


def _subject(control: Control) -> str:
    return control.name if _is_name(control.name) else control.context if control.position else ""


def _picked(context: ActionContext) -> list[str]:
    """The items selected by a long press or a tick and by the taps after it, or whose own menu was opened."""
    touched = _touched(context)
    if starts := [at for at, (control, held) in enumerate(touched) if held or control.role == "checkbox"]:
        picked = [control for control, _ in touched[: starts[-1] + 1]]
        select_alls = [control.name for control in picked[:-1] if means_all(fold(control.name))]
        return [*select_alls, *filter(None, map(_subject, picked))]
    if touched and (menu := _MENU_OF.fullmatch(touched[0][0].name)):
        return [menu[1]]
    return [c.context for c, _ in touched[:1] if c.position and c.context and not _is_name(c.name)]


def _last_tapped(context: ActionContext) -> list[str]:
    return [subject for control, _ in _touched(context) if (subject := _subject(control))][:1]
