"""Finding and starting a browser. It imports little, so that a browser can start while the rest loads."""

import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from taploop.errors import DeviceError, InputError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page, Playwright

_OFFLINE_FLAGS = ("--disable-quic", "--disable-domain-reliability", "--no-pings")  # Playwright has the rest.
_OMNIBOX = ("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup")
"""With these features, each new window loads two pages for the pop-up of its address bar."""
_USUAL_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)
_PHONE_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{} Mobile Safari/537.36"
)


class _Thread(threading.local):
    """A thread can run only one Playwright. Its pages share that and a browser, and the last ends both."""

    def __init__(self) -> None:
        self.users = 0
        self.playwright: Playwright | None = None
        self.browsers: dict[tuple[bool, str | None], Browser] = {}


_thread = _Thread()


@contextmanager
def keep_browsers() -> Iterator[None]:
    """A browser that this thread starts stays open meanwhile, for its next page."""
    _thread.users += 1
    try:
        yield
    finally:
        _thread.users -= 1
        if not _thread.users and (playwright := _thread.playwright):
            from playwright.sync_api import Error

            browsers, _thread.playwright, _thread.browsers = _thread.browsers, None, {}
            for browser in browsers.values():
                with suppress(Error):  # A browser that has crashed needs no closing.
                    browser.close()
            playwright.stop()


@contextmanager
def launch(*, headed: bool = False, executable: str | None = None) -> Iterator["Browser"]:
    """This thread's Chromium, which makes no requests of its own. It closes when its last user leaves."""
    with keep_browsers():
        playwright = _thread.playwright = _thread.playwright or _start_playwright()
        browser = _thread.browsers.get((headed, executable))
        if not (browser and browser.is_connected()):
            browser = _thread.browsers[headed, executable] = _start_browser(playwright, headed, executable)
        yield browser


def flags() -> list[str]:
    """Chromium heeds only its last --disable-features, so ours repeats Playwright's, which has no API."""
    source = files("playwright") / "driver/package/lib/coreBundle.js"
    listed = source.is_file() and re.search(rb"(?ms)disabledFeatures = \[$(.*?)^ *\]", source.read_bytes())
    theirs = re.findall(r'(?m)^ *"(\w+)"', listed[1].decode()) if listed else []
    return [*_OFFLINE_FLAGS, *[f"--disable-features={','.join((*theirs, *_OMNIBOX))}"] * bool(theirs)]


def new_page(browser: "Browser", *, desktop: bool = False) -> "Page":
    """A blank page with its own cookies and storage, which `page.context.close()` discards."""
    if desktop:
        return browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    return browser.new_context(
        viewport={"width": 412, "height": 915},
        device_scale_factor=2,
        is_mobile=True,
        has_touch=True,
        user_agent=_PHONE_AGENT.format(browser.version),
    ).new_page()


def cause(error: Exception) -> str:
    """The first line of a Playwright error, without the name of the call."""
    return str(error).partition("\n")[0].split(": ", 1)[-1].rstrip(". ")


def _start_browser(playwright: "Playwright", headed: bool, executable: str | None) -> "Browser":
    from playwright.sync_api import Error

    path = _find_browser(playwright, executable)
    try:
        # Ctrl-C is ours to handle: the run has a ledger to finish before the browser goes.
        return playwright.chromium.launch(
            executable_path=path, headless=not headed, args=flags(), handle_sigint=False
        )
    except Error as error:
        advice = "A headed browser needs a display." if headed else "Check that it is a Chromium."
        raise DeviceError(f"The browser {path} did not start ({cause(error)}). {advice}") from error


def _start_playwright() -> "Playwright":
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as error:
        raise DeviceError(
            "Web pages need Playwright. In taploop's checkout, run: pip install '.[web]'"
        ) from error
    try:
        return sync_playwright().start()
    except Error as error:
        raise DeviceError(
            f"Playwright did not start ({cause(error)}). If this thread already runs Playwright, "
            "pass its page to connect(); if it runs asyncio, use another thread."
        ) from error


def _find_browser(playwright: "Playwright", executable: str | None) -> str:
    if executable:
        if path := shutil.which(Path(executable).expanduser()):
            return path
        raise InputError(f"There is no browser at {executable}. Give the path of a Chromium or Chrome.")
    folders = os.pathsep.join((os.environ.get("PATH", ""), os.defpath))  # An MCP client may pass no PATH.
    for name in (playwright.chromium.executable_path, *_USUAL_BROWSERS):
        if path := shutil.which(os.path.expandvars(name), path=folders):
            return path
    raise DeviceError(
        "No Chromium or Chrome was found. Run `playwright install chromium`, or give --browser."
    )
