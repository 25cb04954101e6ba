"""The chooser that needs no key and sends no screen anywhere."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from taploop.core.budget import Budget
from taploop.core.goals import Choice, Question
from taploop.core.usage import ModelCall
from taploop.models.local.embedder import DEFAULT, Embedder
from taploop.models.local.policy import decide
from taploop.models.local.ranker import Ranker
from taploop.screen.view import View


class LocalChooser:
    """`model` is a name on Hugging Face or a folder. Safe to share between threads."""

    def __init__(self, model: str = DEFAULT, *, ranker: Ranker | None = None) -> None:
        self._ranker = ranker or Ranker.trained(Embedder(model))
        self._embedder = self._ranker.embedder

    @property
    def endpoint(self) -> str:
        return f"{self._embedder.model} on this computer"

    def warm(self) -> None:
        self._embedder.warm()

    def close(self) -> None:
        self._embedder.close()

    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        with self._metered(budget):
            return decide(question, self._ranker)

    def check(self, statement: str, view: View, budget: Budget) -> float:
        from taploop.models.local.check import probability

        with self._metered(budget):
            return probability(statement, view, self._embedder)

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
