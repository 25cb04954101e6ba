"""Many flows on many devices. Each device has a thread, and takes the next flow that it can run."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller
from typing import Any

from taploop.core.protocols import Device
from taploop.core.result import Result
from taploop.core.steps import map_text
from taploop.devices.chromium import keep_browsers
from taploop.errors import InputError, TaploopError
from taploop.flows.flow import Flow, flat
from taploop.flows.models import LazyModels
from taploop.flows.outcome import Outcome, StepOutcome
from taploop.flows.player import Player
from taploop.flows.recording import REPLAY, merged, read_recording, write_recording
from taploop.flows.variables import UNIQUE, new_unique
from taploop.guard import Objection, Policy
from taploop.ledger.report import write_report
from taploop.phone import Phone
from taploop.wiring import Models, is_appium, is_url, open_device


@dataclass(frozen=True, slots=True)
class Listener:
    """Called from each device's thread."""

    on_flow: Callable[[Outcome], object] = lambda _: None
    on_step: Callable[[Flow, StepOutcome], object] = lambda *_: None
    approve: Callable[[Objection], bool] | None = None


class Suite:
    def __init__(
        self,
        flows: Sequence[Flow],
        models: LazyModels,
        *,
        frozen: bool = False,
        retries: int = 0,
        listener: Listener | None = None,
    ) -> None:
        """Raises for all that can be known to be wrong before a device is touched."""
        self.flows, self.frozen, self.retries = flows, frozen, retries
        self.outcomes: list[Outcome] = []
        self.problems: list[TaploopError] = []
        """Of devices that could not be opened."""
        self._models, self._listener = models, listener or Listener()
        self._settings = models.settings
        flows = [*flows, *(flow.sign_in for flow in flows if flow.sign_in)]
        for flow in () if frozen else flows:
            REPLAY.check(flow.replay_path)
        self._recordings = {flow.path: read_recording(flow.replay_path) for flow in flows}
        self._lock, self._stopped, self._playing = threading.Lock(), threading.Event(), dict[Phone, Player]()
        Policy(allow=frozenset(self._settings.allow))
        for flow in () if frozen else flows:
            self._require_planner(flow)

    def run(
        self, devices: Sequence[Any] = (None,), *, on_each: bool = False, thread: Executor | None = None
    ) -> list[Outcome]:
        """Each flow runs once, or `on_each` device. Ctrl-C leaves only their clean-up to do.

        `thread` serves the first device, and may have a browser ready.
        """
        serials = [d for d in devices if isinstance(d, str) and d != "practice" and "//" not in d]
        if twice := [serial for serial in serials if serials.count(serial) > 1]:
            raise InputError(f"The phone {twice[0]} is named twice, and can run only one flow at a time.")
        if all(map(is_url, devices)) and (flow := next((f for f in self.flows if f.app), None)):
            raise InputError(
                f"{flow.path} is for the app {flow.app}, which a web page cannot open; name a phone."
            )
        if not on_each and is_appium(devices[0]) and len(set(devices)) == 1:
            devices = devices[: len(self.flows)]  # A cloud would bill a session that has no flow to run.
        shared = list(self.flows)
        queues = [list(self.flows) if on_each else shared for _ in devices]
        with ThreadPoolExecutor(len(devices)) as pool:
            lanes: list[Future[None]] = []
            try:
                for device, queue in zip(devices, queues, strict=True):
                    lanes.append((pool if lanes else thread or pool).submit(self._lane, device, queue))
                for lane in lanes:
                    lane.result()
            finally:
                self._stop(lanes)
        for flow in (flow for queue in (queues if on_each else [shared]) for flow in queue):
            self._finish(Outcome(flow, "no device", self.problems[0].exit_status, str(self.problems[0])))
        order = {flow.path: index for index, flow in enumerate(self.flows)}
        self.outcomes.sort(key=lambda outcome: order[outcome.flow.path])
        return self.outcomes

    def play(self, flow: Flow, device: Any) -> Outcome:
        """Run one flow on this thread: on its own `url`, else on a URL or on a device that stays open."""
        failed: list[Outcome] = []
        while True:
            own = map_text(flow, methodcaller("replace", UNIQUE, new_unique()))
            url = own.url or (is_url(device) and device)
            try:  # A page of its own, so that no flow, and no try, sees another's cookies.
                settings = replace(self._settings, desktop=self._settings.desktop or flow.desktop)
                page = url and closing(open_device(url, settings, load=not flow.sign_in))
                with page or nullcontext(device) as opened:
                    outcome = self._try(own, opened)
            except TaploopError as error:
                outcome = Outcome(flow, "browser" if url else device.name, error.exit_status, str(error))
            final = outcome.exit_status in (0, InputError.exit_status) or self._stopped.is_set()
            if final or len(failed) >= self.retries or outcome.result.status == "needs_approval":
                return replace(outcome, failed_tries=tuple(failed))
            failed.append(outcome)

    def _try(self, flow: Flow, device: Device, *, records: bool = True) -> Outcome:
        def stop_if_stopped(_: object) -> None:
            if self._stopped.is_set():
                player.stop()

        models = Models(replace(self._settings, secret=flow.secrets), chooser=self._models)
        phone = Phone(models, device, approve=self._listener.approve, on_event=stop_if_stopped)
        on_step, recording = partial(self._listener.on_step, flow), self._recordings[flow.path]
        player = Player(phone, flow, recording, self._models, self.frozen, on_step)
        steps = [each for step in flat(flow.steps + flow.after) for each in step.steps]
        self._playing[phone] = player
        try:
            ready = self._sign_in(flow.sign_in, phone) if flow.sign_in else Result("done")
            result = ready and phone.play(phone.events("test", steps, player.play, flow.name))
            status = {"done": 0, "error": 3}.get(result.status, 1)
        except InputError as error:
            result = Result("error", str(error)) if phone.last is None else phone.last
            status = error.exit_status
        finally:
            del self._playing[phone]
            getattr(device, "undo_rotation", bool)()
        reason, done = result.reason if status else "", tuple(player.outcomes)
        outcome = Outcome(flow, device.name, status, reason, done, result)
        return (self._recorded if outcome.ok else _reported)(outcome) if records else outcome

    def _sign_in(self, flow: Flow, phone: Phone) -> Result:
        def play(part: Flow) -> Result:
            return self._try(part, phone.device, records=part is flow).result

        key, check = (flow.url, *map(str, flat(flow.steps))), replace(flow, steps=flow.steps[-1:], after=())
        return phone.sign_in(key, lambda: phone.open(flow.url) and play(flow), lambda: play(check))

    def _recorded(self, outcome: Outcome) -> Outcome:
        flow, ran = outcome.flow, [(step.number, step.entry) for step in outcome.steps if step.entry]
        entries = merged(flat(flow.steps + flow.after), self._recordings[flow.path], ran)
        if self.frozen or entries == self._recordings[flow.path]:
            return outcome
        try:
            write_recording(flow.replay_path, entries)
        except InputError as error:
            return replace(outcome, reason=str(error))
        return replace(outcome, rewritten=True)

    def _lane(self, target: Any, queue: list[Flow]) -> None:
        """A phone that cannot be opened leaves its flows to the others."""
        with keep_browsers(), ExitStack() as stack:
            phone = None
            if not is_url(target) and any(not flow.url for flow in self.flows):
                try:
                    phone = stack.enter_context(closing(open_device(target, self._settings)))
                except TaploopError as error:
                    self.problems.append(error)

            while flow := self._take(queue, phone=bool(phone), page=is_url(target)):
                self._finish(self.play(flow, phone or target))

    def _finish(self, outcome: Outcome) -> None:
        with self._lock:
            self.outcomes.append(outcome)
            self._listener.on_flow(outcome)

    def _take(self, queue: list[Flow], *, phone: bool, page: bool) -> Flow | None:
        with self._lock:
            for index, flow in enumerate(() if self._stopped.is_set() else queue):
                if phone or flow.url or (page and not flow.app):
                    return queue.pop(index)
        return None

    def _stop(self, lanes: Sequence[Future[None]]) -> None:
        self._stopped.set()
        try:
            for player in [*self._playing.values()]:
                player.stop()
            wait(lanes)
        finally:  # A second Ctrl-C ends the clean-up too.
            for phone in [*self._playing]:
                phone.cancel()
            wait(lanes)

    def _require_planner(self, flow: Flow) -> None:
        for step in flat(flow.steps + flow.after):
            if step.kind == "run" and not any(entry.is_for(step) for entry in self._recordings[flow.path]):
                try:
                    self._models.team(planned=True)
                except InputError as error:
                    raise step.place.mistake(f"This step is not recorded yet, and {error}") from None


def _reported(outcome: Outcome) -> Outcome:
    result = outcome.result
    if outcome.failed_step and result.status != "blocked":
        outcome = replace(outcome, reason=f"{outcome.failed_step} stopped. {result.reason}")
    with suppress(TaploopError):  # The failure itself matters more than its report.
        outcome = replace(outcome, report=result.run_dir and write_report(result.run_dir))
    return outcome
