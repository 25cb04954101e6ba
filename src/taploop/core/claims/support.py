"""The evidence for a statement that a model, not code, found true."""

from taploop.core.claims.evidence import Evidence
from taploop.core.claims.judging import LONGEST, evidence_holds, judge_claim
from taploop.core.claims.quantities import quantities
from taploop.core.claims.statements import STATES, Claim, read_claims
from taploop.core.claims.states import NAMES, is_on
from taploop.core.claims.subjects import GRAMMAR, PLACES, Reading, core
from taploop.core.claims.values import shown_by
from taploop.core.claims.words import DENIALS, said, terms, words
from taploop.screen.view import Control, View

_GRAMMAR = GRAMMAR | terms(" ".join(STATES))
_UNBOUNDED = DENIALS | {"all", "every", "each", "only", "none", "nothing", "sorted", "first", "last", "top"}
_MOST = 4


def evidence_for(statement: str, view: View) -> tuple[Evidence, ...]:
    """The controls that a yes most plausibly rested on, with their state and value.

    Empty unless every clause has some: evidence for half a statement would pass the other half unseen.
    """
    if len(statement) > LONGEST:
        return ()
    reading = Reading(view)
    parts = [_support(claim, reading) for claim in read_claims(statement)]
    found = tuple(dict.fromkeys(item for part in parts for item in part))
    return found if all(parts) and evidence_holds(found, view) else ()


def _support(claim: Claim, reading: Reading) -> list[Evidence]:
    verdict = judge_claim(claim, reading)
    if verdict.holds is not None:
        return list(verdict.evidence) if verdict.holds else []
    stateful = claim.state in NAMES or claim.state == "enabled"
    if not stateful and (claim.negated or not _UNBOUNDED.isdisjoint(words(claim.text))):
        return []  # No control shows that something is nowhere, or everywhere.
    wanted = terms(claim.text) - _GRAMMAR
    if claim.state == "open" or terms(claim.subject) & PLACES:
        titles = [title for title in reading.titles if core(title.name) & wanted]
        if not titles:
            return []
    else:
        titles = []
    controls = _covering(wanted, [c for c in reading.controls if c.name and not c.password])
    covered = frozenset[str]().union(*(terms(said(c)) for c in (*titles, *controls)))
    if 2 * len(wanted & covered) < len(wanted) or not all(
        terms(q.text) <= covered for q in quantities(claim.text)
    ):
        return []
    seen = [item for control in controls for item in _seen(control, reading)]
    if stateful and not any(item.state or item.value for item in seen):
        return []
    return [Evidence(title.name, "open") for title in titles] + seen


def _covering(wanted: frozenset[str], controls: list[Control]) -> list[Control]:
    """A few controls that between them hold the most of `wanted`."""
    chosen: list[Control] = []
    while controls and len(chosen) < _MOST:
        best = max(
            controls, key=lambda c: (len(wanted & terms(said(c))), c.checked is not None, -len(c.name))
        )
        if wanted.isdisjoint(terms(said(best))):
            break
        chosen.append(best)
        wanted -= terms(said(best))
    return chosen


def _seen(control: Control, reading: Reading) -> list[Evidence]:
    on, value, row = is_on(control, reading), ", ".join(shown_by(control, reading)), reading.row(control)
    states = [] if on is None else [NAMES["on"][on]]
    states += ["selected"] * control.selected + ["greyed out"] * (not control.enabled)
    seen = [Evidence(control.name, state, row=row) for state in states]
    if value and on is None:
        seen.append(Evidence(control.name, value=value, row=row))
    return seen or [Evidence(control.name, "empty" if control.value == "" else "", row=row)]
