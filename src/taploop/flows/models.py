"""The models of a flow run. None is set up, let alone loaded, until a step needs it."""

import threading
from collections.abc import Callable

from taploop.core.budget import Budget
from taploop.core.goals import Choice, Question
from taploop.core.protocols import Chooser, Team, ranks_only
from taploop.core.usage import ModelRole
from taploop.screen.view import View
from taploop.wiring import Models


class LazyModels:
    """Shared by all devices, and a `Chooser` itself. `announce` hears of an endpoint before its use."""

    endpoint = "the replay file, and a model only where that fails"

    def __init__(
        self, models: Models, announce: Callable[[dict[ModelRole, str]], object] = lambda _: None
    ) -> None:
        self.settings, self._models, self._announce = models.settings, models, announce
        self._announced: dict[ModelRole, str] = {}
        self._lock = threading.Lock()

    def team(self, *, planned: bool) -> Team:
        with self._lock:
            team = self._models.team(planned)
            if new := {role: url for role, url in team.endpoints.items() if self._announced.get(role) != url}:
                self._announced.update(new)
                self._announce(new)
            self._models.warm(team)
            return team

    @property
    def ranks_only(self) -> bool:
        return ranks_only(self._chooser)

    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        return self._chooser.choose(question, budget, then)

    def check(self, statement: str, view: View, budget: Budget) -> float:
        return self._chooser.check(statement, view, budget)

    def warm(self) -> None:
        pass

    def close(self) -> None:
        pass

    @property
    def _chooser(self) -> Chooser:
        return self.team(planned=False).chooser
