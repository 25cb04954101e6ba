"""Where a run's time and money went."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from taploop.core.usage import Usage
from taploop.ledger.story import Part

_WAITS = {
    "planner": "Planner", "chooser": "Chooser", "grounder": "Grounder", "read": "Watching the screen",
    "send": "Sending actions", "screenshot": "Screenshots", "person": "Waiting for a person",
    "other": "Everything else",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Wait:
    cause: str
    label: str
    seconds: float
    share: float


@dataclass(frozen=True, slots=True)
class Totals:
    seconds: float
    actions: int
    waits: tuple[Wait, ...]
    usage: dict[tuple[str, str], Usage]
    """By role and model."""

    @property
    def calls(self) -> int:
        return sum(usage.calls for usage in self.usage.values())

    @property
    def dollars(self) -> float:
        return sum(usage.dollars for usage in self.usage.values())


def total(parts: Sequence[Part], last_event: float) -> Totals:
    """Calls are summed from their own lines, so a run that was killed is counted too."""
    usage: dict[tuple[str, str], Usage] = {}
    waited = Counter[str]()
    for part in parts:
        waited.update(_waits(part))
        for call in part.calls:
            usage[call.role, call.model] = usage.get((call.role, call.model), Usage()).plus(call)
    seconds = max(last_event, sum(part.ended.seconds for part in parts if part.ended))
    spent = {**waited, "other": seconds - sum(waited.values())}
    whole = max(seconds, sum(waited.values()))
    waits = [Wait(cause, _WAITS.get(cause, cause), s, s / whole) for cause, s in spent.items() if s >= 0.0005]
    actions = sum(
        move.sent is not None or (bool(move.sending) and not move.refused)
        for part in parts
        for move in part.moves()
    )
    return Totals(
        seconds, actions, tuple(sorted(waits, key=lambda w: (w.cause == "other", -w.seconds))), usage
    )


def _waits(part: Part) -> dict[str, float]:
    if part.ended:
        return part.ended.time
    waits = {"send": sum(move.sent.seconds for move in part.moves() if move.sent)}
    for call in part.calls:
        waits[call.role] = waits.get(call.role, 0.0) + call.seconds
    return waits
