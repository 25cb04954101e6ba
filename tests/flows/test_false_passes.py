"""Flows that could pass, or act, where they must not. The page is the judge."""

from contextlib import closing
from textwrap import indent

import pytest

from taploop.devices.browser import borrow
from taploop.flows import LazyModels, Suite, load_flow
from taploop.settings import Settings
from taploop.wiring import Models
from tests.flows.rig import write
from tests.rig.still import CHOOSER

LOG = "<script>const events = [], log = (e) => { events.push(e); document.body.append(' ' + e) }</script>"


@pytest.fixture
def run(show, site, tmp_path):
    """Plays steps on a page, and returns whether they passed and what happened to the page."""

    def attempt(html, steps, frozen=False, **variables):
        page.goto(site.add(LOG + html))
        flow = load_flow(write(tmp_path, "timeout: 0.2\nsteps:\n" + indent(steps, "  ")), variables)
        models = LazyModels(Models(Settings.load(), chooser=CHOOSER))
        with closing(borrow(page)) as device:
            outcome = Suite([flow], models, frozen=frozen).play(flow, device)
        return outcome.ok, page.evaluate("events")

    page = (first := show("")).page
    first.close()
    return attempt


def buttons(*names):
    return "".join(f"<p><button onclick=\"log('did {n}')\">{n}</button></p>" for n in names)


def test_a_partial_name_that_stood_beside_the_control_does_not_heal_it(run):
    assert run(buttons("Display", "Display & brightness"), "- Tap Display") == (True, ["did Display"])
    assert run(buttons("Display & brightness"), "- Tap Display") == (False, [])


def test_the_last_of_a_list_is_not_whatever_was_last_before(run):
    assert run(buttons("Ann", "Bo"), "- Tap the last button") == (True, ["did Bo"])
    assert run(buttons("Cy", "Ann", "Bo"), "- Tap the last button", frozen=True) == (True, ["did Bo"])
    assert run(buttons("Ann", "Bo", "Cy"), "- Tap the last button") == (True, ["did Cy"])


def test_a_dead_tap_is_not_made_good_by_the_next_clause(run):
    assert not run("<button>Save</button>" + buttons("Next"), "- Tap Save, then tap Next")[0]


def test_healing_does_not_repeat_a_tap_that_the_replay_has_sent(run, tmp_path):
    taps = "[{action: tap, role: button, name: Add}, {action: tap, role: button, name: Confirm}]"
    write(tmp_path, f"format: 1\nsteps:\n- do: Tap Add\n  actions: {taps}", "flow.replay.yaml")
    assert run(buttons("Add"), "- Tap Add") == (False, ["did Add"])


def test_a_run_step_with_an_empty_recording_does_not_pass(run, tmp_path):
    write(tmp_path, "format: 1\nsteps:\n- run: Empty the basket", "flow.replay.yaml")
    assert run("<p>Milk</p>", "- run: Empty the basket", frozen=True) == (False, [])


def test_a_replayed_run_step_notices_an_error(run, tmp_path):
    goals = "[{goal: Tap Save, actions: [{action: tap, role: button, name: Save}]}]"
    write(tmp_path, f"format: 1\nsteps:\n- run: Keep it\n  goals: {goals}", "flow.replay.yaml")
    page = "<button onclick=\"m.textContent='{}'\">Save</button><p id=m></p>"
    assert run(page.format("Saved"), "- run: Keep it", frozen=True)[0]
    assert not run(page.format("Error: could not save"), "- run: Keep it", frozen=True)[0]


def test_a_variable_in_an_id_is_filled_in(run):
    page = "".join(
        f"<button id=pick_{n.lower()} onclick=\"log('did {n}')\">{n}</button>" for n in ("Ann", "Bo")
    )
    assert run(page, "- Tap ${WHO}", WHO="Ann") == (True, ["did Ann"])
    assert run(page, "- Tap ${WHO}", frozen=True, WHO="Bo") == (True, ["did Bo"])


def test_a_variable_in_a_typed_step_means_what_its_value_does(run):
    page = "<label><input type=checkbox onchange=\"log('flipped')\"> Wi-Fi</label>"
    assert run(page, "- set: Wi-Fi\n  to: ${TO}", TO="on") == (True, ["flipped"])
    assert run(page, "- set: Wi-Fi\n  to: ${TO}", TO="off") == (True, [])


@pytest.mark.parametrize(
    ("step", "passes"),
    [
        ("not_see: “Draft saved”", False),
        ("not_see: ‘Draft saved’", False),
        ("see: “Draft saved”", True),
        ("not_see: Don’t leave", False),
        ("field: “Name”\n  is: Ann", True),
        ("field: Colour\n  is: #fff", False),
    ],
)
def test_a_check_as_a_word_processor_writes_it(run, step, passes):
    page = "<p>Draft saved<p>Don't leave<p><label>Name <input value=Ann></label><label>Colour <input></label>"
    assert run(page, f"- {step}")[0] == passes
