"""Where a screen plainly differs from a goal. This overrules a model, so it errs towards silence."""

import re

from taploop.core.claims.evidence import Evidence
from taploop.core.claims.judging import LONGEST, judge_claim
from taploop.core.claims.quantities import Quantity, besides_quantities, quantities
from taploop.core.claims.statements import QUOTED, Claim, read_claims
from taploop.core.claims.subjects import Reading, core
from taploop.core.claims.values import stated_quantity
from taploop.core.claims.words import said, terms
from taploop.screen.view import View

_CONDITIONAL = re.compile(r"(?i)\b(?:if|unless|whether|until|or|either|about|around|roughly)\b|\?")
_UNDONE = re.compile(
    r"(?i)\b(?:again|back (?:on|off|to)|(?:it|them) (?:on|off)|(?:on|off) and (?:then )?(?:on|off)"
    r"|revert|undo|restore|reset|cancel|discard)\b"
)
_THEN = re.compile(r"(?i)\b(?:then|after that|afterwards|finally),? ")
_STEPS = re.compile(
    r"(?i)[;.] |,? and (?=(?:turn|switch|enable|disable|set|change|start|save|tap|press|go|open|close)\b)"
)
_ORDERS = [
    (re.compile(rf"(?i)(?:please )?{source}\.?"), target)
    for source, target in (
        (r"(?:turn|switch|toggle) (on|off) (.+)", r"\2 is \1"),
        (r"(?:turn|switch|toggle) (.+) (on|off)", r"\1 is \2"),
        (r"(?:enable|activate|tick) (.+)", r"\1 is on"),
        (r"(?:disable|deactivate|uncheck|untick) (.+)", r"\1 is off"),
        (r"(?:set|change|adjust|increase|decrease|raise|lower) ([^,]+?)(?: from .+)? to (.+)", r"\1 is \2"),
        (
            r"(?:set|start|create|add|make) (?:up )?(?:an? )?(?:new )?(\w+(?: \w+)?) (?:for|at|of) (.+)",
            r"\1 is \2",
        ),
        (r"(?:set|start|create|add|make) an? (.+) (timer|alarm)", r"\2 is \1"),
    )
]
_IMPERATIVE = re.compile(
    r"(?i)(?:tap|click|press|open|go|find|delete|remove|type|enter|send|write|scroll|check|tell|search|select"
    r"|do|don't|make|fix|what|which|how|is|are)\b"
)
_SLIDER_SLACK = 5
_HALF_DAY = 12 * 3600


def contradicted(statement: str, view: View) -> str | None:
    """How the screen differs from a goal or expected outcome, in a state, number or unit: a phrase."""
    if len(statement) > LONGEST:
        return None
    statement = " ".join(statement.split())
    unquoted = QUOTED.sub(lambda quote: "_" * len(quote[0]), statement)
    if _CONDITIONAL.search(unquoted) or _UNDONE.search(unquoted):
        return None
    reading = Reading(view)
    # A later step may undo an earlier one, so only the last word on each subject counts.
    claims = {core(claim.subject): claim for claim in _asked(statement, unquoted)}
    for claim in claims.values():
        if seen := _differing(claim, reading):
            return f"{seen}, which does not fit: {claim.text}"
    return None


def _asked(statement: str, unquoted: str) -> list[Claim]:
    """What the last stage asks for. Beside an order, a plain sentence tells how things were before."""
    start = max((then.end() for then in _THEN.finditer(unquoted)), default=0)
    cuts = [start, *(edge for cut in _STEPS.finditer(unquoted, start) for edge in cut.span()), len(statement)]
    steps = [statement[begin:end].rstrip(".") for begin, end in zip(cuts[::2], cuts[1::2], strict=True)]
    orders = [order for step in steps if (order := _as_statement(step))]
    if not orders and any(map(_IMPERATIVE.match, steps)):
        return []
    return [claim for text in orders or steps for claim in read_claims(text)]


def _as_statement(order: str) -> str | None:
    return next(
        (match.expand(target) for pattern, target in _ORDERS if (match := pattern.fullmatch(order))), None
    )


def _differing(claim: Claim, reading: Reading) -> Evidence | None:
    verdict = judge_claim(claim, reading)
    if claim.state in ("on", "enabled", "selected"):
        return verdict.evidence[0] if verdict.holds is False else None
    stated = stated_quantity(claim.value if claim.state is None else claim.subject)
    if not stated or claim.negated or claim.comparison != "=" or claim.state not in (None, "shown"):
        return None
    if claim.state is None and verdict.holds is False and (seen := verdict.evidence[0]).value:
        figure = stated_quantity(seen.value)
        return seen if figure and stated.met_by(figure) is False and not _near(stated, figure) else None
    shown = (figure for control in reading.controls for figure in quantities(said(control)))
    if any(stated.comparable(figure) and stated.met_by(figure) is not False for figure in shown):
        return None
    return _slip(claim, stated, reading)


def _near(stated: Quantity, shown: Quantity) -> bool:
    """A slider lands beside its mark or counts in its own units, and a timer runs on once it is set."""
    if "percent" in shown.kinds:
        return (
            stated.number is None
            or shown.number is None
            or stated.kinds == {"number"}
            or abs(stated.number - shown.number) <= _SLIDER_SLACK
        )
    ticks = ":" in shown.text or shown.number is None
    return ticks and any(
        want / 2 <= have < want or have * 60 == want  # 5:00 may be five hours, too.
        for want in stated.amounts("duration")
        for have in shown.amounts("duration")
        if want >= 3600 or have * 60 != want
    )


def _slip(claim: Claim, stated: Quantity, reading: Reading) -> Evidence | None:
    """The right digits with the wrong unit: 5 seconds for 5 minutes, 7:30 PM for 7:30 AM."""
    slips = {("time", (amount + _HALF_DAY) % (2 * _HALF_DAY)) for amount in stated.amounts("time")}
    for amount in stated.amounts("duration"):
        slips |= {("duration", amount * 60), ("duration", amount / 60), ("duration", amount / 3600)}
    subject = terms(besides_quantities(claim.subject))
    for control in reading.controls:
        around = reading.ambient | terms(f"{said(control)} {control.context} {control.resource_id}")
        if control.checked is False or (subject and subject.isdisjoint(around)):
            continue
        for figure in quantities(said(control)):
            if figure.readings & slips and stated.met_by(figure) is False and not _near(stated, figure):
                return Evidence(control.name, value=control.value or control.detail)
    return None
