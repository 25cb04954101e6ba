"""Which control a step means: a softmax over weighted features, with "none of these" as one option."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

import numpy as np

from taploop.core.steps import Step
from taploop.models.local.embedder import Embedder
from taploop.models.local.features import describe
from taploop.models.local.geometry import Features
from taploop.screen.view import Control, View

UNRELATED = 6.0
"""What a control loses that has nothing to do with a typed step's words, be it the only one."""


def _trained() -> dict[str, float]:
    """Written by training/train_ranker.py."""
    return dict(json.loads(files(__package__).joinpath("weights.json").read_text(encoding="utf-8")))


@dataclass(frozen=True, slots=True)
class Ranker:
    embedder: Embedder
    weights: Mapping[str, float] = field(default_factory=_trained)

    def rank(
        self, step: Step, controls: Sequence[Control], view: View
    ) -> tuple[list[tuple[Control, float]], float]:
        """The controls with their probabilities, the likeliest first, and the probability of none."""
        if not controls:
            return [], 1.0
        rows = describe(step, controls, view, self.embedder)
        scores = np.array([sum(self.weights[name] * value for name, value in row.items()) for row in rows])
        if step.verb != "free":
            scores[:-1] -= [UNRELATED * _unrelated(step, row) for row in rows[:-1]]
        odds = np.exp(scores - scores.max())
        *shares, absent = map(float, odds / odds.sum())
        ranked = sorted(zip(controls, shares, strict=True), key=lambda pair: -pair[1])
        # The likeliest control takes the shares of its other parts, such as a search box's own icon.
        best = ranked[0][0]
        others = [(control, share) for control, share in ranked if not _one_thing(best, control)]
        return [(best, sum(shares) - sum(share for _, share in others)), *others], absent


def _unrelated(step: Step, row: Features) -> bool:
    close = row.get("similar", 0) >= 0.6
    linked = row["in_own"] or row["same_meaning"] or row["caption"] or close
    if step.verb in ("type", "set"):
        linked = row["both_ways"] or row["same_meaning"] or row["in_own"] >= 0.9 or close
        return not (linked or row["caption"] or row["unnamed"] or row["field_masked"])
    if step.target.named:  # A name stands only for its synonym, another spelling or a part of a longer one.
        renamed = max(row["both_ways"], row["caption"], row["exact"], row.get("similar", 0) - 0.1) >= 0.6
        return not (renamed or row["in_own"] >= 0.8)
    placed = step.target.place != (None, None) and row.get("similar", 1) < 0.3 and bool(step.target.text)
    return placed and not (linked or row["anywhere"])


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
