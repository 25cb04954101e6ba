"""Smoke tests for one real, unlocked phone. They open Settings, search in it, and change nothing."""

import adbutils
import pytest

from taploop.devices.android import list_devices, open_android
from taploop.devices.android.link import attempts
from taploop.errors import DeviceError
from taploop.screen.see import see
from tests.rig.android import SETTINGS, action, nodes

pytestmark = pytest.mark.live


@pytest.fixture(params=["server", "shell"])
def device(request):
    try:
        phones = list_devices()
    except DeviceError as error:
        pytest.skip(str(error))
    if all(phone.problem for phone in phones):
        pytest.skip(phones[0].problem if phones else "no phone is attached")
    with open_android(server=request.param == "server") as device:
        assert device.route == request.param
        yield device


def wait_for(device, find):
    """What `find` gives, once two reads in a row agree on it."""
    last = None
    for _ in attempts(15, every=0.3):
        found = find(see(device.read()))
        if found and found == last:
            return found
        last = found
    pytest.fail(f"the screen never showed it:\n{see(device.read()).text}")


def settings_home(device):
    adbutils.device(device.name).app_stop(SETTINGS)  # So that it opens on its first page.
    device.send(action("open_app", text="Settings"))
    return wait_for(device, lambda view: view.screen.app == SETTINGS and view.candidates)


def test_the_phone_is_read_and_pictured(device):
    device.check_input()
    assert any(candidate.kind == "tap" for candidate in settings_home(device))
    (width, height), (across, down) = device.screenshot().image().size, device.read().size
    assert width / height == pytest.approx(across / down, rel=0.02)
    assert device.now().tzinfo is not None


def test_a_scroll_reveals_more(device):
    scroll = next(each for each in settings_home(device) if each.direction == "down")
    before = {node.text for node in nodes(device.read())}
    assert device.send(scroll).status == "sent"
    wait_for(device, lambda view: {node.text for node in nodes(view.screen)} - before)


def test_typed_text_replaces_the_value_and_reads_back(device):
    controls = [each for each in settings_home(device) if each.kind == "tap" and each.control]
    searches = [each for each in controls if "search" in (each.label + each.control.resource_id).lower()]
    if not searches:
        pytest.skip("this phone's Settings shows no search box")
    device.send(searches[0])
    texts = ['a$b "c" & d\'s 100%sure', "wifi", *(["é你好 שלום"] if device.route == "server" else [])]
    for text in texts:
        field = wait_for(device, lambda view: [each.bounds for each in nodes(view.screen) if each.editable])[
            0
        ]
        assert device.send(action("type", point=field.centre, text=text)).status == "verified"
    if any(window.kind == "keyboard" for window in device.read().windows):
        device.send(action("hide_keyboard"))
        assert any(node.editable for node in nodes(device.read()))


def test_closing_frees_the_phone_for_plain_adb(device):
    device.close()
    with open_android(device.name, server=False) as again:
        assert settings_home(again)
