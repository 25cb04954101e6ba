"""Which control an intent means: a softmax over weighted features, with "none of these" as one option."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from taploop.core.intent import Intent
from taploop.models.local.embedder import Embedder
from taploop.models.local.features import describe
from taploop.models.local.matching import Features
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
        ranked = sorted(zip(controls, shares, strict=True), key=lambda pair: -pair[1])
        return Ranking(_pooled(ranked, any_twin=bool(intent.app) and not intent.located), absent)

    def _score(self, row: Features) -> float:
        return sum(self.weights[name] * value for name, value in row.items())


def _pooled(ranked: list[tuple[Control, float]], any_twin: bool) -> tuple[tuple[Control, float], ...]:
    """The likeliest control takes the shares of its other parts, such as a search box's own icon."""
    best = ranked[0][0]
    parts = [(any_twin and c.name == best.name != "") or _one_thing(best, c) for c, _ in ranked]
    pool = sum(share for (_, share), part in zip(ranked, parts, strict=True) if part)
    return ((best, pool), *(pair for pair, part in zip(ranked, parts, strict=True) if not part))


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
