"""An Android phone whose screen is read through the forwarder, and never through uiautomator."""

import math
import time
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from PIL import Image

from taploop.core.actions import Outcome, Screenshot
from taploop.devices.android import system
from taploop.devices.android.adb import AdbLink
from taploop.devices.android.device import AndroidDevice
from taploop.devices.android.keys import CODES
from taploop.devices.android.link import Link
from taploop.devices.android.routes import MOST_KEYS, Input, Route, has_keys
from taploop.devices.androidworld.forest import Forest, to_screen
from taploop.devices.apps import load_names, packages_named
from taploop.devices.calls import LinkError, attempts
from taploop.devices.mobile import has_keyboard
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.screen.tree import Node, Screen

FOREST_SECONDS = 5.0  # Two rounds of a forwarder that is walking a large web page.
PAUSE = 0.1  # The forwarder takes a forest, sends it, waits for the reply, then sleeps this long.
MOST_TIMEOUTS = 3


class Forwarder:
    """Fresh forests from AndroidWorld's forwarder, whose own getter repeats the last one for ever."""

    def __init__(self, controller: Any) -> None:
        self._controller = controller
        self._polled = -math.inf
        self._next_taken_after = -math.inf

    def fresh(self, seconds: float) -> Iterator[Forest]:
        """Forests that were taken after this call began, until the time is up.

        One that arrives later may still have been taken earlier. It carries no time, but it was taken at
        least a pause after the one before it arrived.
        """
        began = time.monotonic()
        self._arrival()
        for _ in attempts(seconds, every=0.004):
            taken_after = self._next_taken_after
            if (forest := self._arrival()) is not None and taken_after >= began:
                yield forest

    def _arrival(self) -> Forest | None:
        """The newest forest since the last call. It stays in the cache, where the evaluators look."""
        absent_at, self._polled = self._polled, time.monotonic()
        self._controller.task_extras()  # So that the next call replaces the cache, and does not add to it.
        forests = self._controller.accumulate_new_extras().get("accessibility_tree", ())
        if not len(forests):
            return None
        self._next_taken_after = absent_at + PAUSE
        return forests[-1]


class KeyRoute(Route):
    """Notes need line breaks. Shift+Enter types one, where Enter could send or submit."""

    def check_typable(self, text: str) -> None:
        if not has_keys(text.replace("\n", " ")):
            raise NotSent(
                "Nothing was typed: this emulator takes only ASCII without tabs, "
                f"up to {MOST_KEYS} characters. Give the text in that form."
            )

    def _typing(self, text: str) -> list[Input]:
        line, newline, rest = text.partition("\n")
        more = [("keycombination", CODES["Shift"], CODES["Enter"]), *self._typing(rest)] if newline else []
        return [*super()._typing(line), *more]


class WorldDevice(AndroidDevice):
    app_names = AndroidDevice.app_names | load_names("taploop.devices.androidworld")

    def __init__(self, controller: Any) -> None:
        """`controller` is an AndroidWorld environment's. Closing the device leaves it open."""
        # android_env answers a failed adb call by restarting adb's server and sending the call again.
        # So we take only its address, and speak to that server ourselves.
        simulator = controller.raw_env._simulator
        port = simulator.create_adb_controller()._config.adb_server_port
        super().__init__(AdbLink(simulator.adb_device_name(), port), server=False)
        self._controller, self._forwarder = controller, Forwarder(controller)
        self._finger = self._route = KeyRoute(self._link)
        self._upright: tuple[int, int] | None = None
        self._last: tuple[Forest, Screen] | None = None
        self._timeouts = 0

    def read(self) -> Screen:
        self._seen, received = None, False
        try:
            for forest in self._forwarder.fresh(FOREST_SECONDS):
                self._timeouts, received = 0, True
                if screen := self._convert(forest):
                    self._seen = screen
                    return screen
            raise ReadFailed("The emulator shows no window: try again.") if received else self._timed_out()
        except LinkError as error:
            raise DeviceError(f"{self.name} cannot be reached ({error}): restart the emulator.") from None

    def screenshot(self) -> Screenshot:
        """From the emulator itself, which spares the phone a PNG, unless the screen has turned in it."""
        try:
            image = Image.fromarray(self._controller.raw_env._simulator.get_screenshot())
        except Exception as error:  # gRPC's errors, or android_env's.
            raise ReadFailed(f"The emulator gave no screenshot ({type(error).__name__}).") from None
        if self._last and image.size != self._last[1].size:
            return super().screenshot()
        image.save(data := BytesIO(), "JPEG", quality=85)
        return Screenshot(data.getvalue())

    def _convert(self, forest: Forest) -> Screen | None:
        if self._last and self._last[0] == forest:
            return self._last[1]
        self._upright = self._upright or system.upright_size(self._link)
        if self._upright is None:
            raise ReadFailed("The emulator did not tell its screen's size: try again.")
        if screen := to_screen(forest, self._upright):
            self._last = forest, screen
        return screen

    def _timed_out(self) -> DeviceError:
        self._timeouts += 1
        if self._timeouts >= MOST_TIMEOUTS:  # Not `ReadFailed`, or the run would go on from pixels alone.
            return DeviceError(
                f"AndroidWorld's accessibility forwarder on {self.name} has stopped: restart the emulator."
            )
        if _in_airplane_mode(self._link):  # The forwarder needs the network. AndroidWorld does the same.
            self._controller.attempt_enable_networking()
        return ReadFailed(f"The accessibility forwarder sent no screen for {FOREST_SECONDS:g} s: try again.")

    def _took_focus(self, tapped: Node, before: Screen, after: Screen) -> bool:
        """Where the tree never shows the focus, a keyboard has to stand for it."""
        return tapped.focused or (
            has_keyboard(after) and not _shows_focus(before) and not _shows_focus(after)
        )

    def _open(self, package: str, name: str) -> Outcome:
        """Searching the launcher for a label would be many gestures in one step."""
        if not packages_named(package or name, self._apps):
            raise NotSent(f'No app is called "{name or package}": use one of the listed names.')
        return super()._open(package, name)


def _shows_focus(screen: Screen) -> bool:
    return any(node.focused for node in screen.nodes())


def _in_airplane_mode(link: Link) -> bool:
    return link.output("settings get global airplane_mode_on").strip() == "1"
