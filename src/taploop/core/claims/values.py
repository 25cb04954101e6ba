"""Claims about what a field holds, or what a row says."""

import re
from collections.abc import Sequence

from taploop.core.claims.evidence import UNSURE, Evidence, Judgement, agreed
from taploop.core.claims.quantities import Quantity, besides_quantities, quantities
from taploop.core.claims.statements import Claim
from taploop.core.claims.subjects import Reading, core
from taploop.core.claims.words import affirms, has, plain, same, segments, terms, words
from taploop.screen.view import Control

_LABELLED = re.compile(r"(\w+): ([^,|·•;\n]*[^,|·•;\s])")
_SHORT = 4
"""A second line of more words than this describes a setting, and is not its value."""


def judge_value(claim: Claim, reading: Reading) -> Judgement:
    if terms(claim.subject) and terms(claim.subject) <= terms("title heading header screen page"):
        for title in reading.titles[:1]:
            if not reading.named(claim.subject) and same(title.name, claim.value):
                return Judgement(True, (Evidence(title.name, "open"),))
    if (chosen := _of_radio_group(claim, reading)).holds is not None:
        return chosen
    found = reading.named(claim.subject)
    holders = [control for control in found if control.value is not None or control.password]
    verdict = agreed(_of_control(claim, control, reading) for control in holders or found)
    if verdict.holds is None and not holders and core(claim.subject) <= reading.ambient:
        return _of_screen(claim, reading)
    return verdict


def stated_quantity(text: str) -> Quantity | None:
    found = quantities(text)
    return found[0] if len(found) == 1 else None


def shown_by(control: Control, reading: Reading) -> list[str]:
    """The texts that may be this control's value."""
    if control.password:
        return []
    if control.value is not None:
        return [control.value]
    own = list(filter(None, (*segments(control.name)[2:], control.detail)))
    if own or control.role != "text":
        return own
    other = reading.captioned(control)
    if other is None or other.password or other.checked is not None:
        return []
    return [other.name if other.value is None else other.value]


def _of_radio_group(claim: Claim, reading: Reading) -> Judgement:
    """In "Theme is Dark", the subject is a heading and the value one of the radio buttons under it."""
    group = (
        c
        for c in reading.controls
        if c.role == "radio" and c.context and core(c.context) <= core(claim.subject)
    )
    return agreed(
        Judgement(
            c.checked, (Evidence(c.name, "selected" if c.checked else "unselected", row=reading.row(c)),)
        )
        for c in group
        if core(c.name) == core(claim.value) and core(claim.subject) <= core(c.context) | reading.ambient
    )


def _of_control(claim: Claim, control: Control, reading: Reading) -> Judgement:
    texts = shown_by(control, reading)
    holds = _matches(claim, texts, typed=control.role in ("field", "picker"))
    if holds is None and reading.similar and _another_value(claim, texts):
        holds = False
    if holds is None:
        return UNSURE
    value = ", ".join(texts)
    state = "" if value else "empty"
    if holds and claim.partial and has(value, claim.value) and not same(value, claim.value):
        state, value = "containing", claim.value
    return Judgement(holds, (Evidence(control.name, state, value, reading.row(control)),))


def _matches(claim: Claim, texts: Sequence[str], *, typed: bool) -> bool | None:
    """`typed`: the text is one whole value, so anything else is surely not it."""
    text, stated = ", ".join(texts), stated_quantity(claim.value)
    quoted = claim.value in claim.quotes
    if texts and claim.comparison == "=" and _reads_as(claim, text, typed=typed):
        return True
    if stated and not (typed and not _bare(text)) and (verdict := _compared(claim, stated, text)) is not None:
        return verdict
    if not texts or claim.comparison != "=" or not claim.literal(claim.value):
        return None
    if (
        not _bare(text)
        and quantities(text)
        and not stated
        and words(besides_quantities(text)) == words(besides_quantities(claim.value))
    ):
        return False  # "May 1, 2027" against "May 2, 2027".
    # "The note has 3 lines" and "the date is May 1" may be true of other words than these.
    reworded = (
        stated
        and not quoted
        and text
        and (stated.kinds != {"number"} or quantities(text) or not _bare(claim.value))
    )
    return False if typed and not reworded else None


def _reads_as(claim: Claim, text: str, *, typed: bool) -> bool:
    value, worded = claim.value, not _bare(claim.value) or not quantities(claim.value)
    if "@" in value and not typed:
        return plain(value) in map(plain, text.replace(",", " ").split())
    if typed and (value in claim.quotes or "@" in value) and any(map(str.isalpha, value)):
        # What was typed is compared to the letter: a.b@c.d is not ab@c.d.
        wanted, held = (" ".join(plain(each).split()) for each in (value, text))
        return wanted in held if claim.partial else wanted == held
    # In "Model: 490 MB | Tokenizer: 11 MB", the second figure belongs to another label.
    others = {
        figure for label, figure in _LABELLED.findall(text) if terms(label).isdisjoint(terms(claim.subject))
    }
    if any(same(part, value) and part not in others for part in ([text] if typed else segments(text))):
        return True
    return claim.partial and worded and affirms(text, value)


def _compared(claim: Claim, stated: Quantity, text: str) -> bool | None:
    if not terms(besides_quantities(claim.value)) <= terms(f"{text}\n{claim.subject}\nlong"):
        return None  # "3 songs" says nothing of 3 albums.
    figures = [shown for shown in quantities(text) if stated.comparable(shown)]
    answers = {stated.met_by(shown, claim.comparison) for shown in figures}
    if True in answers and claim.partial and claim.comparison == "=":
        return True
    return answers.pop() if len(answers) == 1 else None


def _of_screen(claim: Claim, reading: Reading) -> Judgement:
    """For "the timer shows 5 minutes", where the timer is the whole screen and shows one such figure."""
    stated = stated_quantity(claim.value)
    if not stated or stated.kinds == {"number"} or not _bare(claim.value) or not core(claim.subject):
        return UNSURE
    texts = [(c, c.name if c.value is None else c.value) for c in reading.controls]
    figures = [
        (control, text, shown)
        for control, text in texts
        if _bare(text) and (shown := stated_quantity(text)) and stated.comparable(shown)
    ]
    if len(figures) != 1 or figures[0][0].checked is False:
        return UNSURE
    _, text, shown = figures[0]
    return Judgement(stated.met_by(shown, claim.comparison), (Evidence(text),))


def _another_value(claim: Claim, texts: Sequence[str]) -> bool:
    """A row that reads "Language: English" is likely, though not surely, against "Language is French"."""
    shown = terms(" ".join(texts))
    short = 0 < len(shown) <= _SHORT and shown.isdisjoint(terms(claim.value)) and not claim.partial
    return short and claim.literal(claim.value) and not quantities(claim.value)


def _bare(text: str) -> bool:
    """`text` is quantities and nothing else."""
    return not terms(besides_quantities(text))
