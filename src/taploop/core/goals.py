"""What planners and choosers are asked, and what they answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from taploop.core.actions import ActionRecord, Screenshot
from taploop.core.steps import ENTERING, Condition, Step
from taploop.screen.tree import Rect
from taploop.screen.view import Candidate, Verdict, View


@dataclass(frozen=True, slots=True)
class Goal:
    text: str
    texts: tuple[str, ...] = ()
    """The exact texts to type."""
    expect: str = ""
    """What the screen shows once the goal is met."""
    action: Candidate | None = None
    """One action that the planner picked itself. It is sent with no chooser."""
    target: str = ""
    """Where `action` lands, in words for the grounder."""
    drop: str = ""
    """Where a drag ends, in words for the grounder."""
    steps: tuple[Step, ...] = ()
    """`text`, as code has read it."""
    then: tuple[Step, ...] = ()
    """The user's next step and any checks before it. They may answer a dialog that this one raises."""
    typed: bool = False
    """The planner gave it as a typed step, so code carries it out."""
    optional: bool = False
    """It is skipped if its control is not in view."""

    @classmethod
    def of(cls, step: Step, then: tuple[Step, ...] = ()) -> "Goal":
        readings = (each for each in (step, *step.readings, *step.parts) if each.verb in ENTERING)
        texts = tuple(reading.value for reading in readings if reading.value is not None)
        return cls(step.said, texts, steps=(step,), then=then)


@dataclass(frozen=True, slots=True)
class Pin:
    """A quote from the screen, or a note of its own, that the planner wants to see again in later calls."""

    quote: str


@dataclass(frozen=True, slots=True)
class Finish:
    answer: Any = None
    """A string, or JSON data that `Briefing.output` has accepted."""
    when: tuple[Condition, ...] = ()
    """After goals: any one of these ends the task, if the goals made it true."""
    when_changed: bool = False
    """So does a change in the control that was tapped last, such as a star."""


@dataclass(frozen=True, slots=True)
class GiveUp:
    reason: str


@dataclass(frozen=True, slots=True)
class Briefing:
    """All that a planner is told."""

    task: str
    view: View
    screenshot: Screenshot | None
    now: datetime
    history: str = ""
    apps: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()
    """Names that a text may refer to as ${NAME}."""
    trouble: bool = False
    """The last plan went wrong, so more reasoning is worth its price."""
    can_ground: bool = False
    output: type | None = None
    """The type, for pydantic, that the answer must validate as."""
    answer_format: str = ""
    """How the caller needs answers to be written."""
    beyond: str = ""
    """What lies outside the viewport, in collapsed sections and in closed dropdowns."""
    dropped: tuple[Goal, ...] = ()
    """The last plan's goals that were not started, which the planner may resume with its `finish`."""
    finish: Finish | None = None
    zoom: Rect | None = None
    """The part of the screenshot that the planner asked to see closely."""


@dataclass(frozen=True, slots=True)
class Question:
    """All that a chooser is told."""

    goal: Goal
    view: View
    steps: tuple[ActionRecord, ...] = ()
    """The actions sent for this goal so far."""


@dataclass(frozen=True, slots=True)
class Choice:
    verdict: Verdict
    candidate: Candidate | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)
    """By candidate id, and for DONE and BLOCKED."""
    met: float | None = None
    """The probability that the goal is met and its expected outcome shows."""
    fits: float | None = None
    """The probability that any candidate fits."""
    reason: str = ""
    """Why it is blocked, or how the candidates were narrowed down."""
    then: "Choice | None" = None
    """The first choice for the next goal, if this one is done and that came at no extra wait."""
