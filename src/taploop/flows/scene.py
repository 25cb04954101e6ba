"""What the steps of one flow share while it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from taploop.agent import loop
from taploop.agent.decide import Decider
from taploop.agent.run import Events, Run
from taploop.core.goals import Goal
from taploop.flows.casting import LazyModels
from taploop.flows.flow import FlowStep
from taploop.flows.recording import Entry
from taploop.flows.replay import Narrowed
from taploop.ledger.events import HandedBack
from taploop.screen.view import Candidate

How = Literal["replayed", "recorded", "healed", "checked", "skipped", "failed"]


class StepFailed(Exception):
    """The app did not do what a step says."""


@dataclass(frozen=True, slots=True)
class Passed:
    how: How
    entry: Entry | None = None
    """What the replay file is to hold for the step."""
    note: str = ""
    unanswered: bool = False
    """A tap showed nothing, so only a later check can tell whether it worked."""


@dataclass(frozen=True, slots=True)
class Scene:
    run: Run
    models: LazyModels
    frozen: bool
    clear: Callable[[bool], Events[bool]]
    """Get a pop-up out of the way. False if there is none, or it must stay.

    Given True, as a last resort, it also takes banners and overlays that are not marked as dialogs.
    """

    def call_models(
        self, why: str, *, planned: bool = False, barred: Callable[[Candidate], bool] = lambda _: False
    ) -> None:
        """Seat the real models for this step. `why` says what the recording could not do."""
        if self.frozen:
            raise StepFailed(f"{sentence(why)} No model is asked under --frozen; run without it to record.")
        team, run = self.models.team(planned=planned), self.run
        run.chooser, run.planner, run.grounder = Narrowed(team.chooser, barred), team.planner, team.grounder

    def pursue(
        self, decider: Decider, goal: Goal, confirm: Callable[[Run], loop.Verdict] = loop.witnessed
    ) -> Events[HandedBack]:
        return loop.pursue(self.run, decider, goal, lambda: None, confirm)


def unrecorded(step: FlowStep) -> str:
    return "this step has no recording" + " for these values" * ("${" in step.template)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."
