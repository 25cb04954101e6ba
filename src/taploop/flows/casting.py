"""The models of a flow run. None is set up, let alone loaded, until a step needs it."""

import threading
from collections.abc import Callable
from typing import NoReturn

from taploop.core.usage import ModelRole
from taploop.wiring import Models, Team


class Recorded:
    """Holds the chooser's seat until a step needs a real one."""

    endpoint = "the replay file, and a model only where that fails"

    def warm(self) -> None:
        pass

    def close(self) -> None:
        pass

    def choose(self, *_: object, **__: object) -> NoReturn:
        raise AssertionError("a step that needs a model must call for one first")

    check = choose


class LazyModels:
    """Shared by all devices. `announce` hears of each endpoint before a screen goes to it."""

    def __init__(
        self, models: Models, announce: Callable[[dict[ModelRole, str]], object] = lambda _: None
    ) -> None:
        self.models, self._announce = models, announce
        self._announced: set[tuple[ModelRole, str]] = set()
        self._lock = threading.Lock()

    def team(self, *, planned: bool) -> Team:
        with self._lock:
            team = self.models.team(planned)
            endpoints = {(role, model.endpoint): None for role, model in team.in_use.items()}
            if new := [endpoint for endpoint in endpoints if endpoint not in self._announced]:
                self._announced.update(new)
                self._announce(dict(new))
            self.models.warm(team)
            return team
