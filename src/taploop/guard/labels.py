"""The act that a label, a resource id or a dialog's sentence names."""

import re
from collections.abc import Iterator
from itertools import combinations

from taploop.core.actions import ActionRecord
from taploop.guard.phrases import begins, has_price, mentions, split_id, unpriced
from taploop.language.vocabulary import Act, acts, fold, listed
from taploop.language.words import Words, is_unspaced

_PARTS = re.compile(r"[,;:|·•\n!，、：；]|\.\s| [-–—] ")
_SENTENCES = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？\n])")
_NOUN_AS_VERB = re.compile(r"[をにで][\u4e00-\u9fff]{2}$")
"""A Japanese button leaves off its する: "口コミを投稿"."""
_LONGEST_LABEL = 16
_FAMILIAR_ONLY = ("bare", "priced", "drafted", "filled")


def commands(label: str, in_row: bool = False) -> Iterator[tuple[Act, Words]]:
    """Each act that a label commands, with the label's other words."""
    whole = fold(label)
    if label.rstrip().endswith(("?", "？")) or (in_row and len(whole) > _LONGEST_LABEL):
        return
    verbs, parts = acts("first", "either", *_FAMILIAR_ONLY), _PARTS.split(label)[: 1 if in_row else 3]
    for words in dict.fromkeys(verbs.respace(fold(_NOUN_AS_VERB.sub(r"\g<0>する", part))) for part in parts):
        if not in_row and (split := _split_phrase(words)):
            yield split
        for match in verbs.scan(words):
            before, after = words[: match.start], words[match.end :]
            if match.tag.kind and _is_command(match.tag, before, after, in_row, has_price(whole)):
                yield match.tag, listed("guard.leads").skip(before) + after


def _split_phrase(words: Words) -> tuple[Act, Words] | None:
    """A verb and its object with a few words between them: "Freeze virtual card", "提交候补订单"."""
    phrases = acts("first", "either")
    if len(words) > 8 or phrases.at(words):
        return None
    for start, end in combinations(range(1, len(words)), 2):
        joined, between = words[:start] + words[end:], words[start:end]
        match = phrases.at(joined)
        whole_words = not is_unspaced(words[0]) or 2 <= start <= len(joined) - 2
        if match and match.tag.kind and match.end == len(joined) and whole_words:
            return None if listed("guard.prepositions").first(between) else (match.tag, between)
    return None


def _is_command(act: Act, before: Words, after: Words, in_row: bool, priced: bool) -> bool:
    joins = [] if in_row else list(listed("guard.joins").scan(before))
    lead = before[joins[-1].end :] if joins else before
    if unpriced(listed("guard.leads").skip(lead)):
        refused = listed("guard.refusals").at(before) is not None
        last = not unpriced(listed("guard.trailers").skip(after))
        after_price = act.use == "priced" and priced and any(map(is_unspaced, before))
        near = len(before) <= (4 if in_row else 12)
        return (act.use == "either" or after_price) and last and near and not refused
    denied = listed("guard.negative_endings").first(after) or listed("guard.statements").at(after)
    if denied or _names_a_page(act, after):
        return False
    familiar = not unpriced(listed("guard.trailers").skip(listed("guard.familiar").strip(after)))
    if act.use in _FAMILIAR_ONLY:
        numbered = bool(after) and after[0].isdigit() and not priced  # "Order 1234" is a thing.
        plain = priced or after[:1] in (("with",), ("to",)) or (act.use == "priced" and len(after) <= 2)
        return not numbered and (familiar or (plain and not in_row))
    if in_row and not familiar:
        # "Buy milk" is a note and "Send me the report by Friday" a mail, but "Call Bob" may be a command.
        return act.kind not in ("pay", "permission") and len(after) <= 4
    return True


def _names_a_page(act: Act, after: Words) -> bool:
    """So "Call history" is a page, but "Delete history" and "Send details to Bob" are acts."""
    pages = listed("guard.settings_pages" if act.kind in ("delete", "wipe") else "guard.places")
    return pages.spans(after) or (bool(after) and is_unspaced(after[0]) and pages.at(after) is not None)


def id_command(resource_id: str) -> Act | None:
    """An id such as "thread_send_button" ends with its act, or with the act and its object."""
    words = listed("guard.widgets").strip(fold(split_id(resource_id)))
    if listed("guard.refusals").first(words):
        return None
    for match in acts("first").scan(words):
        if match.tag.kind and not listed("guard.familiar").strip(words[match.end :]):
            return match.tag
    return None


def described(label: str) -> list[str]:
    """A model's description of a target may name its act anywhere: "the blue Send arrow"."""
    words = listed("request.taps").skip(fold(label))
    is_field = listed("guard.field_words").first(words) and not {"button", "icon"} & set(words)
    if is_field or listed("guard.refusals").at(words):
        return []
    spoken = [" ".join(words[m.start : m.end + 1]) for m in acts("first", "either").scan(words)]
    agreed = [" ".join(words[m.start : m.end]) for m in listed("guard.yeses").scan(words)]
    return [" ".join(listed("guard.widgets").strip(words)), *spoken, *agreed]


def past_act(record: ActionRecord) -> Act | None:
    """What an earlier action's own label commanded. Plain text commands nothing: anyone may write it."""
    control = record.action.control
    if record.action.kind not in ("tap", "long_press") or (control and control.role == "text"):
        return None
    labels = [control.name] if control else described(record.action.label)
    said = (act for label in labels for act, _ in commands(label))
    act = next((act for act in said if act.use in ("first", "either", "bare")), None)
    if act is None and control and not begins("refusals", control.name):
        return id_command(control.resource_id)
    return act


def proposal(text: str) -> Act | None:
    """The act that one text of a dialog asks about. Its first verb is its main one."""
    for sentence in _SENTENCES.split(text)[:8]:
        if (act := _proposed_in(sentence)) and not (act.kind == "permission" and mentions("cookies", text)):
            return act
    return next((act for act, _ in commands(text) if act.use in ("first", "either")), None)


def is_question(text: str) -> bool:
    return "?" in text or "？" in text or mentions("questions", text)


def _proposed_in(sentence: str) -> Act | None:
    words = fold(sentence)
    for start, end, act in acts("warning", "first", "either", "bare").scan(words):
        before, after = words[:start], words[end:]
        is_verb = act.use != "bare" or not before or before[-1] == "to" or is_unspaced(before[-1])
        is_page = _names_a_page(act, after[:2] if after and is_unspaced(after[0]) else after[:1])
        if act.kind and (act.use == "warning" or (is_question(sentence) and is_verb and not is_page)):
            return act
    return None
