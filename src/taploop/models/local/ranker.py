"""Which control a step means: a softmax over weighted features, with "none of these" as one option."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from taploop.core.steps import Step
from taploop.models.local.features import describe
from taploop.runtime import WEIGHTS
from taploop.screen.view import Control, View


def _trained() -> dict[str, float]:
    return dict(json.loads((WEIGHTS / "ranker.json").read_bytes()))


@dataclass(frozen=True, slots=True)
class Ranker:
    weights: Mapping[str, float] = field(default_factory=_trained)

    def rank(
        self, step: Step, controls: Sequence[Control], view: View
    ) -> tuple[list[tuple[Control, float]], float]:
        """The controls with their probabilities, the likeliest first, and the probability of none."""
        if not controls:
            return [], 1.0
        rows = describe(step, controls, view)
        scores = np.array([sum(self.weights[name] * value for name, value in row.items()) for row in rows])
        odds = np.exp(scores - scores.max())
        *shares, absent = map(float, odds / odds.sum())
        ranked = sorted(zip(controls, shares, strict=True), key=lambda pair: -pair[1])
        # The likeliest control takes the shares of its other parts, such as a search box's own icon.
        best = ranked[0][0]
        others = [(control, share) for control, share in ranked if not _one_thing(best, control)]
        return [(best, sum(shares) - sum(share for _, share in others)), *others], absent


def _one_thing(a: Control, b: Control) -> bool:
    nested = a.bounds.holds(b.bounds.centre) and b.bounds.holds(a.bounds.centre)
    if (
        nested
        and a.role == b.role
        and max(a.bounds.area, b.bounds.area) < 4 * min(a.bounds.area, b.bounds.area)
    ):
        return True
    if a is b or (a.name != b.name and (a.role == b.role or "text" not in (a.role, b.role))):
        return a is b
    if a.bounds.holds(b.bounds.centre) or b.bounds.holds(a.bounds.centre):
        return True
    on_one_line = a.bounds.top <= b.bounds.centre[1] < a.bounds.bottom
    return a.name == b.name != "" and a.role != b.role and on_one_line
