"""The chooser that needs no key and sends no screen anywhere."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from taploop.core.budget import Budget
from taploop.core.goals import Choice, Question
from taploop.core.usage import ModelCall
from taploop.language.conditions import read_statement
from taploop.models.local.embedder import DEFAULT, Embedder
from taploop.models.local.ranker import Ranker
from taploop.screen.view import View
from taploop.verify.judge import judge

SURE = 0.5
"""The probability from which it picks a control."""
_LIKELY = {True: 0.85, False: 0.15, None: 0.5}


class LocalChooser:
    """`model` is a name on Hugging Face or a folder. Safe to share between threads."""

    ranks_only = True

    def __init__(self, model: str = DEFAULT, *, ranker: Ranker | None = None) -> None:
        self._ranker = ranker or Ranker(Embedder(model))
        self._embedder = self._ranker.embedder
        self.warm, self.close = self._embedder.warm, self._embedder.close

    @property
    def endpoint(self) -> str:
        return f"{self._embedder.model} on this computer"

    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        view = question.view
        offered = {c.control: c for c in view.candidates if c.control and c.kind != "scroll"}
        # A step that names a disabled control must land on no neighbour.
        controls = [*offered, *(c for c in view.controls if not c.enabled and c not in offered)]
        with self._metered(budget):
            ranked, absent = self._ranker.rank(question.goal.steps[0], controls, view)
        shares = {offered[control].id: share for control, share in ranked if control in offered}
        shares["BLOCKED"] = max(0.0, 1 - sum(shares.values()))
        picked = offered.get(ranked[0][0]) if ranked and ranked[0][1] >= SURE else None
        return Choice("act" if picked else "blocked", picked, shares, fits=1 - absent)

    def check(self, statement: str, view: View, budget: Budget) -> float:
        """The encoder only says which control is meant; code compares states and numbers."""

        def similar(phrase: str, names: Sequence[str]) -> list[float]:
            return [
                float(cosine) for cosine in self._embedder.embed(names) @ self._embedder.embed([phrase])[0]
            ]

        with self._metered(budget):
            verdict = judge(read_statement(statement), view, similar=similar)
        return _LIKELY[None if verdict.unseen else verdict.holds]

    @contextmanager
    def _metered(self, budget: Budget) -> Iterator[None]:
        budget.admit_call()
        started, error = time.perf_counter(), ""
        try:
            yield
        except Exception as failure:
            error = str(failure)
            raise
        finally:
            budget.record(
                ModelCall("chooser", self._embedder.model, time.perf_counter() - started, error=error)
            )
