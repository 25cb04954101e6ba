import pytest

from taploop.core.actions import ActionRecord, Outcome
from taploop.language.steps import read_steps
from taploop.screen.change import Change
from taploop.screen.view import App
from taploop.verify import outcome
from tests.rig.still import ANSWERED
from tests.screen.build import APP, button, field, node, pick, row, rows, switch, text, view


def page(wifi=False, timer="5 seconds", **offer):
    return view(
        field((40, 80, 1040, 180), hint="Name"),
        field((40, 190, 1040, 290), hint="PIN", password=True),
        rows(
            row(300, "Wi-Fi", switch(300, checked=wifi)),
            row(500, "Data saver", switch(500, checked=True)),
            row(700, "Timer", text(timer, (60, 810, 700, 880))),
            row(900, "Hotspot"),
            node("RadioButton", (0, 1100, 1080, 1250), text="Large", checkable=True, clickable=True),
            button("Save", (0, 2150, 1080, 2300)),
        ),
        **offer,
    )


BEFORE = page(texts=("Ada", "Bob"), apps=(App("Clock", "org.clock"), App("Demo", APP)))


def did(label, status="sent", changed=True):
    (action,) = [c for c in BEFORE.candidates if c.label.startswith(label)] or [pick(BEFORE, label)]
    return ActionRecord(action, Outcome(status), ANSWERED if changed else Change())


def evidence(words, sent, after):
    """A text of several steps is done only if each is."""
    proofs = [outcome.evidence(step, sent, after) for step in read_steps(words)]
    return None if None in proofs or outcome.left_undone(read_steps(words)[0], sent, BEFORE) else proofs


@pytest.mark.parametrize(
    ("step", "steps", "after"),
    [
        ("Tap Save", [did("Scroll down"), did("Tap Save")], BEFORE),
        ("Tap Save", [did("Tap Save", "unknown")], BEFORE),
        ("Turn on Wi-Fi", [did("Wi-Fi")], page(wifi=True)),
        ("Turn off Wi-Fi", [], BEFORE),
        ("Type Ada into Name", [did('Type "Ada" into field Name', "verified")], BEFORE),
        ("Type Ada into Name", [did('Type "Ada" into field Name', "reformatted")], BEFORE),
        ("Type Ada into PIN", [did('Type "Ada" into field PIN', "unverifiable")], BEFORE),
        ("Scroll to Hotspot", [], BEFORE),
        ("Save the changes", [did("Tap Save")], BEFORE),
        ("See the hotspot", [did("Tap Hotspot")], BEFORE),
        ("Go back to Hotspot", [did("Go back")], BEFORE),
        ("Scroll down", [did("Scroll down")], BEFORE),
        ("Set the timer to 5 minutes", [did("Tap Timer")], page(timer="5 minutes")),
        ("Set the timer to 60 minutes", [did("Tap Timer")], page(timer="1 hour")),
    ],
)
def test_what_code_can_see_is_evidence(step, steps, after):
    assert evidence(step, steps, after)


@pytest.mark.parametrize(
    ("step", "steps"),
    [
        ("Tap Save", []),
        ("Tap Save", [did("Tap Save", changed=False)]),
        ("Tap Save", [did("Tap Save", "unknown", changed=False)]),
        ("Tap Save", [did("Scroll down"), did("Wait")]),
        ("Tap Save", [did("Go back")]),
        ("Long press Save", [did("Tap Save")]),
        ("Turn on Wi-Fi", [did("Wi-Fi")]),
        ("Turn on Wi-Fi", [did("Data saver")]),
        ("Turn on Hotspot", [did("Tap Hotspot")]),
        ("Select Large", [did("Large")]),
        ("Type Ada into Name", [did("Tap field Name")]),
        ("Type Ada into Name", [did('Type "Ada" into field Name', "mismatch")]),
        ("Type Ada into Name", [did('Type "Ada" into field Name', "unknown", changed=False)]),
        ("Type Ada into Name", [did('Type "Ada" into field Name', "unverifiable")]),
        ("Type Ada into Name", [did('Type "Bob" into field Name', "verified")]),
        ("Enter your name", [did("Tap field Name")]),
        ("Open the Clock app", [did("Open app Clock")]),
        ("Scroll to Zebra", [did("Scroll down")]),
        ("Scroll to the bottom", [did("Scroll down")]),
        ("Scroll down", [did("Scroll down", changed=False)]),
        ("Set the timer to 5 minutes", [did("Tap Timer")]),
        ("Start a timer for 5 minutes", [did("Tap Timer")]),
        ("Archive the hotspot", [did("Tap Hotspot")]),
        ("Polish the hotspot", [did("Tap Hotspot")]),
        ("Save it as Draft 2", [did("Tap Save")]),
        ("Wait for Zebra", [did("Wait")]),
    ],
)
def test_anything_less_is_no_evidence(step, steps):
    assert evidence(step, steps, BEFORE) is None


@pytest.mark.parametrize(
    ("step", "label"),
    [
        ("Use Hotspot to send a file", "Tap Hotspot"),
        ('Save it with the text "Timer"', "Tap Save"),
        ("Scroll down hit Save", "Scroll down"),
    ],
)
def test_a_command_or_a_text_deep_in_the_sentence_needs_its_own_action(step, label):
    assert evidence(step, [did(label)], BEFORE) is None
