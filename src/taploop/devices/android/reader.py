"""Reading the screen: one round trip, and more only where there is a reason to doubt the tree."""

import re
import time
from dataclasses import replace

from taploop.devices.android import system
from taploop.devices.android.link import Link
from taploop.devices.android.routes import NeverIdle, Route, ShellRoute
from taploop.errors import InputError, ReadFailed
from taploop.screen.parse import parse_xml
from taploop.screen.tree import Node, Screen, Window

STUCK_SECONDS = 1.0  # How long after an action an unchanged tree is still no surprise.
SYSTEM_UI = "com.android.systemui"


class Reader:
    def __init__(self, link: Link, keyboard: str) -> None:
        self._link = link
        self._keyboard = keyboard
        self._xml = ""
        self._parsed: Screen | None = None
        self._shape: tuple[bool, tuple[int, int]] | None = None
        self._size = (0, 0)
        self._acted_at: float | None = None
        self._expected = ""
        self._doubtful = True

    def read(self, route: Route) -> Screen:
        try:
            xml = route.dump()
        except NeverIdle as error:
            size = self._size if self._parsed else system.upright_size(self._link) or self._size
            return Screen(size, (), unreadable=str(error))
        if "<node" not in xml:
            system.wake(self._link)
            raise ReadFailed("The phone gave no tree for its screen: try again, or restart the phone.")
        if xml != self._xml or self._parsed is None:
            self._parsed, self._xml, self._acted_at = self._parse(xml), xml, None
            self._doubtful |= self._parsed.app in ("", SYSTEM_UI)
        elif self._acted_at is not None and time.monotonic() - self._acted_at > STUCK_SECONDS:
            self._doubtful, self._acted_at = True, None
        self._doubtful |= self._expected not in ("", self._parsed.app)
        self._expected = ""
        if self._doubtful:
            self._confirm(self._parsed)
        if isinstance(route, ShellRoute):
            self._parsed = self._with_keyboard(self._parsed)
        return self._parsed

    def acted(self) -> None:
        """An action was sent, so a tree that does not change is suspect."""
        self._acted_at = time.monotonic()

    def expect(self, package: str) -> None:
        self._expected = package

    def _parse(self, xml: str) -> Screen:
        try:
            screen = parse_xml(xml, keyboard=self._keyboard)
        except InputError as error:
            raise ReadFailed(f"The phone's tree cannot be read. {error}") from None
        # A dialog's tree is smaller than the display, and rotating or folding changes both.
        sideways = bool(re.search(r'<hierarchy[^>]* rotation="[13]"', xml))
        if self._shape != (sideways, screen.size):
            width, height = system.upright_size(self._link) or (0, 0)
            width, height = (height, width) if sideways else (width, height)
            fits = screen.size[0] <= width and screen.size[1] <= height
            self._shape, self._size = (sideways, screen.size), (width, height) if fits else screen.size
        return (
            screen if screen.size == self._size else parse_xml(xml, keyboard=self._keyboard, size=self._size)
        )

    def _confirm(self, screen: Screen) -> None:
        """Check the tree against the window manager. The doubt lasts until they agree."""
        if screen.app in ("", SYSTEM_UI) and system.wake(self._link):
            raise ReadFailed("The phone's screen was off and has been woken: read it again.")
        focused = system.focused_packages(self._link)
        if focused and focused.isdisjoint(window.app for window in screen.windows):
            raise ReadFailed(
                f"The phone's tree still shows {screen.app} while {min(focused)} is in front: try again."
            )
        self._doubtful = False

    def _with_keyboard(self, screen: Screen) -> Screen:
        """The stock dump leaves the keyboard out, but lists the controls under it."""
        windows = tuple(window for window in screen.windows if window.kind != "keyboard")
        if system.keyboard_shown(self._link):
            windows += (
                Window(Node(system.keyboard_bounds(self._link, screen.size)), self._keyboard, "keyboard"),
            )
        return screen if windows == screen.windows else replace(screen, windows=windows)
