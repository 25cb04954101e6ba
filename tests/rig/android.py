"""An Android device on a practice phone, and actions aimed by a control's words."""

import pytest

from taploop.devices.android import open_android
from taploop.practice import INSTANT, PracticePhone
from taploop.screen.view import Candidate

NOTES, CONTACTS, SETTINGS = "com.example.notes", "com.google.android.contacts", "com.android.settings"


class Phone(PracticePhone):
    def __init__(self, **options):
        super().__init__(**{"latency": INSTANT} | options)

    def sent(self, *kinds):
        return [gesture for gesture in self.gestures if not kinds or gesture.kind in kinds]


@pytest.fixture
def phone():
    phone = Phone()
    yield phone
    assert phone.injections == []


@pytest.fixture
def connect(adb, monkeypatch, tmp_path):
    """Opens a phone through the private adb server, and closes it after the test."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    opened = []

    def connect(phone, **options):
        opened.append(open_android(adb.attach(phone), **options))
        return opened[-1]

    yield connect
    for device in opened:
        device.close()


@pytest.fixture(params=["server", "shell"])
def device(request, connect, phone):
    """A device on each route."""
    if request.param == "shell":
        phone.fail("server_cannot_start", times=None)
    device = connect(phone)
    assert device.route == request.param
    return device


def nodes(screen):
    return [node for window in screen.windows if window.kind == "app" for node in window.root.walk()]


def find(device, words):
    return next(node for node in nodes(device.read()) if words in (node.text, node.description, node.hint))


def action(kind, **fields):
    return Candidate("a1", kind, kind, **fields)


def tap(device, words, kind="tap"):
    return device.send(action(kind, point=find(device, words).bounds.centre))


def typing(device, text, place=0):
    """Typing into the field at that place among the screen's fields."""
    fields = [node for node in nodes(device.read()) if node.editable]
    return action("type", point=fields[place].bounds.centre, text=text)


def go(device, package, *taps):
    device.send(action("open_app", app=package))
    for words in taps:
        tap(device, words)
