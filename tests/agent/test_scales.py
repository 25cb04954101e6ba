"""Android's wheels, bars and pickers, with the app's own state as the judge. Pages are in tests/cases."""

import time as clock
from datetime import date, time

import pytest

import taploop
from taploop.core.budget import Budget
from taploop.devices.android import open_practice
from tests.rig.android import Phone
from tests.rig.still import CHOOSER

ROUTES = pytest.mark.parametrize("route", ["server", "shell"])


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    """The phone answers at once, so a pause between two reads only moves the clock on."""
    real, skipped = clock.monotonic, []
    monkeypatch.setattr(clock, "monotonic", lambda: real() + sum(skipped))
    monkeypatch.setattr(Budget, "pause", lambda _, seconds: skipped.append(max(seconds, 0.1)))


def attempt(route, *steps):
    """The result, what has changed in the app, and the phone."""
    before = dict((phone := Phone()).planner)
    with (
        open_practice(phone, server=route == "server") as device,
        taploop.connect(device, chooser=CHOOSER) as agent,
    ):
        result = agent.do("Open the Planner app", *steps)
    return result, {key: value for key, value in phone.planner.items() if value != before[key]}, phone


@ROUTES
@pytest.mark.parametrize(
    ("step", "changes"),
    [
        ("Set Guests to 14", {"guests": 14}),
        ({"set": "Nights", "to": "30"}, {"nights": 30}),
        ("Set Radius to 65 km", {"radius": 65}),
        ("Set Radius to 10", {"radius": 10}),
        ("Set Radius to 25 km", {}),
        ("Set Start time to 4:37 PM", {"start_time": time(16, 37)}),
        ("Set Start time to 00:01", {"start_time": time(0, 1)}),
        ("Set Reminder time to 12:05 AM", {"reminder_time": time(0, 5)}),
        ("Set Reminder time to 19:45", {"reminder_time": time(19, 45)}),
        ("Set Due date to 31 May 2026", {"due_date": date(2026, 5, 31)}),
        ("Set Due date to 2012-02-29", {"due_date": date(2012, 2, 29)}),
        ("Set Birthday to January 31, 1985", {"birthday": date(1985, 1, 31)}),
    ],
)
def test_a_value_is_set_and_no_other(route, step, changes):
    result, changed, _ = attempt(route, step)
    assert (result.status, changed) == ("done", changes), result.reason


@pytest.mark.parametrize(
    "step",
    [
        "Set Guests to 25",
        "Set Radius to 62 km",
        "Set Radius to 500 km",
        "Set Radius to 20 minutes",
        "Set Rating to 7",
        "Set Due date to 3/4/2027",
        "Set Birthday to 7:30",
    ],
)
def test_a_value_that_it_cannot_take_leaves_it_as_it_was(step):
    result, changed, phone = attempt("server", step)
    assert (result.status, changed) == ("blocked", {}), result.reason
    assert "CANCEL" not in phone.texts()


def test_the_date_is_the_one_calendar_that_is_open():
    result, changed, _ = attempt("server", "Tap Due date", "Set the date to 2 April 2026", "Tap OK")
    assert (result.status, changed) == ("done", {"due_date": date(2026, 4, 2)}), result.reason


def test_stars_are_counted_and_not_the_trees_steps():
    result, changed, _ = attempt("server", "Set Rating to 4", "Set Rating to 1.5")
    assert (result.status, changed) == ("done", {"rating": 1.5}), result.reason
