"""A ledger's flat events, grouped into runs, goals and decisions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from taploop.core.result import Status
from taploop.core.usage import ModelCall, Retry
from taploop.ledger import events as e

Note = e.Approved | e.Pinned | Retry | ModelCall
_SEARCHING = ("scroll", "wait", "hide_keyboard")


@dataclass(slots=True, eq=False)
class Decision:
    """One choice or action, and all that came of it."""

    at: float
    screen: e.Observed | None
    chose: e.Chose | None = None
    sending: e.Sending | None = None
    refused: e.Refused | None = None
    sent: e.Sent | None = None
    settled: e.Settled | None = None
    notes: list[Note] = field(default_factory=list)

    @property
    def action(self) -> e.Action | None:
        attempt = self.sending or self.refused
        return attempt.action if attempt else None


@dataclass(slots=True, eq=False)
class GoalLog:
    at: float
    goal: e.GoalSet | None
    """None for actions that were sent outside any goal."""
    decisions: list[Decision] = field(default_factory=list)
    back: e.HandedBack | None = None

    @property
    def screen(self) -> e.Observed | None:
        return self.decisions[-1].screen if self.decisions else None


@dataclass(slots=True, eq=False)
class PlanOrCheck:
    at: float
    screen: e.Observed | None
    event: e.Planning | e.Checked
    notes: list[Note]


class RunLog:
    """One `run`, `do`, `check` or flow. A ledger may hold several."""

    def __init__(self) -> None:
        self.started: e.Started | None = None
        self.ended: e.Ended | None = None
        self.entries: list[GoalLog | PlanOrCheck] = []
        self.goals: list[GoalLog] = []
        self.steps: list[tuple[int, float, e.StepBegan]] = []
        """Each with the index of its first entry, and its time."""
        self.step_ends: list[e.StepEnded] = []
        self.failure: e.Failed | None = None
        self.failed_at = float("inf")
        self.last_plan: PlanOrCheck | None = None
        self.screens: dict[int, e.Observed] = {}
        self.captures: list[e.Captured] = []
        self.calls: list[ModelCall] = []
        self.notes: list[Note] = []
        """Those that no decision, plan or check has followed."""
        self._actions: dict[int, Decision] = {}

    @property
    def status(self) -> Status | Literal["unfinished", "holds", "fails", "unknown"]:
        """A check that answers False has run to its end, so its ledger says `done`."""
        last = self.entries[-1] if self.entries else None
        stopped = self.ended and self.ended.status not in ("done", "unverified")
        asked = not self.goals or (self.started and self.started.command == "check")
        if isinstance(last, PlanOrCheck) and isinstance(last.event, e.Checked) and asked and not stopped:
            return "unknown" if last.event.holds is None else "holds" if last.event.holds else "fails"
        return self.ended.status if self.ended else "unfinished"

    @property
    def failed(self) -> bool:
        return self.status not in ("done", "holds")

    @property
    def last_screen(self) -> e.Observed | None:
        return next(reversed(self.screens.values()), None)

    def until_failure(self, *, in_step: bool = False) -> list[GoalLog | PlanOrCheck]:
        """Without the clean-up that followed it."""
        starts = [start for start, at, _ in self.steps if in_step and at <= self.failed_at]
        return [entry for entry in self.entries[max(starts, default=0) :] if entry.at <= self.failed_at]

    def last_action(self) -> Decision | None:
        """The last before the failure, other than those of a search, unless a check has passed since."""
        last = None
        for entry in self.until_failure():
            if isinstance(entry, GoalLog):
                sent = [d for d in entry.decisions if d.sent and d.action and d.action.kind not in _SEARCHING]
                last = [last, *sent][-1]
            elif isinstance(entry.event, e.Checked) and entry.event.holds:
                last = None
        return last

    def add(self, at: float, event: e.Event) -> None:
        match event:
            case e.Started():
                self.started = event
            case e.Ended():
                self.ended = event
            case e.Observed():
                self.screens[event.observation] = event
            case e.Captured():
                self.captures.append(event)
            case e.StepBegan():
                self.steps.append((len(self.entries), at, event))
            case e.StepEnded():
                self.step_ends.append(event)
            case e.Failed() if not self.failure:
                self.failure, self.failed_at = event, at
            case e.Planning() | e.Checked():
                entry = PlanOrCheck(at, self.screens.get(event.observation), event, self._notes())
                self.entries.append(entry)
                if isinstance(event, e.Planning):
                    self.last_plan = entry
            case e.GoalSet():
                self._goal(at, event)
            case e.HandedBack():
                self._goal(at, any_open=True).back = event
            case e.Chose():
                screen = self.screens.get(event.observation)
                self._goal(at).decisions.append(Decision(at, screen, event, notes=self._notes()))
            case e.Sending():
                step = self._actions[event.step] = self._open_decision(at)
                step.sending, step.screen = event, self.screens.get(event.observation, step.screen)
            case e.Refused():
                self._open_decision(at).refused = event
            case e.Sent() if event.step in self._actions:
                self._actions[event.step].sent = event
            case e.Settled() if event.step in self._actions:
                self._actions[event.step].settled = event
            # A planner's reply is still streaming while its first goals are carried out.
            case e.Pinned() | ModelCall(role="planner") | Retry(who="planner") if self.last_plan:
                self.last_plan.notes.append(event)
            case e.Approved() | e.Pinned() | Retry() | ModelCall():
                self.notes.append(event)
        if isinstance(event, ModelCall):
            self.calls.append(event)

    def _notes(self) -> list[Note]:
        notes, self.notes = self.notes, []
        return notes

    def _goal(self, at: float, new: e.GoalSet | None = None, *, any_open: bool = False) -> GoalLog:
        last = self.goals[-1] if self.goals else None
        if new or not last or last.back or not (any_open or self.entries[-1] is last):
            self.goals.append(GoalLog(at, new))
            self.entries.append(self.goals[-1])
        return self.goals[-1]

    def _open_decision(self, at: float) -> Decision:
        """The one that has been chosen, or begun, but has no outcome yet."""
        decisions = self._goal(at).decisions
        last = decisions[-1] if decisions else None
        if last is None or last.sent or last.refused or (last.chose and last.chose.verdict != "act"):
            decisions.append(last := Decision(at, self.last_screen))
        last.notes += self._notes()
        return last


def runs_in(events: Iterable[tuple[float, e.Event]]) -> list[RunLog]:
    """Any order of events is accepted, since a ledger may be cut short or hold only a check."""
    runs: list[RunLog] = []
    for at, event in events:
        if isinstance(event, e.Started) or not runs:
            runs.append(RunLog())
        runs[-1].add(at, event)
    return runs
