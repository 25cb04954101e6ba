"""Claims about what a field holds, or what a row says."""

from collections.abc import Sequence

from taploop.core.claims.evidence import UNSURE, Evidence, Judgement, agreed
from taploop.core.claims.quantities import Quantity, besides_quantities, quantities
from taploop.core.claims.statements import Claim
from taploop.core.claims.subjects import Reading, core
from taploop.core.claims.words import affirms, has, plain, same, segments, terms
from taploop.screen.view import Control

_SHORT = 4
"""A second line of more words than this describes a setting, and is not its value."""


def judge_value(claim: Claim, reading: Reading) -> Judgement:
    if terms(claim.subject) and terms(claim.subject) <= terms("title heading header screen page"):
        for title in reading.titles[:1]:
            if not reading.named(claim.subject) and same(title.name, claim.value):
                return Judgement(True, (Evidence(title.name, "open"),))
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
    if other is None or other.password:
        return []
    return [other.name if other.value is None else other.value]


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
    if not texts:
        return None
    parts = list(texts) if typed else [part for text in texts for part in segments(text)]
    stated = stated_quantity(claim.value)
    if claim.comparison == "=":
        exact = typed and claim.value in claim.quotes and not stated and any(map(str.isalpha, claim.value))
        if any(
            plain(part).split() == plain(claim.value).split() if exact else same(part, claim.value)
            for part in [*parts, ", ".join(texts)]
        ):
            return True
        if (
            claim.partial
            and not (stated and _bare(claim.value))
            and any(affirms(t, claim.value) for t in texts)
        ):
            return True
    if stated and (verdict := _compared(claim, stated, texts, typed=typed)) is not None:
        return verdict
    if not typed or claim.comparison != "=" or not claim.literal(claim.value):
        return None
    # "The note has 3 lines" and "the date is May 1" may be true of other words than these.
    reworded = (stated and not _bare(claim.value) and claim.value not in claim.quotes) or (
        stated and quantities(texts[0])
    )
    return None if reworded and texts[0] else False


def _compared(claim: Claim, stated: Quantity, texts: Sequence[str], *, typed: bool) -> bool | None:
    text = "\n".join(texts)
    if not terms(besides_quantities(claim.value)) <= terms(f"{text}\n{claim.subject}"):
        return None  # "3 songs" says nothing of 3 albums.
    if typed and not claim.partial and not _bare(text) and not _bare(claim.value):
        return False if not same(text, claim.value) and claim.comparison == "=" else None
    answers = {
        stated.met_by(shown, claim.comparison) for shown in quantities(text) if stated.comparable(shown)
    }
    if len(answers) > 1 and claim.comparison == "=" and (claim.partial or stated.kinds != {"number"}):
        return True if True in answers and claim.partial else None
    return answers.pop() if len(answers) == 1 else None


def _of_screen(claim: Claim, reading: Reading) -> Judgement:
    """ "The timer shows 5 minutes", where the timer is the whole screen and shows one such figure."""
    stated = stated_quantity(claim.value)
    if not stated or stated.kinds == {"number"} or not _bare(claim.value) or not core(claim.subject):
        return UNSURE
    texts = [(c, c.name if c.value is None else c.value) for c in reading.controls if c.role != "button"]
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
    """ "Language: English" is likely, though not surely, against "Language is French"."""
    shown = terms(" ".join(texts))
    short = 0 < len(shown) <= _SHORT and shown.isdisjoint(terms(claim.value))
    return short and claim.literal(claim.value) and not quantities(claim.value)


def _bare(text: str) -> bool:
    """`text` is quantities and nothing else."""
    return not terms(besides_quantities(text))
