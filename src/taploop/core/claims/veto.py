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
_STEPS = re.compile(r"(?i),? (?:and )?then |,? and |[;.] ")
_ORDERS = [
    (re.compile(rf"(?i)(?:please )?{source}\.?"), target)
    for source, target in (
        (r"(?:turn|switch|toggle) (on|off) (.+)", r"\2 is \1"),
        (r"(?:turn|switch|toggle) (.+) (on|off)", r"\1 is \2"),
        (r"(?:enable|activate|tick) (.+)", r"\1 is on"),
        (r"(?:disable|deactivate|uncheck|untick) (.+)", r"\1 is off"),
        (r"(?:set|change|adjust|increase|decrease|raise|lower) (.+?)(?: from .+)? to (.+)", r"\1 is \2"),
        (r"(?:set|start|create|add|make) (?:up )?(?:an? )?(?:new )?(.+?) (?:for|at|of) (.+)", r"\1 is \2"),
        (r"(?:set|start|create|add|make) an? (.+) (timer|alarm)", r"\2 is \1"),
    )
]
_HALF_DAY = 12 * 3600


def contradicted(statement: str, view: View) -> str | None:
    """Why the screen does not meet a goal or expected outcome, if a state, number or unit differs."""
    unquoted = QUOTED.sub("", statement[:LONGEST])
    if len(statement) > LONGEST or _CONDITIONAL.search(unquoted) or _UNDONE.search(unquoted):
        return None
    reading = Reading(view)
    # A later step may undo an earlier one, so only the last word on each subject counts.
    claims = {core(claim.subject): claim for claim in _asked(" ".join(statement.split()))}
    for claim in claims.values():
        if seen := _differing(claim, reading):
            return f"The screen does not bear out that {claim.text}: {seen}."
    return None


def _asked(statement: str) -> list[Claim]:
    steps = (
        [statement]
        if any(_STEPS.search(quote[0]) for quote in QUOTED.finditer(statement))
        else _STEPS.split(statement)
    )
    claims = []
    for step in steps:
        order = next(
            (m.expand(target) for pattern, target in _ORDERS if (m := pattern.fullmatch(step.rstrip(".")))),
            step,
        )
        claims += read_claims(order)
    return claims


def _differing(claim: Claim, reading: Reading) -> Evidence | None:
    if claim.state in ("on", "enabled", "selected"):
        verdict = judge_claim(claim, reading)
        return verdict.evidence[0] if verdict.holds is False else None
    text = claim.value if claim.state is None else claim.subject if claim.state == "shown" else ""
    stated = stated_quantity(text)
    if not stated or claim.negated or claim.comparison != "=":
        return None
    shown = [figure for control in reading.controls for figure in quantities(said(control))]
    verdict = judge_claim(claim, reading)
    if claim.state is None and verdict.holds is False and (seen := verdict.evidence[0]).value:
        figure = stated_quantity(seen.value)
        return seen if figure and stated.met_by(figure) is False and not _near(stated, figure) else None
    if any(stated.comparable(figure) and stated.met_by(figure) is not False for figure in shown):
        return None
    return _slip(claim, stated, reading)


def _near(stated: Quantity, shown: Quantity) -> bool:
    """A slider lands beside its mark, and a timer has run on since it was set."""
    for kind, slack in (("percent", 5), ("number", 0), ("duration", 90)):
        for want in stated.amounts(kind) if kind in stated.kinds else ():
            for have in shown.amounts(kind):
                if kind == "duration":
                    ticks = ":" in shown.text or (shown.number is None and have % 60)
                    if ticks and max(want - slack, want / 2) <= have < want:
                        return True
                elif abs(want - have) <= slack or (kind == "number" and "percent" in shown.kinds):
                    return True
    return False


def _slip(claim: Claim, stated: Quantity, reading: Reading) -> Evidence | None:
    """The right digits with the wrong unit: 5 seconds for 5 minutes, 7:30 PM for 7:30 AM."""
    slips = {("time", (amount + _HALF_DAY) % (2 * _HALF_DAY)) for amount in stated.amounts("time")}
    slips |= {("duration", amount * factor) for amount in stated.amounts("duration") for factor in (60, 3600)}
    slips |= {("duration", amount / factor) for amount in stated.amounts("duration") for factor in (60, 3600)}
    subject = terms(besides_quantities(claim.subject))
    for control in reading.controls:
        related = not subject or subject & (
            reading.ambient | terms(f"{said(control)}\n{control.context}\n{control.resource_id}")
        )
        for figure in quantities(said(control)) if related and control.checked is not False else ():
            # 5:00 may be five hours, and 1:00 an hour, so only a duration with its units is a slip.
            unclear = (
                ":" in figure.text
                and stated.amounts("duration")
                and min(stated.amounts("duration")) >= 3600
                and figure.text.count(":") == 1
            )
            if figure.readings & slips and stated.met_by(figure) is False and not unclear:
                return Evidence(control.name, value=control.value or "")
    return None
