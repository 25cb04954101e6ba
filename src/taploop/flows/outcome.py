"""How a flow, and each of its steps, ended."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from taploop.core.result import Result
from taploop.flows.flow import Flow, FlowStep
from taploop.flows.recording import Entry

Status = Literal["passed", "failed", "error"]
How = Literal["replayed", "recorded", "healed", "checked", "done", "skipped", "failed"]


class StepFailed(Exception):
    """The app did not do what a step says."""


@dataclass(frozen=True, slots=True)
class StepOutcome:
    step: FlowStep
    how: How
    note: str = ""
    entry: Entry | None = None
    """What the replay file is to hold for the step."""
    unanswered: bool = False
    """Only a later check can tell whether the step worked."""
    seconds: float = 0.0
    holds: bool | None = None  # Of a condition.

    @property
    def number(self) -> int:
        return self.step.number

    def __str__(self) -> str:
        return f"{self.step.place}: step {self.number} ({self.step})"


@dataclass(frozen=True, slots=True)
class Outcome:
    flow: Flow
    device: str
    exit_status: int
    reason: str = ""
    steps: tuple[StepOutcome, ...] = ()
    """As they ran: up to the one that failed, and then those of `after`."""
    result: Result = field(default_factory=lambda: Result("error"))
    report: Path | None = None
    rewritten: bool = False
    """The replay file was written."""
    failed_tries: tuple["Outcome", ...] = ()

    @property
    def word(self) -> str:
        return "flaky" if self.ok and self.failed_tries else self.status

    @property
    def ok(self) -> bool:
        return self.exit_status == 0

    @property
    def status(self) -> Status:
        return "passed" if self.ok else "failed" if self.exit_status == 1 else "error"

    @property
    def failed_step(self) -> StepOutcome | None:
        return next((step for step in self.steps if step.how == "failed"), None)

    @property
    def seconds(self) -> float:
        return self.result.seconds

    @property
    def model_calls(self) -> int:
        return sum(usage.calls for usage in self.result.usage.values())

    def plain(self) -> dict[str, Any]:
        result = self.result
        return {
            "name": self.flow.name,
            "file": str(self.flow.path),
            **{name: getattr(self, name) for name in ("device", "status", "ok", "reason", "model_calls")},
            "flaky": self.word == "flaky",
            "failed_tries": [each.plain() for each in self.failed_tries],
            "failed_step": self.failed_step and self.failed_step.number,
            "steps": [
                {
                    "number": done.number,
                    "step": str(done.step),
                    "file": str(done.step.place.file),
                    "line": done.step.place.line,
                    "status": done.how,
                    "note": done.note,
                    "seconds": round(done.seconds, 3),
                }
                for done in self.steps
            ],
            "actions": len(result.actions),
            "usage": {role: asdict(usage) for role, usage in result.usage.items()},
            "dollars": result.dollars,
            "estimated": result.estimated,
            "seconds": round(self.seconds, 3),
            "replay_written": self.rewritten,
            "run_dir": result.run_dir and str(result.run_dir),
            "report": self.report and str(self.report),
        }
