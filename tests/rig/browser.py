"""A real browser and a loopback site."""

import mimetypes
import threading
import time
from contextlib import ExitStack, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import Error

from taploop.devices.browser import borrow, launch, new_page
from taploop.devices.chromium import keep_browsers
from taploop.errors import DeviceError, ReadFailed
from taploop.screen.view import Candidate

HEAD = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
BLOCK = "const request = new XMLHttpRequest(); request.open(`GET`, `/held`, false); request.send()"
"""A script that freezes its page for as long as the site holds /held."""


class Site:
    """Serves the pages that a test adds. A path in `held` is answered only once its event is set."""

    def __init__(self):
        self.pages = {}
        self.held = {}
        self.visits = []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path = self.path.partition("?")[0]
                site.visits.append(path)
                if path in site.held:
                    site.held[path].wait()
                self.send_response(200 if path in site.pages else 404)
                self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "text/html")
                self.end_headers()
                self.wfile.write(site.pages.get(path, "Not found").encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # A closed page hangs up on its held requests.
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.other_origin = f"http://localhost:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, html, path=None):
        path = path or f"/{len(self.pages)}"
        self.pages[path] = HEAD + html
        return self.origin + path

    def hold(self, path):
        return self.held.setdefault(path, threading.Event())

    def close(self):
        for event in self.held.values():
            event.set()
        self._server.shutdown()
        self._server.server_close()


_kept = ExitStack()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """The browser outlasts its module if the next one is in a folder whose tests run no asyncio."""
    with _kept.pop_all():
        if nextitem and nextitem.path.parent.name in ("browser", "flows", "ledger"):
            _kept.enter_context(keep_browsers())
        return (yield)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright's event loop must be gone before another module runs asyncio."""
    with ExitStack() as stack:
        try:
            started = stack.enter_context(launch())
        except DeviceError as error:
            pytest.skip(str(error))
        yield started
        for context in started.contexts:
            context.close()


@pytest.fixture
def site():
    site = Site()
    yield site
    site.close()


@pytest.fixture(scope="module")
def shared_context(browser):
    """A context takes as long to make as a page, and each test's site has storage of its own anyway."""

    @cache
    def context(desktop):
        # Its blank first page keeps the window open: a new window would cost each test as much again.
        return new_page(browser, desktop=desktop).context

    return context


@pytest.fixture(scope="module")
def spare_pages():
    """Blank pages that earlier tests are done with, by context."""
    return {}


@pytest.fixture
def show(shared_context, spare_pages, site):
    """`show(html)` gives a device on a page with that content and no history.

    The page serves later tests too, so make your own for a route, a listener or an init script.
    """

    def put_back(page, size):
        with suppress(Error):  # It is closed, or hangs.
            page.goto("about:blank", timeout=1000)
            session = page.context.new_cdp_session(page)
            session.send("Page.resetNavigationHistory")
            session.detach()
            page.mouse.move(-1, -1)
            page.clear_console_messages()
            if page.viewport_size == size:
                spare_pages.setdefault(page.context, []).append(page)

    def close_the_rest(context):
        for page in {*context.pages[1:]} - {*spare_pages.get(context, ())}:
            page.close()

    with ExitStack() as last, ExitStack() as stack:

        def show(html, *, desktop=False):
            context = shared_context(desktop)
            page = spare_pages[context].pop() if spare_pages.get(context) else context.new_page()
            last.callback(close_the_rest, context)
            stack.callback(put_back, page, page.viewport_size)
            page.bring_to_front()
            page.goto(site.add(html))
            device = borrow(page)
            stack.callback(device.close)
            return device

        yield show


def read_until(device, holds, seconds=20):
    """The first screen for which `holds` is true."""
    deadline, screen = time.monotonic() + seconds, None
    while time.monotonic() < deadline:
        try:
            if holds(screen := device.read()):
                return screen
        except ReadFailed:
            continue
    raise AssertionError(f"never happened; the last screen was {screen}")


def nodes(screen):
    return [node for window in screen.windows if window.kind == "app" for node in window.root.walk()]


def words(screen):
    return [text for node in nodes(screen) for text in (node.text, node.description) if text]


def targets(screen):
    """The nodes that can be used, by their first words, else their hint or id."""

    def name(node):
        said = (text for part in node.walk() for text in (part.description, part.text) if text)
        return node.hint or node.description or next(said, node.resource_id)

    return {name(node): node for node in nodes(screen) if node.clickable or node.options or node.span}


def act(device, kind, name=None, **fields):
    """Send one action, to the target of that name once it shows."""
    if name is not None:
        fields["point"] = targets(read_until(device, lambda screen: name in targets(screen)))[name].touch
    return device.send(Candidate("1", kind, kind, **fields))


def shows(device, text):
    return read_until(device, lambda screen: text in words(screen))
