"""A hosted chooser may pick anything. Code refuses a control that is not what the step names."""

import pytest

from taploop.ledger import events as e
from tests.rig.dumps import SHOPPING, buttons, rows_touched, showing
from tests.rig.runs import driven, events
from tests.rig.services import blocked, delegate

BOTH = pytest.mark.parametrize("command", ["do", "run"])


def with_chooser_picking(label, command, step, screen):
    """The phone, and how the step ended. The chooser must really have been offered `label`."""

    def jev(request):
        assert request.actions or request.option(label)
        return "DONE" if request.actions else label

    plans = [delegate(step), blocked("No way")]
    with driven(showing(screen), plans, jev, allow="pay") as (phone, practice, models):
        result = phone.do(step) if command == "do" else phone.run("Tidy up")
    assert models.jev.requests
    return practice, events(result, e.HandedBack)[0]


@BOTH
@pytest.mark.parametrize(
    ("step", "other"),
    [
        ("Tap Save", "Don't save"),
        ("tap the save button", "Don't save"),
        ("Save the note", "Don't save"),
        ("Tap Save", "Save draft"),
        ("Tap Follow", "Unfollow"),
        ("Tap Room 12", "Room 21"),
        ("Tap Grandma", "Grandpa"),
    ],
)
def test_a_look_alike_is_vetoed(command, step, other):
    practice, back = with_chooser_picking(other, command, step, buttons(other, "Cancel", "Help"))
    assert (practice.gestures, back.why) == ([], "blocked") and other in back.detail


@BOTH
@pytest.mark.parametrize("step", ["Tap Archive next to Tea", "Archive Tea"])
def test_another_rows_button_does_not_stand_in_for_a_missing_row(command, step):
    practice, back = with_chooser_picking("Archive Milk", command, step, SHOPPING)
    assert (practice.gestures, back.why) == ([], "blocked") and "Milk" in back.detail


@pytest.mark.parametrize("step", ["Tap Archive next to Bread", "Tap the second Archive"])
def test_a_planners_goal_is_not_met_in_another_row(step):
    practice, _ = with_chooser_picking("Archive Milk", "run", step, SHOPPING)
    assert "Milk" not in rows_touched(practice)


def test_the_right_rows_button_is_not_vetoed():
    practice, back = with_chooser_picking("Archive Bread", "run", "Tap Archive next to Bread", SHOPPING)
    assert (rows_touched(practice), back.why) == (["Bread"], "done")


@pytest.mark.parametrize("name", ["Buy Pro for $4.99", "Save for later", "Open in browser"])
def test_a_control_with_the_very_name_is_not_vetoed(name):
    practice, back = with_chooser_picking(name, "run", f"Tap {name}", buttons(name, "Help"))
    assert (len(practice.gestures), back.why) == (1, "done"), back.detail


@BOTH
def test_a_paraphrase_is_not_vetoed(command):
    practice, back = with_chooser_picking("Settings", command, "Tap the gear", buttons("Settings", "Help"))
    assert (len(practice.gestures), back.why) == (1, "done")


def test_a_look_alike_is_vetoed_after_a_free_goals_first_action_too():
    practice = showing(buttons("Close", "Help"), buttons("Don't save", "Cancel"))
    with driven(practice, jev={"Save the note": ["Close", "Don't save"]}) as (phone, _, _):
        result = phone.do("Save the note")
    assert [record.action.label for record in result.actions] == ["Tap Close"] and not result.ok


def test_a_persons_name_is_never_taken_for_a_slip_of_another():
    practice, back = with_chooser_picking(
        "Danielle Ortiz", "do", "Click on the contact named Daniel Ortiz", buttons("Danielle Ortiz", "Help")
    )
    assert (practice.gestures, back.why) == ([], "blocked")
