import socket
import sys
from datetime import timedelta

import pytest

from taploop.devices.browser import borrow, calls, new_page, open_url
from taploop.errors import DeviceError, InputError, NotSent, ReadFailed
from tests.rig.browser import act, shows, words


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(DeviceError, match=r"pip install .*\[web\]"):
        open_url("http://127.0.0.1:9")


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
    with pytest.raises(ReadFailed, match="no answer"):
        device.read()
    with pytest.raises(NotSent):
        act(device, "type", point=point, text="x")
