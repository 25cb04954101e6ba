from contextlib import closing
from datetime import date

import pytest

from taploop.devices.androidworld import device as device_module
from taploop.devices.androidworld.device import WorldDevice
from taploop.devices.apps import name_apps, packages_named
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.screen.view import Candidate
from tests.rig.android import CONTACTS, NOTES, find, nodes
from tests.rig.emulator import Emulator, wired


@pytest.fixture
def world():
    with wired(Emulator()) as [emulator], emulator.launch() as env:
        with closing(WorldDevice(env.controller)) as device:
            emulator.stock_calls.clear()
            yield emulator, env, device
        assert emulator.phone.injections == []
        assert emulator.phone.reads == 0 and not emulator.phone.server.running, "uiautomator was used"


def send(device, kind, words=None, **fields):
    point = find(device, words).bounds.centre if words else None
    return device.send(Candidate("c", kind, kind, point, **fields))


def new_note(device):
    send(device, "open_app", app=NOTES)
    send(device, "tap", "New note")


def keys(emulator):
    return [gesture.target for gesture in emulator.phone.gestures if gesture.kind == "key"]


@pytest.mark.parametrize("transit", [0.0, 0.15])
def test_a_read_never_shows_the_screen_from_before_it_began(world, transit):
    emulator, _, device = world
    emulator.transit = transit
    for turn, package in enumerate((NOTES, CONTACTS) * 3):
        if turn % 3:  # The old screen is on its way as the read begins.
            emulator.taken.clear()
            assert emulator.taken.wait(60)
        emulator.phone.shell(f"monkey -p {package} 1")
        assert device.read().app == package


def test_a_dead_forwarder_is_a_fault_and_not_a_frozen_screen(world, monkeypatch):
    emulator, env, device = world
    device.read()
    emulator.forwarding = False
    assert env.controller.get_a11y_forest().windows  # AndroidWorld's own read notices nothing.
    monkeypatch.setattr(device_module, "FOREST_SECONDS", 0.3)
    for _ in range(2):
        with pytest.raises(ReadFailed, match="sent no screen"):
            device.read()
    with pytest.raises(DeviceError, match=r"forwarder .* has stopped") as fault:
        device.read()
    assert not isinstance(fault.value, ReadFailed)


def test_airplane_mode_is_turned_off_as_androidworld_does(world, monkeypatch):
    emulator, _, device = world
    emulator.phone.secure_settings["airplane_mode_on"] = "1"
    with monkeypatch.context() as patch, pytest.raises(ReadFailed):
        patch.setattr(device_module, "FOREST_SECONDS", 0.3)
        device.read()
    assert device.read().windows


def test_reads_leave_the_evaluators_the_latest_forest_and_pile_none_up(world):
    emulator, env, device = world
    for package in CONTACTS, NOTES:
        send(device, "open_app", app=package)
        device.read()
    emulator.forwarding = False
    assert len(env.controller.accumulate_new_extras()["accessibility_tree"]) <= 2
    apps = {element.package_name for element in env.controller.get_ui_elements()}
    assert NOTES in apps and CONTACTS not in apps


@pytest.mark.parametrize("fault", ["reply_lost", "action_lost"])
def test_a_failed_tap_is_not_sent_again(world, fault):
    emulator, _, device = world
    emulator.phone.fail(fault)
    assert send(device, "tap", "Notes").status == "unknown"
    assert emulator.phone.actions == (fault == "reply_lost")
    assert emulator.stock_calls == []


@pytest.mark.parametrize("tells_focus", [True, False])
def test_typing_replaces_the_value_and_presses_no_enter(world, tells_focus):
    emulator, _, device = world
    emulator.tells_focus = tells_focus
    new_note(device)
    for text in "first", """a*b? ~ {c,d} $(id) `x` 'q' "w" 50%s; \\ &""", "":
        assert send(device, "type", "Title", text=text).status == "verified"
        assert find(device, "Title").text == text
    assert "ENTER" not in keys(emulator)


def test_line_breaks_are_typed_without_a_plain_enter(world):
    emulator, _, device = world
    new_note(device)
    assert send(device, "type", "Note", text="one\n\ntwo words\n").status == "verified"
    assert find(device, "Note").text == "one\n\ntwo words\n" and "ENTER" not in keys(emulator)


def test_a_lost_key_is_reported(world):
    emulator, _, device = world
    new_note(device)
    emulator.phone.fail("key_dropped")
    assert send(device, "type", "Title", text="Errands").status == "mismatch"


def test_what_cannot_be_done_in_one_gesture_is_refused_with_the_phone_untouched(world):
    emulator, _, device = world
    new_note(device)
    before = emulator.phone.actions
    for text in "café", "你好", "a\tb", "x" * 501:
        with pytest.raises(NotSent, match="only ASCII"):
            send(device, "type", "Title", text=text)
    with pytest.raises(NotSent, match="No app is called"):
        send(device, "open_app", text="Scanner")
    assert emulator.phone.actions == before


def test_the_date_is_the_one_that_a_task_sets(world):
    from android_world.env import device_constants
    from android_world.utils import datetime_utils

    _, env, device = world
    datetime_utils.set_datetime(env.controller, device_constants.DT)
    assert device.now().date() == date(2023, 10, 15)


def test_a_screenshot_lies_as_the_tree_does(world):
    emulator, _, device = world
    for size in (1080, 2400), (2400, 1080):
        assert nodes(screen := device.read())
        assert screen.size == device.screenshot().image().size == size
        emulator.phone.interrupt("rotate")


def test_each_app_name_that_a_task_declares_opens_that_app():
    from android_world import registry, suite_utils
    from android_world.env import adb_utils

    suite = suite_utils.create_suite(registry.TaskRegistry().get_registry("android_world"), seed=30)
    declared = {name for [task] in suite.values() for name in task.app_names if name}
    package_of = {name: adb_utils.get_adb_activity(name).partition("/")[0] for name in declared}
    preinstalled = {
        "com.google.android.calendar", "com.google.android.apps.messaging", "com.google.android.apps.photos",
        "com.google.android.googlequicksearchbox", "com.example.androidworld",
    }  # fmt: skip
    apps = name_apps({*package_of.values(), *preinstalled}, WorldDevice.app_names)
    assert len(declared) > 20
    assert {name: packages_named(name, apps) for name in declared} == {n: [p] for n, p in package_of.items()}
