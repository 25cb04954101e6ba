import os
import subprocess
import sys

import adbutils
import pytest
import uiautomator2
from uiautomator2.exceptions import (
    AccessibilityServiceAlreadyRegisteredError,
    LaunchUiAutomationError,
    UiObjectNotFoundError,
)

from taploop.practice import INSTANT, PracticePhone
from taploop.practice.adb import PrivateAdb


@pytest.fixture
def phone():
    return PracticePhone(latency=INSTANT)


@pytest.fixture
def device(adb, phone):
    return adbutils.AdbClient(socket_timeout=30).device(adb.attach(phone))


@pytest.fixture
def u2(device):
    client = uiautomator2.connect(device)
    yield client
    client.stop_uiautomator(wait=False)


def test_a_test_that_never_asked_for_adb_still_cannot_reach_the_default_port():
    code = "import adbutils; print(adbutils.adb.port)"
    child = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    ports = {adbutils.adb.port, adbutils.AdbClient().port, int(child.stdout)}
    assert ports == {int(os.environ["ANDROID_ADB_SERVER_PORT"])} != {5037}


def test_unmodified_uiautomator2_starts_and_drives_the_phone(u2, phone):
    assert len(phone.files["/data/local/tmp/u2.jar"]) > 1_000_000
    assert 'text="Settings"' in u2.dump_hierarchy()
    u2.click(900, 500)
    assert u2.info["currentPackageName"] == phone.app == "com.android.settings"
    assert u2.screenshot().size == (1080, 2400)
    with pytest.raises(UiObjectNotFoundError):
        u2.jsonrpc.setText({"focused": True}, "x")
    assert phone.unknown_commands == phone.injections == []


def test_the_stock_dump_is_killed_until_the_server_stops(u2, device):
    killed = device.shell2("uiautomator dump")
    assert (killed.returncode, killed.output) == (137, "Killed\n")
    u2.stop_uiautomator()
    assert "dumped to" in device.shell("uiautomator dump")


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("slot_taken", AccessibilityServiceAlreadyRegisteredError),
        ("server_cannot_start", LaunchUiAutomationError),
    ],
)
def test_a_failed_start_looks_to_uiautomator2_like_the_real_one(device, phone, fault, error):
    phone.fail(fault, times=None)
    with pytest.raises(error) as raised:
        uiautomator2.connect(device)
    assert type(raised.value) is error


def test_a_lost_reply_closes_the_stream_after_the_tap_has_landed(u2, phone):
    phone.fail("reply_lost")
    with pytest.raises(ConnectionError):
        u2.click(900, 500)
    assert [gesture.target for gesture in phone.gestures] == ["Settings"]


def test_a_dead_server_refuses_its_port_until_it_is_started_again(u2, device, phone):
    phone.fail("server_dies")
    with pytest.raises(ConnectionError):
        u2.dump_hierarchy()
    with pytest.raises(adbutils.AdbError):
        device.create_connection(adbutils.Network.TCP, 9008)
    u2.stop_uiautomator()
    u2.start_uiautomator()
    assert "<node" in u2.dump_hierarchy()


def test_a_hanging_call_never_answers_and_blocks_no_other(device, phone):
    phone.fail("screenshot_hangs")
    with pytest.raises(adbutils.AdbTimeout):
        device.shell("screencap -p", timeout=0.5)
    assert device.shell("echo alive") == "alive"


def test_an_offline_moment_refuses_a_command_before_it_runs(device, phone):
    phone.fail("offline")
    with pytest.raises(adbutils.AdbError):
        device.shell("input tap 900 500")
    assert phone.gestures == []
    assert device.shell("echo back") == "back"


def test_the_adb_program_gets_large_output_and_the_exit_status(adb, device, phone):
    phone.files["/sdcard/big"] = bytes(range(256)) * 3000
    run = subprocess.run([adb.program, "shell", "cat /sdcard/big; echo a | grep b"], capture_output=True)
    assert (run.returncode, run.stdout) == (1, phone.files["/sdcard/big"])


def test_phones_are_listed_in_their_states_and_stay_apart(adb):
    phones = {state: PracticePhone() for state in ("device", "unauthorized", "offline")}
    serials = {adb.attach(phone, state): state for state, phone in phones.items()}
    assert adb.states() == serials
    adbutils.device(next(iter(serials))).shell("input keyevent 3")
    assert [len(phone.gestures) for phone in phones.values()] == [1, 0, 0]
    adb.clear()
    assert adb.states() == {}


def test_a_dropped_connection_ends_open_streams_and_the_phone_comes_back(adb, u2, device):
    stream = device.create_connection(adbutils.Network.TCP, 9008)
    adb.drop(device.serial)
    assert stream.recv(1) == b""
    assert "dumped to" in device.shell("uiautomator dump")


def test_a_stopped_private_server_is_never_replaced_by_the_users_own():
    with PrivateAdb() as server:
        server.attach(PracticePhone())
    with pytest.raises(RuntimeError, match="has stopped"):
        server.states()
