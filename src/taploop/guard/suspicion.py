"""The encoder's second opinion on a tap in which the rules find no risk. It can only add a question."""

from collections.abc import Iterator, Sequence

from taploop.core.actions import ActionRecord
from taploop.guard.context import ActionContext
from taploop.guard.phrases import is_only
from taploop.guard.policy import Policy
from taploop.guard.risks import Risk
from taploop.language.vocabulary import entry
from taploop.language.words import occurrences
from taploop.screen.tree import Screen
from taploop.screen.view import Candidate

SUSPECT = 0.8
"""The probability of a risk from which it asks."""


def suspected(
    action: Candidate, screen: Screen, history: Sequence[ActionRecord], policy: Policy
) -> Iterator[tuple[Risk, ActionContext]]:
    """Never of Cancel, nor of a control that the user calls by its name."""
    control = action.control
    if action.kind != "tap" or not control or control.role != "button" or not control.name:
        return
    if is_only("cancels", control.name) or any(occurrences(control.name, step.said) for step in policy.steps):
        return
    from taploop.language.encoder import risks  # Slow to load.

    context = ActionContext(action, screen, action.point, history)
    shares = risks(control.name[:80], (" ".join(context.dialog_texts) or context.title)[:160])
    if shares.pop("none") <= 1 - SUSPECT:
        kind = max(shares, key=shares.__getitem__)
        act = next(name for name, table in entry("acts").items() if table["kind"] == kind)
        yield Risk(act), context
