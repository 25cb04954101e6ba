"""A web page behind the `Device` protocol."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from time import monotonic, time
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from taploop.core.actions import Outcome, Screenshot
from taploop.devices.browser.acting import Prepared, answer_dialog, back_in_page, home_in_page, on_page
from taploop.devices.browser.calls import DEADLINE, RECHECK, DialogOpened, Frozen, NoReply, Timeout
from taploop.devices.browser.keyboard import split_keyboard
from taploop.devices.browser.outline import Route, outline_of, reveal
from taploop.devices.browser.reading import Raw, Reading
from taploop.devices.browser.setup import carry_out, choose_files
from taploop.devices.browser.tab import Tab
from taploop.devices.chromium import launch, new_page
from taploop.devices.setup import Setup
from taploop.errors import DeviceError, InputError, NotSent, ReadFailed
from taploop.screen.outline import Outline
from taploop.screen.tree import Screen, Window
from taploop.screen.view import App, Candidate

if TYPE_CHECKING:
    from playwright.sync_api import Page

_OPEN_DEADLINE = 30.0
_LEAVE_DEADLINE = 2.0
_PING_MS = 100
_UNREACHED = """(all) => all.some((el) => {
  const box = el.getBoundingClientRect();
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  const hits = (x) => el.getRootNode().elementFromPoint(left + x * (right - left), (top + bottom) / 2) === el;
  const hasText = el.contentWindow || (el.value && !/checkbox|radio|submit|button/.test(el.type));
  const drawn = el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return hasText && drawn && right - left > 2 && bottom - top > 2 && ![0.1, 0.5, 0.9].some(hits);
})"""


def open_url(
    url: str, *, desktop: bool = False, headed: bool = False, executable: str | None = None, load: bool = True
) -> "BrowserDevice":
    """Open `url` with cookies and storage of its own. Without `load`, a set-up step is to open it."""
    if not url.lower().startswith(("http://", "https://", "file:")):
        raise InputError(f"{url!r} is not a web address. Start it with http://, https:// or file://.")
    with ExitStack() as stack:
        page = new_page(stack.enter_context(launch(headed=headed, executable=executable)), desktop=desktop)
        stack.callback(_discard, page)
        device = BrowserDevice(page, home=url, opened=load)
        if load:
            device.load()
        device.owned = stack.pop_all()
        return device


def _discard(page: "Page") -> None:
    with suppress(NoReply), Timeout().after():
        page.context.close()


def borrow(page: "Page") -> "BrowserDevice":
    """Drive a page of the caller's. Closing the device leaves it open, with nothing of ours in it."""
    from playwright.sync_api import Page

    if not isinstance(page, Page):
        raise InputError("Only a page of Playwright's sync API can be borrowed.")
    if page.is_closed():
        raise InputError("That page is closed. Pass an open one.")
    if (browser := page.context.browser) and browser.browser_type.name != "chromium":
        raise InputError(f"That page is in {browser.browser_type.name}. Pass one in Chromium.")
    return BrowserDevice(page, home=page.url)


@contextmanager
def _else_read_failed(what: str) -> Iterator[None]:
    try:
        yield
    except NoReply as error:
        raise ReadFailed(f"{what} ({error}).") from None


class BrowserDevice:
    def __init__(self, page: "Page", home: str, *, opened: bool = True) -> None:
        self.owned: ExitStack | None = None
        """What closes with the device. None for a borrowed page."""
        self.at_start = False
        """A saved sign-in has just loaded the start address, and nothing has been sent since."""
        self._home, self._opened = home, opened
        self._timeout, self._first_sent = Timeout(), float("inf")
        self._tabs: list[Tab] = []
        self._reading: Reading | None = None
        self._last: tuple[Screen, list[Raw], bool] = Screen((0, 0), ()), [], False
        self._routes: dict[str, Route] = {}
        viewport = page.viewport_size or {"width": 1280, "height": 800}
        self._size = viewport["width"], viewport["height"]
        self._upright = page, page.viewport_size
        self.files: Sequence[str] = ()  # For the file chooser that the next tap opens.
        self._follow(page)

    @property
    def name(self) -> str:
        """The start address, without the parts that may hold a password or a token."""
        url = urlsplit(self._home)
        return url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="").geturl()[:200]

    @property
    def page(self) -> "Page":
        """The tab in front."""
        return self._front().page

    def load(self) -> None:
        """Go to the start address and wait for its document."""
        tab, deadline = self._front(), monotonic() + _OPEN_DEADLINE
        try:
            with suppress(DialogOpened):
                with self._timeout.after(_OPEN_DEADLINE):
                    _ = tab.documents  # Attach now: a dialog at load would prevent it.
                    tab.page.goto(self._home, wait_until="commit", timeout=0)
                while not self._parsed(tab):
                    if monotonic() > deadline:
                        raise NoReply(f"still loading after {_OPEN_DEADLINE:g} s")
        except Frozen as error:
            raise Frozen(f"Cannot open {self.name}, so no action was sent. {error}") from None
        except NoReply as error:
            raise self._cannot_open(str(error).partition(" at ")[0]) from None

    def _cannot_open(self, why: str) -> DeviceError:
        return DeviceError(f"Cannot open {self.name} ({why}). Check the address.")

    def read(self) -> Screen:
        try:
            with self._asking():
                return self._read()
        except DialogOpened:
            return self.read()
        except NoReply as error:
            self._front()  # Raises if the browser is gone, since reading again would not help.
            raise ReadFailed(f"The page could not be read ({error}). It may still be loading.") from None

    @property
    def identity(self) -> str:
        """The tab in front, as every process that drives this browser knows it."""
        with _else_read_failed("The browser did not name its tab"), self._timeout.after():
            return f"tab {self._front().id}"

    def has_unreached_text(self) -> bool:
        """Whether a filled field or a frame is in view but takes no touch, so that the tree leaves it out."""
        with _else_read_failed("The page gave no screenshot"), self._timeout.after():
            found = (frame.locator("input, textarea, iframe") for frame in self.page.frames)
            return any(each.evaluate_all(_UNREACHED) for each in found)

    def screenshot(self) -> Screenshot:
        if self._front().dialog:
            raise ReadFailed("The page gave no screenshot (a JavaScript dialog is open).")
        with _else_read_failed("The page gave no screenshot"), self._asking():
            return Screenshot(self.page.screenshot(type="jpeg", quality=80, caret="initial"))

    def send(self, action: Candidate) -> Outcome:
        tab = self._front()
        try:
            with self._asking():
                prepared = self._prepare(tab, action)
        except NoReply as error:
            raise NotSent(f"Nothing was sent: the page was not ready ({error}). Read it again.") from None
        tab.traffic.acted(monotonic())
        self._first_sent, self.at_start = min(self._first_sent, time()), False
        try:
            with self._timeout.after():
                chooses = self.files and action.kind == "tap" and not action.unfolds
                return choose_files(tab, prepared, self.files) if chooses else prepared() or Outcome()
        except DialogOpened:
            return Outcome()
        except NoReply as error:
            return Outcome() if tab.page.is_closed() else Outcome("unknown", str(error))
        finally:
            tab.traffic.acted(monotonic(), ended=True)

    def set_up(self, setup: Setup) -> Outcome:
        if (tab := self._front()).dialog:
            raise NotSent("Nothing was sent: the page is showing a dialog. Answer it first.")
        tab.traffic.acted(monotonic())
        tab.leaving, self.at_start = True, False
        try:
            with self._timeout.after(_OPEN_DEADLINE + setup.timeout):
                outcome = carry_out(tab, setup, self._home)
            self._opened, self.at_start = True, setup.kind == "sign_in" and tab.page.url == self._home
            return outcome
        except (NoReply, InputError, ValueError) as error:
            if (why := str(error).partition(" at ")[0]) == "Download is starting" and setup.kind == "open":
                return Outcome("verified", "it is a download")
            if isinstance(error, NoReply) and not self._opened:
                raise self._cannot_open(why) from None
            return Outcome("unknown" if type(error) is NoReply and "net::" not in why else "mismatch", why)
        finally:
            tab.leaving = False

    def undo_rotation(self) -> None:
        page, size = self._upright
        if size and page.viewport_size == {"width": size["height"], "height": size["width"]}:
            with suppress(NoReply), self._timeout.after(_LEAVE_DEADLINE):
                page.set_viewport_size(size)

    def outline(self) -> Outline | None:
        """What the page holds in view and beyond it, if it can say so now."""
        if not (tab := self._front()).dialog:
            with suppress(NoReply), self._asking():
                self._routes = {}
                return outline_of(tab.documents, self._latest(tab).top, self._routes, None)
        return None

    def log(self, _apps: list[str], seconds: float) -> list[tuple[float, str, str]]:
        """The errors of the last `seconds`, and those of the page's loading, before anything was typed."""
        with suppress(NoReply), self._timeout.after():
            lines, now = sorted(line for tab in self._tabs for line in tab.errors()), time()
            return [(now - m[0], *m[1:]) for m in lines if not self._first_sent <= m[0] < now - seconds]
        return []

    def apps(self) -> Sequence[App]:
        return ()

    def now(self) -> datetime:
        """The page's own clock and time zone, which a test may have set."""
        if not (tab := self._front()).dialog:
            with suppress(NoReply, ValueError), self._asking():
                return datetime.fromisoformat(tab.documents.top.ask("now"))
        return datetime.now().astimezone()

    def close(self) -> None:
        tabs, self._tabs = self._tabs, []
        if self.owned:
            self.owned.close()
            return
        for tab in tabs:
            seconds = RECHECK if self._timeout.expired else _LEAVE_DEADLINE
            with suppress(NoReply), self._timeout.after(seconds):
                tab.leave()

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """For calls that change nothing. One frozen page costs one deadline, however many calls follow."""
        self._recheck()
        try:
            with self._timeout.after():
                yield
        except NoReply:
            self._recheck()
            raise

    def _recheck(self) -> None:
        """After a missed deadline, raise `Frozen` unless the page answers now."""
        if self._timeout.expired and not (tab := self._front()).dialog:
            with suppress(NoReply), self._timeout.after(RECHECK):
                tab.ping()
            if self._timeout.expired:
                raise Frozen(
                    f"The page is frozen: it has not answered for {DEADLINE:g} s. A script may be in a loop."
                )

    def _parsed(self, tab: Tab) -> bool:
        """Waits a little for the document. Unlike a frozen page, one that is only slow answers meanwhile."""
        from playwright.sync_api import Error, TimeoutError

        with self._asking():
            try:
                tab.page.wait_for_load_state("domcontentloaded", timeout=_PING_MS)
            except TimeoutError:
                with suppress(Error):  # It is between two documents.
                    tab.ping()
                return False
        return True

    def _follow(self, page: "Page") -> None:
        self._tabs.append(Tab(page, self._timeout, self._follow))

    def _front(self) -> Tab:
        self._tabs = [tab for tab in self._tabs if not tab.page.is_closed()]
        if not self._tabs or self._tabs[-1].crashed:
            raise DeviceError("The page was closed or has crashed. Open it again.")
        return self._tabs[-1]

    def _read(self) -> Screen:
        if self._front().dialog:
            self.page.wait_for_timeout(0)  # Takes in the news that someone else has answered it.
        tab = self._front()
        if tab.dialog:
            return Screen(self._size, (Window(tab.dialog.tree(self._size), tab.origin),), tab.origin)
        was_busy, origin = tab.traffic.busy(monotonic()), tab.origin
        reading = self._reading = Reading(tab.documents, monotonic() - tab.traffic.acted_at)
        if tab is not self._front() or origin != tab.origin:
            return self._read()
        self._size = reading.root.bounds.width, reading.root.bounds.height
        root, keyboard = split_keyboard(reading.root)
        windows = (Window(root, origin), *([Window(keyboard, origin, "keyboard")] if keyboard else []))
        busy = was_busy or reading.busy or tab.traffic.busy(monotonic())
        url, title, downloads = reading.url, reading.title, tuple(tab.downloads)
        screen = Screen(self._size, windows, origin, busy, url=url, title=title, downloads=downloads)
        # What was worked out for a screen is remembered for that very object. Its `==` passes over looks.
        if self._last[1:] != (reading.answers, busy) or self._last[0] != screen:
            self._last = screen, reading.answers, busy
        return self._last[0]

    def _prepare(self, tab: Tab, action: Candidate) -> Prepared:
        """Check all that can be checked without touching the page."""
        if action.kind == "wait":
            return lambda: None
        if action.kind == "open_app":
            raise NotSent("Nothing was sent: a web page has no apps to open. Use the page's own links.")
        if tab.dialog:
            return answer_dialog(tab, tab.dialog, action, self._size)
        if action.place:
            return lambda: reveal(self._routes[action.place])
        if action.kind == "back":
            return self._back(tab)
        if action.kind == "home":
            return home_in_page(tab, self._latest(tab)) or self._go_home
        return on_page(tab, self._latest(tab), action)

    def _latest(self, tab: Tab) -> Reading:
        if not self._reading or self._reading.top.document != tab.documents.top:
            self._reading = Reading(tab.documents, monotonic() - tab.traffic.acted_at)
        return self._reading

    def _back(self, tab: Tab) -> Prepared:
        def navigate() -> None:
            session.send("Page.navigateToHistoryEntry", {"entryId": earlier[-1]["id"]})

        session = tab.documents.top.session
        history = session.send("Page.getNavigationHistory")
        earlier = history["entries"][: history["currentIndex"]]
        if earlier and earlier[-1]["url"] != "about:blank":  # Every tab starts on the blank page.
            return navigate
        if len(self._tabs) > 1:
            return tab.page.close
        return back_in_page(tab, self._latest(tab))

    def _go_home(self) -> None:
        for tab in self._tabs[1:]:
            tab.page.close()
        self.page.goto(self._home, wait_until="commit")
