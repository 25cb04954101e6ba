"""The events of a run. They are plain data, and each is one line of the ledger."""

from dataclasses import dataclass, field
from typing import Any, Literal

from taploop.core.actions import Delivery
from taploop.core.result import Status
from taploop.core.usage import ModelCall, ModelRole, Retry, Usage
from taploop.screen.tree import Direction, Point
from taploop.screen.view import Candidate, Verdict

Bounds = tuple[int, int, int, int]
Handback = Literal["done", "unverified", "blocked", "surprise", "cycle", "refused"]


@dataclass(frozen=True, slots=True)
class Action:
    id: str
    kind: str
    label: str
    point: Point | None = None
    end: Point | None = None
    bounds: Bounds | None = None
    text: str | None = None
    direction: Direction | None = None

    @classmethod
    def of(cls, c: Candidate) -> "Action":
        bounds = c.control.bounds if c.control else None
        return cls(c.id, c.kind, c.label, c.point, c.end, bounds, c.text, c.direction)


@dataclass(frozen=True, slots=True)
class Started:
    task: str
    command: str
    agent: str
    device: str
    endpoints: dict[ModelRole, str]
    at: str
    """ISO 8601, with the offset."""
    format: int


@dataclass(frozen=True, slots=True)
class Observed:
    observation: int
    app: str
    size: tuple[int, int]
    text: str
    controls: tuple[tuple[str, str, Bounds], ...]
    """The role, words and bounds of each."""


@dataclass(frozen=True, slots=True)
class Captured:
    observation: int
    file: str
    """The screenshot's name in the run folder; empty if there is none."""
    withheld: str = ""
    """Why there is none."""


@dataclass(frozen=True, slots=True)
class Planning:
    observation: int
    compacted: tuple[int, ...] = ()
    """The goals that this call's history holds in short form."""


@dataclass(frozen=True, slots=True)
class Pinned:
    quote: str
    kept: bool
    """False if the screen did not hold these very words."""


@dataclass(frozen=True, slots=True)
class StepBegan:
    """A step of a flow. Its number is the same in each turn of a loop."""

    number: int
    step: str
    place: str


@dataclass(frozen=True, slots=True)
class StepEnded:
    number: int
    how: str
    note: str = ""


@dataclass(frozen=True, slots=True)
class GoalSet:
    number: int
    goal: str
    texts: tuple[str, ...] = ()
    expect: str = ""
    target: str = ""


@dataclass(frozen=True, slots=True)
class Chose:
    observation: int
    verdict: Verdict
    choice: str | None
    options: tuple[tuple[str, str, float | None], ...]
    """The id, label and probability of each candidate, and of DONE and BLOCKED."""
    met: float | None = None
    fits: float | None = None
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Refused:
    """A choice that was not sent."""

    action: Action
    cause: Literal["stale", "guard", "approval", "secret", "device"]
    reason: str


@dataclass(frozen=True, slots=True)
class Approved:
    kind: str
    what: str


@dataclass(frozen=True, slots=True)
class Sending:
    """The intent, flushed before the action goes out."""

    step: int
    action: Action
    observation: int
    checked: int
    """The later read that still showed the target."""
    age: float
    """Seconds since that read."""


@dataclass(frozen=True, slots=True)
class Sent:
    step: int
    status: Delivery
    detail: str
    seconds: float


@dataclass(frozen=True, slots=True)
class Settled:
    """The screen after an action. `step` counts actions, as in `Sending` and `Sent`."""

    step: int
    observation: int
    changed: bool
    change: str
    fault: str = ""
    """The crash or error message that the app answered with."""


@dataclass(frozen=True, slots=True)
class HandedBack:
    number: int
    why: Handback
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Checked:
    statement: str
    observation: int
    holds: bool | None
    evidence: str = ""


@dataclass(frozen=True, slots=True)
class Failed:
    observation: int
    log: tuple[tuple[float, str, str], ...] = ()
    """The age in seconds, kind (crash, error or request) and text of what the app logged, oldest first."""
    withheld: str = ""


@dataclass(frozen=True, slots=True)
class Ended:
    status: Status
    reason: str
    answer: Any
    actions: int
    seconds: float
    usage: dict[ModelRole, Usage] = field(default_factory=dict)
    time: dict[str, float] = field(default_factory=dict)
    """Seconds that the run waited, by cause: read, send, screenshot, planner, chooser, grounder, person."""
    error: str = ""
    """The class of the error that ended the run, if one did."""


Event = (
    Started | Observed | Captured | Planning | Pinned | GoalSet | Chose | Refused | Approved | Failed
    | Sending | Sent | Settled | HandedBack | Checked | ModelCall | Retry | Ended | StepBegan | StepEnded
)  # fmt: skip
