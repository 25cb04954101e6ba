"""Which control a step means: a softmax over weighted features, with "none of these" as one option."""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np

from taploop.core.steps import Step
from taploop.language.encoder import softmax
from taploop.models.local.features import describe
from taploop.runtime import WEIGHTS
from taploop.screen.view import Control, View


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads((WEIGHTS / "ranker.json").read_bytes()))


def rank(step: Step, controls: Sequence[Control], view: View) -> tuple[list[tuple[Control, float]], float]:
    """The controls with their probabilities, the likeliest first, and the probability of none."""
    if not controls:
        return [], 1.0
    rows, weights = describe(step, controls, view), _weights()
    scores = np.array([sum(weights[name] * value for name, value in row.items()) for row in rows])
    *shares, absent = map(float, softmax(scores))
    ranked = sorted(zip(controls, shares, strict=True), key=lambda pair: -pair[1])
    # The likeliest control takes the shares of its other parts, such as a search box's own icon.
    best = ranked[0][0]
    others = [(control, share) for control, share in ranked if not _one_thing(best, control)]
    return [(best, sum(shares) - sum(share for _, share in others)), *others], absent


def _one_thing(a: Control, b: Control) -> bool:
    holds, held = a.bounds.holds(b.bounds.centre), b.bounds.holds(a.bounds.centre)
    small, large = sorted((a.bounds.area, b.bounds.area))
    if a is b or (a.role == b.role and holds and held and large < 4 * small):
        return True
    if holds or held:
        return a.name == b.name or (a.role != b.role and "text" in (a.role, b.role))
    on_one_line = a.bounds.top <= b.bounds.centre[1] < a.bounds.bottom
    return a.name == b.name != "" and a.role != b.role and on_one_line
