"""A verdict on a whole statement, and on evidence kept from an earlier one."""

import re
from collections.abc import Iterable
from dataclasses import replace

from taploop.core.claims.evidence import UNSURE, Evidence, Judgement, all_of
from taploop.core.claims.presence import judge_open, judge_reworded, judge_said, judge_shown
from taploop.core.claims.statements import STATES, Claim, read_claims
from taploop.core.claims.states import judge_state
from taploop.core.claims.subjects import Reading, Similar
from taploop.core.claims.values import judge_value
from taploop.core.claims.words import has, said
from taploop.screen.view import View

LONGEST = 1000
"""Characters in a statement. A longer one is no single claim, and is left to a model."""
_LIST = re.compile(r"(?i)^both |,? and |, ")


def judge(statement: str, view: View, similar: Similar | None = None) -> Judgement:
    """True or False only where the screen leaves no doubt.

    With `similar`, names may be partial or paraphrased, and the verdict is likely rather than sure.
    """
    if len(statement) > LONGEST:
        return UNSURE
    reading = Reading(view, similar)
    return all_of(judge_claim(claim, reading) for claim in read_claims(statement))


def judge_claim(claim: Claim, reading: Reading) -> Judgement:
    verdict = all_of(_single(part, reading) for part in _each(claim, reading))
    if verdict.holds is None and claim.negated and claim.state is None:
        # In "Heart rate is Not done", the denial is the value.
        literal = _single(replace(claim, value=f"not {claim.value}", negated=False), reading)
        verdict = literal if literal.holds else verdict
    if verdict.holds is None:
        verdict = judge_said(claim.text, reading)
    return judge_reworded(claim, reading) if verdict.holds is None and reading.similar else verdict


def _each(claim: Claim, reading: Reading) -> list[Claim]:
    """Splits "A and B are on" in two, unless the screen has one thing called "A and B"."""
    subjects = [part for part in _LIST.split(claim.subject) if part]
    if len(subjects) < 2 or claim.subject in claim.quotes:
        return [claim]
    plural = len(claim.quotes) > 1 or re.search(r"(?i)\b(?:are|both)\b", claim.text)
    if any(has(said(c), claim.subject) for c in reading.controls) or (
        not plural and reading.named(claim.subject)
    ):
        return [claim]
    return [
        replace(
            claim, subject=subject, quotes=tuple(q for q in claim.quotes if q in subject or q == claim.value)
        )
        for subject in subjects
    ]


def _single(claim: Claim, reading: Reading) -> Judgement:
    match claim.state:
        case "said":
            return UNSURE
        case None:
            verdict = judge_value(claim, reading)
        case "shown":
            verdict = judge_shown(claim, reading)
        case "open":
            verdict = judge_open(claim, reading)
        case _:
            verdict = judge_state(claim, reading)
    return verdict.denied() if claim.negated else verdict


def evidence_holds(evidence: Evidence | Iterable[Evidence], view: View) -> bool:
    """Whether this screen shows all of `evidence` again. No evidence shows nothing."""
    reading = Reading(view)
    items = [evidence] if isinstance(evidence, Evidence) else evidence
    return bool(all_of(_again(item, reading) for item in items).holds)


def _again(item: Evidence, reading: Reading) -> Judgement:
    if item.value:
        claim = Claim(item.text, None, item.value, partial=item.state == "containing")
    elif known := STATES.get(item.state or "shown"):
        claim = Claim(item.text, known[0], negated=known[1])
    else:
        return UNSURE
    # An absent error is any error, not just that word.
    quotes = () if item == Evidence("error", "absent") else (item.text, item.value)
    return _single(replace(claim, quotes=quotes), reading.within(item.row))
