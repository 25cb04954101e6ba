import pytest

from taploop.devices.browser.traffic import Traffic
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
