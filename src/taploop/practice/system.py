"""The window manager: each app's pages, dialogs, the keyboard, and how they all move."""

import random
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Literal, NamedTuple

from taploop.practice import kit, panels
from taploop.practice.changes import Changes
from taploop.practice.data import KEYBOARD, Data
from taploop.practice.widgets import Action, Entry, Rect, Widget, Window, lay_out, to_xml

LAUNCHER = "com.google.android.apps.nexuslauncher"
SYSTEM_UI = "com.android.systemui"
STATUS_BAR = 100
NAVIGATION_BARS = {"gestures": 60, "buttons": 126}
CAST_DISPLAY = 2
BOOT = datetime(2026, 3, 10, 9, 41)

Build = Callable[[], Widget]
Span = tuple[float, float]
Navigation = Literal["gestures", "buttons"]
Moving = Literal["page", "dialog", "keyboard", "list"]


@dataclass(frozen=True)
class Latency:
    """Seconds. A pair is a range, from which each duration is drawn by the phone's seed."""

    read: float = 0.0
    tap: float = 0.0
    """Any input: a tap, a swipe, a key, a text or opening an app."""
    screenshot: float = 0.0
    transition: Span = (0.02, 0.06)
    """A page, a dialog or the keyboard sliding in, or a list gliding to rest."""
    loading: Span = (0.0, 0.0)
    """A spinner in place of a new page's content, after its transition."""
    loading_chance: float = 1.0
    """The share of new pages that load."""
    reaction: Span = (0.0, 0.0)
    """How long the tree still shows the old screen after an input."""


INSTANT = Latency(transition=(0.0, 0.0))


class App(NamedTuple):
    name: str
    activity: str
    start: Callable[["System"], Build]


@dataclass
class Page:
    build: Build
    scroll: int = 0
    max_scroll: int = 0
    focus: Entry | None = None
    ready_at: float = 0.0


class Dialog(NamedTuple):
    package: str
    build: Build
    place: Rect | None = None
    """Centred if none."""
    cancelable: bool = True
    """A touch outside closes it."""


class Motion(NamedTuple):
    distance: int
    start: float
    end: float


class System:
    def __init__(
        self, data: Data, apps: Mapping[str, App], size: tuple[int, int], latency: Latency, seed: int
    ) -> None:
        self.data, self.apps, self.natural_size, self.latency = data, apps, size, latency
        self.changes = Changes()
        self.package = LAUNCHER
        self.navigation: Navigation = "gestures"
        self.cast = ""
        """The package on a second display."""
        self.dialogs: list[Dialog] = []
        self.rotation = 0
        self.awake = True
        self.locked = self.has_pin = self.folded = self.keyboard = False
        self.tasks = {LAUNCHER: [Page(apps[LAUNCHER].start(self))]}
        self._motions: dict[Moving, Motion] = {}
        self.rests: deque[float] = deque(maxlen=1000)
        """When each transition ends."""
        self._old_screen: list[Window] = []
        self._reacts_at = 0.0
        self._rng = random.Random(seed)
        self._booted = time.monotonic()

    @property
    def page(self) -> Page:
        return self.tasks[self.package][-1]

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.natural_size
        return (height, width) if self.rotation % 2 else (width, height)

    @property
    def scale(self) -> float:
        return min(self.natural_size) / 1080

    @property
    def lock_screen(self) -> bool:
        return self.locked or not self.awake

    @property
    def front(self) -> str:
        """The package whose window has the focus."""
        if self.lock_screen:
            return SYSTEM_UI
        return self.dialogs[-1].package if self.dialogs else self.package

    def component(self, package: str) -> str:
        return f"{package}/{self.apps[package].activity if package in self.apps else '.MainActivity'}"

    def now(self) -> datetime:
        return BOOT + timedelta(seconds=time.monotonic() - self._booted)

    def moving(self, at: float) -> bool:
        return at < self._reacts_at or any(at < motion.end for motion in self._motions.values())

    def launch(self, package: str) -> None:
        """Bring an app to the front, on the page where it was left."""
        self.show_keyboard(False)
        self.dialogs.clear()
        if package not in self.tasks:
            self.package, self.tasks[package] = package, []
            self.open(self.apps[package].start(self))
        elif package != self.package:
            self.package, self.tasks[package] = package, self.tasks.pop(package)
            self._move("page", 360)

    def stop(self, package: str) -> None:
        if package == self.package:
            self.launch(LAUNCHER)
        if package != LAUNCHER:
            self.tasks.pop(package, None)

    def open(self, build: Build) -> None:
        self.show_keyboard(False)
        self.tasks[self.package].append(Page(build))
        arrives = self._move("page", 360)
        if self.latency.loading[1] and self._rng.random() < self.latency.loading_chance:
            self.page.ready_at = arrives + self._rng.uniform(*self.latency.loading)

    def close(self) -> None:
        if len(self.tasks[self.package]) == 1:
            self.stop(self.package)
        else:
            self.show_keyboard(False)
            self.tasks[self.package].pop()
            self._move("page", -360)

    def back(self) -> None:
        if self.keyboard:
            self.show_keyboard(False)
        elif self.dialogs:
            self.dialogs.pop()
        else:
            self.close()

    def ask(self, title: str, message: str, answers: Mapping[str, Action | None], package: str = "") -> None:
        """Show a dialog. Every answer closes it."""

        def answer(action: Action | None) -> None:
            self.dialogs.pop()
            if action:
                action()

        def build() -> Widget:
            heading = kit.text(title, 150, "android:id/alertTitle")
            buttons = (kit.button(words, partial(answer, action)) for words, action in answers.items())
            return kit.column(heading, kit.text(message, 220, "android:id/message"), kit.strip(*buttons))

        self.show(Dialog(package or self.package, build, cancelable=False))

    def show(self, dialog: Dialog) -> None:
        self.show_keyboard(False)
        self.dialogs.append(dialog)
        self._move("dialog", 200)

    def show_shade(self, shown: bool) -> None:
        self.dialogs[:] = [dialog for dialog in self.dialogs if dialog.package != SYSTEM_UI]
        if shown and not self.lock_screen:
            self.show(Dialog(SYSTEM_UI, lambda: panels.shade(self.launch, self.back), self._whole()))

    def show_recents(self) -> None:
        names = {package: self.apps[package].name for package in reversed(self.tasks) if package != LAUNCHER}
        self.dialogs.clear()
        self.show(Dialog(LAUNCHER, lambda: panels.recents(names, self.launch), self._whole()))

    def focus(self, entry: Entry | None) -> None:
        left, self.page.focus = self.page.focus, entry
        if left and left is not entry:
            left.on_blur()
        self.show_keyboard(entry is not None)

    def show_keyboard(self, shown: bool) -> None:
        if shown != self.keyboard:
            self.keyboard = shown
            self._move("keyboard", self._keyboard_box().height)

    def scroll(self, distance: int) -> None:
        before = self.page.scroll
        self.page.scroll = max(0, min(self.page.max_scroll, before + round(distance / self.scale)))
        if self.page.scroll != before:
            self._move("list", before - self.page.scroll)

    def delay_reaction(self) -> None:
        """An input is about to land: go on showing the old screen for the reaction time."""
        if self.latency.reaction[1]:
            self._old_screen = self.shown()
            self._reacts_at = time.monotonic() + self._rng.uniform(*self.latency.reaction)

    def advance(self) -> None:
        """An input has landed. Only a recording has anything to do then."""

    def shown(self) -> list[Window]:
        return self._old_screen if time.monotonic() < self._reacts_at else self.windows()

    def windows(self) -> list[Window]:
        """Back to front, starting with the active one. As on Android, a dialog hides its page's tree."""
        clock = kit.text(f"{self.now():%H:%M}", 200, "clock")
        if self.lock_screen:
            advice = "Enter your PIN" if self.has_pin else "Swipe up to unlock"
            notice = kit.text(advice if self.awake else "", id="keyguard_message_area")
            return [self._window(SYSTEM_UI, kit.column(clock, notice), self._whole())]
        battery = Widget(description="Battery 82 percent.", size=200, id="battery")
        status = kit.strip(clock, kit.column(), battery)
        return [
            self._dialog() if self.dialogs else self.page_window(self.package),
            *self._keyboard(),
            self._window(SYSTEM_UI, status, self._whole()._replace(bottom=STATUS_BAR)),
            self._navigation_bar(),
        ]

    def page_window(self, package: str) -> Window:
        page, whole = self.tasks[package][-1], self._whole()
        content = self.changes.apply(page.build())
        if time.monotonic() < page.ready_at:
            spinner = kit.view("ProgressBar", size=kit.BAR, id="progress")
            content.children[1:] = [kit.column(), spinner, kit.column()]
        bar = NAVIGATION_BARS[self.navigation]
        room = whole.height - STATUS_BAR - bar - sum(part.size for part in content.children)
        for widget in content.walk():
            if widget.scrolls:
                page.max_scroll = max(0, sum(row.size for row in widget.children) - room)
                page.scroll = min(page.scroll, page.max_scroll)
                widget.scrolls = page.max_scroll > 0
        frame = kit.column(kit.column(size=STATUS_BAR), content, kit.column(size=bar))
        place = whole.shift(self._offset("page"), 0)
        return self._window(package, frame, place, page.scroll + self._offset("list"))

    def dump(self, *, stock: bool, stale: bool = False, order: random.Random | None = None) -> bytes:
        """Every window in a shuffled order, or with no `order` the active one alone."""
        active, *others = self.shown()
        windows = [self.page_window(LAUNCHER) if stale else active]
        if order:
            if self.cast:
                others.append(replace(self.page_window(self.cast), display=CAST_DISPLAY))
            windows = order.sample(windows + others, 1 + len(others))
        return to_xml(windows, self.rotation, stock=stock)

    def _navigation_bar(self) -> Window:
        """The launcher draws it, as on Pixels since Android 15."""
        whole, parts = self._whole(), [kit.view("View", id="stashed_handle")]
        if self.navigation == "buttons":
            parts = [
                kit.view("ImageView", id="back", description="Back", tap=self.back),
                kit.view("ImageView", id="home", description="Home", tap=lambda: self.launch(LAUNCHER)),
                kit.view("ImageView", id="recent_apps", description="Overview", tap=self.show_recents),
            ]
        place = whole._replace(top=whole.height - NAVIGATION_BARS[self.navigation])
        return self._window(LAUNCHER, Widget(children=parts, across=True, id="navbuttons_view"), place)

    def _dialog(self) -> Window:
        dialog, whole = self.dialogs[-1], self._whole()
        content = self.changes.apply(dialog.build())
        height = sum(part.size for part in content.children)
        room = self._keyboard_box().top if self.keyboard else whole.height
        place = dialog.place or Rect(0, 0, 940, height).shift((whole.width - 940) // 2, (room - height) // 2)
        return self._window(dialog.package, content, place.shift(0, self._offset("dialog")))

    def _keyboard(self) -> list[Window]:
        place, offset = self._keyboard_box(), self._offset("keyboard")
        if not (self.keyboard or offset):
            return []
        rows = ["1234567890", "qwertyuiop", "asdfghjkl", [*"zxcvbnm", "Delete"], [",", "Space", ".", "Enter"]]
        under_bar = kit.column(size=NAVIGATION_BARS[self.navigation])
        keys = kit.column(*(kit.strip(*map(_key, row), size=0) for row in rows), under_bar)
        drop = offset if self.keyboard else place.height - offset
        return [self._window(KEYBOARD, keys, place.shift(0, min(drop, place.height - 1)))]

    def _keyboard_box(self) -> Rect:
        whole = self._whole()
        return whole._replace(top=whole.height * 5 // 8)

    def _whole(self) -> Rect:
        return Rect(0, 0, *(round(side / self.scale) for side in self.size))

    def _window(self, package: str, content: Widget, place: Rect, scroll: int = 0) -> Window:
        root = kit.view("FrameLayout", content)
        lay_out(root, place, self._whole(), self.scale, scroll)
        for widget in root.walk():
            widget.focused = widget.entry is not None and widget.entry is self.page.focus
        return Window(package, root)

    def _move(self, part: Moving, distance: int) -> float:
        start = max(time.monotonic(), self._reacts_at)
        # Parts that one input sets moving come to rest together, as one transition.
        ends = [motion.end for motion in self._motions.values() if motion.end > start]
        end = max(ends, default=0) or start + self._rng.uniform(*self.latency.transition)
        self._motions[part] = Motion(distance, start, end)
        self.rests.append(end)
        return end

    def _offset(self, part: Moving) -> int:
        """How far a part still is from its place of rest; never 0 while it moves."""
        motion, now = self._motions.get(part), time.monotonic()
        if not motion or now >= motion.end or motion.end == motion.start:
            return 0
        left = min(1.0, (motion.end - now) / (motion.end - motion.start))
        return round(motion.distance * left) or (1 if motion.distance > 0 else -1)


def _key(name: str) -> Widget:
    return kit.view("FrameLayout", description=name, id="key", tap=lambda: None)
