"""Which control an intent means: a softmax over weighted features, with "none of these" as one option."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from taploop.core.intent import Intent
from taploop.models.local.embedder import Embedder
from taploop.models.local.features import Features, describe
from taploop.models.local.weights import WEIGHTS
from taploop.screen.view import Control, View

SURE = 0.6
"""The probability from which the chooser acts."""


@dataclass(frozen=True, slots=True)
class Ranking:
    controls: tuple[tuple[Control, float], ...] = ()
    """The likeliest first."""
    absent: float = 1.0
    """The probability that none of them is meant."""

    @property
    def sure(self) -> Control | None:
        return self.controls[0][0] if self.controls and self.controls[0][1] >= SURE else None


@dataclass(frozen=True, slots=True)
class Ranker:
    embedder: Embedder
    weights: Mapping[str, float]

    @classmethod
    def trained(cls, embedder: Embedder) -> "Ranker":
        return cls(embedder, WEIGHTS)

    def rank(self, intent: Intent, controls: Sequence[Control], view: View) -> Ranking:
        if not controls:
            return Ranking()
        scores = np.array([self._score(row) for row in describe(intent, controls, view, self.embedder)])
        odds = np.exp(scores - scores.max())
        *shares, absent = map(float, odds / odds.sum())
        return Ranking(tuple(sorted(zip(controls, shares, strict=True), key=lambda pair: -pair[1])), absent)

    def _score(self, row: Features) -> float:
        return sum(self.weights[name] * value for name, value in row.items())
