import pytest

from taploop.devices.android import open_practice
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.practice import Latency
from taploop.screen.view import Control
from tests.rig.android import CONTACTS, NOTES, SETTINGS, action, find, go, nodes, tap, typing


def keyboards(device):
    return [window for window in device.read().windows if window.kind == "keyboard"]


def test_each_gesture_reaches_its_control(device, phone):
    go(device, NOTES)
    assert tap(device, "Trip", "long_press").status == "sent"
    assert "Delete note?" in phone.texts()
    tap(device, "Cancel")
    tap(device, "Diary")
    device.send(typing(device, "open-sesame"))
    device.send(action("enter"))
    assert "Edit note" in phone.texts()
    device.send(action("back"))
    assert "Shopping" in phone.texts()
    device.send(action("home"))
    assert "launcher" in phone.app
    assert phone.unknown_commands == []


def test_content_moves_as_far_as_the_finger(device, phone):
    go(device, CONTACTS)
    device.send(action("scroll", point=(500, 1800), end=(500, 900)))
    assert phone.system.page.scroll == 900


def test_a_drag_goes_from_its_point_to_its_end(connect, phone):
    assert connect(phone).send(action("drag", point=(500, 1800), end=(200, 900))).status == "sent"
    assert [(gesture.point, gesture.end) for gesture in phone.gestures] == [((500, 1800), (200, 900))]


def test_plain_adb_holds_before_it_drags(phone):
    device, lines = open_practice(phone, server=False), []
    phone.shell = lambda line, _: lines.append(line) or b""
    device.send(action("drag", point=(500, 1800), end=(500, 900)))
    assert lines == ["input draganddrop 500 1800 500 900 900"]


def test_the_input_check_finds_a_refusal_and_changes_nothing(device, phone):
    before = phone.texts()
    device.check_input()
    assert phone.texts() == before
    phone.fail("input_refused")
    with pytest.raises(DeviceError, match="Security settings"):
        device.check_input()


def test_a_slider_is_set_by_a_tap_at_its_value(device, phone):
    go(device, SETTINGS, "Sound & vibration")
    track = next(node.bounds for node in nodes(device.read()) if node.class_name.endswith("SeekBar"))
    quarter = track.left + track.width // 4, track.centre[1]
    device.send(action("set", point=quarter, text="25", control=Control("slider", track)))
    assert phone.settings["media_volume"] == 25


def test_an_action_without_its_point_is_refused(phone):
    with pytest.raises(NotSent):
        open_practice(phone).send(action("tap"))


def test_the_keyboard_is_in_the_screen_over_what_it_covers(device):
    go(device, NOTES, "Shopping")
    assert not keyboards(device)
    device.send(typing(device, "List"))
    assert keyboards(device)[0].root.bounds.holds(find(device, "Save").bounds.centre)


def test_back_is_not_pressed_to_hide_a_keyboard_that_does_not_show(device, phone):
    go(device, NOTES, "Shopping")
    device.send(typing(device, "List"))
    phone.system.show_keyboard(False)  # The last read still shows it.
    phone.gestures.clear()
    with pytest.raises(NotSent, match="no keyboard"):
        device.send(action("hide_keyboard"))
    assert phone.gestures == []


def test_back_is_not_pressed_on_a_keyboard_that_is_sliding_away(phone):
    device = open_practice(phone)
    go(device, NOTES, "Shopping")
    device.send(typing(device, "List"))
    phone.system.latency = Latency(transition=(60, 60))
    phone.system.show_keyboard(False)
    assert keyboards(device)
    with pytest.raises(NotSent):
        device.send(action("hide_keyboard"))


def test_the_tap_after_hiding_the_keyboard_lands(connect, phone, monkeypatch):
    monkeypatch.setattr("taploop.devices.mobile.KEYBOARD_SECONDS", 60)
    device = connect(phone)
    go(device, NOTES, "Shopping")
    device.send(typing(device, "List"))
    save = action("tap", point=find(device, "Save").bounds.centre)
    phone.system.latency = Latency(transition=(0.3, 0.3))
    device.send(action("hide_keyboard"))
    device.send(save)
    assert phone.notes[0].title == "List"


@pytest.mark.parametrize(("fault", "landed"), [("reply_lost", 1), ("action_lost", 0)])
def test_a_lost_reply_is_unknown_and_the_tap_is_never_resent(device, phone, fault, landed):
    phone.fail(fault)
    assert tap(device, "Notes").status == "unknown"
    assert device.read().app == phone.app
    assert len(phone.gestures) == landed


def test_a_tap_that_cannot_reach_the_phone_is_not_sent(device, phone, adb):
    notes = action("tap", point=find(device, "Notes").bounds.centre)
    adb.detach(device.name)
    with pytest.raises(ReadFailed, match="not found"):
        device.read()
    with pytest.raises(NotSent, match="not found" if device.route == "shell" else "has stopped"):
        device.send(notes)
    assert phone.gestures == []


def test_refused_input_ends_the_run_and_names_the_setting(device, phone):
    phone.fail("input_refused", times=None)
    with pytest.raises(DeviceError, match="Security settings") as refusal:
        tap(device, "Notes")
    assert type(refusal.value) is DeviceError
