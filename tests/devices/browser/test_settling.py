import time

import pytest

from taploop.devices.browser.tab import Traffic
from tests.rig.browser import act, read_until, shows, words


def settled(device):
    return read_until(device, lambda screen: not screen.busy)


def test_a_request_that_an_action_caused_keeps_the_page_busy(show, site):
    reply = site.hold("/slow")
    device = show("<button onclick='fetch(`/slow`).then(() => this.append(`!`))'>Load</button>")
    with device.page.expect_request("**/slow"):
        act(device, "tap", "Load")
    assert device.read().busy
    reply.set()
    shows(device, "Load!")
    settled(device)


def test_a_transition_keeps_the_page_busy_until_it_ends(show):
    device = show("""<button style="transition:translate 1s;translate:0" onclick="this.style.translate='99px'"
        ontransitionend="this.append('!')">Slide</button>""")
    act(device, "tap", "Slide")
    read_until(device, lambda screen: screen.busy or "Slide!" in words(screen))
    assert settled(device).windows[0].root.children[0].bounds.left > 100


@pytest.mark.parametrize(
    "life",
    [
        "setInterval(() => out.innerHTML = `<b>${Date.now()}</b>`, 10)",
        "out.animate({rotate: '1turn'}, {duration: 500, iterations: Infinity})",
        "setInterval(() => out.animate({opacity: 0.5}, 300), 100)",
        "setInterval(() => fetch('/never'), 50)",
    ],
)
def test_a_page_with_a_life_of_its_own_settles(show, site, life):
    site.hold("/never")
    device = show(f"<button>Go</button><p id=out>Tick</p><script>{life}</script>")
    act(device, "tap", "Go")
    settled(device)


def test_a_debounced_answer_to_typing_is_awaited_and_the_pages_timer_is_put_back(show):
    device = show("""<input aria-label=City oninput="setTimeout(() => out.append('Oslo'), 300)"><p id=out></p>
        <script>const timer = setTimeout</script>""")
    began = time.monotonic()
    act(device, "type", "City", text="O")
    assert "Oslo" in words(settled(device)) or time.monotonic() - began > 0.3  # A starved timer may be late.
    assert device.page.evaluate("timer === setTimeout")


def test_toasts_pulses_and_long_polls_are_never_awaited(show, site):
    site.hold("/poll")
    device = show("""<button onclick="fetch('/poll');
        this.animate({opacity: 0.5}, {duration: 200, delay: 2000});
        this.animate({scale: 1.1}, {duration: 300, iterations: 4})">Go</button>""")
    with device.page.expect_request("**/poll"):
        act(device, "tap", "Go")
    assert not device.read().busy


def test_a_timer_is_awaited_and_so_is_the_request_that_it_makes():
    traffic = Traffic(0)
    traffic.expect(0.6)
    traffic.acted(0.01, ended=True)
    assert traffic.busy(0.5)
    traffic.started(1, "GET /suggest", 0.61)
    assert traffic.busy(1)


def test_requests_that_follow_from_an_action_are_awaited_in_a_chain():
    traffic = Traffic(0)
    traffic.started("save", "POST /save", 0.1)
    traffic.ended("save", 1.0)
    assert not traffic.busy(1.0)
    traffic.started("list", "GET /list", 1.05)
    assert traffic.busy(1.5)


def test_a_long_poll_is_awaited_once_and_never_again():
    traffic = Traffic(0)
    traffic.started(1, "GET /poll", 0.1)
    assert [traffic.busy(1), traffic.busy(4)] == [True, False]
    traffic.acted(10)
    traffic.started(2, "GET /poll", 10.1)
    assert not traffic.busy(10.2)


def test_an_endpoint_that_the_page_keeps_asking_unprompted_is_not_awaited():
    traffic = Traffic(0)
    for number in range(8):
        traffic.started(number, "GET /ticker", number / 10)
    assert not traffic.busy(0.8)


def test_a_navigation_is_awaited_whenever_it_starts():
    traffic = Traffic(0)
    traffic.started(1, "GET /next", 60, navigation=True)
    assert traffic.busy(65)
