from dataclasses import asdict, replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from taploop.language.conditions import read_statement
from taploop.language.steps import read_outcome
from taploop.screen.tree import Node, Rect, Screen, Window
from taploop.screen.view import Control, View
from taploop.verify import judge as judging
from taploop.verify import outcome, support
from taploop.verify.judgement import Evidence
from tests.screen import build


def judge(statement, view):
    return judging.judge(read_statement(statement), view)


def evidence_holds(evidence, view):
    return bool(judging.judge(support.conditions_of(evidence), view))


def evidence_for(statement, view):
    return support.evidence_for(read_statement(statement), view)


def contradicted(goal, view):
    return outcome.contradicted(read_outcome(goal), view)


def control(role, name, detail="", **more):
    return Control(role, Rect(0, 0, 0, 0), name, detail, **more)


def screen(*controls, title="", **more):
    """One control a row, under a heading."""
    rows = [replace(c, bounds=Rect(0, 400 + 150 * i, 1000, 470 + 150 * i)) for i, c in enumerate(controls)]
    heading = Control("text" if title else "button", Rect(0, 60, 600, 160), title or "Back")
    return View("", (), (heading, *rows), Screen((1000, 2200), more.pop("windows", ()), **more))


def texts(*lines, **more):
    return screen(*(control("text", line) for line in lines), **more)


SETTINGS = screen(
    control("switch", "Use Wi‑Fi", checked=True),
    control("switch", "Dark theme", "Turns on at 10:00 PM", checked=False),
    control("switch", "Sound and vibration", checked=True),
    control("switch", "Notifications enabled", checked=False),
    control("button", "Bluetooth"),
    control("button", "Data saver", "Off"),
    control("button", "Screen timeout", "After 5 minutes of inactivity"),
    control("slider", "Volume", value="50%"),
    control("button", "Save", enabled=False),
    title="Display",
)
PEOPLE = screen(
    control("button", "Ann", "555"),
    control("button", "Bob", "777"),
    control("button", "Cy", "(555) 010-0100"),
    control("field", "Email", value="a.b@example.com"),
    control("field", "Nickname", value=""),
    control("field", "Password", password=True),
    control("field", "Amount", value="$1,200.00"),
    control("text", "12 results"),
    control("text", "Draft not saved"),
    title="People",
)


def alarm(top, time, label, on):
    own = build.row(
        top, time, build.text(label, (60, top + 110, 700, top + 160)), build.switch(top, checked=on)
    )
    vibrate = build.node(
        "Switch", (60, top + 220, 1040, top + 320), text="Vibrate", checkable=True, checked=on
    )
    return build.group((0, top, 1080, top + 340), own, vibrate)


ALARMS = build.view(
    build.text("Alarms", (40, 80, 600, 180)),
    build.rows(alarm(300, "7:30 AM", "Gym", True), alarm(700, "9:00 PM", "Pills", False), scrollable=False),
)
FIVE_SECONDS = texts("00h 00m 05s", title="Timer")
UNSPACED = texts("网络和互联网", "タイムゾーンを自動的に設定")

CASES = [
    (view, statement, holds)
    for view, true, false, unsure in (
        (
            SETTINGS,
            ["WiFi is on", "the Wi-Fi switch should be turned on.", "Dark theme isn't on", "Dark theme off",
             "Dark theme is disabled", "Data saver is off", "Sound and vibration is on", "Save is disabled",
             "Wi-Fi is on and dark theme is off", "Dark theme and Data saver are off", "Volume is 50 percent",
             "Screen timeout is five minutes", "Screen timeout is 300 seconds", "Volume is at least 50%",
             "Screen timeout is less than an hour", "The Display screen is open",
             "We are on the Display page",
             "there is no error", "Welcome is not shown", 'I do not see "Welcome"', "The keyboard is hidden"],
            ["Dark theme is on", "Dark theme is enabled", "Wi-Fi is not on", "Wi-Fi and Dark theme are on",
             "Screen timeout is 5 seconds", "Volume is more than 50%", "Volume is 5%", "Welcome is shown",
             "The Save button is enabled", "Dark theme is on and Location is on", "An error is displayed"],
            ["Location is on", "Location is off", "Bluetooth is on", "Bluetooth is enabled",
             "Light theme is off",
             "Wi-Fi calling is on", "The Bluetooth screen is open", "Wi-Fi is on and Location is on",
             "Wi-Fi is on or Dark theme is on", "No switch is on", "The login form is not shown",
             "Dark mode is not shown", "It looks nice", "", "is", '""'],
        ),
        (
            PEOPLE,
            ["Ann's number is 555", "Cy's number is 555-010-0100", 'Email is "a.b@example.com"',
             'The Email field contains "example"', "Nickname is empty", "Email is not empty",
             "Amount is $1200",
             "Amount is over 1,000 dollars", "There are at least 3 results", "$1,200 is shown",
             "Draft not saved"],
            ["Bob's number is 555", 'Email is "ab@example.com"', "Email is ab@example.com", "Nickname is Bo",
             "Amount is $120", "Amount is €1,200", "There are 2 results", "There are more than 12 results"],
            ["Cy's number is 555", "Dee's number is 555", "Bob's age is 777", "Password is empty",
             'Password is not "x"', "Email is not valid", "Saved is shown", "There are 12 people"],
        ),
        (
            ALARMS,
            ["The 7:30 AM alarm is on", "The 9 pm alarm is off", "The 7:30 alarm is on", "21:00 is shown",
             "Vibrate for Gym is on"],
            ["7:30 PM is shown", "Vibrate for Pills is on"],
            ["The 7:30 PM alarm is on", "Vibrate is on", "All alarms are on"],
        ),
        (FIVE_SECONDS, ["The timer shows 5 seconds"], ["The timer shows 5 minutes",
             "5 minutes is shown"], []),
        (
            screen(
                control("text", "Theme"),
                control("radio", "Light", checked=False),
                control("radio", "Dark", checked=True),
                control("checkbox", "Show word count", checked=False),
                control("field", "Search", value="Bob"),
                control("button", "Model", "Weights: 490 MB | Tokenizer: 11 MB"),
                control("button", "clip1", "00:07"),
            ),
            ["The theme is Dark", "clip1 is 7 seconds long", "clip2 is not listed"],
            ["Theme is set to Light", "The clip1 file is 7 minutes long"],
            ["Word count is shown", "Bob is listed", "The model is 11 MB", "A call from Ann is not listed"],
        ),
        (texts("1 h 5 min"), ["65 minutes is shown"], ["5 minutes is shown"], []),
        (texts("-5", "1.5", "5:30"), ['"-5" is shown'], ['"5" is shown', '"15" is shown'], []),
        (texts("Wrong password"), ["There is an error"], ["No error is shown"], []),
        (texts("Name is required"), [], [], ["There is no error"]),
        (texts("No results found"), ["There are no results"], [], []),
        (texts("Unwelcome"), [], ["Welcome is shown"], []),
        (texts("Loading", busy=True), [], [], ['"Welcome" is not shown', "There is no error"]),
        (
            UNSPACED,
            ['"互联网" is shown', "屏幕上显示网络", "「タイムゾーン」が表示されている", "没有显示网页"],
            ["蓝牙 is shown"],
            ["设置页面 is not shown"],
        ),
    )
    for holds, statements in ((True, true), (False, false), (None, unsure))
    for statement in statements
]  # fmt: skip


@pytest.mark.parametrize(("view", "statement", "holds"), CASES, ids=[case[1] for case in CASES])
def test_a_verdict_is_given_only_where_the_screen_leaves_no_doubt(view, statement, holds):
    assert judge(statement, view).holds is holds


@pytest.mark.parametrize(("view", "statement"), [case[:2] for case in CASES if case[2]])
def test_evidence_survives_a_yaml_file_and_is_found_again(view, statement):
    saved = yaml.safe_dump([asdict(item) for item in judge(statement, view).evidence])
    assert evidence_holds([Evidence(**item) for item in yaml.safe_load(saved)], view)
    assert contradicted(statement, view) is None


def test_a_switchs_label_says_nothing_of_its_state():
    assert judge("Notifications enabled", SETTINGS).holds is not True
    assert judge("Dark theme is on", texts("Dark theme")).holds is None


def test_the_keyboard_is_a_window_not_a_word():
    view = screen(windows=(Window(Node(Rect(0, 1500, 1000, 2200)), kind="keyboard"),))
    assert judge("The keyboard is open", view).holds


def test_evidence_fails_once_its_own_row_changes():
    evidence = judge("Vibrate for Gym is on", ALARMS).evidence
    swapped = [replace(c, checked=not c.checked) if c.name == "Vibrate" else c for c in ALARMS.controls]
    assert not evidence_holds(evidence, replace(ALARMS, controls=tuple(swapped)))


def test_no_evidence_and_unknown_evidence_never_hold():
    assert not evidence_holds((), SETTINGS)
    assert not evidence_holds([Evidence("Dark theme", "sparkling")], SETTINGS)


def test_a_models_yes_is_recorded_with_the_state_that_it_rested_on():
    assert evidence_for("The dark theme seems unused", SETTINGS) == (Evidence("Dark theme", "off"),)
    assert evidence_for("Wi-Fi looks active", SETTINGS) == (Evidence("Use Wi‑Fi", "on"),)


@pytest.mark.parametrize(
    "statement",
    ["Bluetooth is on", "The Bluetooth screen is open", "It looks nice", "Wi-Fi is on and the cat is asleep",
     "Dark theme is on", "Nothing about Bluetooth is broken", "The screen timeout lasts 9 minutes"],
)  # fmt: skip
def test_words_that_merely_appear_are_no_evidence(statement):
    assert evidence_for(statement, SETTINGS) == ()


@pytest.mark.parametrize(
    ("view", "goal"),
    [
        (FIVE_SECONDS, "Set a timer for 5 minutes"),
        (FIVE_SECONDS, "Start a 5 minute timer"),
        (FIVE_SECONDS, "The timer shows 5 minutes"),
        (texts("0:05", title="Timer"), "Set the timer to five minutes"),
        (SETTINGS, "Turn on dark theme"),
        (SETTINGS, "Open Settings and switch Wi-Fi off."),
        (SETTINGS, "Dark theme is on"),
        (SETTINGS, "Set the screen timeout to 30 seconds"),
        (SETTINGS, "Change the volume from 50% to 80%"),
        (ALARMS, "Set an alarm for 7:30 PM"),
    ],
)
def test_a_wrong_state_number_or_unit_is_vetoed(view, goal):
    assert contradicted(goal, view)


@pytest.mark.parametrize(
    ("view", "goal"),
    [
        (texts("4:57", title="Timer"), "Set a timer for 5 minutes"),
        (screen(control("button", "Timer", "4:57")), "Set the timer to 5 minutes"),
        (screen(control("button", "Sleep", "5:00")), "Set sleep to 5 hours"),
        (screen(control("button", "Timer", "16m 35s")), "Set a timer for 16 minutes and 35 seconds"),
        (texts("Skip 5 seconds", title="Player"), "Set a timer for 5 minutes"),
        (SETTINGS, "Set the volume to 52%"),
        (SETTINGS, "Turn on location"),
        (SETTINGS, "Turn on dark theme, then turn it off"),
        (SETTINGS, "Turn Wi-Fi off and on again"),
        (SETTINGS, "Turn on dark theme. Turn off dark theme."),
        (SETTINGS, "Dark theme is on. Fix that."),
        (SETTINGS, "Do not turn on dark theme"),
        (SETTINGS, "If it is late, turn on dark theme"),
        (SETTINGS, "Is dark theme on?"),
        (SETTINGS, "Check dark theme is on"),
        (SETTINGS, 'Type "Hi. Turn on dark theme. Bye"'),
        (ALARMS, "Delete the 7:30 PM alarm"),
        (ALARMS, "Set an alarm for 6:00 AM"),
        (PEOPLE, "Set the nickname to 5"),
        (PEOPLE, "Create a contact called Ann, and search for 55"),
    ],
)
def test_the_veto_is_silent_where_a_goal_may_have_been_met(view, goal):
    assert contradicted(goal, view) is None


VIEWS = st.sampled_from([SETTINGS, PEOPLE, ALARMS, FIVE_SECONDS, UNSPACED])
PIECES = st.sampled_from(
    ["Set", "is", "are", "not", "on", "off", "and", "shown", "to", "at least", "Volume", "Dark theme",
     "Bob's", "timer", "5", "7:30", "pm", "%", "$", "1,2.3", "1,2.3,4", ".", ",",
     '"', "'", "「", "\ue000", "\ue0007\ue001", "no", "the screen", "minutes", "9" * 400]
)  # fmt: skip


@given(st.lists(PIECES | st.text(max_size=4), max_size=9).map(" ".join), VIEWS)
def test_any_statement_gets_an_answer_and_any_verdict_has_evidence(statement, view):
    verdict = judge(statement, view)
    assert (verdict.holds is None) == (not verdict.evidence)
    contradicted(statement, view)
    evidence = evidence_for(statement, view)
    assert not evidence or evidence_holds(evidence, view)


@given(
    st.integers(1, 500), st.integers(1, 500),
    *[st.sampled_from([("seconds", 1), ("min", 60), ("hours", 3600)])] * 2,
)  # fmt: skip
def test_durations_compare_by_their_length(a, b, unit_a, unit_b):
    view = screen(control("button", "Snooze", f"{b} {unit_b[0]}"))
    stated, shown = a * unit_a[1], b * unit_b[1]
    for words, holds in (("", shown == stated), ("not", shown != stated), ("at least", shown >= stated)):
        assert judge(f"Snooze is {words} {a} {unit_a[0]}", view).holds is holds
