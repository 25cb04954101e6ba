"""The four seams. Models may be called from worker threads, a device only from the caller's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, get_args

from taploop.core.actions import Outcome, Screenshot
from taploop.core.budget import Budget
from taploop.core.goals import Briefing, Choice, Finish, GiveUp, Goal, Pin, Question
from taploop.core.usage import ModelRole
from taploop.screen.tree import Screen
from taploop.screen.view import App, Candidate, View


class Device(Protocol):
    @property
    def name(self) -> str: ...

    def read(self) -> Screen:
        """The screen as it is after this call began. Waits for nothing to settle."""

    def screenshot(self) -> Screenshot:
        """Raises `ReadFailed` where there is no image; never invents one."""

    def send(self, action: Candidate) -> Outcome:
        """Send once. Raises only if nothing was sent; a lost reply is the outcome `unknown`."""

    def apps(self) -> Sequence[App]:
        """What `open_app` can open, an entry for each everyday name, an app's usual name first."""

    def now(self) -> datetime:
        """The device's own date and time."""

    def close(self) -> None: ...


class Model(Protocol):
    @property
    def endpoint(self) -> str:
        """Which model this is and where screens go, for the user to read."""

    def warm(self) -> None:
        """Do the slow part of starting. Sends no screen. Raises what the first call would."""

    def close(self) -> None: ...


class Planner(Model, Protocol):
    def plan(self, briefing: Briefing, budget: Budget) -> Iterator[Goal | Pin | Finish | GiveUp]:
        """Yield each part of a reply as soon as it is whole and valid.

        A failure is retried while nothing has been yielded, and raises `ServiceError` after that.
        """


class Chooser(Model, Protocol):
    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        """`then` is the next goal on the same screen. A chooser may ignore it."""

    def check(self, statement: str, view: View, budget: Budget) -> float:
        """The probability that the screen shows `statement` to be true; near 0.5 if it does not tell."""


class Grounder(Model, Protocol):
    def locate(self, target: str, screenshot: Screenshot, budget: Budget) -> tuple[float, float] | None:
        """Where `target` is, as fractions of the image's width and height; None if it is not there."""


@dataclass(frozen=True, slots=True)
class Team:
    """The models of one run."""

    chooser: Chooser
    planner: Planner | None = None
    grounder: Grounder | None = None
    chooses: bool = True
    """False for a baseline, whose planner picks every action."""

    @property
    def in_use(self) -> dict[ModelRole, Model]:
        models = self.planner, self.chooser if self.chooses else None, self.grounder
        return {role: model for role, model in zip(get_args(ModelRole), models, strict=True) if model}

    @property
    def endpoints(self) -> dict[ModelRole, str]:
        return {role: model.endpoint for role, model in self.in_use.items()}


def ranks_only(chooser: Chooser) -> bool:
    """Whether it can only say which control a step means, so that code carries out every goal."""
    return getattr(chooser, "ranks_only", False)
