"""The typed spelling, through `phone.do` and MCP's `do`; results; and `taploop.judge`."""

from typing import get_args

import pytest

import taploop
from taploop.core.result import Status
from taploop.practice import PracticePhone
from tests.models.values import form
from tests.rig.dumps import SHOPPING, buttons, rows_touched, showing
from tests.rig.mcp import serving
from tests.rig.runs import driven, touched

BREAD = [
    {"text": "Archive", "in": "Bread"},
    {"text": "Archive", "nth": 2},
    {"text": "Archive", "nth": -2},
    {"role": "button", "in": "Bread"},
    {"id": "b500"},
]
"""Each names the button of the second of three rows."""
TOUR = [
    {"tap": "Settings"},
    {"tap": {"text": "Display"}},
    {"set": "Dark theme", "to": "on"},
    {"set": "Screen timeout", "to": "10 minutes"},
    {"press": "Home"},
    "Tap Notes",
    {"tap": "New note"},
    {"type": "Ann, then tap Save", "into": "Title"},
    {"press": "Back"},
    {"tap": "Save"},
    {"long_press": "Shopping"},
]
WRONG = [
    ({}, "exactly one"),
    ({"tapp": "Clock"}, "tapp"),
    ({"tap": "Clock", "press": "Back"}, "exactly one"),
    ({"tap": "Clock", "into": "Name"}, "into"),
    ({"tap": " "}, "text, id or role"),
    ({"tap": ["Clock"]}, "tap"),
    ({"tap": {"in": "Apps"}}, "text, id or role"),
    ({"tap": {"text": "Clock", "near": "Notes"}}, "near"),
    ({"tap": {"text": "Clock", "role": "gizmo"}}, "role"),
    ({"tap": {"text": "Clock", "nth": "second"}}, "nth"),
    ({"set": "City"}, "needs `to`"),
    ({"type": "${PIN}", "into": "Name"}, "secret"),
]


def assert_toured(practice):
    assert (practice.settings["dark_theme"], practice.settings["screen_timeout"]) == (True, "10 minutes")
    assert practice.notes[-1].title == "Ann, then tap Save"
    assert (practice.gestures[-1].kind, touched(practice)[-1]) == ("long_press", "Shopping")


def test_typed_steps_need_no_model():
    with driven() as (phone, practice, models):
        result = phone.do(*TOUR)
    assert result.ok and not models.jev.requests, result.reason
    assert_toured(practice)


@pytest.mark.parametrize("target", BREAD, ids=str)
def test_a_typed_target_tells_twins_apart(target):
    with driven(showing(SHOPPING)) as (phone, practice, _):
        assert phone.do({"tap": target}).ok
    assert rows_touched(practice) == ["Bread"]


@pytest.mark.parametrize(("step", "named"), WRONG, ids=str)
def test_a_wrong_typed_step_stops_even_the_steps_before_it(step, named):
    with driven() as (phone, practice, _), pytest.raises(taploop.InputError, match=named):
        phone.do("Tap Settings", step)
    assert not practice.gestures


@pytest.mark.parametrize("name", ["Don't save", "Save changes", "Save draft", "Saved", "Keep"])
def test_a_typed_tap_takes_only_its_very_name(name):
    with driven(showing(buttons(name, "Cancel")), jev=lambda _: name) as (phone, practice, models):
        result = phone.do({"tap": "Save"})
    assert (result.status, practice.gestures, models.jev.requests) == ("blocked", [], [])


@pytest.mark.parametrize(
    "target",
    [
        "Archive",
        {"text": "Archive", "in": "Tea"},
        {"text": "Archive", "nth": 4},
        {"text": "Archive", "role": "switch", "in": "Milk"},
        {"id": "b50"},
    ],
    ids=str,
)
def test_a_typed_tap_takes_no_twin_that_it_does_not_name(target):
    with driven(showing(SHOPPING), jev=lambda _: "Archive Milk") as (phone, practice, _):
        assert phone.do({"tap": target}).status == "blocked"
    assert not practice.gestures


def test_mcp_takes_the_same_spelling(adb):
    serial = adb.attach(practice := PracticePhone())
    with serving(adb) as agent:
        for step, named in WRONG:
            assert named in agent.error("do", steps=["Tap Settings", step], device=serial)
        assert agent.call("do", steps=[{"tap": "Setting"}]).startswith("blocked:")
        assert not practice.gestures
        assert agent.call("do", steps=TOUR).startswith("done:")
        assert_toured(practice)
        for target in BREAD:
            serial = adb.attach(practice := showing(SHOPPING))
            assert agent.call("do", steps={"tap": target}, device=serial).startswith("done:")
            assert rows_touched(practice) == ["Bread"]


def test_a_result_is_true_only_when_it_is_done():
    assert [status for status in get_args(Status) if taploop.Result(status)] == ["done"]
    with driven() as (phone, _, _):
        assert not phone.do({"tap": "Teleport"})
        assert phone.do({"tap": "Settings"})


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        ("Dark theme is on", True),
        ("Dark theme is off", False),
        ('"Screen timeout" is shown', True),
        ('"Screen timeout" is not shown', False),
        ("It is raining in Paris", None),
    ],
)
def test_judge_gives_a_verdict_on_a_view_with_its_evidence(statement, holds):
    with driven() as (phone, _, _):
        assert phone.do("Tap Settings", "Tap Display", "Turn on dark theme")
        view = phone.look()
    verdict = taploop.judge(statement, view)
    assert (verdict.holds, bool(verdict), bool(verdict.evidence)) == (holds, holds is True, holds is not None)


def test_judge_does_not_call_absent_what_may_be_further_down():
    with driven() as (phone, _, _):
        assert phone.do("Tap Settings")
        view = phone.look()
        assert phone.check('"About phone" is shown')
    assert taploop.judge('"About phone" is not shown', view).holds is None


def test_judge_cannot_tell_an_absence_where_the_device_knows_of_more():
    assert taploop.judge('"Row 9000" is not shown', form()).holds is None


def test_judge_refuses_an_empty_statement():
    with driven() as (phone, _, _), pytest.raises(taploop.InputError, match="empty"):
        taploop.judge(" ", phone.look())
