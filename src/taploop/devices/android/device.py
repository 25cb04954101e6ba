"""An Android phone as a `Device`."""

import logging
import re
import shlex
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import datetime
from functools import cached_property
from operator import gt
from typing import Literal

from taploop.core.actions import Outcome, Screenshot
from taploop.devices.android import logs, system
from taploop.devices.android.capture import capture
from taploop.devices.android.link import Link, ServerError
from taploop.devices.android.reader import Reader
from taploop.devices.android.routes import Route, has_keys
from taploop.devices.android.setup import carry_out
from taploop.devices.apps import load_names, name_apps
from taploop.devices.calls import LinkError, Unreached, Unsupported, failing_to, unknown
from taploop.devices.fields import Field
from taploop.devices.mobile import Mobile, has_keyboard
from taploop.devices.setup import Setup
from taploop.errors import DeviceError, NotSent
from taploop.screen.tree import Node, Screen
from taploop.screen.view import Candidate


class AndroidDevice(Mobile):
    app_names = load_names("taploop.devices.android")

    def __init__(self, link: Link, *, server: bool = True) -> None:
        """Takes the link over, and closes it even if the phone turns out to be unusable."""
        self.name = link.name
        self._link = link
        self._finger = self._route = Route(link)
        self._failed_reads = 0
        self._log_levels: dict[str, str] = {}
        self._undo: dict[str, str] = {}  # By setting, the command that puts it back.
        self.why_shell = ""
        """Why the automation server is not in use, if it was wanted."""
        try:
            with failing_to("be opened", DeviceError), ThreadPoolExecutor() as pool:
                awake = pool.submit(system.wake, link)
                keyboard = pool.submit(system.keyboard_package, link)
                listed = pool.submit(self._list_apps)
                silenced = pool.submit(self._silence_log)
                services = pool.submit(system.has_accessibility_services, link)
                if server:
                    self._start_server(services.result)
                awake.result()
                self._reader = Reader(link, keyboard.result())
                listed.result()
                silenced.result()
        except BaseException:
            self.close()
            raise

    @property
    def route(self) -> Literal["server", "shell"]:
        """`shell` means slow reads and ASCII typing, since the automation server is not running."""
        return "server" if self._route.server else "shell"

    def read(self) -> Screen:
        self._seen = None
        with failing_to("be read"):
            try:
                self._seen = self._reader.read(self._route)
            except Unsupported as error:
                self._use_shell(error)
                raise
            except LinkError as error:
                if not self._route.server:
                    raise
                self._restart_server()
                if not isinstance(error, Unreached):
                    raise
                self._seen = self._reader.read(self._route)  # It had stopped before this read.
        self._failed_reads = 0
        return self._seen

    @cached_property
    def identity(self) -> str:
        """The same over USB and Wi-Fi. Emulators and some phones all report one serial number."""
        with failing_to("tell its serial number"):
            number = self._link.output("getprop ro.serialno").strip()
        own = self.name if re.match(r"$|EMULATOR|0123456789|unknown", number) else number
        return f"{'practice' if self.name == 'practice' else 'android'} {own}"

    def screenshot(self) -> Screenshot:
        return capture(self._link, self._seen, server=self._route.server)

    def send(self, action: Candidate) -> Outcome:
        try:
            return super().send(action)
        finally:
            self._reader.acted()

    def now(self) -> datetime:
        with failing_to("tell its date"):
            return system.clock(self._link)

    def set_up(self, setup: Setup) -> Outcome:
        self._reader.acted()
        try:
            if setup.kind == "rotate":
                return self._rotate(wide=setup.values == ("landscape",))
            outcome = carry_out(self._link, setup, self._activities.get(setup.app, ""))
            if setup.kind == "install":
                self._list_apps()
            return outcome
        except LinkError as error:
            return unknown(error)

    def undo_rotation(self) -> None:
        with suppress(DeviceError):
            while self._undo:
                self._link.shell(f"settings {self._undo.popitem()[1]}")

    def log(self, apps: list[str], seconds: float) -> list[tuple[float, str, str]]:
        with failing_to("give its log"):
            return logs.errors(self._link, apps, seconds)

    def check_input(self) -> None:
        """Raise if the phone refuses injected input. Presses a key that means nothing."""
        with failing_to("be reached"):
            Route(self._link).press("Unknown")

    def close(self) -> None:
        levels, self._log_levels = self._log_levels, {}
        with closing(self._link), suppress(LinkError):
            self._link.stop_server()  # It logs toasts for as long as it runs.
            if levels:
                logs.set_levels(self._link, levels)

    def _rotate(self, *, wide: bool) -> Outcome:
        turns = int(wide != gt(*system.upright_size(self._link) or (0, 1)))  # A tablet may be wide upright.
        for name, value in ("system accelerometer_rotation", 0), ("system user_rotation", turns):
            was = self._link.output(f"settings get {name}").strip()
            self._undo.setdefault(name, f"put {name} {was}" if was.isdigit() else f"delete {name}")
            self._link.shell(f"settings put {name} {value}")
        return self._turned(wide=wide)

    def _silence_log(self) -> None:
        """In every run, since a field can still hold a secret that an earlier one typed."""
        self._log_levels = logs.levels(self._link)
        logs.silence(self._link)

    def _start_server(self, has_services: Callable[[], bool]) -> None:
        try:
            self._link.start_server()
        except Unsupported as error:
            return self._use_shell(error)
        self._route.server = True
        # Android suspends accessibility services while the server runs, unless it reconnects with this flag.
        if has_services():
            with suppress(Unsupported, ServerError):
                settings = self._link.rpc("getConfigurator", [])
                self._link.rpc("setConfigurator", [settings | {"uiAutomationFlags": 1}])
        return None

    def _use_shell(self, why: Unsupported) -> None:
        self._link.stop_server()  # It would keep the stock dump from working.
        self._route.server = False
        self.why_shell = (
            f"The automation server cannot run on {self.name} ({why}), "
            "so reads are slow and typing is ASCII only."
        )
        logging.getLogger("taploop").warning(self.why_shell)

    def _restart_server(self) -> None:
        """Start a server that has died, or replace one that keeps failing, so that the next read works."""
        self._failed_reads += 1
        if self._failed_reads > 1:
            self._link.stop_server()
        logs.silence(self._link)  # A phone that has restarted has forgotten it.
        self._start_server(lambda: system.has_accessibility_services(self._link))

    def _press(self, keys: str) -> None:
        self._route.press(keys)

    def _check_typable(self, action: Candidate, text: str) -> None:
        self._route.check_typable(text)
        with failing_to("be read"):
            if action.secret and not logs.is_silent(self._link):
                raise NotSent(
                    "The secret was not typed: this phone would write it to its log, "
                    "since it does not let adb set `log.tag` properties."
                )

    def _fill_if_focused(self, field: Field, text: str) -> bool:
        """The server itself checks that a field with no twin has the focus. Key presses go anywhere."""
        return len(field.twins) == 1 and self._route.set_text(field.app, field.node, text)

    def _fill(self, field: Field, node: Node, text: str, secret: bool) -> Outcome:
        if not self._route.server:
            self._route.type_keys(node, text)
        elif not self._route.set_text(field.app, node, text):
            # Some custom fields take only key presses.
            again = field.on(self.read())
            if not (again and again.focused and has_keys(text)):
                return Outcome("mismatch", "nothing was typed: the field lost the focus or refused it")
            self._route.type_keys(again, text)
        return self._read_back(field, text)

    def _dismiss_keyboard(self) -> bool:
        with failing_to("be read"):
            # The tree lags as the keyboard leaves, and the input service runs ahead as it comes.
            if not has_keyboard(self.read()) or system.keyboard_shown(self._link) is False:
                raise NotSent("Back was not pressed, since no keyboard shows.")
        self._route.press("Back")
        return True

    def _list_apps(self) -> None:
        self._activities = system.launch_activities(self._link)
        self._apps = name_apps(self._activities, self.app_names)

    def _launch(self, package: str) -> Outcome:
        """Returns once the app has drawn itself."""
        if package not in self._activities:
            raise NotSent(f"{package} is not installed, or has no launcher icon.")
        intent = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER -f 0x10200000"
        output = self._link.output(f"am start -W {intent} -n {shlex.quote(self._activities[package])}")
        if re.search(r"^(Error|Exception|Security exception)|am: .*not found", output, re.MULTILINE):
            raise NotSent(f"Android refused to open {package}: check that it is installed and enabled.")
        self._reader.expect(package)
        return Outcome()
