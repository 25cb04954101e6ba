"""A flow, once its file has been read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from taploop.core.steps import Step
from taploop.flows.source import Place
from taploop.flows.variables import Variables, fill

StepKind = Literal["do", "run", "check", "see", "not_see", "field", "switch"]
TIMEOUT = 5.0


@dataclass(frozen=True, slots=True)
class FlowStep:
    kind: StepKind
    template: str
    """Its words as written. For a field or a switch, the name and what it must hold."""
    place: Place
    variables: Variables = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    """What it says, with its variables filled in."""
    optional: bool = False
    timeout: float = TIMEOUT
    number: int = 0
    """Its place in the flow, from 1."""

    def fill(self, text: str) -> str:
        return fill(text, self.variables)

    @property
    def words(self) -> str:
        return self.fill(self.template).strip()

    @property
    def acts(self) -> bool:
        return self.kind == "run" or any(step.verb != "check" for step in self.steps)

    def __str__(self) -> str:
        return f"{self.kind}: {self.words}"


@dataclass(frozen=True, slots=True)
class Flow:
    path: Path
    name: str
    steps: tuple[FlowStep, ...]
    """With those of included flows in their places."""
    app: str = ""
    url: str = ""
    restart: bool = True
    secrets: tuple[str, ...] = ()
    """Each is NAME or NAME@APP."""
    included: frozenset[Path] = frozenset()
    referred_to: frozenset[str] = frozenset()
    """The names of the variables and secrets that it uses."""

    @property
    def replay_path(self) -> Path:
        return self.path.with_suffix(f".replay{self.path.suffix}")
