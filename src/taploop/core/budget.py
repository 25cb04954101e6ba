"""One budget for a run's time, actions, model calls, waits, retries and dollars."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, get_args

from taploop.core.usage import ModelCall, ModelRole, Retry, Usage
from taploop.errors import Cancelled, OutOfBudget

Counted = Literal["actions", "calls", "waits", "retries"]
STOP_CHECK_SECONDS = 0.1
"""How often a wait for a model looks at the budget, which may have run out or been cancelled."""


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 600
    actions: int = 150
    calls: int = 600
    waits: int = 10
    retries: int = 20
    dollars: float = 1.0


class Budget:
    """Safe to share between threads. `report` hears of every model call and retry."""

    def __init__(
        self, limits: Limits | None = None, report: Callable[[ModelCall | Retry], None] = lambda _: None
    ) -> None:
        self.limits = limits or Limits()
        self.usage: dict[ModelRole, Usage] = {}
        self._report = report
        self._spent = dict.fromkeys((*get_args(Counted), "dollars"), 0.0)
        self._deadline = time.monotonic() + self.limits.seconds
        self._cancelled = threading.Event()
        self._lock = threading.Lock()

    def seconds_left(self) -> float:
        """Raises once the time is up or the run is cancelled."""
        if self._cancelled.is_set():
            raise Cancelled("The run was cancelled.")
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise self._used_up("seconds")
        return left

    def spend(self, what: Counted) -> None:
        self.seconds_left()
        with self._lock:
            if self._spent[what] >= getattr(self.limits, what):
                raise self._used_up(what)
            self._spent[what] += 1

    def admit_call(self) -> float:
        """Call before each model request. Returns the seconds that it may take."""
        if 0 < self._spent["dollars"] >= self.limits.dollars:
            raise self._used_up("dollars")
        self.spend("calls")
        return self.seconds_left()

    def record(self, call: ModelCall) -> None:
        """Call after each model request, failed ones too."""
        with self._lock:
            self.usage[call.role] = self.usage.get(call.role, Usage()).plus(call)
            self._spent["dollars"] += call.dollars
        self._report(call)

    def retry(self, who: str, cause: str, delay: float = 0.0) -> None:
        """Count one more attempt and wait `delay` for it, or raise if the budget cannot hold it."""
        try:
            if delay >= self.seconds_left():
                raise self._used_up("seconds")
            self.spend("retries")
        except OutOfBudget as error:
            raise OutOfBudget(f"{error} The {who} last failed with: {cause}") from None
        self._report(Retry(who, cause, delay))
        self.pause(delay)

    def pause(self, seconds: float) -> None:
        """Wait between two attempts or polls; ends early when the run must stop."""
        self._cancelled.wait(min(seconds, self.seconds_left()))
        self.seconds_left()

    def extend(self, seconds: float) -> None:
        """Give back time that a person spent deciding."""
        self._deadline += seconds

    def renew(self, limits: Collection[str]) -> None:
        """Count these limits from now, as for the next step of a flow."""
        with self._lock:
            self._spent = {what: 0 if what in limits else n for what, n in self._spent.items()}
        if "seconds" in limits:
            self._deadline = time.monotonic() + self.limits.seconds

    def cancel(self) -> None:
        self._cancelled.set()

    def resume(self) -> None:
        """Start afresh, for the clean-up after a run that was cancelled or has spent its budget."""
        self._cancelled.clear()
        self.renew([*self._spent, "seconds"])

    def _used_up(self, what: str) -> OutOfBudget:
        limit, way = getattr(self.limits, what), f"raise it with --max-{what}"
        if what == "dollars" and (roles := [role for role, used in [*self.usage.items()] if used.estimated]):
            way = f"the cost is an estimate, so give the true price with --{roles[0]}-price, or {way}"
        return OutOfBudget(f"The run reached its limit of {limit:g} {what}; {way}.")
