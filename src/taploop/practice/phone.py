"""The practice phone: its two calls, its state, and the ways to make it fail."""

import random
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from taploop.practice.apps import APPS
from taploop.practice.changes import Changes
from taploop.practice.data import Data
from taploop.practice.faults import EVENTS, FAULTS, Event, Fault, Faults, require_known
from taploop.practice.inputs import Gesture, Input
from taploop.practice.recording import Recording
from taploop.practice.server import Server
from taploop.practice.shell import Shell
from taploop.practice.system import System
from taploop.practice.timing import Latency, sleep_until


class PracticePhone(Data):
    """A simulated phone that answers shell commands and uiautomator2's JSON-RPC, from any thread."""

    def __init__(
        self, *, latency: Latency | None = None, size: tuple[int, int] = (1080, 2400), seed: int = 0
    ) -> None:
        super().__init__()
        self.system = System(self, APPS, size, latency or Latency(), seed)
        self.faults = Faults()
        self.server = Server(self)
        self.files: dict[str, bytes] = {}
        self.gestures: list[Gesture] = []
        self.injections: list[str] = []
        """Words of a command line that a real shell would have expanded or run."""
        self.unknown_commands: list[str] = []
        self.reads = self.actions = self.screenshots = 0
        self.lock = threading.RLock()
        self.dice = random.Random(seed)
        self._due: list[tuple[Event, int, int]] = []

    def shell(self, command: str) -> bytes:
        """Run a command line. Errors are mixed into the output, as with `adb shell`."""
        self.reach()
        return Shell(self).run(command)[0]

    def rpc(self, method: str, params: Any = ()) -> Any:
        """Call uiautomator2's server, which in process needs no starting. Raises `RpcError`."""
        self.reach()
        if not self.server.running and (obstacle := self.server.obstacle()):
            raise ConnectionRefusedError(obstacle)
        return self.server.call(method, params)

    @property
    def app(self) -> str:
        """The package in front."""
        return self.system.front

    @property
    def keyboard_shown(self) -> bool:
        return self.system.keyboard

    @property
    def change(self) -> Changes:
        return self.system.changes

    def now(self) -> datetime:
        return self.system.now()

    def texts(self) -> list[str]:
        """The words in the active window. Looking this way is not a read and takes no time."""
        with self.lock:
            widgets = (widget for window in self.system.windows()[:1] for widget in window.root.walk())
            return [words for one in widgets if (words := one.value or one.description)]

    def show(self, *screens: bytes) -> None:
        """Show recorded dumps in place of the apps. Each input moves on to the next; the last one stays."""
        with self.lock:
            recording = Recording(self, APPS, self.system.natural_size, self.system.latency, 0)
            recording.play(screens)
            self.system = recording

    def fail(self, fault: Fault, *, times: int | None = 1, after: int = 0) -> None:
        """Let `after` occasions pass, then fail `times` times, or with None until healed."""
        self.faults.plan(fault, times, after)

    def fail_at_random(
        self, rate: float, seed: int, among: Collection[Fault | Event] = FAULTS + EVENTS
    ) -> None:
        """Give each fault this chance on each of its occasions, and each event after each action."""
        self.faults.scatter(among, rate, seed)

    def interrupt(self, event: Event, *, after_actions: int = 0, after_reads: int = 0) -> None:
        """Make an event happen now, or once that many more actions and reads are over."""
        require_known([event], EVENTS)
        with self.lock:
            self._due.append((event, self.actions + after_actions, self.reads + after_reads))
            self._release_events()

    def heal(self) -> None:
        """End every fault, and wake and unlock the phone."""
        with self.lock:
            self.faults.clear()
            self._due.clear()
            self.system.awake, self.system.locked = True, False

    def strikes(self, fault: Fault) -> bool:
        with self.lock:
            return self.faults.strikes(fault)

    def reach(self) -> None:
        if self.strikes("offline"):
            raise ConnectionRefusedError("device offline")

    @contextmanager
    def reading(self) -> Iterator[System]:
        """A read sees the screen somewhere in its first half, so its answer is already old."""
        began, duration = time.monotonic(), self.system.latency.read
        sleep_until(began + self.dice.uniform(0, duration / 2))
        try:
            with self.lock:
                self.reads += 1
                if self.strikes("read_hangs"):
                    raise TimeoutError("timed out")
                yield self.system
                self._release_events()
        finally:
            sleep_until(began + duration)

    @contextmanager
    def acting(self, *, injected: bool = True) -> Iterator[Input]:
        """An action lands at the end of its latency, when the finger lifts."""
        arrived = time.monotonic()
        sleep_until(arrived + self.system.latency.tap)
        with self.lock:
            if self.strikes("action_lost"):
                raise ConnectionResetError("connection reset by the device")
            if injected and self.strikes("input_refused"):
                raise PermissionError(
                    "Injecting input events requires the caller (or the source of the instrumentation, "
                    "if any) to have the INJECT_EVENTS permission."
                )
            yield Input(self.system, self.faults, self.gestures, arrived)
            self.actions += 1
            self._due += [(event, 0, 0) for event in EVENTS if self.faults.by_chance(event)]
            self._release_events()
            if self.strikes("reply_lost"):
                raise ConnectionResetError("connection reset by the device")

    def capture(self, kind: str, *, default_display: bool = True) -> bytes | None:
        """A PNG or a JPEG, or None on a secure screen. Folded, the phone lights its second display."""
        from taploop.practice import drawing  # Pillow is slow to import, and many runs take no picture.

        ends = time.monotonic() + self.system.latency.screenshot
        with self.lock:
            self.screenshots += 1
            if self.strikes("screenshot_hangs"):
                raise TimeoutError("timed out")
            if self.strikes("secure_screen"):
                return None
            size, theme = self.system.size, drawing.DARK if self.settings["dark_theme"] else drawing.LIGHT
            lit = self.system.awake and default_display != self.system.folded
            marks = drawing.marks_of(self.system.shown(), size, theme) if lit else ()
        image = drawing.picture(marks, size, kind)
        sleep_until(ends)
        return image

    def _release_events(self) -> None:
        for due in [due for due in self._due if self.actions >= due[1] and self.reads >= due[2]]:
            self._due.remove(due)
            self.faults.struck.append(due[0])
            _happen(due[0], self.system)


def _happen(event: Event, system: System) -> None:
    name = system.apps[system.package].name
    match event:
        case "popup":
            system.ask(f"Enjoying {name}?", "Tell us what you think.", {"Not now": None, "Rate": None})
        case "crash":
            system.stop(system.package)
            system.ask(f"{name} keeps stopping", "", {"App info": None, "Close app": None}, "android")
        case "screen_off":
            system.awake = False
        case "lock" | "swipe_lock":
            system.locked, system.has_pin = True, event == "lock"
        case "fold":
            system.folded = not system.folded
        case "rotate":
            system.rotation = 1 - system.rotation
