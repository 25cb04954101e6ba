import json
import logging
import signal
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taploop
from taploop import DeviceError, InputError
from taploop.devices.webdriver.capabilities import read_capabilities
from taploop.devices.webdriver.session import Session
from taploop.settings import Settings
from tests.appium.apps import GROCERIES
from tests.appium.wire import Refusal
from tests.appium.xcuitest import XCUITest
from tests.rig.appium import connect, flags, iphone, sent
from tests.rig.mcp import until
from tests.rig.runs import command_line
from tests.test_pytest_plugin import pytest_run

KEY = "k3y/of+the:cloud"
IN_URL = "k3y%2Fof%2Bthe%3Acloud"


@pytest.mark.parametrize("done", [True, False])
@pytest.mark.parametrize("fault", ["drop", "500", "502", "old", "redirect"])
def test_a_tap_whose_answer_is_lost_is_sent_once(fault, done):
    with iphone(GROCERIES) as (phone, server):
        tap = next(c for c in phone.look().candidates if c.label == "Tap Sort")
        server.fail(fault, "POST .*/actions", done=done)
        assert phone.device.send(tap).status == "unknown"
    assert len(sent(server, "/actions")) == 1 and len(server.phone.gestures) == done


def test_a_failed_read_is_tried_again():
    with iphone(GROCERIES) as (phone, server):
        server.fail("502", "GET .*/source")
        assert phone.do("Tap Bread")


def test_a_session_that_has_timed_out_says_so(caplog):
    with iphone(GROCERIES) as (phone, server):
        server.idle(200)
        assert phone.do("Tap Bread")
        server.idle(301)
        assert "has ended" in phone.do("Go back").reason
    assert not caplog.records


def test_a_session_is_ended_if_the_phone_cannot_be_opened():
    with XCUITest() as server, pytest.raises(DeviceError):
        server.fail("500", "appium/settings")
        connect(server)
    assert server.session is None and server.requests[-1].method == "DELETE"


def test_a_session_that_could_not_be_ended_is_reported(caplog):
    with iphone() as (_, server):
        server.fail("502", "DELETE")
    assert "may still be open" in caplog.text


def test_a_session_is_ended_by_a_program_that_forgets_to():
    with XCUITest() as server:
        code = f"import taploop; taploop.connect('appium+{server.url}', capability='platformName=iOS'); 1 / 0"
        assert (
            b"ZeroDivisionError" in subprocess.run([sys.executable, "-c", code], capture_output=True).stderr
        )
    assert server.session is None and server.requests[-1].method == "DELETE"


def test_a_session_is_ended_by_a_command_that_is_stopped_while_it_opens():
    with XCUITest() as server:
        start, go_on = server.start, threading.Event()
        server.start = lambda asked: go_on.wait(60) and start(asked)
        with subprocess.Popen(command_line("look", *flags(server)), stderr=subprocess.PIPE) as process:
            until(lambda: server.requests)
            process.send_signal(signal.SIGTERM)
            assert b"so as to end it" in process.stderr.readline()
            go_on.set()
            assert process.wait(60) == 130
    assert server.session is None and server.requests[-1].method == "DELETE"


def test_a_users_own_session_stays_open_with_its_own_settings():
    client = pytest.importorskip("appium.webdriver")
    from appium.options.ios import XCUITestOptions
    from appium.webdriver.client_config import AppiumClientConfig

    with XCUITest(auth=("ann", KEY), base_path="/wd/hub") as server:
        config = AppiumClientConfig(remote_server_addr=server.url, username="ann", password=KEY)
        options = XCUITestOptions().set_capability("bundleId", GROCERIES)
        driver = client.Remote(options=options, client_config=config)
        driver.update_settings({"animationCoolOffTimeout": 7})
        theirs = dict(server.wda.settings)
        del driver.capabilities["automationName"]  # As a cloud may.
        with taploop.connect(driver) as phone:
            assert phone.do("Tap Bread") and server.wda.settings != theirs
        assert "Aisle" in driver.page_source and theirs.items() <= server.wda.settings.items()
        driver.quit()


def test_a_clouds_keys_reach_no_result_file_or_error(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    token, other = "0123456789abcdef0123", "second-key-in-a-capability"
    with XCUITest(auth=("ann", KEY), base_path=f"/v0/{token}/wd/hub") as server:
        address = f"appium+{server.url}".replace("//", f"//ann:{IN_URL}@")
        pairs = "platformName=iOS", f"bundleId={GROCERIES}", f'cloud:options={{"accessKey": "{other}"}}'

        def echo(*_):
            raise Refusal("unknown error", f"No minutes are left for {KEY}, {other} at {address}")

        with taploop.connect(address, capability=pairs, runs_dir=tmp_path) as phone:
            server.phone.touch = echo
            shown = [phone.do("Tap Bread", max_waits=0).reason, phone.device.name, repr(phone.settings)]
        server.start = echo
        with pytest.raises(DeviceError, match="No minutes are left") as refusal:
            taploop.connect(address, capability=pairs)
        with pytest.raises(DeviceError, match="refused the user name or the key") as wrong:
            taploop.connect(address.replace("ann", "bob"), capability=pairs)
    stored = [path.read_text() for path in tmp_path.rglob("*.jsonl")]
    assert "No minutes are left" in stored[0]
    everything = " ".join(
        [*shown, *stored, str(refusal.value), str(wrong.value), repr(Settings(device=address)), caplog.text]
    )
    assert not [key for key in (KEY, IN_URL, token, other) if key in everything]


@pytest.mark.parametrize(
    "address",
    [
        *("appium://ann:{}@host", "appium+https:/ann:{}@host", "appium+https://ann:{}@host"),
        *("appium+http://h:{}", "https://ann:k3y@127.0.0.1:9/wd/hub", "ann:k3y@127.0.0.1:9"),
    ],
)
def test_a_misspelt_address_is_refused_and_not_echoed(address):
    with pytest.raises(InputError, match="Write an Appium server as") as error:
        taploop.connect(address.format(KEY), capability="platformName=iOS")
    assert "k3y" not in str(error.value)


@given(st.text(min_size=1), st.sampled_from(["ann:{}@", "{}@"]))
def test_no_part_of_a_key_can_pass_for_the_host(key, login):
    try:
        session = Session(f"http://{login.format(key)}127.0.0.1:9/wd/hub", {})
    except InputError:
        return
    session.close()
    assert session.server == "appium+http://127.0.0.1:9"


def test_a_port_that_would_wrap_around_to_another_is_refused():
    with pytest.raises(InputError):
        Session("http://127.0.0.1:65545", {})


def test_a_session_whose_opening_was_not_answered_is_said_to_be_perhaps_open():
    with XCUITest() as server, pytest.raises(DeviceError, match="stays open until it times out"):
        server.fail("drop")
        connect(server)


def test_a_cloud_that_speaks_the_old_protocol_and_forbids_a_command_is_used_and_left():
    def old(value):
        opened = isinstance(value, dict) and "capabilities" in value
        return {"status": 0, "sessionId": server.session, "value": value["capabilities"] if opened else value}

    with XCUITest() as server:
        server.envelope = old
        server.fail("403", "listApps")
        with connect(server) as phone:
            assert phone.launch(GROCERIES) and phone.do("Tap Bread")
    assert server.session is None


def test_a_selenium_grid_is_not_taken_for_appium_3():
    with iphone() as (phone, server):
        server.envelope = lambda _: {
            "value": {"message": "Hub has capacity", "build": {"version": "3.141.59"}}
        }
        assert not phone.device.session.masks_its_log


def test_a_server_that_is_not_running_says_how_to_start_it():
    with pytest.raises(DeviceError, match="start it with `appium`"):
        taploop.connect("appium+http://127.0.0.1:9", capability="platformName=iOS")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_win_over_the_file_however_a_name_is_spelt(tmp_path, encoding):
    saved = {"platformName": "iOS", "appium:udid": "a", "appium:options": {"deviceName": "Zoë's"}}
    (file := tmp_path / "caps.json").write_text(json.dumps(saved, ensure_ascii=False), encoding)
    assert read_capabilities(file, ["udid=b", "platformVersion=17.10", "noReset=true", 'x:y={"a": 1}']) == {
        "platformName": "iOS", "appium:automationName": "XCUITest", "appium:newCommandTimeout": 300,
        "appium:udid": "b", "appium:deviceName": "Zoë's", "appium:platformVersion": "17.10",
        "appium:noReset": True, "x:y": {"a": 1},
    }  # fmt: skip


@pytest.mark.parametrize(
    ("saved", "pairs", "cause"),
    [
        ("{}", [], "platformName=iOS or Android"),
        ("{}", ["platformName"], "NAME=VALUE"),
        ("{}", ["platformName=iOS", "a={b"], "capability a is not JSON"),
        ("{}", ["platformName=Android", "automationName=Espresso"], "XCUITest or UiAutomator2, not Espresso"),
        ('{\n"a": 1,\nb}', [], "line 3"),
        ("[]", [], "one JSON object"),
        (" " * 1_000_001, [], "limit of 1 MB"),
        (None, [], "Cannot read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_wrong_capabilities_are_refused_before_any_request(tmp_path, saved, pairs, cause):
    file = tmp_path / "caps.json"
    if saved:
        file.write_text(saved)
    with pytest.raises(InputError, match=cause):
        taploop.connect("appium+http://127.0.0.1:9", capabilities=file, capability=pairs)


def test_pytest_keeps_one_session_for_all_its_tests_and_ends_it(tmp_path, monkeypatch):
    tests = """
        def test_one(phone):
            assert phone.do("Open the Groceries app")

        def test_two(phone):
            assert phone.do({"tap": "Nothing of the kind"})
    """
    monkeypatch.setenv("TAPLOOP_CAPABILITY", "platformName=iOS")
    with XCUITest(auth=("ann", KEY)) as server:
        monkeypatch.setenv("TAPLOOP_DEVICE", f"appium+{server.url}".replace("//", f"//ann:{IN_URL}@"))
        said = pytest_run(tmp_path, tests, "--showlocals").stdout
    assert "1 failed, 1 passed" in said and "k3y" not in said
    assert len(sent(server, "/session")) == 1 and server.session is None
