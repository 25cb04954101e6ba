"""Each way in, through the stand-in and through the real Appium server with the real XCUITest driver."""

import pytest

from tests.appium.apps import ACCOUNT, GROCERIES
from tests.appium.iphone import PASSWORD, IPhone
from tests.appium.real import RealAppium
from tests.appium.xcuitest import XCUITest
from tests.rig.appium import flags, sent
from tests.rig.forked import command
from tests.rig.mcp import serving
from tests.rig.runs import picks
from tests.rig.services import OpenRouter, delegate, finish, goal

FLOW = f"""
app: {ACCOUNT}
secrets: [PW]
steps:
  - if: {{platform: ios}}
    then: [Type a@b.co into Email]
  - Type ${{PW}} into Password
  - Tap Sign in
  - see: Signed in as a@b.co
"""


@pytest.fixture(scope="module", params=[XCUITest, RealAppium])
def running(request):
    with request.param() as server:
        yield server


@pytest.fixture
def server(running):
    running.phone.__dict__ = IPhone().__dict__
    yield running
    assert running.wda.requests[-1].method == "DELETE"


def test_do(server):
    steps = "Open the Groceries app", "Swipe Bagels left", "Tap Delete", "Tap Options", "Set Volume to 80%"
    done = command("do", *steps, *flags(server))
    assert done.returncode == 0, done.stderr
    assert "Bagels" not in server.phone.items and server.phone.options["volume"] == 80


def test_run(server):
    server.phone.activate(GROCERIES)
    plans = [delegate("Tap Bread", goal("Tap Share", expect="Print")), finish()]
    with OpenRouter(plans, picks()) as models:
        done = command("run", "Show the ways to share Bread", *flags(server), env=models.env())
    assert done.returncode == 0, done.stderr
    assert server.phone.modal[1] == "Share Bread"


def test_a_flow_is_recorded_and_replayed_and_its_secret_is_in_no_log(server, tmp_path):
    (flow := tmp_path / "sign-in.yaml").write_text(FLOW)
    for more in (), ("--frozen",):
        done = command("test", flow, *flags(server), *more, env={"PW": PASSWORD})
        assert done.returncode == 0, done.stdout + done.stderr
    assert "/value" in server.log and PASSWORD not in server.log.replace('","', "")


def test_mcp(server, adb):
    server.phone.activate(GROCERIES)
    with serving(adb, *flags(server)) as agent:
        assert agent.call("devices").startswith("phone: the only device")
        agent.call("look")
        assert "Aisle" in agent.tap("Bread")


def test_mcp_keeps_a_session_through_one_failed_read_and_says_when_it_opens_another(adb):
    with XCUITest() as server, serving(adb, *flags(server)) as agent:
        agent.call("look")
        first, server.faults = server.session, [("502", "source", False)] * 20
        assert "session is kept" in agent.error("look")
        server.faults.clear()
        assert agent.call("look") and server.session == first
        server.idle(301)
        assert "opens a new session" in agent.error("look")
        assert agent.call("look") and server.session not in (None, first)
    assert server.session is None


def test_doctor(server):
    done = command("doctor", *flags(server))
    assert done.returncode == 0 and "so secrets stay out of its log" in " ".join(done.stdout.split())


def test_no_more_sessions_are_opened_than_there_are_flows(tmp_path):
    (flow := tmp_path / "flow.yaml").write_text("steps: [see: Groceries]")
    with XCUITest() as server:
        assert command("test", flow, *flags(server), *flags(server)).returncode == 0
    assert len(sent(server, "/session")) == 1
