"""The suite runner: every agent plays every episode once, on whichever device is free."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from taploop.bench.cluster import on_ray
from taploop.bench.records import Attempt, Job, Record, abandoned
from taploop.bench.results import Results
from taploop.bench.suite import Suite
from taploop.bench.worker import Handle, OnThread, Order
from taploop.errors import DeviceError, InputError, OutOfBudget, ServiceError
from taploop.ledger.folders import default_runs_dir
from taploop.settings import AgentName, Settings

TRIES = 3
"""Mishaps in a row after which an episode counts as failed, a device is dropped, or a service is down."""
OPEN_SECONDS = 900.0
CLOSE_SECONDS = 15.0


@dataclass(frozen=True, slots=True)
class Experiment:
    suite: Suite
    agents: Sequence[AgentName]
    devices: Sequence[str]
    settings: Settings
    max_total_dollars: float
    out: Path | None = None
    ray: str | None = None
    """The address of a Ray cluster."""

    def __post_init__(self) -> None:
        if not 0 <= self.max_total_dollars < 1e9:
            raise InputError("--max-total-dollars must be a number from 0 to a billion.")
        if not (self.devices and self.jobs):
            raise InputError("A suite needs at least one agent, one episode and one device.")
        [(device, times)] = Counter(self.devices).most_common(1)
        if times > 1 and self.ray is None:
            raise InputError(
                f"The device {device} is named {times} times, but can play one episode at a time."
            )

    @property
    def jobs(self) -> list[Job]:
        """All tasks before a second seed, and agents in turn, so that half a suite is a fair sample."""
        episodes = sorted(self.suite.episodes, key=lambda episode: episode.seed)
        return list(dict.fromkeys(Job(agent, episode) for episode in episodes for agent in self.agents))

    @property
    def setup(self) -> dict[str, Any]:
        """All that must be the same for two results to stand in one table. Of a key, only that it is set."""
        about = self.suite.about
        setup = {"suite": about.name, "taploop": version("taploop"), "planned": about.planned}
        for setting in fields(Settings):
            if setting.metadata["topic"] in ("models", "budget") and setting.name != "agent":
                value = getattr(self.settings, setting.name)
                setup[setting.name] = bool(value) if setting.name.endswith("_key") else value
        return setup | dict(about.conditions)

    @property
    def folder(self) -> Path:
        """By default named after the setup, so that the same command resumes and another starts afresh."""
        digest = hashlib.sha256(json.dumps(self.setup, sort_keys=True).encode()).hexdigest()[:8]
        usual = (self.settings.runs_dir or default_runs_dir()) / f"{self.suite.about.name}-{digest}"
        return (self.out or usual).expanduser().absolute()


def run_suite(
    experiment: Experiment,
    results: Results,
    on_record: Callable[[Record], object] = lambda _: None,
    on_dropped: Callable[[str, str], object] = lambda *_: None,
) -> None:
    """Play what `results` lacks. `on_dropped` hears of each device that is given up, and why.

    Raises if the suite must stop early. The results are then whole as far as they go, and can be resumed.
    """
    if jobs := [job for job in experiment.jobs if job not in results.scored]:
        try:
            with _workers(experiment) as handles:
                _Dealer(experiment, results, jobs, handles, on_record, on_dropped).deal()
        finally:
            results.abandon_the_rest()


@contextmanager
def _workers(e: Experiment) -> Iterator[Sequence[Handle]]:
    with ExitStack() as stack:
        handles: Sequence[Handle]
        order = Order(e.suite, e.agents, e.settings, e.folder)
        if e.ray is not None:
            handles = stack.enter_context(on_ray(e.ray, order, e.devices))
        else:
            handles = [OnThread(order, device) for device in e.devices]
        stack.callback(lambda: wait([handle.close() for handle in handles], CLOSE_SECONDS))
        yield handles


class _Dealer:
    """Hands out episodes and dollars. It alone writes results, so none can be counted twice."""

    def __init__(
        self,
        experiment: Experiment,
        results: Results,
        jobs: list[Job],
        handles: Sequence[Handle],
        on_record: Callable[[Record], object],
        on_dropped: Callable[[str, str], object],
    ) -> None:
        self.results, self.queue, self.on_record, self.on_dropped = results, jobs, on_record, on_dropped
        self.cap, self.episode_limit = experiment.max_total_dollars, experiment.settings.max_dollars
        self.alive, self.idle = set(handles), list[Handle]()
        self.busy: dict[Future[Any], tuple[Handle, Attempt | None]] = {h.open(): (h, None) for h in handles}
        self.mishaps: defaultdict[Job, list[Handle]] = defaultdict(list)
        self.losses = Counter[Handle]()
        self.outages = Counter[AgentName]()

    def deal(self) -> None:
        while self.queue or self.results.under_way:
            for handle in list(self.idle):
                self._offer(handle)
            patience = None if self.results.under_way else OPEN_SECONDS
            done, _ = wait(self.busy, patience, FIRST_COMPLETED)
            for future in done or list(self.busy):
                handle, attempt = self.busy.pop(future)
                if attempt:
                    self._played(handle, attempt, future)
                else:
                    self._opened(handle, future)

    def _offer(self, handle: Handle) -> None:
        job = next((job for job in self.queue if self._suits(job, handle)), None)
        under_way = self.results.under_way.values()
        left = self.cap - self.results.dollars - sum(attempt.allowance for attempt in under_way)
        if job is None or (left < self.episode_limit and under_way):
            return
        if left <= 0 < self.results.dollars:
            raise self._capped()
        attempt = self.results.begin(job, handle.device, min(left, self.episode_limit))
        self.queue.remove(job)
        self.idle.remove(handle)
        self.busy[handle.play(attempt)] = handle, attempt

    def _suits(self, job: Job, handle: Handle) -> bool:
        """An episode goes back to where it went wrong only if there is nowhere else."""
        tried = self.mishaps.get(job, ())
        return handle not in tried or self.alive <= set(tried)

    def _opened(self, handle: Handle, future: Future[None]) -> None:
        try:
            future.result(0)
        except DeviceError as error:
            self._drop(handle, str(error))
        except TimeoutError:
            self._drop(handle, f"It did not open in {OPEN_SECONDS:g} s.")
        else:
            self.idle.append(handle)

    def _played(self, handle: Handle, attempt: Attempt, future: Future[Record]) -> None:
        try:
            record = future.result()
        except DeviceError as error:
            record = abandoned(attempt, self.results.folder, "device", str(error))
        if self._starved(record):
            record = replace(record, mishap="cap")
        job, mishap = attempt.job, record.mishap
        if mishap:
            self.mishaps[job].append(handle)
        if mishap in ("device", "service") and len(self.mishaps[job]) >= TRIES:
            record = replace(record, mishap=None)
        self.results.end(record)
        self.on_record(record)
        if record.mishap:
            self.queue.append(job)
        self._mind_the_service(record)
        self.losses[handle] = self.losses[handle] + 1 if mishap == "device" else 0
        if mishap != "device":
            self.idle.append(handle)
        elif self.losses[handle] < TRIES:
            self.busy[handle.open()] = handle, None
        else:
            self._drop(handle, record.reason)

    def _starved(self, record: Record) -> bool:
        """Whether it failed after using up an allowance that the suite's cap had cut short."""
        allowance = record.attempt.allowance
        spent_it = record.dollars > 0 and record.dollars >= allowance
        return spent_it and allowance < self.episode_limit and not (record.success or record.mishap)

    def _mind_the_service(self, record: Record) -> None:
        """One episode that a service keeps refusing is a failure. Several different ones are an outage."""
        job = record.attempt.job
        if record.mishap == "service":
            self.outages[job.agent] += len(self.mishaps[job]) == 1
        elif not record.mishap:
            self.outages[job.agent] = 0
        if record.mishap == "account" or self.outages[job.agent] >= TRIES:
            raise ServiceError(record.reason)

    def _drop(self, handle: Handle, why: str) -> None:
        self.alive.remove(handle)
        if not self.alive and self.queue:
            raise DeviceError(f"No device is left. {handle.device}: {why}")
        self.on_dropped(handle.device, why)

    def _capped(self) -> OutOfBudget:
        return OutOfBudget(
            f"The suite has spent ${self.results.dollars:.2f} of its ${self.cap:g}; "
            "raise --max-total-dollars to go on."
        )
