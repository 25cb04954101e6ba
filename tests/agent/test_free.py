"""Steps that ask for more than one tap: `done` must agree with what the phone really holds."""

import pytest

import taploop
from taploop.practice import PracticePhone
from tests.agent.test_perform import buttons
from tests.rig.still import CHOOSER, goal_of, play
from tests.screen.build import button, icon, node, row, screen, text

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
def test_a_free_goal_goes_on_to_its_end(steps, left):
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
def test_a_free_goal_that_is_only_begun_is_blocked_and_says_why(steps, why):
    result, practice = do(*steps)
    assert result.status == "blocked" and why in result.reason.removeprefix(steps[-1])
    assert (len(practice.alarms), len(practice.notes)) == (2, 3)


@pytest.mark.parametrize(("app", "goal"), [("Notes", "Delete the Trip note"), ("Contacts", "Delete Ann Lee")])
def test_a_dialog_that_the_next_step_answers_is_left_to_it(app, goal):
    result, practice = do(f"Open {app}", goal, "Tap Cancel")
    assert result.actions[-1].action.control.name == "Cancel"
    assert (len(practice.notes), len(practice.contacts)) == (3, 32)


def test_a_row_is_found_by_its_second_line_and_the_screens_topic():
    result, practice = do("Open Notes", "Open the locked note")
    assert result.status == "done" and "This note is locked" in practice.texts()


def names(actions):
    return [action.control.name for action in actions]


def test_a_bare_label_is_one_tap_and_its_dialog_is_left_open():
    where = screen(row(400, "Rent", icon((900, 440, 1040, 560), description="Delete")))
    screens = where, question(), buttons("Help")
    assert names(play("Delete Rent", *screens)[0]) == ["Delete", "OK"]
    for goal in "Delete", goal_of("Delete Rent", '"Are you sure?" is shown'):
        actions, (why, _) = play(goal, *screens)
        assert (names(actions), why) == (["Delete"], "done")


def question(*options):
    parts = (*dialog_parts(), *options)
    return screen(node("FrameLayout", (100, 900, 980, 1400), *parts, resource_id="android:id/parentPanel"))


def dialog_parts():
    yield text("Are you sure?", (140, 940, 940, 1040))
    yield button("Cancel", (140, 1200, 500, 1360))
    yield button("OK", (560, 1200, 940, 1360))


def test_the_verb_is_looked_for_in_the_overflow_menu_of_what_was_opened():
    opened = buttons("Trip"), screen(icon((940, 80, 1080, 220), description="More options"))
    actions, (why, _) = play("Archive Trip", *opened, buttons("Archive", "Delete"), buttons("Undo"))
    assert (names(actions), why) == (["Trip", "More options", "Archive"], "done")
    actions, (why, _) = play("Archive Trip", *opened, buttons("Archive all", "Delete"))
    assert (names(actions), why) == (["Trip", "More options"], "blocked")


def test_a_free_goal_picks_the_option_that_it_names_and_confirms_the_list():
    def listing(chosen):
        radios = [
            node("RadioButton", (140, top, 940, top + 80), text=name, checkable=True, checked=name == chosen)
            for name, top in (("Name", 1040), ("Size", 1120))
        ]
        return question(*radios)

    actions, (why, _) = play(
        "sort by size", buttons("Sort"), listing("Name"), listing("Size"), buttons("Sort")
    )
    assert (names(actions), why) == (["Sort", "Size", "OK"], "done")


def test_a_switch_is_followed_behind_the_row_that_mentions_it():
    result, practice = do("Open Settings", "Turn on dark theme")
    assert (result.status, practice.settings["dark_theme"]) == ("done", True)


def test_an_error_that_a_free_goal_brings_up_is_no_success_unless_it_is_expected():
    screens = buttons("Submit"), screen(text("Error: the name is missing", (40, 600, 1040, 700)))
    for step in "Submit the form", "Tap Submit":
        assert play(step, *screens)[1] == ("unverified", 'the app answered "Error: the name is missing"')
        assert play(goal_of(step, "an error is shown"), *screens)[1][0] == "done"


def picker(*options):
    return screen(
        node("Spinner", (40, 300, 1040, 440), description="Size", text="S", clickable=True, options=options)
    )


@pytest.mark.parametrize("others", [("L",), tuple(f"No. {n}" for n in range(20))], ids=["short", "long"])
@pytest.mark.parametrize("step", ["Select M in Size", "choose size m", "Set size to m", "Select M"])
def test_an_option_is_set_however_the_step_names_it(step, others):
    actions, (why, _) = play(step, picker("S", "M", *others))
    assert ([(action.kind, action.text) for action in actions], why) == ([("set", "M")], "done")


def test_an_option_that_the_picker_lacks_is_refused():
    actions, (why, _) = play("Select XXL in Size", picker("S", "M"))
    assert (actions, why) == ([], "blocked")
