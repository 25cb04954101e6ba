"""One tab: its documents, its requests and the dialog that it may be showing."""

import re
from collections.abc import Callable
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from taploop.devices.browser.calls import Line
from taploop.devices.browser.dialog import OpenDialog
from taploop.devices.browser.document import Documents
from taploop.devices.browser.gestures import Pointer
from taploop.devices.browser.traffic import Traffic

if TYPE_CHECKING:
    from playwright.sync_api import Dialog, Page, Request

_AWAITED_TYPES = frozenset({"document", "stylesheet", "script", "xhr", "fetch"})
_NEW_TAB = "new tab"
_HELD_OPEN = re.compile(
    r"long[-_]?poll|\bpoll(ing)?(\?|&|$)|/(sockjs|cometd)|text/event-stream", re.IGNORECASE
)
"""How the addresses and accepted types of long polls and streams usually say what they are."""


class Tab:
    def __init__(self, page: "Page", line: Line, opened: Callable[["Page"], None]) -> None:
        """Only listens: a tab may be made in an event handler, and for a page that is not answering."""
        self.page = page
        self.traffic = Traffic(monotonic())
        self.dialog: OpenDialog | None = None
        self.crashed = False
        self._line = line
        self._opened = opened
        self._handlers: dict[Any, Callable[[Any], None]] = {
            "dialog": self._on_dialog,
            "popup": self._on_popup,
            "request": self._on_request,
            "requestfinished": self._on_request_end,
            "requestfailed": self._on_request_end,
            "domcontentloaded": lambda _: self.traffic.acted(monotonic()),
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
    def pointer(self) -> Pointer:
        return Pointer(self.page, self.documents.top.session, touch=self.documents.top.ask("hasTouch"))

    @property
    def origin(self) -> str:
        url = urlsplit(self.page.url.removeprefix("blob:"))
        host = url.netloc.rpartition("@")[2]
        return f"{url.scheme}://{host}" if host or url.scheme == "file" else f"{url.scheme}:"

    def previous_entry(self) -> int | None:
        """The history entry that Back leads to. The blank page that every tab starts on is none."""
        history = self.documents.top.session.send("Page.getNavigationHistory")
        earlier = history["entries"][: history["currentIndex"]]
        return int(earlier[-1]["id"]) if earlier and earlier[-1]["url"] != "about:blank" else None

    def leave(self) -> None:
        """Take out all that we put in."""
        for event, handler in self._handlers.items():
            self.page.remove_listener(event, handler)
        if self.dialog:
            self.dialog.dismiss()  # Nobody else could answer it, and the page would hang.
        if "documents" in vars(self):
            self.documents.close()

    def _on_dialog(self, dialog: "Dialog") -> None:
        self.dialog = OpenDialog(dialog)
        self._line.interrupt()

    def _on_popup(self, page: "Page") -> None:
        self.traffic.ended(_NEW_TAB, monotonic())
        self._opened(page)

    def _on_request(self, request: "Request") -> None:
        marks = request.url, request.headers.get("accept", "")
        held_open = request.resource_type in ("xhr", "fetch") and any(map(_HELD_OPEN.search, marks))
        if request.resource_type in _AWAITED_TYPES and not held_open:
            endpoint = f"{request.method} {request.url.partition('?')[0]}"
            navigation = request.is_navigation_request() and request.frame is self.page.main_frame
            self.traffic.started(request, endpoint, monotonic(), navigation=navigation)

    def _on_request_end(self, request: "Request") -> None:
        self.traffic.ended(request, monotonic())
