import pytest

from taploop import InputError
from taploop.flows import LazyModels, Suite, load_flow
from taploop.screen.see import see
from tests.appium.apps import ACCOUNT, GROCERIES
from tests.appium.iphone import PASSWORD
from tests.rig.appium import iphone, sent


def test_a_row_is_scrolled_to_and_a_sheet_is_answered():
    with iphone() as (phone, server):
        assert phone.do("Open the Groceries app", "Tap Milk", "Tap Share", "Tap Print")
    assert server.phone.shared == [("Milk", "Print")]


def test_a_row_above_the_view_is_found_and_no_other_fruit_is_taken_for_it():
    with iphone(GROCERIES) as (phone, server):
        assert phone.do("Scroll to Pears", "Tap Apples")
        assert server.phone.page.item == "Apples"


def test_back_is_the_bars_button_else_the_edge_swipe_and_never_another_button():
    with iphone(GROCERIES) as (phone, server):
        assert phone.do("Tap Bread", "Tap Photo", "Go back", "Go back")
        assert server.phone.gestures[2:] == [("edge_swipe", None), ("tap", "Groceries")]
        phone.device.send(next(c for c in phone.look().candidates if c.kind == "back"))
        assert server.phone.items[0] == "Apples" and len(server.phone.items) == 40


def test_a_switch_a_slider_and_a_wheel_are_set():
    with iphone(GROCERIES) as (phone, server):
        steps = "Turn on reminders", "Set Volume to 80%", {"set": "Delivery day", "to": "Friday"}
        assert phone.do("Go to the Options tab", *steps)
    assert server.phone.options == {"reminders": True, "volume": 80, "day": "Friday"}


def test_a_value_that_a_wheel_lacks_is_not_called_done():
    with iphone(GROCERIES) as (phone, server):
        assert not phone.do("Tap Options", {"set": "Delivery day", "to": "Someday"})
    assert server.phone.options["day"] == "Monday"


def test_a_deletion_in_an_alert_needs_approval():
    with iphone(GROCERIES) as (phone, server):
        assert phone.do("Tap Bread")
        result = phone.act(next(c for c in phone.look().candidates if c.label == "Tap Delete"))
    assert result.status == "needs_approval" and "Bread" in result.reason and len(server.phone.items) == 40


def test_typing_replaces_a_value_and_a_button_under_the_keyboard_is_reached(monkeypatch):
    monkeypatch.setenv("PW", PASSWORD)
    with iphone(ACCOUNT, secret=f"PW@{ACCOUNT}") as (phone, server):
        typing = "Type Ann into Name", {"type": "Zoë ☕", "into": "Your name"}, "Type a@b.co into Email"
        assert phone.do(*typing, "Type ${PW} into Password", "Tap Sign in")
        assert (server.phone.fields["name"], server.phone.message) == ("Zoë ☕", "Signed in as a@b.co")
    assert PASSWORD not in server.log


def test_enter_goes_to_the_field_with_the_focus():
    with iphone(ACCOUNT) as (phone, server):
        assert phone.do("Search for oats")
        assert server.phone.message == "No results for oats"


def test_hiding_the_keyboard_submits_nothing():
    with iphone(ACCOUNT) as (phone, server):
        assert phone.do("Type oats into Password", "Hide the keyboard")
        assert (server.phone.focus, server.phone.message) == (None, "")


def test_a_field_that_does_not_take_the_focus_gets_no_text_nor_does_another(monkeypatch):
    monkeypatch.setattr("taploop.devices.mobile.FOCUS_SECONDS", 0)
    with iphone(ACCOUNT) as (phone, server):
        assert phone.do("Tap Email")
        server.phone.focus_on = lambda key: None
        assert not phone.do({"type": "Ann", "into": "Notes"}, max_actions=1)
        assert not any(server.phone.fields.values())


def test_a_focused_page_does_not_pass_for_each_field_on_it(monkeypatch):
    monkeypatch.setattr("taploop.devices.mobile.FOCUS_SECONDS", 0)
    with iphone(ACCOUNT) as (phone, server):
        assert phone.do("Tap Email")
        refer, page = server.wda._refer, {"rect": {"x": 0, "y": 0, "width": 390, "height": 844}}
        server.wda._refer = lambda *found: refer(*found) | page
        assert not phone.do({"type": "Ann", "into": "Notes"}, max_actions=1)
        assert not any(server.phone.fields.values())


def test_a_field_that_goes_stale_as_it_is_cleared_is_not_called_untouched():
    with iphone(ACCOUNT) as (phone, server):
        assert phone.do("Type Ann into Name")
        typing = next(c for c in phone.look(text="Bo").candidates if c.text == "Bo" and c.control.focused)
        server.fail("stale", "/clear", done=True)
        assert phone.device.send(typing).status == "unknown"


def test_a_double_tap_is_xctests_own_and_a_finger_rests_by_moving_on_the_spot():
    with iphone(GROCERIES) as (phone, server):
        phone.do({"drag": "Apples", "to": "Bread"})
        phone.do("Scroll down")
        for request in sent(server, "/actions"):
            *_, last, rest, _ = items = request.body["actions"][0]["actions"]
            assert rest["y"] == last["y"] and "pause" not in [item["type"] for item in items]
        assert len(sent(server, "/actions")) == 2 and phone.do({"double_tap": "Milk"})
        assert server.phone.gestures[-1] == ("double_tap", "Milk")


@pytest.mark.parametrize("text", ["a\nb", "a\ue007"])
def test_text_that_would_press_return_is_refused(text):
    with iphone(ACCOUNT) as (phone, server):
        result = phone.do({"type": text, "into": "Notes"})
    assert "may submit" in result.reason and server.phone.gestures == []


def test_a_secret_is_refused_where_the_log_would_hold_it(monkeypatch):
    monkeypatch.setenv("PW", PASSWORD)
    with iphone(ACCOUNT, masks=False, secret=f"PW@{ACCOUNT}") as (phone, server):
        assert "only Appium 3" in phone.do("Type ${PW} into Password").reason
    assert PASSWORD not in server.log and server.phone.gestures == []


def test_a_simulator_lists_no_apps_so_one_is_opened_by_its_icon():
    with iphone(ACCOUNT, simulator=True) as (phone, server):
        assert phone.do("Open the Groceries app")
        assert server.phone.app == GROCERIES


def test_a_simulator_is_set_up(tmp_path):
    (build := tmp_path / "Groceries.app").mkdir()
    (file := tmp_path / "list.txt").write_text("oats")
    with iphone(simulator=True, app=GROCERIES) as (phone, server):
        real = server.phone
        real.items.clear()
        assert phone.install(build) and phone.install("https://example.test/a.ipa") and phone.clear(GROCERIES)
        assert phone.grant("camera", app=GROCERIES) and phone.deny("photos", app=GROCERIES)
        assert phone.push(file, to=f"@{GROCERIES}:documents/")
        assert phone.launch(GROCERIES, arguments={"demo": True, "user": "Ann Lee"})
        assert phone.open("groceries://item/Milk") and real.page.item == "Milk"
        assert phone.rotate("landscape") and real.landscape
        phone.device.undo_rotation()
        assert not real.landscape and phone.stop(GROCERIES) and GROCERIES not in real.running
    assert real.installed == [str(build), "https://example.test/a.ipa"]
    assert real.permissions == [(GROCERIES, "camera", "yes"), (GROCERIES, "photos", "no")]
    assert real.files == {f"@{GROCERIES}:documents/list.txt": b"oats"}
    [launch] = [r.body for r in server.wda.requests if r.path.endswith("apps/launch")]
    assert launch["arguments"] == ["-demo", "true", "-user", "Ann Lee"]


def test_what_a_real_iphone_cannot_do_is_refused_with_the_drivers_reason():
    with iphone(GROCERIES) as (phone, _):
        for result, why in (
            (phone.clear(GROCERIES), "only supported on simulators"),
            (phone.grant("camera", app=GROCERIES), "only be performed on Simulator"),
            (phone.stop("com.example.misspelt"), "is not installed"),
            (phone.open("unknown://x"), "no application takes it"),
            (phone.do({"press": "Recents"}), "no Recents key"),
        ):
            assert result.status == "blocked" and why in result.reason
        with pytest.raises(InputError, match="not for a phone"):
            phone.reload()


def test_the_drivers_waits_are_off_and_a_tap_or_a_read_is_one_request():
    with iphone(GROCERIES) as (phone, server):
        assert (
            server.wda.settings["waitForIdleTimeout"] == server.wda.settings["animationCoolOffTimeout"] == 0
        )
        del server.wda.requests[:]
        phone.device.send(next(c for c in see(phone.device.read()).candidates if c.label == "Tap Sort"))
        assert [r.path.rpartition("/")[2][:7] for r in server.wda.requests] == ["source?", "actions"]


@pytest.mark.parametrize("step", ["Tap Back", "Tap the back button", "Tap Groceries"])
def test_the_back_button_goes_by_back_and_by_its_label(step):
    with iphone(GROCERIES) as (phone, server):
        assert phone.do("Tap Bread", step) and server.phone.screen == "listing"


def test_a_flow_does_not_run_on_an_app_that_could_not_be_restarted(tmp_path):
    (file := tmp_path / "flow.yaml").write_text(f"app: {GROCERIES}\nsteps: [see: Apples]")
    with iphone(GROCERIES) as (phone, server):
        server.fail("500", "terminateApp")
        flow = load_flow(file, {}, ())
        outcome = Suite([flow], LazyModels(phone.models)).play(flow, phone.device)
    assert not outcome.ok and "could not be restarted" in outcome.reason


def test_an_unchanged_screen_with_a_keyboard_is_the_same_object_until_the_focus_moves():
    with iphone(ACCOUNT) as (phone, server):
        server.phone.focus_on("email")
        first = phone.device.read()
        assert phone.device.read() is first
        server.phone.focus_on("notes")
        assert [node.description for node in phone.device.read().nodes() if node.focused] == ["Notes"]
