"""A worker owns one device, and its own models. It lives on a thread here, or in an actor on Ray."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from taploop.bench.records import Attempt, Record, events_in, judge
from taploop.bench.suite import Play, Score, Suite
from taploop.errors import Cancelled, InputError
from taploop.guard import KINDS
from taploop.phone import Phone
from taploop.settings import AgentName, Settings
from taploop.wiring import Models


@dataclass(frozen=True, slots=True)
class Order:
    """What every worker of a suite is told."""

    suite: Suite
    agents: Sequence[AgentName]
    settings: Settings
    folder: Path


class Worker:
    _play: Play

    def __init__(self, order: Order, device: str) -> None:
        self._order, self._device = order, device
        self._models: dict[AgentName, Models] = {}
        self._opened = ExitStack()
        self._phone: Phone | None = None
        self._cancelled = False

    def open(self) -> None:
        """Also after the device was lost. The models start first, so that no episode's time includes that."""
        self.close()
        suite, settings = self._order.suite, self._order.settings
        for agent in self._order.agents:
            models = Models(settings.changed(agent=agent, allow=KINDS, runs_dir=self._order.folder))
            self._models[agent] = models
            self._opened.callback(models.close)
            for model in models.team(suite.about.planned).in_use.values():
                model.warm()
        self._play = self._opened.enter_context(suite.open(self._device))

    def play(self, attempt: Attempt) -> Record:
        folder = attempt.folder(self._order.folder)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"A worker cannot make {folder} ({error.strerror}); use another --out."
            ) from None

        def connect(device: Any) -> Phone:
            phone = self._phone = Phone(self._models[attempt.job.agent], device)
            phone.settings = phone.settings.changed(runs_dir=folder, max_dollars=attempt.allowance)
            if self._cancelled:
                raise Cancelled("The suite was interrupted.")
            return phone

        outcome: Score | Exception
        try:
            outcome = self._play(attempt.job.episode, connect)
        except Exception as error:
            outcome = error
        return judge(attempt, events_in(folder), outcome)

    def cancel(self) -> None:
        """Any thread may call this."""
        self._cancelled = True
        if self._phone:
            self._phone.cancel()

    def close(self) -> None:
        with suppress(Exception):  # A device that is lost may well fail to close.
            self._opened.close()


class Handle(Protocol):
    """A worker, wherever it is. A future fails with `DeviceError` if the worker has died."""

    device: str

    def open(self) -> Future[None]: ...

    def play(self, attempt: Attempt) -> Future[Record]: ...

    def close(self) -> Future[None]:
        """Ends the episode under way, if there is one."""


class OnThread:
    def __init__(self, order: Order, device: str) -> None:
        self.device, self._worker = device, Worker(order, device)
        self._thread = ThreadPoolExecutor(1, "taploop-device")

    def open(self) -> Future[None]:
        return self._thread.submit(self._worker.open)

    def play(self, attempt: Attempt) -> Future[Record]:
        return self._thread.submit(self._worker.play, attempt)

    def close(self) -> Future[None]:
        self._worker.cancel()
        closed = self._thread.submit(self._worker.close)
        self._thread.shutdown(wait=False)
        return closed
