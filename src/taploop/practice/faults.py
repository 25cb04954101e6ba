"""What can go wrong, and when."""

import math
import random
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, get_args

Fault = Literal[
    "read_fails",
    "read_hangs",
    "empty_dump",
    "dump_error_text",
    "never_idle",
    "stale_tree",
    "reply_lost",
    "action_lost",
    "input_refused",
    "key_dropped",
    "server_dies",
    "server_cannot_start",
    "slot_taken",
    "offline",
    "text_before_png",
    "secure_screen",
    "screenshot_hangs",
]
"""Spoils a call. Each has its own occasions: a read, an action, a screenshot, a start of the server."""

Event = Literal["popup", "crash", "screen_off", "lock", "swipe_lock", "rotate", "fold"]
"""Changes the screen until someone deals with it."""

FAULTS: tuple[Fault, ...] = get_args(Fault)
EVENTS: tuple[Event, ...] = get_args(Event)


@dataclass
class _Plan:
    skip: int
    times: float


class Faults:
    def __init__(self) -> None:
        self.struck: list[str] = []
        """Every fault and event that has happened, in order."""
        self._plans: dict[str, _Plan] = {}
        self._rates: dict[str, float] = {}
        self._dice = random.Random(0)

    def plan(self, fault: Fault, times: int | None, after: int) -> None:
        require_known([fault], FAULTS)
        self._plans[fault] = _Plan(after, math.inf if times is None else times)

    def scatter(self, among: Collection[Fault | Event], rate: float, seed: int) -> None:
        require_known(among, FAULTS + EVENTS)
        self._rates, self._dice = dict.fromkeys(among, rate), random.Random(seed)

    def clear(self) -> None:
        self._plans, self._rates = {}, {}

    def strikes(self, fault: Fault) -> bool:
        """Whether the fault happens on this occasion."""
        if due := self._planned(fault) or self.by_chance(fault):
            self.struck.append(fault)
        return due

    def by_chance(self, trouble: Fault | Event) -> bool:
        return trouble in self._rates and self._dice.random() < self._rates[trouble]

    def _planned(self, fault: Fault) -> bool:
        if not (plan := self._plans.get(fault)):
            return False
        plan.skip -= 1
        return 0 < -plan.skip <= plan.times


def require_known(names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"The practice phone knows no {name!r}; choose from {', '.join(known)}.")
