from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.core.usage import ModelCall
from taploop.ledger.diagnosis import suspect
from taploop.ledger.events import Action, Checked, Planning, Refused
from tests.rig.ledgers import EVERY_KIND, PLANS, choice, ended, goal, started, tap
from tests.rig.runs import driven, events
from tests.rig.services import blocked, delegate, finish

WIFI = "Open Wi-Fi"
DONE, BLOCKED = choice("DONE"), choice("BLOCKED")
FINE = goal(WIFI, tap("Tap Wi-Fi"), DONE)
MISSING = goal("Open Hotspot", BLOCKED, back="blocked")
UNSEEN = [Refused(Action("", "tap", "Tap the red dot"), "device", "The grounder cannot find it.")]
STALE = [*choice("Tap Wi-Fi"), Refused(Action("1", "tap", "Tap Wi-Fi", (1, 1)), "stale", "it moved")]
TWICE = tap("Tap Wi-Fi") + tap("Tap Wi-Fi", step=2)

RUNS = {
    "no candidate names the target": ("coverage", MISSING, ended("blocked")),
    "the grounder finds nothing": (
        "coverage",
        PLANS,
        goal("Tap the dot", UNSEEN, back="blocked"),
        ended("blocked"),
    ),
    "a check cannot tell": ("coverage", [Checked("It is sunny", 1, None)], ended("unverified")),
    "another candidate was picked": (
        "selection",
        goal(WIFI, tap("Tap Sound"), DONE, back="unverified"),
        ended("unverified"),
    ),
    "a fitting candidate was refused": ("selection", goal(WIFI, BLOCKED, back="blocked"), ended("blocked")),
    "the chooser was torn between candidates": (
        "selection",
        goal(
            "Open the radio", [replace(BLOCKED[0], reason="Not sure which control is meant.")], back="blocked"
        ),
        ended("blocked"),
    ),
    "a wrong guess passed for done": (
        "selection",
        PLANS,
        goal(WIFI, tap("Tap Sound", p=0.5), DONE),
        ended("done"),
    ),
    "DONE came with nothing done": ("handoff", goal(WIFI, DONE, back="unverified"), ended("unverified")),
    "DONE never came": ("handoff", goal(WIFI, TWICE, choice("Tap Wi-Fi"), back="cycle"), ended("blocked")),
    "BLOCKED came for DONE": (
        "handoff",
        goal(WIFI, tap("Tap Wi-Fi"), BLOCKED, back="blocked"),
        ended("blocked"),
    ),
    "DONE was not believed": (
        "handoff",
        PLANS,
        goal(WIFI, tap("Tap Wi-Fi"), choice("DONE", met=0.2)),
        ended("done"),
    ),
    "the planner finished wrongly": ("planner", PLANS, FINE, PLANS, ended("done")),
    "trouble was got past": ("planner", PLANS, MISSING, PLANS, FINE, PLANS, ended("done")),
    "the planner babbled": (
        "planner",
        PLANS,
        [ModelCall("planner", "m", 1, 9, 9, error="not JSON")],
        ended("error", "ServiceError"),
    ),
    "the service was down": (
        "environment",
        PLANS,
        [ModelCall("planner", "m", 1, error="503")],
        ended("error", "ServiceError"),
    ),
    "the device went away": ("environment", MISSING, ended("error", "DeviceError")),
    "the process was killed": ("environment", FINE),
    "a tap was swallowed": (
        "environment",
        goal(WIFI, tap("Tap Wi-Fi", changed=False), DONE, back="unverified"),
        ended("unverified"),
    ),
    "a key was lost": (
        "environment",
        goal(WIFI, tap("Tap Wi-Fi", status="mismatch"), DONE, back="surprise"),
        ended("blocked"),
    ),
    "the screen never held still": ("environment", goal(WIFI, STALE * 4, back="blocked"), ended("blocked")),
    "the app is wrong": (
        "environment",
        FINE,
        ended("done"),
        started(),
        [Checked("Wi-Fi is on", 1, False)],
        ended("done"),
    ),
    "nobody approved": ("approval", MISSING, ended("needs_approval")),
    "a limit cut good work short": ("budget", PLANS, FINE, ended("out_of_budget")),
    "a limit ended a dead end": ("coverage", PLANS, FINE, MISSING, PLANS, MISSING, ended("out_of_budget")),
}


@pytest.mark.parametrize("name", RUNS)
def test_each_kind_of_failure_gets_its_cause(name):
    cause, *stretches = RUNS[name]
    assert suspect([*started(), *(event for stretch in stretches for event in stretch)]).cause == cause


def test_a_selection_names_both_candidates_and_the_goal():
    found = suspect(
        [*started(), *goal(WIFI, tap("Tap Sound"), DONE, back="surprise", number=7), *ended("blocked")]
    )
    assert (found.reason, found.goal) == ("Tap Wi-Fi was on offer, but the chooser picked Tap Sound.", 7)


@given(st.lists(st.sampled_from([*EVERY_KIND, Planning(99)]), max_size=25))
def test_any_events_in_any_order_get_a_suspicion(some):
    assert suspect(some).reason


@pytest.mark.parametrize(
    ("cause", "chat", "jev"),
    [
        ("planner", [blocked("No idea.")], {}),
        ("planner", [finish()], {}),
        ("coverage", [delegate("Tap Teleport"), blocked("It is not there.")], {"Tap Teleport": ["BLOCKED"]}),
        ("selection", [delegate("Tap Notes"), blocked("Stuck.")], {"Tap Notes": ["BLOCKED"]}),
    ],
)
def test_the_loops_own_ledgers_are_understood(cause, chat, jev):
    with driven(chat=chat, jev=jev) as (phone, _, _):
        assert suspect(events(phone.run("Do the thing"))).cause == cause
