"""One tab: its documents, its requests and the dialog that it may be showing."""

import re
from collections import deque
from collections.abc import Callable, Hashable
from functools import cached_property
from time import monotonic, time
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from taploop.devices.browser.calls import Timeout
from taploop.devices.browser.document import Documents
from taploop.devices.browser.gestures import Pointer
from taploop.screen.tree import Node, Rect

if TYPE_CHECKING:
    from playwright.sync_api import Dialog, Download, Page, Request, Response

_AWAITED_TYPES = frozenset({"document", "stylesheet", "script", "xhr", "fetch"})
_NEW_TAB = "new tab"
_HELD_OPEN = re.compile(
    r"long[-_]?poll|\bpoll(ing)?(\?|&|$)|/(sockjs|cometd)|text/event-stream", re.IGNORECASE
)
"""How the addresses and accepted types of long polls and streams usually say what they are."""
_CAUSED_WITHIN = 0.5  # A request that starts this many seconds after an action is taken to follow from it.
_CHAINED_WITHIN = 0.1
_TIMER_SLACK = 0.05
_REQUESTS_DEADLINE = 3.0  # For all the requests of one action together.
_NAVIGATION_DEADLINE = 15.0
_NOT_LOADED = "Failed to load resource"  # Chromium's own line for a failed request.
_LEAVING = "Leave this page? Changes may not be saved."


class Traffic:
    """Awaits the requests that an action caused. Polls, long or short, are not awaited."""

    def __init__(self, now: float) -> None:
        self.acted_at = now
        self._caused_until = now + _CAUSED_WITHIN
        self._expected_at = now
        self._awaited: dict[Hashable, tuple[str, float]] = {}
        self._unprompted: set[str] = set()
        self._polled: set[str] = set()

    def acted(self, now: float, *, ended: bool = False) -> None:
        """Told as an action begins, and again when it has `ended`."""
        if not ended:
            self.acted_at = now
        self._caused_until = max(self._caused_until, now + _CAUSED_WITHIN)

    def expect(self, due: float) -> None:
        """The page has set a timer for its answer, which may be a request."""
        self._expected_at = due + _TIMER_SLACK
        self._caused_until = max(self._caused_until, due + _CHAINED_WITHIN)

    def started(self, request: Hashable, endpoint: str, now: float, *, navigation: bool = False) -> None:
        if navigation:
            self._awaited = {request: ("", now + _NAVIGATION_DEADLINE)}
            self._polled.clear()
        elif now > min(self._caused_until, self.acted_at + _REQUESTS_DEADLINE):
            (self._polled if endpoint in self._unprompted else self._unprompted).add(endpoint)
        else:
            self._unprompted.discard(endpoint)
            self._awaited[request] = endpoint, self.acted_at + _REQUESTS_DEADLINE

    def ended(self, request: Hashable, now: float) -> None:
        if (awaited := self._awaited.pop(request, None)) and awaited[0] not in self._polled:
            self._caused_until = max(self._caused_until, now + _CHAINED_WITHIN)

    def busy(self, now: float) -> bool:
        for request, (endpoint, deadline) in list(self._awaited.items()):
            if now > deadline or endpoint in self._polled:
                self._polled.add(endpoint)
                del self._awaited[request]
        return bool(self._awaited) or now < self._expected_at


class OpenDialog:
    """A JavaScript dialog. It has no DOM, so it is laid out as Android would show it."""

    def __init__(self, dialog: "Dialog") -> None:
        self.source = dialog
        self.text = dialog.default_value

    def tree(self, size: tuple[int, int]) -> Node:
        def place(*tenths: int) -> Rect:
            return Rect(*(edge * side // 10 for edge, side in zip(tenths, size * 2, strict=True)))

        def part(widget: str, text: str, bounds: Rect, **flags: Any) -> Node:
            return Node(bounds, f"android.widget.{widget}", text, touch=bounds.centre, **flags)

        kind, message = self.source.type, self.source.message
        parts = [part("TextView", message or _LEAVING * (kind == "beforeunload"), place(1, 3, 9, 5))]
        if kind == "prompt":
            flags = {"clickable": True, "editable": True, "focused": True}
            parts.append(part("EditText", self.text, place(1, 5, 9, 6), hint=message, **flags))
        if kind != "alert":
            parts.append(part("Button", "Cancel", place(1, 6, 5, 7), clickable=True))
        parts.append(part("Button", "OK", place(5, 6, 9, 7), clickable=True))
        return Node(place(1, 3, 9, 7), "android.app.Dialog", children=tuple(parts))


class Tab:
    def __init__(self, page: "Page", timeout: Timeout, opened: Callable[["Page"], None]) -> None:
        """Only listens: a tab may be made in an event handler, and for a page that is not answering."""
        self.page = page
        self.traffic = Traffic(monotonic())
        self.dialog: OpenDialog | None = None
        self.crashed = False
        self.downloads: list[str] = []
        self.unclaimed: dict[Download, str] = {}  # By name, those that no `download` step has taken.
        self.leaving = False  # A set-up step is under way, which answers "Leave this page?".
        self._errors: deque[tuple[float, str, str]] = deque(maxlen=200)
        self._navigations: set[Request] = set()
        """Requests for a frame's next document, until the server answers."""
        self._timeout = timeout
        self._opened = opened
        self._handlers: dict[Any, Callable[[Any], None]] = {
            "dialog": self._on_dialog,
            "popup": self._on_popup,
            "request": self._on_request,
            "response": self._on_response,
            "pageerror": lambda error: self._errors.append((time(), "crash", error.stack or error.message)),
            "requestfinished": self._on_end,
            "requestfailed": self._on_end,
            "domcontentloaded": lambda _: self.traffic.acted(monotonic()),
            "download": lambda d: self.downloads.append(self.unclaimed.setdefault(d, d.suggested_filename)),
            "crash": lambda _: setattr(self, "crashed", True),
        }
        for event, handler in self._handlers.items():
            page.on(event, handler)

    @cached_property
    def documents(self) -> Documents:
        documents = Documents(self.page)
        session = documents.top.session
        # A person at a headed browser, or the page's owner, may answer a dialog before we do.
        session.on("Page.javascriptDialogClosed", lambda _: setattr(self, "dialog", None))
        session.on("Page.windowOpen", lambda _: self.traffic.started(_NEW_TAB, _NEW_TAB, monotonic()))
        session.send("Page.enable")
        return documents

    @cached_property
    def id(self) -> str:
        return str(self.documents.top.session.send("Target.getTargetInfo")["targetInfo"]["targetId"])

    @cached_property
    def pointer(self) -> Pointer:
        return Pointer(self.page, self.documents.top.session, touch=self.documents.top.ask("hasTouch"))

    @property
    def origin(self) -> str:
        url = urlsplit(self.page.url.removeprefix("blob:"))
        host = url.netloc.rpartition("@")[2]
        return f"{url.scheme}://{host}" if host or url.scheme == "file" else f"{url.scheme}:"

    def ping(self) -> None:
        """Returns unless the page is frozen. A frame that waits for its server is silent, and is left out."""
        self.documents.ping(but={request.frame for request in self._navigations})

    def errors(self) -> list[tuple[float, str, str]]:
        """The time, kind and text of each. Playwright keeps the console, so nothing listens to it."""
        console = ((m.timestamp / 1000, m.type, m.text) for m in self.page.console_messages(filter="all"))
        return [*self._errors, *(m for m in console if m[1] == "error" and not m[2].startswith(_NOT_LOADED))]

    def leave(self) -> None:
        """Remove our listeners and our script."""
        for event, handler in self._handlers.items():
            self.page.remove_listener(event, handler)
        if self.dialog:
            self.dialog.source.dismiss()  # Nobody else could answer it, and the page would hang.
        if "documents" in vars(self):
            self.documents.close()

    def _on_dialog(self, dialog: "Dialog") -> None:
        if self.leaving and dialog.type == "beforeunload":
            return dialog.accept()
        self.dialog = OpenDialog(dialog)
        return self._timeout.interrupt()

    def _on_popup(self, page: "Page") -> None:
        self.traffic.ended(_NEW_TAB, monotonic())
        self._opened(page)

    def _on_request(self, request: "Request") -> None:
        hints = request.url, request.headers.get("accept", "")
        held_open = request.resource_type in ("xhr", "fetch") and any(map(_HELD_OPEN.search, hints))
        if request.resource_type in _AWAITED_TYPES and not held_open:
            endpoint = f"{request.method} {request.url.partition('?')[0]}"
            navigation = request.is_navigation_request() and request.frame is self.page.main_frame
            self.traffic.started(request, endpoint, monotonic(), navigation=navigation)
        if request.is_navigation_request():
            self._navigations.add(request)

    def _on_response(self, response: "Response") -> None:
        self._navigations.discard(response.request)
        if response.status >= 400:
            self._note_failed(response.request, response.status)

    def _note_failed(self, request: "Request", why: object) -> None:
        self._errors.append((time(), "request", f"{request.method} {request.url} ({why})"))

    def _on_end(self, request: "Request") -> None:
        if request.failure and request.failure != "net::ERR_ABORTED":  # The page itself called that one off.
            self._note_failed(request, request.failure)
        self._navigations.discard(request)
        self.traffic.ended(request, monotonic())
