from dataclasses import replace

import pytest

from tests.appium.uiautomator2 import UiAutomator2
from tests.appium.wire import Refusal
from tests.rig.appium import connect, sent


@pytest.fixture
def android():
    with UiAutomator2() as server:
        with connect(server) as phone:
            yield phone, server
        assert not server.ignored


def test_apps_are_opened_switched_and_typed_into(android):
    phone, server = android
    assert phone.do("Open the Settings app", "Go to the display settings", "Turn on dark theme", "Go back")
    note = "Write a new note", "Type Tea as the title", 'Type "Café ☕" as the title', "Hide the keyboard"
    assert phone.do("Open the Notes app", *note, "Save the note")
    assert server.phone.settings["dark_theme"] is True
    assert "Café ☕" in [each.title for each in server.phone.notes]


def test_each_gesture_is_taken_for_what_it_is(android):
    phone, server = android
    first, second, *_ = server.phone.planner["tasks"]
    rows = {"drag": first, "to": second}, {"swipe": first, "to": "left"}
    assert phone.do("Open Planner", "Tap Tasks", *rows, "Go back")
    assert phone.do("Tap Photo", "Pinch out", "Double-tap the screen")
    assert {"drag", "swipe", "pinch", "double_tap"} <= {each.kind for each in server.phone.gestures}


def test_text_reaches_a_field_that_is_still_moving_inside_a_focused_view(android):
    phone, server = android
    assert phone.do("Open the Notes app", "Write a new note")
    tree, refer = server._tree, server._refer

    def with_focused_windows():
        for window in (root := tree()):
            window.set("focused", "true")
        return root

    server._tree = with_focused_windows
    server._refer = lambda *found: [each | {"rect": each["rect"] | {"y": 0}} for each in refer(*found)]
    assert phone.do("Type Tea as the title", "Hide the keyboard", "Save the note")
    assert "Tea" in [each.title for each in server.phone.notes]


def test_a_value_that_was_typed_but_not_confirmed_is_not_called_unsent(android):
    phone, server = android
    assert phone.do("Open the Notes app", "Write a new note")
    typing = next(c for c in phone.look(text="Tea").candidates if c.text == "Tea")
    server.methods = server.methods | {"pressKey": "a_parameter_that_is_not_given"}
    assert phone.device.send(replace(typing, kind="set")).status == "unknown"


def test_an_app_behind_its_permission_dialog_has_started(android):
    phone, server = android
    mobile = server.mobile
    server.mobile = lambda name, given: 3 if name == "queryAppState" else mobile(name, given)
    assert phone.launch("Notes")


def test_text_for_which_the_driver_would_press_enter_is_refused(android):
    phone, _ = android
    result = phone.do("Open the Notes app", "Write a new note", {"type": "C:\\n", "into": "Title"})
    assert "would press Enter" in result.reason


def test_links_and_arguments_stay_text_in_the_phones_shell(android):
    phone, server = android
    app = next(app.id for app in phone.device.apps() if app.name == "Notes")
    link, words = "notes://x?a=1&b=$(id); 'c", "Ann's `id`"
    assert phone.open(link) and phone.launch(app, arguments={"who": words, "n": 3})
    assert server.intents[0][-2:] == ["-d", link]
    assert server.intents[1][-6:] == ["--es", "who", words, "--ei", "n", "3"]
    before = len(sent(server, "execute/sync"))
    assert not phone.stop("a.b; id") and len(sent(server, "execute/sync")) == before
    assert "unable to resolve" in phone.open("unknown://x").reason


def test_a_phone_is_set_up(android, tmp_path):
    phone, server = android
    app = next(app.id for app in phone.device.apps() if app.name == "Notes")
    (file := tmp_path / "a.apk").write_bytes(b"PK")
    assert phone.install(file) and phone.push(file, to="/sdcard/") and phone.clear(app)
    assert phone.grant("camera", "location", app=app) and phone.deny("camera", app=app)
    assert "asks for no sms" in phone.grant("sms", app=app).reason
    assert phone.launch(app) and server.phone.app == app and phone.stop(app) and server.phone.app != app
    assert "is not installed" in phone.launch("com.example.absent").reason
    assert (server.installed, server.phone.files["/sdcard/a.apk"]) == ([str(file)], b"PK")
    assert [(name.rpartition(".")[2], action) for _, name, action in server.permissions] == [
        ("CAMERA", "grant"), ("ACCESS_FINE_LOCATION", "grant"), ("CAMERA", "revoke"),
    ]  # fmt: skip


def test_a_field_that_refuses_text_does_not_get_a_secret_logged(monkeypatch):
    def refuse(_node, text, replace):
        raise Refusal("invalid element state", f"Cannot set the element to '{text}'.")

    monkeypatch.setenv("PW", "open-sesame")
    with UiAutomator2() as server, connect(server, secret="PW@Notes") as phone:
        server._set_text = refuse
        assert not phone.do("Open the Notes app", "Write a new note", "Type ${PW} into Title")
    assert "Cannot set the element" in server.log and "sesame" not in server.log
