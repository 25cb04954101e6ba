"""What a run leaves open on the phone, and what it writes to the phone's log."""

import adbutils
import pytest
import uiautomator2

from taploop.devices.android import logs
from tests.rig.android import NOTES, Phone, go, typing
from tests.rig.forked import command

SECRET = "Zq7marker x9Kv"
STEPS = ("Open Notes", "Tap New note", "Type ${CODE} into Title", "Hide the keyboard")


def type_secret():
    return command("do", "--secret", "CODE", *STEPS, env={"CODE": SECRET})


def logcat(adb, serial):
    return adb.client.device(serial).shell("logcat -d")


def test_no_port_is_open_while_the_server_runs(adb, connect, phone):
    device = connect(phone)
    assert device.route == "server" and device.read().app
    with pytest.raises(adbutils.AdbError):
        adb.client.device(device.name).create_connection(adbutils.Network.TCP, 9008)


@pytest.mark.parametrize("route", ["server", "shell", "the user's server"])
def test_a_secret_stays_out_of_the_log_in_this_command_and_the_next(adb, phone, route):
    serial = adb.attach(phone)
    if route == "shell":
        phone.fail("server_cannot_start", times=None)
    theirs = route == "the user's server" and uiautomator2.connect(adb.client.device(serial))
    done = type_secret()
    assert done.returncode == 0, done.stdout + done.stderr
    assert SECRET in phone.texts()
    assert command("do", "Type other into Title").returncode == 0
    log = logcat(adb, serial)
    assert "adbd service requested" in log
    assert [word for word in SECRET.split() if word in log] == []
    if theirs:
        theirs.stop_uiautomator(wait=False)


def test_a_phone_whose_log_cannot_be_silenced_takes_text_but_no_secret(adb, phone):
    serial = adb.attach(phone)
    phone.fail("setprop_refused", times=None)
    done = type_secret()
    assert done.returncode != 0 and "would write it to its log" in " ".join(
        (done.stdout + done.stderr).split()
    )
    assert phone.sent("text") == []
    assert command("do", "Type plain into Title").returncode == 0
    assert "plain" in logcat(adb, serial)


def test_the_users_own_log_levels_come_back(connect, phone):
    phone.properties["log.tag.UiObject"] = "V"
    device = connect(phone)
    assert {phone.properties[f"log.tag.{tag}"] for tag in logs.TAGS} == {"S"}
    device.close()
    assert (phone.properties["log.tag.UiObject"], phone.properties["log.tag.Input"]) == ("V", "")


def test_the_reason_for_the_shell_route_is_given(adb):
    adb.attach(phone := Phone())
    phone.fail("server_cannot_start", times=None)
    done = command("do", "Tap Notes")
    assert done.returncode == 0 and "automation server cannot run" in done.stderr


def test_key_presses_go_a_word_at_a_time(connect, phone):
    device = connect(phone, server=False)
    go(device, NOTES, "New note")
    text = f"Buy 100%sure milk, see https://example.com/{'a' * 30} $HOME"
    assert device.send(typing(device, text)).status == "verified"
    pieces = [gesture.text for gesture in phone.sent("text")]
    assert "".join(pieces) == text
    assert all(len(piece) <= 16 and " " not in piece[:-1] for piece in pieces)
