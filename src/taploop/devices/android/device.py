"""An Android phone as a `Device`."""

import logging
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from functools import cached_property
from operator import gt
from typing import Literal, Self

from taploop.core.actions import Outcome, Screenshot
from taploop.devices.android import logs, system
from taploop.devices.android.apps import load_names, name_apps, open_by_label, packages_named
from taploop.devices.android.capture import capture
from taploop.devices.android.fields import Field
from taploop.devices.android.link import (
    Link,
    LinkError,
    NoReply,
    ServerError,
    Unreached,
    Unsupported,
    attempts,
)
from taploop.devices.android.reader import Reader
from taploop.devices.android.routes import Route, has_keys
from taploop.devices.android.setup import carry_out
from taploop.devices.setup import Setup
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.screen.tree import Node, Screen
from taploop.screen.view import App, Candidate

KEYS = {"back": "Back", "home": "HomeScreen", "enter": "Enter"}
FOCUS_SECONDS = 1.5
READ_BACK_SECONDS = 0.5  # Compose, Flutter and web pages show a new value a frame or more later.
KEYBOARD_SECONDS = 1.5
ROTATION_SECONDS = 3.0


class AndroidDevice:
    app_names = load_names("taploop.devices.android")

    def __init__(self, link: Link, *, server: bool = True) -> None:
        """Takes the link over, and closes it even if the phone turns out to be unusable."""
        self.name = link.name
        self._link = link
        self._route = Route(link)
        self._seen: Screen | None = None  # The last read, unless an action has been sent since.
        self._failed_reads = 0
        self._log_levels: dict[str, str] = {}
        self._undo: dict[str, str] = {}  # By setting, the command that puts it back.
        self.why_shell = ""
        """Why the automation server is not in use, if it was wanted."""
        try:
            with _failing_to("be opened", DeviceError), ThreadPoolExecutor() as pool:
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
        with _failing_to("be read"):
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
        with _failing_to("tell its serial number"):
            number = self._link.output("getprop ro.serialno").strip()
        own = self.name if re.match(r"$|EMULATOR|0123456789|unknown", number) else number
        return f"{'practice' if self.name == 'practice' else 'android'} {own}"

    def screenshot(self) -> Screenshot:
        return capture(self._link, self._seen, server=self._route.server)

    def send(self, action: Candidate) -> Outcome:
        try:
            return self._perform(action) or Outcome()
        except (Unreached, ReadFailed) as error:
            raise NotSent(f"Nothing was sent to the phone ({str(error).rstrip('.')}).") from None
        except (NoReply, ServerError) as error:
            return _unknown(error)
        finally:
            self._seen = None
            self._reader.acted()

    def apps(self) -> Sequence[App]:
        return self._apps

    def now(self) -> datetime:
        with _failing_to("tell its date"):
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
            return _unknown(error)

    def undo_rotation(self) -> None:
        with suppress(DeviceError):
            while self._undo:
                self._link.shell(f"settings {self._undo.popitem()[1]}")

    def log(self, apps: list[str], seconds: float) -> list[tuple[float, str, str]]:
        with _failing_to("give its log"):
            return logs.errors(self._link, apps, seconds)

    def check_input(self) -> None:
        """Raise if the phone refuses injected input. Presses a key that means nothing."""
        with _failing_to("be reached"):
            Route(self._link).press("Unknown")

    def close(self) -> None:
        levels, self._log_levels = self._log_levels, {}
        with closing(self._link), suppress(LinkError):
            self._link.stop_server()  # It logs toasts for as long as it runs.
            if levels:
                logs.set_levels(self._link, levels)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _rotate(self, *, wide: bool) -> Outcome:
        turns = int(wide != gt(*system.upright_size(self._link) or (0, 1)))  # A tablet may be wide upright.
        for name, value in ("system accelerometer_rotation", 0), ("system user_rotation", turns):
            was = self._link.output(f"settings get {name}").strip()
            self._undo.setdefault(name, f"put {name} {was}" if was.isdigit() else f"delete {name}")
            self._link.shell(f"settings put {name} {value}")
        turned = any(gt(*seen.size) == wide for seen in self._poll(ROTATION_SECONDS))
        return Outcome("verified", "it turned") if turned else Outcome("mismatch", "the app did not turn")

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

    def _perform(self, action: Candidate) -> Outcome | None:
        match action:
            case Candidate(kind="set", control=control, point=(x, y)) if control and control.role == "slider":
                self._route.tap((x, y))
            case Candidate(kind="set", text=str(text)):
                outcome = self._type(action, text)
                if outcome.status in ("verified", "reformatted"):  # A wheel takes its text only on Enter.
                    self._route.press("Enter")
                return outcome
            case Candidate(kind="type", text=str(text)):
                return self._type(action, text)
            case Candidate(kind="tap", point=(x, y)):
                self._route.tap((x, y))
            case Candidate(kind="long_press", point=(x, y)):
                self._route.long_press((x, y))
            case Candidate(kind="scroll" | "swipe", point=start, end=end) if start and end:
                self._route.swipe(start, end)
            case Candidate(kind="drag", point=start, end=end) if start and end:
                self._route.drag(start, end)
            case Candidate(kind="back" | "home" | "enter"):
                self._route.press(KEYS[action.kind])
            case Candidate(kind="key", text=str(keys)):
                self._route.press(keys)
            case Candidate(kind="double_tap", point=(x, y)):
                self._route.double_tap((x, y))
            case Candidate(kind="pinch", point=centre, end=far) if centre and far:
                self._route.pinch(centre, far, out=action.text == "out")
            case Candidate(kind="hide_keyboard"):
                self._hide_keyboard()
            case Candidate(kind="open_app") if action.app or (action.text or "").strip():
                return self._open(action.app, action.text or "")
            case _:
                raise NotSent(f"Nothing was sent: a phone cannot do this {action.kind} action.")
        return None

    def _type(self, action: Candidate, text: str) -> Outcome:
        self._route.check_typable(text)
        if action.secret:
            self._check_log_is_silent()
        cached = self._seen
        field = Field.aimed_at(action, before := cached or self.read())
        if field is None:
            raise NotSent("Nothing was typed: there is no text field at that place.")
        node: Node | None = field.node
        if cached and field.node.focused:
            # The server itself checks that a field with no twin has the focus. Key presses go anywhere.
            if len(field.twins) == 1 and self._route.set_text(field.app, field.node, text):
                return self._read_back(field, text)
            node = field.on(self.read())
        if node is None:
            raise NotSent("Nothing was typed: the field has left the screen.")
        if node.focused:
            return self._fill(field, node, text)
        point = action.point if action.point and node.bounds.holds(action.point) else node.bounds.centre
        self._route.tap(point)
        for screen in self._poll(FOCUS_SECONDS):
            if (node := field.on(screen)) and self._took_focus(node, before, screen):
                try:
                    return self._fill(field, node, text)
                except DeviceError as error:  # The tap has been sent.
                    return _unknown(error)
        return Outcome("mismatch", "the field was tapped but did not take the focus, so nothing was typed")

    def _check_log_is_silent(self) -> None:
        with _failing_to("be read"):
            if not logs.is_silent(self._link):
                raise NotSent(
                    "The secret was not typed: this phone would write it to its log, "
                    "since it does not let adb set `log.tag` properties."
                )

    def _took_focus(self, tapped: Node, before: Screen, after: Screen) -> bool:
        return tapped.focused

    def _fill(self, field: Field, node: Node, text: str) -> Outcome:
        if not self._route.server:
            self._route.type_keys(node, text)
        elif not self._route.set_text(field.app, node, text):
            # Some custom fields take only key presses.
            again = field.on(self.read())
            if not (again and again.focused and has_keys(text)):
                return Outcome("mismatch", "nothing was typed: the field lost the focus or refused it")
            self._route.type_keys(again, text)
        return self._read_back(field, text)

    def _read_back(self, field: Field, text: str) -> Outcome:
        outcome = Outcome("unverifiable", "the screen could not be read back")
        for screen in self._poll(READ_BACK_SECONDS):
            outcome = field.read_back(text, screen)
            if outcome.status != "mismatch":
                break
        return outcome

    def _hide_keyboard(self) -> None:
        with _failing_to("be read"):
            # The tree lags as the keyboard leaves, and the input service runs ahead as it comes.
            if not has_keyboard(self.read()) or system.keyboard_shown(self._link) is False:
                raise NotSent("Back was not pressed, since no keyboard shows.")
        self._route.press("Back")
        for screen in self._poll(KEYBOARD_SECONDS):
            if not has_keyboard(screen):
                break

    def _list_apps(self) -> None:
        self._activities = system.launch_activities(self._link)
        self._apps = name_apps(self._activities, self.app_names)

    def _open(self, package: str, name: str) -> Outcome:
        if not packages_named(package or name, self._apps):  # It may have been installed during this run.
            with _failing_to("list its apps"):
                self._list_apps()
        packages = packages_named(package or name, self._apps)
        if len(packages) > 1:
            raise NotSent(f'"{name}" could mean {" or ".join(packages)}: name one of these packages.')
        if packages:
            return self._launch(packages[0])
        if package:
            raise NotSent(f"{package} is not installed, or has no launcher icon.")
        before = self._seen or self.read()
        self._route.press("HomeScreen")
        try:
            return open_by_label(name, self._route, self._poll, before)
        except DeviceError as error:
            return _unknown(error)

    def _launch(self, package: str) -> Outcome:
        """As its icon would: the app resumes where it was left. Returns once it has drawn itself."""
        intent = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER -f 0x10200000"
        output = self._link.output(f"am start -W {intent} -n {shlex.quote(self._activities[package])}")
        if re.search(r"^(Error|Exception|Security exception)|am: .*not found", output, re.MULTILINE):
            raise NotSent(f"Android refused to open {package}: check that it is installed and enabled.")
        self._reader.expect(package)
        return Outcome()

    def _poll(self, seconds: float) -> Iterator[Screen]:
        """Reads that follow a gesture, and so must not raise as if nothing had been sent."""
        for _ in attempts(seconds):
            try:
                yield self.read()
            except ReadFailed:
                continue
            except DeviceError:
                return  # The caller's next read meets the same error.


def has_keyboard(screen: Screen) -> bool:
    return any(window.kind == "keyboard" for window in screen.windows)


def _unknown(error: DeviceError) -> Outcome:
    return Outcome("unknown", f"the phone may or may not have done it ({str(error).rstrip('.')})")


@contextmanager
def _failing_to(what: str, failure: type[DeviceError] = ReadFailed) -> Iterator[None]:
    try:
        yield
    except LinkError as error:
        raise failure(f"The phone could not {what} ({error}): check its connection, or restart it.") from None
