"""Reading the screen: retries, the wait for an answer, and the wait for stillness."""

import time
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import TypeVar

from taploop.agent.blackout import WITHHELD, Cover, cover_for
from taploop.agent.journal import Journal
from taploop.agent.secret_fields import SecretFields
from taploop.core.actions import Screenshot
from taploop.core.budget import Budget
from taploop.core.protocols import Device
from taploop.core.secrets import Secrets
from taploop.errors import ReadFailed
from taploop.ledger.events import Captured, Observed
from taploop.screen.change import between, blank, loading, signature, steady
from taploop.screen.survey import page_is_hidden
from taploop.screen.tree import Screen
from taploop.screen.view import Offer, See, View

T = TypeVar("T")

POLL = 0.03
"""The least time between two reads that are compared: more than one frame of an animation."""
MAX_AGE = 0.25
RETRY_DELAYS = (0.05, 0.25, 1.0)
PATIENCE_MOVING = 3.0
PATIENCE_LOADING = 10.0
PATIENCE_BLANK = 2.0
"""For a blank screen that no action has just brought up. Games and some web views never show a tree."""
PATIENCE_RESTLESS = 1.0
"""For a screen that has already outlasted one of those above, such as a video."""
TRANSITION = 0.5
"""How long the pixels may still show a page that the tree has left."""


@dataclass(frozen=True, slots=True)
class Observation:
    id: int
    view: View
    began: float
    ended: float
    cover: Cover | None = field(default_factory=Cover)
    """What a screenshot must not show. None if no secret is about."""

    @property
    def age(self) -> float:
        return time.monotonic() - self.ended

    @property
    def fresh_for(self) -> float:
        """A read goes stale once another would cost less than the time that has gone unseen."""
        return min(MAX_AGE, self.ended - self.began) - self.age


class Watch:
    def __init__(
        self,
        device: Device,
        see: See,
        secrets: Secrets,
        budget: Budget,
        journal: Journal,
        typed: Collection[str],
    ) -> None:
        self.device, self.see, self.secrets, self.budget, self.journal = device, see, secrets, budget, journal
        self.secret_fields = SecretFields(self._identity, secrets, typed)
        self.pixels_suffice = False
        """Go on without a tree, since a grounder can find targets."""
        self.screenshot: Screenshot | None = None
        """The last one taken, until an action goes out."""
        self.withheld = ""
        """Why the last attempt gave no screenshot."""
        self.page: View | None = None
        """The last read in which no dialog hid the page."""
        self.began, self.apps = time.monotonic(), set[str]()
        self._ids = count(1)
        self._latest: Observation | None = None
        self._previous: Observation | None = None
        self._recorded: deque[int] = deque(maxlen=8)
        self._restless = False
        self._acted = False
        self._blanks: set[int] = set()
        """The signatures of the blank screens that an action was sent from."""

    @property
    def latest(self) -> Observation:
        return self._latest or self.read()

    @property
    def basis(self) -> Observation:
        """The read to choose from. If the last two are alike it is the older, which the newer then checks."""
        latest, previous = self.latest, self._previous
        if previous and latest.age <= MAX_AGE and previous.view.text == latest.view.text:
            return previous if steady(previous.view, latest.view) else latest
        return latest

    def read(self) -> Observation:
        self.budget.seconds_left()
        return self._observe()

    def _observe(self) -> Observation:
        began = time.monotonic()
        with self.journal.waiting_for("read"):
            screen = self._read_screen()
        ended = time.monotonic()
        sighting = self.secret_fields.find(screen)
        masked = self.secret_fields.hide(screen, sighting)
        last = self._latest
        view = last.view if last and last.view.screen is masked else self.see(masked, Offer())
        self._previous = last
        self.page = self.page if page_is_hidden(view) else view
        cover = cover_for(view, sighting, self.secret_fields.follow(view, sighting), self.secrets)
        self._latest = Observation(next(self._ids), view, began, ended, cover)
        return self._latest

    def poll(self) -> Observation:
        """The next read of a series."""
        if self._latest:
            with self.journal.waiting_for("read"):
                self.budget.pause(max(0.0, self._latest.began + POLL - time.monotonic()))
        return self.read()

    def later_than(self, seen: Observation) -> Observation:
        """A fresh read that came after `seen`: the last one if it will do."""
        if self.latest.id <= seen.id:
            return self.poll()
        return self.latest if self.latest.fresh_for >= 0 else self.read()

    def adopt(self, view: View) -> None:
        """Start from a read that was made before this run."""
        self._latest = Observation(next(self._ids), view, began=0.0, ended=0.0)

    def forget(self) -> None:
        """An action is going out, so no earlier read shows the screen any more."""
        self._acted = True
        if self._latest and blank(self._latest.view):
            self._blanks.add(signature(self._latest.view))
        self._latest = self._previous = self.screenshot = None

    def await_answer(self, before: View, seconds: float) -> bool:
        """Read until the screen differs from `before`. False if a read begun after `seconds` does not."""
        deadline = time.monotonic() + seconds
        while not between(before, (seen := self.poll()).view).meaningful:
            if seen.began >= deadline:
                return False
        return True

    def settle(self, meanwhile: Callable[[Observation], object] = lambda _: None) -> Observation:
        """Read until two reads in a row agree, and return the first of them.

        `meanwhile` gets each read that may turn out to be that one, before the next read begins.
        """
        began = time.monotonic()
        seen = self.basis
        for reads in count():
            busy = loading(self.latest.view)
            if not busy and seen is not self.latest and steady(seen.view, self.latest.view):
                self._restless = False
                break
            seen = self.latest
            if reads >= 2 and time.monotonic() - began > self._patience(seen.view):
                self._restless = True
                break
            if not busy:
                meanwhile(seen)
            self.poll()
        return self.record(seen)

    def record(self, seen: Observation) -> Observation:
        """Put a read in the ledger, once something rests on it."""
        if seen.id not in self._recorded:
            self._recorded.append(seen.id)
            view = seen.view
            controls = tuple((c.role, c.name, c.bounds) for c in view.controls)
            self.journal.record(Observed(seen.id, view.screen.app, view.screen.size, view.text, controls))
        return seen

    def capture(self, label: str = "") -> Screenshot | None:
        """The one way to a screenshot: black where it could show a secret. If none, the ledger says why."""
        seen, self.screenshot = self.record(self.latest), None
        try:
            self.screenshot = self._covered_screenshot() if seen.cover else self._screenshot()
        except ReadFailed as error:
            self.withheld = self.secrets.mask(str(error))
            self.journal.record(Captured(seen.id, "", self.withheld))
        else:
            self.journal.attach(seen.id, self.screenshot, label)
        return self.screenshot

    def now(self) -> datetime:
        return self._retried("clock read", self.device.now)

    def _patience(self, view: View) -> float:
        if self._restless:
            return PATIENCE_RESTLESS
        begun = self._acted or view.screen.url  # A page may have been opened just before the run.
        if blank(view) and (not begun or signature(view) in self._blanks):
            return PATIENCE_BLANK
        return PATIENCE_LOADING if loading(view) else PATIENCE_MOVING

    def _screenshot(self) -> Screenshot:
        with self.journal.waiting_for("screenshot"):
            return self.device.screenshot()

    def _covered_screenshot(self) -> Screenshot:
        """The reads before and after it must agree on what to cover, or a field may have moved."""
        unreached = getattr(self.device, "has_unreached_text", bool)  # Only a page can tell.
        for _ in range(3):
            before = self.latest if self.latest.age <= MAX_AGE else self._observe()
            while (cover := before.cover) and not cover.whole and 0 < time.time() - cover.moved < TRANSITION:
                before = self.poll()
            if cover and (cover.whole or (cover.missing and unreached())):
                break
            screenshot = self._screenshot()
            if self._observe().cover == cover:
                return cover.over(screenshot) if cover else screenshot
        raise ReadFailed(WITHHELD)

    def _identity(self) -> str:
        return self._retried(
            "device's name", lambda: getattr(self.device, "identity", f"other {self.device.name}")
        )

    def _retried(self, what: str, ask: Callable[[], T]) -> T:
        for delay in RETRY_DELAYS:
            try:
                return ask()
            except ReadFailed as error:
                self.budget.retry(what, self.secrets.mask(str(error)), delay)
        return ask()

    def _read_screen(self) -> Screen:
        blind = self._latest is not None and bool(self._latest.view.screen.unreadable)
        try:
            return self.device.read() if blind else self._retried("screen read", self.device.read)
        except ReadFailed as error:
            if not self.pixels_suffice:
                raise
            return Screen(self.device.screenshot().image().size, (), unreadable=str(error))
