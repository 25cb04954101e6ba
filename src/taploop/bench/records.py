"""One attempt at one episode: its order, and what its ledgers say came of it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from taploop.bench.suite import Episode, Score
from taploop.core.usage import ModelCall, ModelRole
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.ledger.diagnosis import Cause, Suspicion, suspect
from taploop.ledger.events import Ended, Event, Sent
from taploop.ledger.folders import run_dirs
from taploop.ledger.store import FILE_NAME, read_ledger
from taploop.settings import AgentName

Mishap = Literal["device", "service", "account", "cap", "interrupted"]
"""Why an attempt says nothing about the agent. The episode is still to be played."""

EXECUTORS: dict[AgentName, tuple[ModelRole, ...]] = {
    "taploop": ("chooser", "grounder"),
    "jev-mobile": ("chooser",),
    "stepwise": ("planner",),
    "seeact-v": ("grounder",),
}
"""The models that turn an intention into an action, as the paper counts them."""

_DEVICE_ERRORS = {kind.__name__ for kind in (DeviceError, NotSent, ReadFailed)}


@dataclass(frozen=True, slots=True)
class Job:
    agent: AgentName
    episode: Episode


@dataclass(frozen=True, slots=True)
class Attempt:
    number: int
    job: Job
    device: str
    allowance: float
    """The dollars that it may spend."""

    def folder(self, results_dir: Path) -> Path:
        episode = self.job.episode
        name = f"{self.number:04}-{self.job.agent}-{episode.task[:60]}-{episode.seed}"
        return results_dir / "runs" / re.sub(r"[^\w-]", "_", name)


@dataclass(frozen=True, slots=True)
class Record:
    attempt: Attempt
    reward: float = 0.0
    seconds: float = 0.0
    executor_seconds: float = 0.0
    dollars: float = 0.0
    executor_dollars: float = 0.0
    actions: int = 0
    cause: Cause | None = None
    reason: str = ""
    mishap: Mishap | None = None

    @property
    def success(self) -> bool:
        return self.reward >= 1


def events_in(folder: Path) -> list[Event]:
    runs = [run for run in run_dirs(folder) if (run / FILE_NAME).exists()]
    return [event for run in runs for _, event in read_ledger(run)]


def measure(attempt: Attempt, events: list[Event]) -> Record:
    """Calls are summed from their own lines, so a run that was killed is counted too."""
    calls = [event for event in events if isinstance(event, ModelCall)]
    executor = [call for call in calls if call.role in EXECUTORS[attempt.job.agent]]
    return Record(
        attempt,
        seconds=sum(event.seconds for event in events if isinstance(event, Ended)),
        executor_seconds=sum(call.seconds for call in executor),
        dollars=sum(call.dollars for call in calls),
        executor_dollars=sum(call.dollars for call in executor),
        actions=sum(isinstance(event, Sent) for event in events),
    )


def judge(attempt: Attempt, events: list[Event], outcome: Score | Exception) -> Record:
    record = measure(attempt, events)
    if isinstance(outcome, DeviceError):
        return replace(record, cause="environment", reason=str(outcome), mishap="device")
    if isinstance(outcome, Exception):
        outcome = Score(0.0, Suspicion("environment", f"The episode crashed with {outcome!r}."))
    # AndroidWorld scores an episode that broke down as NaN.
    record = replace(record, reward=float(outcome.reward) if outcome.reward == outcome.reward else 0.0)
    if record.success:
        return record
    ended = next((event for event in reversed(events) if isinstance(event, Ended)), None)
    if ended and (mishap := _mishap(ended, events)):
        return replace(record, cause="environment", reason=ended.reason, mishap=mishap)
    found = outcome.suspicion or suspect(events)
    return replace(record, cause=found.cause, reason=found.reason)


def abandoned(attempt: Attempt, results_dir: Path, mishap: Mishap, reason: str) -> Record:
    """For a worker that never reported. With its ledger out of reach, the whole allowance counts as spent."""
    folder = attempt.folder(results_dir)
    record = measure(attempt, events_in(folder))
    dollars = record.dollars if folder.exists() else attempt.allowance
    return replace(record, dollars=dollars, cause="environment", reason=reason, mishap=mishap)


def _mishap(ended: Ended, events: list[Event]) -> Mishap | None:
    if ended.error in _DEVICE_ERRORS:
        return "device"
    failed = [event for event in events if isinstance(event, ModelCall) and event.error]
    # A model that answers nonsense is part of the agent. One that does not answer is not.
    if ended.error == "ServiceError" and not (failed and failed[-1].output_tokens):
        return "account" if re.search(r"\(HTTP 40[12]\b", ended.reason) else "service"
    return None
