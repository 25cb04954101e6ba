"""A flow, once its file has been read."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from taploop.agent.values import fill
from taploop.core.steps import Step
from taploop.flows.source import Node, Place
from taploop.flows.variables import Variables

TIMEOUT = 5.0


@dataclass(frozen=True, slots=True)
class FlowStep:
    kind: str  # One of `KINDS`. A typed step is a `do`, and an `if` or a `while` has the kind of its check.
    template: str
    """Its words as written. For a field or a switch, the name and what it must hold."""
    place: Place
    variables: Variables = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    """What it says, with its variables filled in."""
    optional: bool = False
    timeout: float = TIMEOUT
    number: int = 0
    """Its place in the flow as written, from 1. Nested steps count, each once."""
    exact: bool = False  # It is in the typed spelling.
    arguments: Node | None = None  # Its keys as written, if it is one of `COMMANDS`.
    control: Literal["", "if", "while", "count"] = ""
    turns: int = 0  # The count of a `repeat`, or the bound of a `while`.
    body: tuple["FlowStep", ...] = ()
    otherwise: tuple["FlowStep", ...] = ()
    under: tuple[str, ...] = ()  # The branches and loops that it lies in.

    def fill(self, text: str) -> str:
        return fill(text, self.variables)

    @property
    def words(self) -> str:
        return self.fill(self.template).strip()

    @property
    def acts(self) -> bool:
        return self.kind == "run" or any(step.verb != "check" for step in self.steps)

    def __str__(self) -> str:
        lead = f"{self.control} " if self.control in ("if", "while") else ""
        return lead + f"{self.kind}: " * (not self.exact) + self.words


def flat(steps: Iterable[FlowStep]) -> list[FlowStep]:
    return [each for step in steps for each in (step, *flat(step.body + step.otherwise))]


@dataclass(frozen=True, slots=True)
class Flow:
    path: Path
    name: str
    steps: tuple[FlowStep, ...]  # With those of `before` first, and those of included flows in their places.
    app: str = ""
    url: str = ""
    restart: bool = True
    secrets: tuple[str, ...] = ()
    """Each is NAME or NAME@APP."""
    included: frozenset[Path] = frozenset()
    referred_to: frozenset[str] = frozenset()
    """The names of the variables and secrets that it uses."""
    after: tuple[FlowStep, ...] = ()
    tags: frozenset[str] = frozenset()
    desktop: bool = False
    sign_in: "Flow | None" = None

    @property
    def replay_path(self) -> Path:
        return self.path.with_suffix(f".replay{self.path.suffix}")
