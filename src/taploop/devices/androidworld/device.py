"""An Android phone whose screen is read through the forwarder, and never through uiautomator."""

from io import BytesIO
from typing import Any

from PIL import Image

from taploop.core.actions import Outcome, Screenshot
from taploop.devices.android import system
from taploop.devices.android.adb import AdbLink
from taploop.devices.android.apps import load_names, packages_named
from taploop.devices.android.device import FOCUS_SECONDS, AndroidDevice
from taploop.devices.android.fields import Field
from taploop.devices.android.link import Link, LinkError, ask
from taploop.devices.android.routes import ENTER, MOST_KEYS, Input, ShellRoute, has_keys
from taploop.devices.androidworld.forest import Forest, to_screen
from taploop.devices.androidworld.forwarder import Forwarder
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.screen.tree import Screen
from taploop.screen.view import Candidate

FOREST_SECONDS = 5.0  # Two rounds of a forwarder that is walking a large web page.
MOST_SILENCES = 3
SHIFT = 59


class KeyRoute(ShellRoute):
    """Notes need line breaks. Shift+Enter types one, where Enter could send or submit."""

    def check_typable(self, text: str) -> None:
        if not has_keys(text.replace("\n", " ")):
            raise NotSent(
                "Nothing was typed: this emulator takes only ASCII without tabs, "
                f"up to {MOST_KEYS} characters. Give the text in that form."
            )

    def _typing(self, text: str) -> list[Input]:
        line, newline, rest = text.partition("\n")
        more = [("keycombination", SHIFT, ENTER), *self._typing(rest)] if newline else []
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
        self._route = KeyRoute(self._link)
        self._upright: tuple[int, int] | None = None
        self._last: tuple[Forest, Screen] | None = None
        self._silences = 0

    def read(self) -> Screen:
        self._seen, heard = None, False
        try:
            for forest in self._forwarder.fresh(FOREST_SECONDS):
                self._silences, heard = 0, True
                if screen := self._convert(forest):
                    self._seen = screen
                    return screen
            raise ReadFailed("The emulator shows no window: try again.") if heard else self._silence()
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

    def _silence(self) -> DeviceError:
        self._silences += 1
        if self._silences >= MOST_SILENCES:  # Not `ReadFailed`, or the run would go on from pixels alone.
            return DeviceError(
                f"AndroidWorld's accessibility forwarder on {self.name} has stopped: restart the emulator."
            )
        if _in_airplane_mode(self._link):  # The forwarder needs the network. AndroidWorld does the same.
            self._controller.attempt_enable_networking()
        return ReadFailed(f"The accessibility forwarder sent no screen for {FOREST_SECONDS:g} s: try again.")

    def _type(self, action: Candidate, text: str) -> Outcome:
        self._route.check_typable(text)
        field = Field.aimed_at(action, before := self._seen or self.read())
        if field is None or _shows_focus(before):
            return super()._type(action, text)
        # Where the tree never shows the focus, a keyboard has to stand for it.
        self._route.tap(field.node.bounds.centre if action.point is None else action.point)
        for screen in self._watch(FOCUS_SECONDS):
            keyboard = any(window.kind == "keyboard" for window in screen.windows)
            if (node := field.on(screen)) and (node.focused or (keyboard and not _shows_focus(screen))):
                try:
                    return self._fill(field, node, text)
                except DeviceError:
                    return Outcome("unknown", "the field was tapped, and may or may not have been typed into")
        return Outcome("mismatch", "the field was tapped but did not take the focus, so nothing was typed")

    def _open(self, package: str, name: str) -> Outcome:
        """Searching the launcher for a label would be many gestures in one step."""
        if not packages_named(package or name, self._apps):
            raise NotSent(f'No app is called "{name or package}": use one of the listed names.')
        return super()._open(package, name)


def _shows_focus(screen: Screen) -> bool:
    return any(node.focused for window in screen.windows for node in window.root.walk())


def _in_airplane_mode(link: Link) -> bool:
    return ask(link, "settings get global airplane_mode_on").strip() == "1"
