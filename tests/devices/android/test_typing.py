import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.devices.android import open_practice
from taploop.devices.fields import Field
from taploop.errors import NotSent
from taploop.practice import Latency, Note
from taploop.screen.tree import Node, Rect, Screen, Window
from taploop.screen.view import Control
from tests.rig.android import CONTACTS, NOTES, Phone, action, find, go, tap, typing

TITLE, BODY = 0, 1


def focused_text(phone):
    return phone.system.page.focus.text


@pytest.fixture
def editor(device):
    go(device, NOTES, "Shopping")
    return device


def test_shell_characters_arrive_as_they_are(editor, phone):
    for text in ['a$b "c" & d\'s', "100%sure", "%s%%s s% %", r"C:\new `id` $(id); * ~ #", "--help"]:
        assert editor.send(typing(editor, text)).status == "verified"
        assert focused_text(phone) == text


def test_empty_text_clears_the_field(editor, phone):
    assert editor.send(typing(editor, "")).status != "mismatch"
    assert focused_text(phone) == ""


@pytest.mark.parametrize("server", [True, False])
@given(data=st.data())
def test_any_text_that_a_route_accepts_arrives_exactly(server, data):
    keys = st.text("%s '\"\\$`;&|<>()*?a-") | st.text(st.characters(min_codepoint=32, max_codepoint=126))
    text = data.draw(st.text(st.characters(categories=["L", "P", "S", "N", "Zs"])) | keys if server else keys)
    phone = Phone()
    with open_practice(phone, server=server) as device:
        go(device, NOTES, "Shopping")
        assert device.send(typing(device, text, BODY)).status in ("verified", "unverifiable")
    assert (focused_text(phone), phone.injections) == (text, [])


def test_the_server_types_every_script_and_line_breaks(connect, phone):
    device = connect(phone)
    go(device, NOTES, "Shopping")
    for text in ["é你好☝", "مرحبا שלום", "one \\ two\nthree"]:
        assert device.send(typing(device, text, BODY)).status == "verified"
        assert focused_text(phone) == text
    assert device.send(typing(device, "hi 😀", BODY)).status == "unverifiable"
    assert focused_text(phone) == "hi 😀"


@pytest.mark.parametrize("text", ["é你好☝", "two\nlines", "x" * 501])
def test_plain_adb_refuses_what_it_cannot_type_before_touching_the_field(phone, text):
    device = open_practice(phone, server=False)
    go(device, NOTES, "Shopping")
    phone.gestures.clear()
    with pytest.raises(NotSent, match="ASCII") as refusal:
        device.send(typing(device, text))
    assert phone.gestures == []
    assert text not in str(refusal.value)


@pytest.mark.parametrize("sdk", ["29", "34"])
def test_no_tail_of_a_long_old_value_remains(device, phone, sdk):
    phone.properties["ro.build.version.sdk"] = sdk
    phone.notes[:] = [Note("Long", "a long line of old words that goes on and on\nand a second one")]
    go(device, NOTES, "Long")
    assert device.send(typing(device, "new", BODY)).status == "verified"
    assert focused_text(phone) == "new"


def test_a_dropped_key_is_caught_and_nothing_is_retyped(editor, phone):
    phone.fail("key_dropped")
    assert editor.send(typing(editor, "France")).status == "mismatch"
    assert len(phone.sent("text")) == 1


def test_a_field_that_formats_its_value_reads_back_as_reformatted(device):
    go(device, CONTACTS, "Create contact")
    assert device.send(typing(device, "2025550143", 2)).status == "reformatted"


def test_text_that_equals_the_hint_is_no_mismatch(connect, phone):
    device = connect(phone)
    go(device, NOTES, "New note")
    assert device.send(typing(device, "Title")).status == "unverifiable"


def test_a_password_is_typed_and_appears_in_no_outcome_or_log(device, phone, caplog):
    caplog.set_level(logging.DEBUG)
    go(device, NOTES, "Diary")
    outcome = device.send(typing(device, "open-sesame"))
    assert (outcome.status, focused_text(phone)) == ("unverifiable", "open-sesame")
    phone.fail("reply_lost")
    lost = device.send(typing(device, "open-sesame"))
    assert lost.status == "unknown"
    assert "sesame" not in outcome.detail + lost.detail + caplog.text


def test_text_goes_to_the_chosen_field_while_another_has_the_focus(editor, phone):
    editor.send(typing(editor, "first", TITLE))
    assert editor.send(typing(editor, "second", BODY)).status == "verified"
    assert {"first", "second"} <= set(phone.texts())


def test_focus_that_moved_since_the_last_read_is_taken_back(editor, phone):
    editor.send(typing(editor, "body", BODY))
    body = phone.system.page.focus
    editor.send(typing(editor, "title", TITLE))
    retype = typing(editor, "new title", TITLE)
    phone.system.page.focus = body
    assert editor.send(retype).status == "verified"
    assert {"new title", "body"} <= set(phone.texts())


def test_nothing_is_typed_when_the_tap_brings_up_a_dialog(editor, phone, monkeypatch):
    monkeypatch.setattr("taploop.devices.mobile.FOCUS_SECONDS", 0.1)
    phone.interrupt("popup", after_actions=1)
    outcome = editor.send(typing(editor, "words"))
    assert (outcome.status, phone.sent("text")) == ("mismatch", [])
    assert "nothing was typed" in outcome.detail


def test_a_like_field_of_another_app_that_came_to_the_front_gets_nothing(phone):
    dump = """<hierarchy><node package="%s" class="android.widget.EditText" focused="true"
        bounds="[0,0][900,200]"/></hierarchy>"""
    phone.show((dump % "com.bank").encode())
    device = open_practice(phone)
    secret = typing(device, "hunter2")
    phone.show((dump % "com.chat").encode())
    with pytest.raises(NotSent, match="left the screen"):
        device.send(secret)
    assert phone.gestures == []


def test_typing_waits_for_a_slow_field_to_take_the_focus(monkeypatch):
    monkeypatch.setattr("taploop.devices.mobile.FOCUS_SECONDS", 60)
    phone = Phone()
    device = open_practice(phone)
    go(device, NOTES, "Shopping")
    phone.system.latency = Latency(reaction=(0.1, 0.1))
    assert device.send(typing(device, "late")).status == "verified"


def test_typing_where_no_field_is_touches_nothing(editor, phone):
    phone.gestures.clear()
    with pytest.raises(NotSent, match="no text field"):
        editor.send(action("type", point=find(editor, "Save").bounds.centre, text="words"))
    assert phone.gestures == []


def test_a_focused_field_costs_one_write_and_one_read(connect, phone):
    device = connect(phone)
    go(device, CONTACTS)
    tap(device, "Search contacts")
    search = typing(device, "Ann")
    reads, actions = phone.reads, phone.actions
    assert device.send(search).status == "verified"
    assert (phone.reads - reads, phone.actions - actions) == (1, 1)


def test_a_field_that_refuses_set_text_gets_key_presses(phone):
    answer = phone.rpc
    phone.rpc = lambda method, params: False if method == "setText" else answer(method, params)
    device = open_practice(phone)
    go(device, NOTES, "Shopping")
    assert device.send(typing(device, "keys")).status == "verified"
    assert device.send(typing(device, "你好")).status == "mismatch"
    assert focused_text(phone) == "keys"


def test_a_picker_is_set_through_the_field_inside_it_and_committed_with_enter(phone):
    phone.show(
        b'<hierarchy><node class="android.widget.NumberPicker" package="a.b" bounds="[0,0][300,900]">'
        b'<node class="android.widget.EditText" text="9" bounds="[0,100][300,300]"/></node></hierarchy>'
    )
    picker = Control("picker", Rect(0, 0, 300, 900))
    outcome = open_practice(phone).send(action("set", point=(150, 450), text="30", control=picker))
    assert (outcome.status, focused_text(phone)) == ("verified", "30\n")


def form(*tops, focus=None):
    """Fields with no id, hint or text, as Compose draws them."""
    fields = tuple(Node(Rect(0, top, 900, top + 100), editable=True, focused=top == focus) for top in tops)
    return Screen((900, 2000), (Window(Node(Rect(0, 0, 900, 2000), children=fields), "a.b"),), "a.b")


@pytest.mark.parametrize(
    ("before", "after", "found_at"),
    [
        (form(200, 600, 1000), form(100, 500, 900, focus=900), 900),
        (form(200, 600, 1000), form(100, 500, focus=500), 500),
        (form(200, 600, 1000, focus=200), form(200, 600, 1000, focus=200), None),
        (form(200, 600, 1000, focus=600), form(100, 500, focus=100), None),
    ],
    ids=["shifted", "scrolled", "focus stayed", "scrolled while a twin had the focus"],
)
def test_a_field_counts_as_focused_only_if_no_twin_could_be_meant(before, after, found_at):
    node = Field.aimed_at(action("type", point=(10, 1050)), before).on(after)
    assert (node.bounds.top if node and node.focused else None) == found_at
