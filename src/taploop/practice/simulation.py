"""The phone under its shell and its server: how long each call takes, and what can go wrong with it."""

import random
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, get_args

from taploop.practice.apps import APPS
from taploop.practice.data import Data
from taploop.practice.inputs import Gesture, Input
from taploop.practice.system import Latency, System
from taploop.practice.widgets import to_xml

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
    "setprop_refused",
]
"""Makes a call fail. Each has its own occasions: a read, an action, a screenshot, a start of the server."""

Event = Literal["popup", "crash", "screen_off", "lock", "swipe_lock", "rotate", "fold"]
"""Changes the screen until someone deals with it."""

FAULTS: tuple[Fault, ...] = get_args(Fault)
EVENTS: tuple[Event, ...] = get_args(Event)
LOG_LINES = 1000


@dataclass
class Faults:
    struck: list[str] = field(default_factory=list)
    """Every fault and event that has happened, in order."""
    plans: dict[Fault, Iterator[bool]] = field(default_factory=dict)
    """Whether a fault happens on each of its next occasions."""
    rates: dict[Fault | Event, float] = field(default_factory=dict)
    rng: random.Random = field(default_factory=random.Random)
    due: list[tuple[Event, int, int]] = field(default_factory=list)
    """Events that wait for the counts of actions and reads to reach these numbers."""

    def by_chance(self, name: Fault | Event) -> bool:
        return name in self.rates and self.rng.random() < self.rates[name]


class Simulation(Data):
    def __init__(self, latency: Latency, size: tuple[int, int], seed: int) -> None:
        super().__init__()
        self.system = System(self, APPS, size, latency, seed)
        self.faults = Faults()
        self.serial_number = uuid.uuid4().hex
        self.files: dict[str, bytes] = {}
        self.gestures: list[Gesture] = []
        self.injections: list[str] = []
        """Words of a command line that a real shell would have expanded or run."""
        self.unknown_commands: list[str] = []
        self.log: deque[str] = deque(maxlen=LOG_LINES)
        """What `logcat` shows."""
        self.reads = self.actions = self.screenshots = 0
        self.lock = threading.RLock()
        self.rng = random.Random(seed)

    def strikes(self, fault: Fault) -> bool:
        """Whether the fault happens on this occasion."""
        with self.lock:
            plan = self.faults.plans.get(fault, iter(()))
            if happens := next(plan, False) or self.faults.by_chance(fault):
                self.faults.struck.append(fault)
            return happens

    def write_log(self, tag: str, message: str) -> None:
        if self.properties.get(f"log.tag.{tag}") != "S":
            self.log.append(f"{tag}: {message}")

    def dump(self, *, stock: bool, all_windows: bool = False) -> bytes:
        if self.strikes("empty_dump"):
            return to_xml([], self.system.rotation, stock=stock)
        if (field := self.system.page.focus) and not self.system.keyboard:
            # Both dumpers log each node that they skip. A field left behind stands in for those.
            self.write_log("AccessibilityNodeInfoDumper", f"Skipping invisible child: text: {field.shown}")
        order = self.rng if all_windows else None
        return self.system.dump(stock=stock, stale=self.strikes("stale_tree"), order=order)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A read sees the screen somewhere in its first half, so its answer is already old."""
        began, duration = time.monotonic(), self.system.latency.read
        _sleep_until(began + self.rng.uniform(0, duration / 2))
        try:
            with self.lock:
                self.reads += 1
                if self.strikes("read_hangs"):
                    raise TimeoutError("timed out")
                yield
                self._release_events()
        finally:
            _sleep_until(began + duration)

    @contextmanager
    def acting(self, *, injected: bool = True) -> Iterator[Input]:
        """An action lands at the end of its latency, when the finger lifts."""
        arrived = time.monotonic()
        _sleep_until(arrived + self.system.latency.tap)
        with self.lock:
            if self.strikes("action_lost"):
                raise ConnectionResetError("connection reset by the device")
            if injected and self.strikes("input_refused"):
                raise PermissionError(
                    "Injecting input events requires the caller (or the source of the instrumentation, "
                    "if any) to have the INJECT_EVENTS permission."
                )
            yield Input(self.system, self.strikes, self.gestures, arrived)
            self.actions += 1
            self.faults.due += [(event, 0, 0) for event in EVENTS if self.faults.by_chance(event)]
            self._release_events()
            if self.strikes("reply_lost"):
                raise ConnectionResetError("connection reset by the device")

    def capture(self, kind: str, *, default_display: bool = True) -> bytes:
        """A PNG or a JPEG. Folded, the phone lights its second display."""
        from taploop.practice import drawing  # Pillow is slow to import, and many runs take no picture.

        ends = time.monotonic() + self.system.latency.screenshot
        with self.lock:
            self.screenshots += 1
            if self.strikes("screenshot_hangs"):
                raise TimeoutError("timed out")
            size, theme = self.system.size, drawing.DARK if self.settings["dark_theme"] else drawing.LIGHT
            lit = self.system.awake and default_display != self.system.folded
            windows = self.system.shown()
            if self.strikes("secure_screen"):  # Android blacks out that window alone.
                windows, theme = windows[1:], drawing.DARK._replace(background="black")
            shapes = drawing.shapes_of(windows, size, theme) if lit else ()
        image = drawing.picture(shapes, size, kind)
        _sleep_until(ends)
        return image

    def _release_events(self) -> None:
        for due in [due for due in self.faults.due if self.actions >= due[1] and self.reads >= due[2]]:
            self.faults.due.remove(due)
            self.faults.struck.append(due[0])
            if due[0] == "crash":
                trace = "FATAL EXCEPTION: main", f"Process: {self.system.package}, PID: 3999", "Simulated"
                self.log += map(f"{time.time():19.3f}  3999  3999 E AndroidRuntime: {{}}".format, trace)
            _apply(due[0], self.system)


def _apply(event: Event, system: System) -> None:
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


def _sleep_until(moment: float) -> None:
    if (left := moment - time.monotonic()) > 0:
        time.sleep(left)
