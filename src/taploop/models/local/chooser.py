"""The chooser that needs no key and sends no screen anywhere."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from taploop.core.budget import Budget
from taploop.core.goals import Choice, Question
from taploop.core.usage import ModelCall
from taploop.language import encoder
from taploop.language.conditions import read_statement
from taploop.models.local.ranker import rank
from taploop.screen.view import View
from taploop.verify.judge import judge

MODEL = "taploop-encoder"
SURE = 0.65
"""The probability from which it picks a control."""
_LIKELY = {True: 0.85, False: 0.15, None: 0.5}


class LocalChooser:
    """Safe to share between threads."""

    ranks_only = True
    endpoint = f"{MODEL} on this computer"

    def warm(self) -> None:
        encoder.encode("")

    def close(self) -> None:
        """The encoder stays loaded, for all who use it in this process."""

    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        view = question.view
        offered = {c.control: c for c in view.candidates if c.control and c.kind != "scroll"}
        # A step that names a disabled control must land on no neighbour.
        controls = [*offered, *(c for c in view.controls if not c.enabled and c not in offered)]
        with self._metered(budget):
            ranked, absent = rank(question.goal.steps[0], controls, view)
        shares = {offered[control].id: share for control, share in ranked if control in offered}
        shares["BLOCKED"] = max(0.0, 1 - sum(shares.values()))
        picked = offered.get(ranked[0][0]) if ranked and ranked[0][1] >= SURE else None
        return Choice("act" if picked else "blocked", picked, shares, fits=1 - absent)

    def check(self, statement: str, view: View, budget: Budget) -> float:
        """The encoder only says which control is meant; code compares states and numbers."""
        with self._metered(budget):
            verdict = judge(read_statement(statement), view, similar=encoder.fits)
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
            budget.record(ModelCall("chooser", MODEL, time.perf_counter() - started, error=error))
