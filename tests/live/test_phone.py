"""Tests for one real, unlocked phone. They open Settings, search in it, and change nothing.

Only an emulator is also turned and put to sleep.
"""

import secrets
import subprocess
import sys

import adbutils
import pytest

from taploop.devices.android import list_devices, logs, open_android
from taploop.devices.android.adb import choose
from taploop.devices.calls import attempts
from taploop.errors import DeviceError, ReadFailed
from taploop.screen.see import see
from tests.rig.android import SETTINGS, action, nodes
from tests.rig.runs import command

pytestmark = pytest.mark.live

LISTENING, SHELL_USER = "0A", "2000"


@pytest.fixture
def phone():
    """The phone as plain adb sees it."""
    try:
        phones = list_devices()
    except DeviceError as error:
        pytest.skip(str(error))
    if all(phone.problem for phone in phones):
        pytest.skip(phones[0].problem if phones else "no phone is attached")
    return adbutils.device(choose(None))


@pytest.fixture
def emulator(phone):
    if not phone.serial.startswith("emulator-"):
        pytest.skip("this would disturb a real phone")
    return phone


@pytest.fixture(params=["server", "shell"])
def device(request, phone):
    with open_android(phone.serial, server=request.param == "server") as device:
        assert device.route == request.param, device.why_shell
        yield device


def wait_for(device, find):
    """What `find` gives, once two reads in a row agree on it."""
    last = None
    for _ in attempts(15, every=0.3):
        try:
            found = find(see(device.read()))
        except ReadFailed:
            continue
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


def test_the_systems_bars_are_no_part_of_the_app(device):
    settings_home(device)
    view = see(device.read())
    assert "dialog" not in view.text, view.text
    owners = {each.control.resource_id.partition(":")[0] for each in view.candidates if each.control}
    assert not any("systemui" in owner or "launcher" in owner for owner in owners), view.text


def search_box(device):
    controls = [each for each in settings_home(device) if each.kind in ("tap", "type") and each.control]
    searches = [each for each in controls if "search" in (each.label + each.control.resource_id).lower()]
    if not searches:
        pytest.skip("this phone's Settings shows no search box")
    device.send(action("tap", point=searches[0].point))


def type_in_search(device, text, **fields):
    boxes = wait_for(device, lambda view: [each.bounds for each in nodes(view.screen) if each.editable])
    return device.send(action("type", point=boxes[0].centre, text=text, **fields)).status


def test_typed_text_replaces_the_value_and_reads_back(device):
    search_box(device)
    texts = ['a$b "c" & d\'s 100%sure', " ".join(f"word{number}" for number in range(12)), "wifi"]
    for text in [*texts, *(["é你好 שלום"] if device.route == "server" else [])]:
        assert type_in_search(device, text) == "verified"
    if any(window.kind == "keyboard" for window in device.read().windows):
        device.send(action("hide_keyboard"))
        assert any(node.editable for node in nodes(device.read()))


def test_a_secret_stays_out_of_the_log(device, phone):
    secret = f"zq{secrets.token_hex(5)}"
    search_box(device)
    assert type_in_search(device, secret, secret=True) == "verified"
    type_in_search(device, "wifi")  # The server would log the field that it replaces.
    for tag in logs.TAGS:
        phone.shell(f"log -t {tag} silenced-$$")
    log = phone.shell("log -t taploop heard-$$; logcat -d -b all")
    assert [line for line in log.splitlines() if secret in line] == []
    written = [line for line in log.splitlines() if "adbd" not in line]
    assert any("heard-" in line for line in written) and not any("silenced-" in line for line in written)


def test_the_server_opens_no_port(phone):
    def ports():
        rows = [row.split() for row in phone.shell("cat /proc/net/tcp /proc/net/tcp6").splitlines()]
        assert any("local_address" in row for row in rows)
        return {row[1] for row in rows if row[3:4] == [LISTENING] and row[7:8] == [SHELL_USER]}

    before = ports()
    with open_android(phone.serial) as device:
        assert device.route == "server", device.why_shell
        assert ports() <= before


def test_a_killed_run_frees_the_phone(phone):
    hold = (
        "import sys, taploop.devices.android as a; d = a.open_android(sys.argv[1]); print(d.route); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", hold, phone.serial], **pipes) as other:
        assert other.stdout.readline().strip() == b"server"
        other.kill()
    assert any("dumped to" in phone.shell("uiautomator dump /dev/tty") for _ in attempts(15, every=0.5))


def test_a_dark_screen_is_woken(emulator, device):
    settings_home(device)
    emulator.shell("input keyevent SLEEP")
    assert wait_for(device, lambda view: view.screen.app == SETTINGS and view.candidates)


@pytest.mark.parametrize("device", ["server"], indirect=True)
def test_a_turned_screen_is_read_and_pictured_sideways(emulator, device):
    settings_home(device)
    emulator.shell("settings put system accelerometer_rotation 0; settings put system user_rotation 1")
    try:
        assert wait_for(device, lambda view: view.screen.size[0] > view.screen.size[1])
        (width, height), (across, down) = device.screenshot().image().size, device.read().size
        assert width / height == pytest.approx(across / down, rel=0.02)
    finally:
        emulator.shell("settings put system user_rotation 0")


def test_the_commands_work(phone):
    phone.app_stop(SETTINGS)
    for arguments in (["do", "Open Settings", "Scroll down"], ["look"]):
        done = command(*arguments, "-d", phone.serial)
        assert done.returncode == 0, done.stdout + done.stderr


def test_closing_frees_the_phone_for_plain_adb(device):
    device.close()
    with open_android(device.name, server=False) as again:
        assert settings_home(again)
