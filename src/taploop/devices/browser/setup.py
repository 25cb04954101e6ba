"""Set-up steps on a page. The device sets their deadline."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from time import monotonic
from urllib.parse import urljoin, urlsplit

from taploop.core.actions import Outcome
from taploop.devices.browser.calls import DialogOpened
from taploop.devices.browser.tab import Tab
from taploop.devices.setup import Setup
from taploop.errors import NotSent
from taploop.outputs import Output

_STATE = "name => navigator.permissions.query({ name }).then((status) => status.state, () => '')"


def carry_out(tab: Tab, setup: Setup, home: str) -> Outcome:
    page, value = tab.page, "".join(setup.values)
    match setup.kind:
        case "open" | "reload":
            if not (address := urljoin(home, value)).lower().startswith(("http:", "https:", home[:5])):
                raise NotSent(f"{value} is not a web address, nor relative to one.")
            return _go(tab, address * (setup.kind == "open"))
        case "clear" | "sign_in":
            address, state = json.loads(Path(value).read_text() if value else json.dumps((home, {})))
            if page.url != "about:blank":
                page.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
                _go(tab, "about:blank")  # A page may write to its storage as it closes.
            page.context.set_storage_state(state)
            outcome = _go(tab, address)
            expired = value and urlsplit(page.url)[:3] != urlsplit(address)[:3]
            return Outcome("mismatch", "the saved sign-in has expired") if expired else outcome
        case "save_sign_in":
            saved = json.dumps((page.url, page.context.storage_state(indexed_db=True)))
            Output("saved sign-in", b"", private=True).write(Path(value), saved.encode())
            return Outcome("verified", "it is saved")
        case "rotate":
            size = page.viewport_size or page.evaluate("({ width: innerWidth, height: innerHeight })")
            width, height = sorted((size["width"], size["height"]), reverse=value == "landscape")
            page.set_viewport_size({"width": width, "height": height})
            return Outcome("verified", f"the viewport is {width} x {height}")
        case "download":
            return _download(tab, setup, value or "*")
    names = ["geolocation" if name == "location" else name for name in setup.values]
    if unknown := [name for name in names if not page.evaluate(_STATE, name)]:
        raise NotSent(f"The browser has no permission called {unknown[0]}.")
    session, wanted = tab.documents.top.session, "granted" if setup.kind == "grant" else "denied"
    where = {"browserContextId": session.send("Target.getTargetInfo")["targetInfo"]["browserContextId"]}
    where |= {"origin": tab.origin} if tab.origin.startswith("http") else {}
    for name in names:  # Playwright can only grant.
        session.send("Browser.setPermission", {"permission": {"name": name}, "setting": wanted, **where})
    states = {page.evaluate(_STATE, name) for name in names}
    return Outcome("verified" if states == {wanted} else "mismatch", f"the page reads {', '.join(states)}")


def choose_files(tab: Tab, tap: Callable[[], object], files: Sequence[str]) -> Outcome:
    from playwright.sync_api import TimeoutError

    with suppress(TimeoutError):
        with tab.page.expect_file_chooser(timeout=3000) as chooser:
            tab.page.evaluate("0")  # Else the tap may overtake the request to report choosers.
            tap()
        with suppress(DialogOpened):  # The page's answer to the files.
            chooser.value.set_files(files)
        return Outcome("verified", "its file chooser took it")
    return Outcome("mismatch", "it was tapped, and opened no file chooser")


def _go(tab: Tab, address: str) -> Outcome:
    page, response = tab.page, None
    with suppress(DialogOpened):  # The new page shows it.
        response = page.goto(address, wait_until="commit") if address else page.reload(wait_until="commit")
        page.wait_for_load_state("domcontentloaded")
    return Outcome("verified", f"the server answered {response.status}" if response else "it is open")


def _download(tab: Tab, setup: Setup, pattern: str) -> Outcome:
    """Each download answers one step, so that an old one cannot pass for a new one."""
    deadline, new = monotonic() + setup.timeout, tab.unclaimed
    while not (found := [d for d, name in new.items() if name == pattern or fnmatchcase(name, pattern)]):
        if monotonic() > deadline:
            return Outcome("mismatch", f"the new downloads are: {', '.join(new.values()) or 'none'}")
        tab.page.wait_for_timeout(50)
    name, data, to = new.pop(found[-1]), found[-1].path().read_bytes(), Path(setup.to)
    if setup.contains.encode() not in data:
        return Outcome("mismatch", f'{name} does not contain "{setup.contains}"')
    if setup.to:  # It replaces only a file with the download's own suffix.
        Output(f"file like {name}", b"" if to.suffix == Path(name).suffix else b"(?!)").write(to, data)
    return Outcome("verified", f"{name} has {len(data):,} bytes")
