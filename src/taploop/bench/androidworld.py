"""AndroidWorld as a suite: its own set-up, step budgets and evaluators, on the user's own install."""

import difflib
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from taploop.bench.suite import Connect, Episode, Play, Score
from taploop.devices.android.adb import AdbLink, find_adb
from taploop.devices.androidworld.device import WorldDevice
from taploop.devices.calls import LinkError
from taploop.errors import DeviceError, InputError
from taploop.ledger.diagnosis import Suspicion

GUIDE = "https://github.com/google-research/android_world#installation"

_RANDOM_LOCK = threading.Lock()
"""AndroidWorld builds each task from the global `random`, so two at once would not be the seeded ones."""
_find_adb = cache(find_adb)  # android_env deletes ANDROID_HOME from the environment as it starts.


@dataclass(frozen=True, slots=True)
class AndroidWorld:
    tasks: tuple[str, ...] = ()
    """All of them, if empty."""
    instances: int = 1
    seed: int = 30  # That of AndroidWorld's own `run.py`.
    adb: str | None = None

    @property
    def setup(self) -> dict[str, Any]:
        return {"suite": "androidworld", "planned": True, "seed": self.seed}

    @property
    def episodes(self) -> Sequence[Episode]:
        known = self.registry()
        if unknown := [name for name in self.tasks if name not in known]:
            near = difflib.get_close_matches(unknown[0], known, 1)
            advice = f"did you mean {near[0]}?" if near else "its registry.py lists them."
            raise InputError(f"AndroidWorld has no task {unknown[0]!r}; {advice}")
        return [Episode(name, n) for name in self.tasks or sorted(known) for n in range(self.instances)]

    def registry(self) -> dict[str, Any]:
        try:
            from android_world.registry import TaskRegistry
        except ImportError as error:
            raise InputError(
                f"AndroidWorld cannot be imported ({error}): install it in taploop's environment, see {GUIDE}"
            ) from None
        return dict(TaskRegistry().get_registry("android_world"))

    @contextmanager
    def open(self, device: str) -> Iterator[Play]:
        with closing(self._launch(*ports_of(device))) as env:
            yield partial(self._play, env)

    def _launch(self, console_port: int, grpc_port: int) -> Any:
        from android_env.components.config_classes import AdbControllerConfig
        from android_world.env.env_launcher import load_and_setup_env

        serial, adb = f"emulator-{console_port}", self.adb or _find_adb()
        if adb is None:
            raise InputError("adb was not found: put it on PATH, set ANDROID_HOME or give --adb.")
        try:  # AndroidWorld would try a missing emulator for minutes.
            with closing(AdbLink(serial, AdbControllerConfig().adb_server_port)) as link:
                link.shell("true")
        except LinkError as error:
            raise DeviceError(f"{serial} cannot be reached ({error}): start it as in {GUIDE}") from None
        try:
            with _RANDOM_LOCK:
                return load_and_setup_env(console_port, adb_path=adb, grpc_port=grpc_port)
        except Exception as error:
            raise DeviceError(
                f"AndroidWorld could not connect to {serial} ({_last_line(repr(error))}): "
                f"check that it was started with -grpc {grpc_port}."
            ) from error

    def _play(self, env: Any, episode: Episode, connect: Connect) -> Score:
        from android_world import suite_utils

        from taploop.bench.androidworld_agent import TaploopAgent

        with closing(TaploopAgent(env, connect=connect)) as agent, ExitStack() as lock:
            lock.enter_context(_RANDOM_LOCK)
            one = {episode.task: self.registry()[episode.task]}
            task = suite_utils.create_suite(one, episode.seed + 1, self.seed)[episode.task][-1]
            # AndroidWorld skips the tear-down after a crash, and loses the score if the tear-down fails.
            tear_down, task.tear_down = task.tear_down, _nothing
            suite = suite_utils.Suite({episode.task: [task]})
            [played] = suite_utils.run(suite, _unlocking(agent, lock), process_episodes_fn=_nothing)
        if crash := played["exception_info"]:
            with closing(WorldDevice(env.controller)) as device:
                device.read()  # Raises `DeviceError` if the emulator is to blame.
        with suppress(Exception), _RANDOM_LOCK:
            tear_down(env)
        if agent.failure:
            raise agent.failure
        if crash:
            reason = f"AndroidWorld's own code failed: {_last_line(crash)}"
            return Score(0.0, Suspicion("environment", reason))
        return Score(played["is_successful"])


def ports_of(device: str) -> tuple[int, int]:
    """The console's and gRPC's. The emulator's own rule puts the second 3000 above the first."""
    if not (named := re.fullmatch(r"emulator-([0-9]{4,5})(?::([0-9]{1,5}))?", device)):
        raise InputError(
            f"AndroidWorld runs on emulators, not on {device!r}: "
            "name one as emulator-5554, or with its gRPC port as emulator-5554:8554."
        )
    return int(named[1]), int(named[2] or int(named[1]) + 3000)


def _unlocking(agent: Any, lock: ExitStack) -> SimpleNamespace:
    """The agent for AndroidWorld's runner. It releases the lock from its first step until its run ends."""

    def step(goal: str) -> Any:
        lock.close()
        result = agent.step(goal)
        if agent.result is not None or agent.failure:
            lock.enter_context(_RANDOM_LOCK)
        return result

    passed = {name: getattr(agent, name) for name in ("env", "name", "reset", "set_max_steps")}
    return SimpleNamespace(step=step, **passed)


def _nothing(*_: object, **__: object) -> None:
    pass


def _last_line(text: str) -> str:
    return text.strip().splitlines()[-1][:300]
