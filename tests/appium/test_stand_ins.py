import base64
import io
import json
import re

import pytest
from PIL import Image

from tests.appium.apps import ACCOUNT, GROCERIES
from tests.appium.client import Client, finger
from tests.appium.iphone import IPhone
from tests.appium.real import RealAppium
from tests.appium.uiautomator2 import UiAutomator2
from tests.appium.wire import Unmodelled
from tests.appium.xcuitest import XCUITest

IOS = {"platformName": "iOS", "appium:automationName": "XCUITest"}
ANDROID = {"platformName": "Android", "appium:automationName": "UiAutomator2"}
SENSITIVE = {"X-Appium-Is-Sensitive": "true"}


def started(server, capabilities=IOS):
    client = Client(server.url)
    client.start(capabilities)
    return client


def offer_bad_capabilities(call):
    call("POST", "/session", {"desiredCapabilities": IOS})
    call("POST", "/session", {"capabilities": {"alwaysMatch": IOS, "firstMatch": [{"platformName": "iOS"}]}})
    for more in {"udid": "x"}, {"appium:newCommandTimeout": "long"}, {"appium:automationName": "Other"}:
        call.start(IOS | more)
    call.start({"platformName": "iOS"})
    call.start({"appium:automationName": "XCUITest"})
    call("GET", "source")


def read_and_misuse(call):
    for path in "source", "screenshot", "window/rect", "window/size", "orientation", "appium/settings":
        call("GET", path)
    for path in "timeouts", "alert/text", "wda/screen", "element/gone/rect", "element/gone/attribute/value":
        call("GET", path)
    call("GET", "element/active")
    for path in "actions", "execute/sync", "element", "url", "appium/settings", "keys", "wda/keys":
        call("POST", path, {})
    call("POST", "orientation", {"orientation": "LANDSCAPE"})
    call("POST", "execute/sync", {"script": "return 1", "args": []})
    call("POST", "elements", {"using": "tag name", "value": "a"})
    call("POST", "element", {"using": "accessibility id", "value": "Nothing"})
    call("POST", "actions", {"actions": [{"type": "pointer", "id": "a", "actions": [{"type": "pointerUp"}]}]})
    call("POST", "actions", {"actions": [{"type": "wheel", "id": "a", "actions": [{"type": "scroll"}]}]})
    call("DELETE", "actions")
    for name in "activeAppInfo", "deviceScreenInfo", "isLocked", "isKeyboardShown", "activateApp", "pushFile":
        call.mobile(name)
    call.mobile("activateApp", appId=GROCERIES)
    call.mobile("activateApp", bundleId="com.example.absent")
    call.mobile("clearApp", bundleId=GROCERIES)
    call.mobile("setPermission", bundleId=GROCERIES, access={"camera": "yes"})
    call.mobile("installApp", app="/absent/Some.ipa")
    call.mobile("pushFile", remotePath="folder/", payload="")
    call.mobile("deepLink", url="absent://")
    for service in "camera", "wings":
        call.mobile("resetPermission", service=service)
    for name in "home", "volumeUp", "back":
        call.mobile("pressButton", name=name)
    call.headers = {"X-Idempotency-Key": "once"}
    for _ in range(2):
        call.touch((200, 500))
    call.headers = {}


def shop(call):
    call.mobile("launchApp", bundleId=GROCERIES)
    call.touch((200, 600), (200, 300), hold=0)
    call.mobile("source", excludedAttributes="visible,accessible")
    call.mobile("deepLink", url="groceries://item/Milk")
    delete = call.find("**/XCUIElementTypeButton[`label == 'Delete'`][1]", "-ios class chain")
    for path in "rect", "text", "displayed", "attribute/visible", "attribute/value", "attribute/colour":
        call("GET", f"element/{delete}/{path}")
    for _ in range(2):
        call("POST", "back", {})
    call("POST", f"element/{delete}/click", {})
    call("POST", f"element/{call.find('Options')}/click", {})
    wheel = call.find("XCUIElementTypePickerWheel", "class name")
    slider = call.find("type == 'XCUIElementTypeSlider' AND rect.y == 180", "-ios predicate string")
    for element, text in (wheel, "Saturday"), (slider, "0.8"), (slider, "80"):
        call("POST", f"element/{element}/value", {"text": text})
    for order in "next", "next", "up":
        call.mobile("selectPickerWheelValue", elementId=wheel, order=order, value="Monday")
    call("POST", "orientation", {"orientation": "LANDSCAPE"})
    for name in "queryAppState", "terminateApp", "terminateApp", "queryAppState":
        call.mobile(name, bundleId=GROCERIES)


def type_secrets(call):
    call("POST", "url", {"url": "groceries://"})
    call.mobile("activateApp", bundleId=ACCOUNT)
    call.touch((200, 215))
    call.mobile("hideKeyboard")
    field = call.active()
    call("POST", f"element/{field}/value", {"value": ["a"]})
    call("POST", f"element/{field}/value", {"text": "plain"})
    call.headers = SENSITIVE
    call("POST", "keys", {"value": ["unread\ue003"]})
    for text, reading in ("unread", "rect"), ("bytext", "text"), ("byvalue", "attribute/value"):
        call("POST", f"element/{field}/clear", {})
        call("POST", f"element/{field}/value", {"text": text})
        call("GET", f"element/{field}/{reading}")
    keys = [{"type": way, "value": "Ω"} for way in ("keyDown", "keyUp")]
    call("POST", "actions", {"actions": [{"type": "key", "id": "keys", "actions": keys}]})
    call("POST", f"element/{field}/clear", {})
    call.mobile("deepLink", url="absent://byerror")
    call.headers = {}
    call("POST", f"element/{call.find('Name')}/value", {"text": "Some name"})
    call.mobile("hideKeyboard")
    call("GET", "source")


def leaks(log):
    words = ["plain", '"p","l","a"', "unread", '"u","n"', "bytext", "byvalue", "Ω", "byerror"]
    return [word for word in words if word in log]


def converse(server):
    """The replies, and what reached WebDriverAgent after the session began."""
    call = Client(server.url)
    offer_bad_capabilities(call)
    settings = {"appium:settings[animationCoolOffTimeout]": 0, "appium:settings": {"snapshotMaxDepth": 60}}
    assert call.start(IOS | settings)["capabilities"]["automationName"] == "XCUITest"
    call.replies.pop()
    for part in read_and_misuse, shop, type_secrets:
        part(call)
    call("DELETE", "")
    call("GET", "source")
    paths = [re.sub(r"/session/[^/]+", "", request.path) for request in server.wda.requests]
    bodies = [request.body or None for request in server.wda.requests]
    return call.replies, paths, bodies[2:]


def test_the_stand_in_answers_as_the_real_driver_does():
    with RealAppium() as real, XCUITest() as stand_in:
        (replies, *sent), (own_replies, *own_sent) = converse(real), converse(stand_in)
        different = []
        for (asked, *reply), (_, *own) in zip(replies, own_replies, strict=True):
            if reply[0] != 200 and own[0] == reply[0] and own[1]["error"] == reply[1]["error"]:
                if not reply[1]["message"].startswith(own[1]["message"]):
                    different.append((asked, reply[1]["message"][:300], own[1]["message"]))
            elif reply != own:
                different.append((asked, json.dumps(reply)[:300], json.dumps(own)[:300]))
        assert different == []
        assert own_sent == sent
        assert leaks(stand_in.log) == leaks(real.log)


def test_the_log_hides_only_requests_and_what_is_passed_on():
    with XCUITest() as server:
        converse(server)
    assert leaks(server.log) == ["plain", '"p","l","a"', "byvalue", "Ω", "byerror"]
    assert server.phone.options == {"reminders": False, "volume": 80, "day": "Sunday"}
    assert server.phone.items[0] == "Yogurt", "back on a first page taps the bar's first button, Sort"
    assert ("selectPickerWheelValue", "value") in server.ignored


def test_touches_reach_the_iphones_controls():
    with XCUITest() as server:
        call, phone = started(server), server.phone
        call.touch((50, 100))
        call.touch((300, 110), (200, 110))
        call.touch((350, 110))
        assert phone.items[0] == "Bagels"
        call.touch((200, 700), (200, 260))
        assert "Bagels" not in phone.texts() and "Milk" in phone.texts()
        call.touch((200, 110))
        call.touch((50, 170))
        call("POST", "back", {})
        assert phone.screen == "photo"
        call.touch((2, 400), (330, 400))
        call.touch((50, 270))
        assert phone.texts() == ["Delete Cherries?", "Cancel", "Delete"]
        call.touch((195, 470))
        assert "Cherries" not in phone.items
        call.touch((300, 780))
        call.touch((100, 110))
        call.touch((350, 110))
        assert phone.options["reminders"] is True
        assert Image.open(io.BytesIO(base64.b64decode(call("GET", "screenshot")))).size == (780, 1688)


def test_a_form_shows_placeholders_and_bullets():
    with XCUITest() as server:
        call = started(server, IOS | {"appium:bundleId": ACCOUNT})
        assert 'value="Password" label=""' in call("GET", "source")
        call.touch((200, 265))
        for text in "open-", "sesame":
            call("POST", f"element/{call.active()}/value", {"text": text})
        assert f'value="{"•" * 11}"' in call("GET", "source")
        assert "Sign in" not in server.phone.texts()
        call("POST", f"element/{call.active()}/value", {"text": "\ue007"})
        assert server.phone.message.startswith("Signed in")


def test_a_simulator_allows_what_a_real_device_refuses():
    with XCUITest(IPhone(simulator=True)) as server:
        call = started(server)
        assert call.mobile("clearApp", bundleId=GROCERIES) is True
        assert call.mobile("setPermission", bundleId=GROCERIES, access={"camera": "yes"}) is None
        assert call.mobile("listApps") == call.mobile("pressButton", name="volumeUp") == "unknown error"


def test_faults_logins_and_the_idle_limit():
    with XCUITest(auth=("user", "key"), base_path="/wd/hub") as server:
        call = Client(server.url)
        assert call.start(IOS) == "Authorization required"
        call.headers = {"Authorization": "Basic dXNlcjprZXk="}
        call.start(IOS)
        for fault in "500", "502", "redirect", "drop":
            server.fail(fault, "POST .*/actions")
        for status in 500, 502, 307:
            call.touch((50, 100))
            assert call.replies[-1][1] == status
        with pytest.raises(ConnectionError):
            call("POST", "actions", finger((50, 100)))
        assert server.phone.gestures == [("tap", "Groceries")]
        server.idle(61)
        assert call("GET", "source") == "invalid session id"


def test_an_unmodelled_request_fails_the_test_although_the_driver_hides_it():
    with pytest.raises(Unmodelled, match="LIKE"), XCUITest() as server:
        started(server)("POST", "elements", {"using": "-ios predicate string", "value": "name LIKE 'A*'"})


def test_the_practice_phone_takes_text_through_uiautomator2():
    with UiAutomator2() as server:
        call, phone = started(server, ANDROID), server.phone
        call.mobile("activateApp", appId="com.google.android.contacts")
        call("POST", f"element/{call.find('android.widget.EditText', 'class name')}/click", {})
        assert "inputmethod" not in call("GET", "source")
        call("POST", "appium/settings", {"settings": {"enableMultiWindows": True}})
        assert "inputmethod" in call("GET", "source")
        field = call.active()
        call.headers = SENSITIVE
        for text in "first", "second":
            call("POST", f"element/{field}/value", {"text": text})
        assert call("GET", f"element/{field}/text") == "second", "a field with a hint loses its old text"
        assert "second" in server.logcat and "second" not in server.log
        call.mobile("replaceElementValue", elementId=field, text="é🙂")
        assert 'text="é🙂"' in call("GET", "source")
        assert call.mobile("hideKeyboard") is True and not phone.keyboard_shown
        assert [call.mobile("terminateApp", appId="com.google.android.contacts") for _ in "12"] == [
            True,
            False,
        ]
        assert call("GET", f"element/{field}/text") == "stale element reference"


def test_the_practice_phone_takes_gestures_and_set_up_through_uiautomator2():
    with UiAutomator2() as server:
        call, phone = started(server, ANDROID), server.phone
        call.mobile("startActivity", component="com.android.settings/.Settings", wait=True)
        call.touch((500, 1800), (500, 600))
        call.touch((500, 1200), hold=800)
        call.touch((500, 1200))
        call.mobile("pressKey", keycode=3)
        [one], [other] = finger((400, 900), (200, 900))["actions"], finger((600, 900), (800, 900))["actions"]
        call("POST", "actions", {"actions": [one, other | {"id": "thumb"}]})
        kinds = ["open_app", "swipe", "long_press", "tap", "key", "pinch"]
        assert [gesture.kind for gesture in phone.gestures] == kinds
        del one["actions"][0]["duration"]
        assert call("POST", "actions", {"actions": [one]}) == "invalid argument"
        call("POST", "orientation", {"orientation": "LANDSCAPE"})
        assert call("GET", "window/rect") == {"x": 0, "y": 0, "width": 2400, "height": 1080}
        call.mobile("clearApp", appId="com.example.notes")
        call.mobile("pushFile", remotePath="/sdcard/a.txt", payload="aGk=")
        assert (phone.notes, phone.files["/sdcard/a.txt"]) == ([], b"hi")
        assert re.fullmatch(r"2026-03-10T09:4.:..\+00:00", call.mobile("getDeviceTime"))
        assert call.mobile("shell", command="ls") == "unknown error"
