import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from functools import partial

import pytest
from playwright.sync_api import Error

import taploop
from taploop.core.usage import Retry
from taploop.devices.browser import borrow, calls, launch, new_page, open_url
from taploop.errors import DeviceError, InputError, NotSent, ReadFailed
from tests.rig.browser import BLOCK, act, shows, words
from tests.rig.runs import events, shortened


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(DeviceError, match=r"pip install .*\[web\]"), ThreadPoolExecutor() as no_browser_yet:
        no_browser_yet.submit(open_url, "http://127.0.0.1:9").result()


def test_a_file_opens_on_a_phone_sized_screen_even_if_it_greets_with_a_dialog(browser, tmp_path):
    file = tmp_path / "page.html"
    file.write_text("<meta name=viewport content='width=device-width'><script>alert('Hi')</script>Hello")
    device = open_url(file.as_uri())
    try:
        with pytest.raises(ReadFailed, match="dialog"):
            device.screenshot()
        act(device, "tap", "OK")
        screen = shows(device, "Hello")
        assert (screen.size, screen.app, device.apps()) == ((412, 915), "file://", ())
        assert device.screenshot().image().size == (824, 1830)
    finally:
        device.close()
    with pytest.raises(DeviceError, match="closed"):
        device.read()


def test_bad_addresses_and_browsers_get_one_clear_sentence(browser, tmp_path):
    with pytest.raises(InputError, match="not a web address"):
        open_url("javascript:alert(1)")
    with pytest.raises(InputError, match="no browser at"):
        open_url(tmp_path.as_uri(), executable=str(tmp_path / "chrome"))
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        with pytest.raises(DeviceError, match=r"Cannot open .*CONNECTION_REFUSED") as error:
            open_url(f"http://ann:hunter2@127.0.0.1:{unserved.getsockname()[1]}/?token=hunter2")
    assert "hunter2" not in str(error.value)


def test_a_borrowed_page_is_left_open_and_as_found(browser, site):
    page = new_page(browser)
    page.goto(site.add("<button>Stay</button>"))
    state = "[document.documentElement.outerHTML, Reflect.ownKeys(window).map(String)]"
    found = page.evaluate(state)
    device = borrow(page)
    device.read()
    device.close()
    assert page.evaluate(state) == found
    assert page.evaluate("confirm('Still dismissed by Playwright?')") is False
    page.context.close()
    with pytest.raises(InputError, match="closed"):
        borrow(page)


def test_the_date_is_the_pages_own(browser):
    with browser.new_context(timezone_id="Asia/Kolkata") as context:
        assert borrow(context.new_page()).now().utcoffset() == timedelta(hours=5, minutes=30)


def test_navigation_in_mid_read_gives_a_screen_or_a_failed_read(show, site):
    hop = "<iframe srcdoc=Frame></iframe><script>setTimeout(() => location = '/hop{}', 20)</script>"
    for number in range(6):
        site.add(hop.format(number + 1), f"/hop{number}")
    site.add("Arrived", "/hop6")
    assert words(shows(show(hop.format(0)), "Arrived")) == ["Arrived"]


def test_a_page_that_hangs_costs_a_deadline_and_the_tap_is_unknown(show, monkeypatch):
    device = show("<button onmousedown='for (;;);'>Hang</button>", desktop=True)
    point = shows(device, "Hang").windows[0].root.children[0].touch
    act(device, "hide_keyboard")  # Does the work of a first action under the full deadline.
    monkeypatch.setattr(calls, "DEADLINE", 0.5)
    assert act(device, "tap", point=point).status == "unknown"
    monkeypatch.setattr(calls, "DEADLINE", 3600)  # No later call may wait for a deadline of its own.
    for call in device.read, device.screenshot, device.now, partial(act, device, "tap", point=point):
        with pytest.raises(DeviceError, match="frozen") as error:
            call()
        assert not isinstance(error.value, ReadFailed | NotSent), "those are tried again"


def test_a_page_that_recovers_is_read_again(show, site, monkeypatch):
    reply = site.hold("/held")
    device = show(f"<button onclick='{BLOCK}; this.append(`!`)'>Wait</button>", desktop=True)
    point = shows(device, "Wait").windows[0].root.children[0].touch
    act(device, "hide_keyboard")
    with monkeypatch.context() as patch:
        patch.setattr(calls, "DEADLINE", 0.5)
        assert act(device, "tap", point=point).status == "unknown"
    with pytest.raises(DeviceError, match="frozen"):
        device.read()
    reply.set()
    device.page.get_by_text("Wait!").wait_for()
    shows(device, "Wait!")


@pytest.mark.parametrize("framed", [False, True])
def test_a_page_that_waits_for_a_slow_server_is_not_frozen(show, site, monkeypatch, framed):
    reply = site.hold("/slow")
    site.add("Arrived", "/slow")
    site.add(link := "<a href=/slow>Go</a>", "/link")
    device = show(f"<iframe src={site.other_origin}/link></iframe>" if framed else link)
    with device.page.expect_request("**/slow"):
        act(device, "tap", "Go")
    with monkeypatch.context() as patch:
        patch.setattr(calls, "DEADLINE", 0.2)
        for _ in range(2):
            with pytest.raises(ReadFailed, match="loading"):
                device.read()
    reply.set()
    shows(device, "Arrived")


LOOP = "for (;;);"


HANGS = f"<button onclick='{LOOP}'>Hang</button>"


def test_a_frozen_page_ends_the_command_with_no_retry(browser, site):
    line = shortened({"taploop.devices.browser.calls.DEADLINE": 3}, "do", "-d", site.add(HANGS), "Tap Hang")
    done = subprocess.run(line, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    said = " ".join((done.stdout + done.stderr).split())
    assert done.returncode == 3 and "retrying" not in said and "frozen" in said
    assert "(Tap Hang), may or may not have arrived" in said


@pytest.mark.parametrize(
    ("html", "sent"),
    [
        (f"<button onclick='setTimeout(() => {{{LOOP}}}, 300)'>Hang</button>", "(Tap Hang), "),
        ("<iframe src=FRAME></iframe>", "(Tap Hang), may or may not have arrived"),
    ],
    ids=["timer", "frame"],
)
def test_a_loop_anywhere_ends_the_run_and_spares_the_next_page(browser, site, monkeypatch, html, sent):
    site.add(HANGS, "/frame")
    with taploop.connect(site.add(html.replace("FRAME", f"{site.other_origin}/frame"))) as phone:
        phone.look()
        with monkeypatch.context() as patch:
            patch.setattr(calls, "DEADLINE", 1.5)
            result = phone.do({"tap": "Hang"})
    assert result.status == "error" and "frozen" in result.reason and sent in result.reason
    assert not events(result, Retry)
    with closing(open_url(site.add("Next"))) as device:
        assert device.page.context.browser is browser and words(device.read()) == ["Next"]


def test_a_page_that_freezes_as_it_loads_is_not_opened(browser, site, monkeypatch):
    monkeypatch.setattr(calls, "DEADLINE", 1.5)
    with pytest.raises(calls.Frozen, match=r"no action was sent.*frozen"):
        open_url(site.add(f"<script>{LOOP}</script>"))


def test_our_flags_keep_the_features_that_playwright_disables(browser):
    line = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    theirs, ours = ({*names.split(",")} for names in re.findall(r"--disable-features=(\S+)", line))
    assert theirs < ours


def test_an_error_inside_launch_is_not_swallowed():
    with pytest.raises(Error, match="nope"), launch() as browser:
        new_page(browser).evaluate("nope()")
