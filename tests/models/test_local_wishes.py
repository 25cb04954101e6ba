"""Steps that ask for more than one tap: `done` must agree with what the phone really holds."""

import pytest

import taploop
from taploop.agent.evidence import evidence
from taploop.core.actions import ActionRecord
from taploop.core.goals import Goal
from taploop.practice import PracticePhone
from taploop.screen.see import see
from tests.models.test_local_chooser import CHOOSER, ask, buttons, play
from tests.screen.build import button, icon, node, pick, row, screen, text, view

CHAT = ["Open Contacts", "Tap Ann Lee", "Tap Message"]
DRAFT = ["Open Notes", "New note", "Type Plan into Title"]


def do(*steps):
    practice = PracticePhone()
    with taploop.connect(practice, chooser=CHOOSER, approve=lambda _: True) as phone:
        return phone.do(*steps), practice


def titles(practice):
    return [note.title for note in practice.notes]


@pytest.mark.parametrize("step", ['Type "hi" and send', 'write "hi" then send the message', 'Send "hi"'])
def test_a_message_that_is_done_was_sent(step):
    result, practice = do(*CHAT, step)
    assert (result.status, [message.text for message in practice.messages]) == ("done", ["hi"])


@pytest.mark.parametrize(
    ("steps", "left"),
    [
        ([*DRAFT, "Save the note"], ["Shopping", "Trip", "Diary", "Plan"]),
        (["Open Notes", "Delete the Shopping note"], ["Trip", "Diary"]),
        (["Open Notes", "Get rid of the trip note"], ["Shopping", "Diary"]),
        (["Open Notes", "Long press Trip", "Confirm"], ["Shopping", "Diary"]),
    ],
)
def test_a_wish_goes_on_to_its_end(steps, left):
    result, practice = do(*steps)
    assert (result.status, titles(practice)) == ("done", left)


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        (["Open Clock", "Add an alarm at 7:30"], "7:30"),
        (["Open Clock", "Add alarm", "Save the alarm"], "Enter a valid time"),
        (["Open Notes", "Share the Trip note"], "Trip"),
    ],
)
def test_a_wish_that_is_only_begun_is_blocked_and_says_why(steps, why):
    result, practice = do(*steps)
    assert result.status == "blocked" and why in result.reason.removeprefix(steps[-1])
    assert (len(practice.alarms), len(practice.notes)) == (2, 3)


@pytest.mark.parametrize(("app", "wish"), [("Notes", "Delete the Trip note"), ("Contacts", "Delete Ann Lee")])
def test_a_dialog_that_the_next_step_answers_is_left_to_it(app, wish):
    result, practice = do(f"Open {app}", wish, "Tap Cancel")
    assert result.actions[-1].action.control.name == "Cancel"
    assert (len(practice.notes), len(practice.contacts)) == (3, 32)


def test_a_row_is_found_by_its_second_line_and_the_screens_topic():
    result, practice = do("Open Notes", "Open the locked note")
    assert result.status == "done" and "This note is locked" in practice.texts()


def test_a_bare_label_is_one_tap_and_its_dialog_is_left_open():
    where = screen(row(400, "Rent", icon((900, 440, 1040, 560), description="Delete")))
    asking = question()
    tapped = [ActionRecord(pick(see(where), "Tap Delete"), change="dialog opened")]
    assert ask("Delete Rent", asking.screen, tapped).candidate.control.name == "OK"
    assert ask("Delete", asking.screen, tapped).candidate is None
    assert evidence(Goal("Delete"), tapped, asking) is None
    checked_next = Goal("Delete Rent", then=('"Are you sure?" is shown',))
    assert ask(checked_next, asking.screen, tapped).verdict == "done"


def question(*options):
    parts = (*dialog_parts(), *options)
    return view(node("FrameLayout", (100, 900, 980, 1400), *parts, resource_id="android:id/parentPanel"))


def dialog_parts():
    yield text("Are you sure?", (140, 940, 940, 1040))
    yield button("Cancel", (140, 1200, 500, 1360))
    yield button("OK", (560, 1200, 940, 1360))


def test_the_verb_is_looked_for_in_the_overflow_menu_of_what_was_opened():
    opened = [ActionRecord(pick(see(buttons("Trip")), "Tap Trip"))]
    page = screen(icon((940, 80, 1080, 220), description="More options"))
    opened.append(ActionRecord(ask("Archive Trip", page, opened).candidate))
    assert ask("Archive Trip", buttons("Archive", "Delete"), opened).candidate.control.name == "Archive"
    assert ask("Archive Trip", buttons("Archive all", "Delete"), opened).verdict == "blocked"


def test_a_wish_picks_the_option_that_it_names_and_confirms_the_list():
    def listing(chosen):
        radios = [
            node("RadioButton", (140, top, 940, top + 80), text=name, checkable=True, checked=name == chosen)
            for name, top in (("Name", 1040), ("Size", 1120))
        ]
        return question(*radios)

    steps = [ActionRecord(pick(see(buttons("Sort")), "Tap Sort"), change="dialog opened")]
    for chosen, next_tap in (("Name", "Size"), ("Size", "OK")):
        assert evidence(Goal("sort by size"), steps, listing(chosen)) is None
        steps.append(ActionRecord(ask("sort by size", listing(chosen).screen, steps).candidate))
        assert steps[-1].action.control.name == next_tap
    assert evidence(Goal("sort by size"), steps, see(buttons("Sort")))


def test_a_switch_is_followed_behind_the_row_that_mentions_it():
    result, practice = do("Open Settings", "Turn on dark theme")
    assert (result.status, practice.settings["dark_theme"]) == ("done", True)


def test_an_error_that_a_wish_brings_up_is_no_success_unless_it_is_expected():
    sent = [ActionRecord(pick(see(buttons("Submit")), "Tap Submit"))]
    after = view(text("Error: the name is missing", (40, 600, 1040, 700)))
    assert evidence(Goal("Submit the form"), sent, after) is None
    assert evidence(Goal("Submit the form", then=("an error is shown",)), sent, after)


def picker(*options):
    return screen(
        node("Spinner", (40, 300, 1040, 440), description="Size", text="S", clickable=True, options=options)
    )


@pytest.mark.parametrize("others", [("L",), tuple(f"No. {n}" for n in range(20))], ids=["short", "long"])
@pytest.mark.parametrize("step", ["Select M in Size", "choose size m", "Set size to m", "Select M"])
def test_an_option_is_set_however_the_step_names_it(step, others):
    actions, choice = play(step, picker("S", "M", *others))
    assert ([(action.kind, action.text) for action in actions], choice.verdict) == ([("set", "M")], "done")


def test_an_option_that_the_picker_lacks_is_refused():
    actions, choice = play("Select XXL in Size", picker("S", "M"))
    assert (actions, choice.verdict) == ([], "blocked")
