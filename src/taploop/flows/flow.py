"""A flow, once its file has been read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from taploop.core.steps import Step, map_text
from taploop.flows.source import Node, Place
from taploop.flows.variables import Variables, fill

TIMEOUT = 5.0


@dataclass(frozen=True, slots=True)
class FlowStep:
    kind: str
    """One of `KINDS`. A typed step is a `do`, and an `if` or a `while` has the kind of its check."""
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
    exact: bool = False
    """It is in the typed spelling."""
    arguments: Node | None = None
    """Its keys, if its kind has a `call`."""
    reads: frozenset[str] = frozenset()
    """The variables that earlier steps read from the screen."""
    control: Literal["", "if", "while", "count"] = ""
    body: tuple["FlowStep", ...] = ()
    otherwise: tuple["FlowStep", ...] = ()
    turns: int = 0
    """The count of a `repeat`, or the bound of a `while`."""
    under: tuple[str, ...] = ()
    """The branches and loops that it lies in."""

    def mapped(self, change: Callable[[str], str]) -> "FlowStep":
        """With `change` applied to what it says and to its variables' values."""
        variables = {name: change(value) for name, value in self.variables.items()}
        return replace(self, steps=map_text(self.steps, change), variables=variables)

    def fill(self, text: str) -> str:
        return fill(text, self.variables)

    @property
    def words(self) -> str:
        return self.fill(self.template).strip()

    @property
    def acts(self) -> bool:
        return self.kind == "run" or any(step.verb != "check" for step in self.steps)

    @property
    def checks(self) -> bool:
        """It fails unless the screen is as it says."""
        return bool(self.steps) and not (self.acts or self.optional or self.control)

    @property
    def words_key(self) -> tuple[str, ...]:
        """What the replay file knows it by."""
        return self.kind, self.template, *self.under

    @property
    def looped(self) -> bool:
        return "repeat" in self.under

    def __str__(self) -> str:
        return f"{self.control + ' ' if self.control in ('if', 'while') else ''}{self.kind}: {self.words}"


def flat(steps: Iterable[FlowStep]) -> Iterator[FlowStep]:
    """In the order of their numbers."""
    for step in steps:
        yield step
        yield from flat(step.body + step.otherwise)


@dataclass(frozen=True, slots=True)
class Flow:
    path: Path
    name: str
    steps: tuple[FlowStep, ...]
    """With those of `before` first, and those of included flows in their places."""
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

    @property
    def every_step(self) -> list[FlowStep]:
        return list(flat(self.steps + self.after))

    @property
    def replay_path(self) -> Path:
        return self.path.with_suffix(f".replay{self.path.suffix}")
