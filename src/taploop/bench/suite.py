"""What a benchmark gives the suite runner: episodes, and a way to play one on a device."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from taploop.ledger.diagnosis import Suspicion
from taploop.phone import Phone


@dataclass(frozen=True, slots=True)
class Episode:
    task: str
    seed: int
    """Which instance of the task. The same pair must always give the same episode."""


@dataclass(frozen=True, slots=True)
class Score:
    """The verdict of the benchmark's own evaluator. Only a reward of 1 is a success."""

    reward: float
    suspicion: Suspicion | None = None
    """The cause of a failure, where the benchmark knows more than the ledger."""


Connect = Callable[[Any], Phone]
"""Puts the agent under test on a device, given as `taploop.connect` takes it.

The phone has this attempt's run folder and dollars, and may take risky actions. Time and cost are read from
its ledgers. Close the device if it needs closing, never the phone: its models serve the next episode too.
"""

Play = Callable[[Episode, Connect], Score]
"""Sets an episode up, lets the agent work, and scores it.

A `DeviceError`, raised here or ending the agent's run, means that the device is lost: it is opened again
and the episode goes to another. Any other exception makes the episode a failure.
"""


@dataclass(frozen=True, slots=True)
class About:
    name: str
    """For folders and JSON. The table shows the published figures that it has for this name."""
    title: str
    throwaway: str
    """What risky actions are allowed on, such as "its own throwaway emulator"."""
    planned: bool = True
    """False if the task's text goes to `do`."""
    conditions: Mapping[str, Any] = field(default_factory=dict)
    """JSON values that change what an episode is. Results are resumed only under the same ones."""


class Suite(Protocol):
    """Must be picklable, to reach Ray's workers."""

    @property
    def about(self) -> About: ...

    @property
    def episodes(self) -> Sequence[Episode]: ...

    def open(self, device: str) -> AbstractContextManager[Play]:
        """Entered once for many episodes, on the thread that plays them. Raises `DeviceError` if it can't."""
