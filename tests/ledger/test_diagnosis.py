from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.core.usage import ModelCall
from taploop.ledger.diagnosis import suspect, suspect_run
from taploop.ledger.events import Action, Approved, Checked, Failed, Planning, Refused, Sending
from taploop.ledger.timeline import runs_in
from tests.rig.ledgers import EVERY_KIND, PLANS, SCREEN, choice, ended, goal, started, tap
from tests.rig.runs import driven, events
from tests.rig.services import blocked, delegate, finish

WIFI = "Open Wi-Fi"
DONE, BLOCKED = choice("DONE"), choice("BLOCKED")
FINE = goal(WIFI, tap("Tap Wi-Fi"), DONE)
MISSING = goal("Open Hotspot", BLOCKED, back="blocked")
UNSEEN = [Refused(Action("", "tap", "Tap the red dot"), "device", "The grounder cannot find it.")]
STALE = [*choice("Tap Wi-Fi"), Refused(Action("1", "tap", "Tap Wi-Fi", (1, 1)), "stale", "it moved")]
TWICE = tap("Tap Wi-Fi") + tap("Tap Wi-Fi", step=2)
REJECTED = [*tap("Tap Wi-Fi")[:-1], replace(tap("Tap Wi-Fi")[-1], fault='the app answered "No"')]
FORBIDDEN = goal(WIFI, [Refused(Action("1", "tap", "Tap Wi-Fi"), "guard", "another app")], back="refused")
GARBLED, ANSWERED = (ModelCall("planner", "m", 1, 9, 9, error=error) for error in ("not JSON", ""))


def by_code(events):
    """Code gives no probability to what it did not pick."""
    first, *rest = events
    options = tuple((id, label, 1.0 if p > 0.5 else None) for id, label, p in first.options)
    return [replace(first, options=options), *rest]


def offering(label):
    return [replace(BLOCKED[0], options=(("3", label, 0.1), *BLOCKED[0].options))]


def failing(*moves, text=WIFI, back="blocked"):
    return goal(text, *moves, back=back)


RUNS = {
    "no candidate names the target": ("coverage", PLANS, MISSING, ended("blocked")),
    "the grounder finds nothing": (
        "coverage",
        PLANS,
        goal("Tap the dot", UNSEEN, back="blocked"),
        ended("blocked"),
    ),
    "another candidate was picked": (
        "selection",
        goal(WIFI, tap("Tap Sound"), DONE, back="unverified"),
        ended("unverified"),
    ),
    "a fitting candidate was refused": ("selection", goal(WIFI, BLOCKED, back="blocked"), ended("blocked")),
    "the choices went in circles": (
        "selection",
        goal("Find it", TWICE, BLOCKED, back="cycle"),
        ended("blocked"),
    ),
    "the chooser never stopped": ("handoff", goal("Find it", TWICE, back="blocked"), ended("blocked")),
    "the app answered with an error": ("app", goal(WIFI, REJECTED, back="unverified"), ended("unverified")),
    "the planner asked for what is forbidden": ("planner", PLANS, FORBIDDEN, ended("blocked")),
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
    "nobody approved": ("approval", MISSING, ended("needs_approval")),
    "a limit cut good work short": ("budget", PLANS, FINE, ended("out_of_budget")),
    "a limit ended a dead end": ("coverage", PLANS, FINE, MISSING, PLANS, MISSING, ended("out_of_budget")),
}


@pytest.mark.parametrize("name", RUNS)
def test_each_kind_of_failure_gets_its_cause(name):
    cause, *stretches = RUNS[name]
    assert suspect([*started(), *(event for stretch in stretches for event in stretch)]).cause == cause


FALSE = goal("It is on", [Checked("It is on", 1, False)], back="blocked", number=2)
HOLDS = goal("No shows", [Checked("No shows", 1, True)])
NO_BACK = Action("5", "back", "Go back")
LOOK_ALIKES = {
    "a control that the user named is missing": [MISSING],
    "a check is false": [FINE, FALSE],
    "a planner's check is false": [PLANS, FALSE],
    "a check cannot tell": [[Checked("It is sunny", 1, None)]],
    "the planner gave up, perhaps rightly": [PLANS, FINE, PLANS],
    "nothing was begun": [],
    "the control is there, but disabled": [
        PLANS,
        [replace(SCREEN, controls=(("button", "Hotspot", (0, 0, 9, 9)),))],
        MISSING,
    ],
    "code, not a chooser, passed a candidate over": [failing(by_code(BLOCKED))],
    "the candidate has only some of the words": [failing(offering("Tap Save basket"), text="Tap Save cart")],
    "the candidate says the opposite": [failing(offering("Tap Don't save"), text="Tap Save")],
    "a list was opened, and lacked the option": [failing(by_code(tap("Tap Wi-Fi")), by_code(BLOCKED))],
    "code found no evidence": [failing(by_code(tap("Tap Wi-Fi")), by_code(DONE), back="unverified")],
    "the planner expected something else": [PLANS, failing(tap("Tap Wi-Fi"), DONE, back="surprise")],
    "the last pick was vetoed": [failing(choice("Tap Sound"), text="Find it")],
    "code went in circles": [failing(by_code(tap("Tap Wi-Fi")), by_code(BLOCKED), back="cycle")],
    "the screen came to rest in the end": [failing(STALE * 4, tap("Tap Wi-Fi"), by_code(BLOCKED))],
    "a reply was lost, but the screen answered": [
        failing(tap("Tap Wi-Fi", status="unknown"), by_code(BLOCKED))
    ],
    "a wrong text was typed over": [
        failing(tap("Tap Wi-Fi", status="mismatch"), tap("Tap Wi-Fi", 2, status="verified"), by_code(BLOCKED))
    ],
    "the second tap was answered": [
        failing(tap("Tap Wi-Fi", changed=False), tap("Tap Wi-Fi", 2), by_code(BLOCKED))
    ],
    "the app's error was checked for": [goal(WIFI, REJECTED), HOLDS, MISSING],
    "the app's error was got past": [goal(WIFI, REJECTED), FINE, MISSING],
    "the app's error came a step later": [
        failing(by_code(tap("Tap Wi-Fi")), by_code(DONE), back="unverified"),
        goal(WIFI, REJECTED),
    ],
    "an earlier action was approved": [[Approved("pay", "Tap Buy")], FINE, MISSING],
}


def timed(*stretches):
    """One event a second."""
    [run] = runs_in(enumerate(event for stretch in (started(), *stretches) for event in stretch))
    return run


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_no_cause_is_given_where_the_ledger_shows_none(name):
    assert suspect_run(timed(*LOOK_ALIKES[name], ended("blocked"))) is None


@pytest.mark.parametrize(
    ("cause", "stretches"),
    [
        ("environment", [PLANS, [GARBLED, ANSWERED], ended("error", "ServiceError")]),
        (
            "environment",
            [failing([Sending(1, NO_BACK, 1, 2, 0), Refused(NO_BACK, "device", "No")], back="refused")],
        ),
        ("approval", [FORBIDDEN]),
        ("budget", [failing(tap("Tap Wi-Fi"), DONE, back="unverified"), FINE, ended("out_of_budget")]),
        ("unknown", [FINE, ended("error", "InputError")]),
        ("unknown", [FINE, ended("error", "Cancelled")]),
        ("unknown", [PLANS, FINE, FALSE]),
    ],
)
def test_a_failure_that_only_looks_like_another_keeps_its_own_cause(cause, stretches):
    assert suspect([*started(), *ended("blocked"), *(e for part in stretches for e in part)]).cause == cause


@pytest.mark.parametrize(
    ("log", "blamed"),
    [
        ([(2, "crash", "TypeError")], True),
        ([(60, "crash", "RangeError"), (2, "crash", "TypeError")], True),
        ([(60, "crash", "TypeError")], False),
        ([(60, "crash", "TypeError"), (2, "crash", "TypeError")], False),
        ([(2, "error", "analytics is off"), (2, "request", "GET /favicon.ico (404)")], False),
    ],
)
def test_the_app_is_blamed_only_for_a_new_exception_after_the_last_action(log, blamed):
    found = suspect_run(timed(FINE, FALSE, [Failed(1, tuple(log))], ended("blocked")))
    assert (found and found.cause) == ("app" if blamed else None)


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
