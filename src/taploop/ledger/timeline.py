"""A ledger's flat events, grouped into runs, goals and decisions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from taploop.core.result import Status
from taploop.core.usage import ModelCall, Retry
from taploop.ledger import events as e

Note = e.Approved | e.Pinned | Retry | ModelCall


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
    """One `run`, `do` or `check`. A flow's ledger may hold several."""

    def __init__(self) -> None:
        self.started: e.Started | None = None
        self.ended: e.Ended | None = None
        self.entries: list[GoalLog | PlanOrCheck] = []
        self.goals: list[GoalLog] = []
        self.checks: list[e.Checked] = []
        self.last_plan: PlanOrCheck | None = None
        self.screens: dict[int, e.Observed] = {}
        self.captures: list[e.Captured] = []
        self.calls: list[ModelCall] = []
        self.notes: list[Note] = []
        """Those that no decision, plan or check has followed."""
        self._steps: dict[int, Decision] = {}

    @property
    def status(self) -> Status | Literal["unfinished", "holds", "fails", "unknown"]:
        """A check that answers False has run to its end, so its ledger says `done`."""
        last = self.entries[-1] if self.entries else None
        stopped = self.ended and self.ended.status not in ("done", "unverified")
        if isinstance(last, PlanOrCheck) and isinstance(last.event, e.Checked) and not stopped:
            if not last.event.holds:
                return "unknown" if last.event.holds is None else "fails"
            if not self.goals:
                return "holds"
        return self.ended.status if self.ended else "unfinished"

    @property
    def failed(self) -> bool:
        return self.status not in ("done", "holds")

    @property
    def last_screen(self) -> e.Observed | None:
        return next(reversed(self.screens.values()), None)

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
            case e.Planning() | e.Checked():
                entry = PlanOrCheck(at, self.screens.get(event.observation), event, self._notes())
                self.entries.append(entry)
                if isinstance(event, e.Checked):
                    self.checks.append(event)
                else:
                    self.last_plan = entry
            case e.GoalSet():
                self._goal(event)
            case e.HandedBack():
                self._goal().back = event
            case e.Chose():
                screen = self.screens.get(event.observation)
                self._goal().decisions.append(Decision(at, screen, event, notes=self._notes()))
            case e.Sending():
                step = self._steps[event.step] = self._open_decision(at)
                step.sending, step.screen = event, self.screens.get(event.observation, step.screen)
            case e.Refused():
                self._open_decision(at).refused = event
            case e.Sent() if event.step in self._steps:
                self._steps[event.step].sent = event
            case e.Settled() if event.step in self._steps:
                self._steps[event.step].settled = event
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

    def _goal(self, new: e.GoalSet | None = None) -> GoalLog:
        if new or not self.goals or self.entries[-1] is not self.goals[-1] or self.goals[-1].back:
            self.goals.append(GoalLog(new))
            self.entries.append(self.goals[-1])
        return self.goals[-1]

    def _open_decision(self, at: float) -> Decision:
        """The one that has been chosen, or begun, but has no outcome yet."""
        decisions = self._goal().decisions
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
