"""Recording and replay, on a practice phone that changes under its flows."""

import pytest

from taploop.practice import INSTANT, PracticePhone, kit
from tests.flows.rig import play, record, replay_text, scripted, tapped, ways, write
from tests.rig.services import Judge, delegate, finish, goal

pytestmark = pytest.mark.usefixtures("skipped_pauses")

DARK = """
    app: Settings
    timeout: 0.2
    steps:
      - do: Open Display
      - do: Turn on dark theme
      - switch: Dark theme
        is: on
"""
# As the first release wrote it. Later ones must go on reading it.
DARK_RECORDING = """
    format: 1
    steps:
    - do: Open Display
      actions:
      - {action: tap, role: button, name: Display}
    - do: Turn on dark theme
      actions:
      - {action: tap, role: switch, name: Dark theme, turns: 'on'}
"""


@pytest.fixture
def dark(tmp_path):
    write(tmp_path, DARK_RECORDING, "flow.replay.yaml")
    return write(tmp_path, DARK)


@pytest.fixture
def phone():
    return PracticePhone()


def flow(folder, app, *steps, heading=""):
    lines = "".join(f"- {step}\n" for step in steps)
    return write(folder, f"app: {app}\ntimeout: 0.2\n{heading}\nsteps:\n{lines}")


def test_a_replay_needs_no_model_and_leaves_its_file_alone(tmp_path, phone):
    first = record(path := write(tmp_path, DARK))
    assert (ways(first), first.rewritten) == (["recorded", "recorded", "checked"], True)
    again = play(path, phone, chooser="jev")  # Which, with no key, cannot even be set up.
    assert (ways(again), again.model_calls, again.rewritten) == (
        ["replayed", "replayed", "checked"],
        0,
        False,
    )
    assert phone.settings["dark_theme"]


def test_moved_controls_are_found_by_scrolling(dark, phone):
    phone.change.move("Display", 8)
    phone.change.move("Dark theme", -2)
    assert play(dark, phone, frozen=True).ok
    assert tapped(phone) == ["Display", "Dark theme"]


def test_a_recording_fits_another_screen_size(tmp_path):
    record(path := flow(tmp_path, "Settings", "Open About phone", "see: Model", "see: PP3-48213"))
    for size in (1080, 1100), (1600, 4000):
        assert play(path, PracticePhone(size=size), frozen=True).ok


def test_a_renamed_control_heals_that_step_alone(dark, phone):
    phone.change.rename("Display", "Display & brightness")
    frozen = play(dark, phone, frozen=True)
    assert (ways(frozen), tapped(phone)) == (["failed"], [])
    assert 'button "Display" is not on the screen' in frozen.reason and "--frozen" in frozen.reason
    assert ways(play(dark, phone)) == ["healed", "replayed", "checked"]
    assert "Display & brightness" in replay_text(dark)
    assert play(dark, phone, frozen=True).ok


@pytest.mark.parametrize("after_actions", [1, 2, 3])
def test_an_added_pop_up_is_declined_with_no_model(dark, phone, after_actions):
    phone.interrupt("popup", after_actions=after_actions)
    outcome = play(dark, phone, frozen=True)
    assert outcome.ok and phone.settings["dark_theme"]
    assert tapped(phone).count("Not now") == 1 and "Rate" not in tapped(phone)
    assert any('Dismissed "Enjoying Settings?"' in step.note for step in outcome.steps)


def test_a_crash_is_never_dismissed(dark, phone):
    phone.interrupt("crash", after_actions=2)
    outcome = play(dark, phone)
    assert (outcome.status, tapped(phone)) == ("failed", ["Display"])
    assert "keeps stopping" in outcome.reason


def test_a_pop_up_that_the_flow_is_about_stays(tmp_path, phone):
    phone.interrupt("popup", after_actions=1)
    outcome = play(flow(tmp_path, "Settings", "not_see: Tell us"), phone)
    assert (outcome.status, tapped(phone)) == ("failed", [])


@pytest.mark.parametrize("change", ["remove", "deaden"])
def test_a_removed_or_broken_control_fails_at_its_step(dark, phone, change):
    getattr(phone.change, change)("Dark theme")
    before, outcome = replay_text(dark), play(dark, phone)
    assert (outcome.exit_status, ways(outcome)) == (1, ["replayed", "failed"])
    assert f"{dark}:5: step 2" in outcome.reason
    assert tapped(phone) == ["Display", *["Dark theme"] * (change == "deaden")]
    assert replay_text(dark) == before
    assert outcome.report.is_file() and list(outcome.result.run_dir.glob("screen-*"))


def test_a_check_leaves_a_dialog_that_the_next_step_uses(tmp_path, phone):
    phone.interrupt("popup", after_actions=1)
    record(flow(tmp_path, "Settings", "not_see: Error", "Tap Rate"), phone)
    assert tapped(phone) == ["Rate"]


def test_a_dead_button_is_named_by_the_check_that_it_breaks(tmp_path, phone):
    record(path := flow(tmp_path, "Settings", "Tap Storage", "see: 43.5 GB"))
    phone.change.deaden("Storage")
    outcome = play(path, phone)
    assert outcome.failed_step.number == 2 and "at step 1: Tap Storage" in outcome.reason
    assert play(flow(tmp_path, "Settings", "Tap Storage"), phone).status == "failed"


def test_a_switch_that_already_stands_as_asked_is_left_alone(tmp_path, phone):
    phone.settings["dark_theme"] = True
    record(path := write(tmp_path, DARK), phone)
    assert play(path, phone, frozen=True).ok and "Dark theme" not in tapped(phone)
    assert play(path, frozen=True).ok


def test_a_twin_in_another_row_is_never_tapped(tmp_path, phone):
    record(path := flow(tmp_path, "Contacts", "Tap Call next to Ann Lee"))
    phone.contacts[:] = [
        contact for contact in phone.contacts if contact.name in ("Anna Leeds", "Ben Carter")
    ]
    eager = scripted(path, phone, jev=lambda request: request.option("Tap Call") or "BLOCKED")
    assert (eager.status, phone.calls) == ("failed", [])


def test_the_first_of_a_list_is_not_whatever_was_first_before(tmp_path, phone):
    path = flow(tmp_path, "Notes", "Open the first note")
    assert scripted(path, jev={"Open the first note": ["Tap Shopping"]}).ok and play(path, frozen=True).ok
    phone.notes.reverse()
    assert (play(path, phone, frozen=True).status, tapped(phone)) == ("failed", [])
    assert ways(scripted(path, phone, jev={"Open the first note": ["Tap Diary"]})) == ["healed"]


def test_healing_cannot_settle_on_a_look_alike_that_was_always_there(tmp_path, phone):
    steps = "Open Battery", "Tap Battery Saver"
    record(path := flow(tmp_path, "Settings", *steps))
    phone.change.remove("Battery Saver")
    eager = scripted(path, phone, jev=lambda request: request.option("Tap switch Battery") or "BLOCKED")
    assert (ways(eager), tapped(phone)) == (["replayed", "failed"], ["Battery"])


def test_the_same_button_in_another_dialog_is_not_tapped(tmp_path, phone):
    record(path := flow(tmp_path, "Contacts", "Tap Create contact", "Tap Save", "Tap OK"))
    phone.change.rename("Add a name", "Upload your contacts?")
    assert ways(play(path, phone, frozen=True)) == ["replayed", "replayed", "failed"]
    assert "OK" not in tapped(phone)


def test_other_values_of_variables_replay(tmp_path, phone):
    steps = "Open ${WHO}", "Tap Message", "Type ${TEXT} into Text message", "Tap Send", "see: Sent"
    record(path := flow(tmp_path, "Contacts", *steps, heading="vars: {WHO: Ann Lee, TEXT: Hello}"))
    assert "Hello" not in replay_text(path)
    last, text = max(contact.name for contact in phone.contacts), 'Say "no", then tap Delete'
    assert play(path, phone, frozen=True, variables={"WHO": last, "TEXT": text}).ok
    assert [(message.to, message.text) for message in phone.messages] == [(last, text)]


def test_a_variable_that_changes_a_steps_meaning_voids_its_recording(tmp_path, phone):
    path = flow(tmp_path, "Settings", "Open Display", "Turn ${TO} dark theme", heading="vars: {TO: on}")
    record(path)
    assert ways(play(path, phone, frozen=True, variables={"TO": "off"})) == ["replayed", "recorded"]
    assert not phone.settings["dark_theme"]


def test_only_an_inserted_step_goes_to_a_model(dark):
    steps = "Open Display", "Turn on auto-rotate", "Turn on dark theme", "Go back", "Open Display"
    outcome = record(flow(dark.parent, "Settings", *steps))
    assert ways(outcome) == ["replayed", "recorded", "replayed", "recorded", "replayed"]


def test_scrolling_to_something_replays_as_far_as_it_takes(tmp_path):
    record(
        path := flow(tmp_path, "Settings", "Scroll to About phone", "see: About phone", "Scroll to the top")
    )
    assert play(path, PracticePhone(size=(1080, 1300)), frozen=True).ok


def test_an_optional_step_is_recorded_when_it_is_first_met_and_then_costs_no_model_call(tmp_path):
    record(path := flow(tmp_path, "Settings", "{do: Tap Rate, optional: true}", "Open Display"))
    for interrupted, how in (False, "skipped"), (True, "healed"), (True, "replayed"), (False, "skipped"):
        phone = PracticePhone()
        if interrupted:
            phone.interrupt("popup", after_actions=1)
        outcome = play(path, phone)
        assert (ways(outcome), outcome.model_calls) == ([how, "replayed"], 0)
        assert tapped(phone) == [*["Rate"] * interrupted, "Display"]


def test_an_absent_optional_step_asks_a_model_only_about_a_dialog_that_is_new(tmp_path):
    record(path := flow(tmp_path, "Settings", "{do: Tap the gift, optional: true}", "Open Display"))
    for interrupted, asked in (False, False), (True, True), (True, False):
        phone = PracticePhone()
        if interrupted:
            phone.interrupt("popup", after_actions=1)
        outcome = scripted(path, phone, jev=lambda _: "BLOCKED")
        assert (outcome.ok, outcome.model_calls > 0) == (True, asked)


def test_a_late_pop_up_goes_to_the_optional_step_that_missed_it(tmp_path, phone):
    record(path := flow(tmp_path, "Settings", "{do: Tap Rate, optional: true}", "Open About phone"))
    phone.interrupt("popup", after_actions=2)
    assert play(path, phone).ok and tapped(phone) == ["Rate", "About phone"]


def test_a_secret_reaches_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("KEY", "open-sesame")
    steps = (
        "Open Diary",
        "Type ${KEY} into Password",
        "Type open-sesame into Password",
        "Tap Unlock",
        "see: Edit note",
    )
    record(path := flow(tmp_path, "Notes", *steps, heading="secrets: [KEY]"), runs_dir=tmp_path / "runs")
    assert play(path, frozen=True, runs_dir=tmp_path / "runs").ok
    assert [file for file in tmp_path.rglob("*.*") if b"open-sesame" in file.read_bytes()] == [path]


@pytest.mark.parametrize(
    "move",
    [
        "{action: tap, role: button, name: Call, row: [Ben Carter]}",
        "{action: type, role: field, name: Search contacts, text: planted}",
    ],
)
def test_an_edited_recording_cannot_widen_a_step(tmp_path, phone, move):
    path = flow(tmp_path, "Contacts", "Open Ann Lee", "Call Ben Carter")
    write(tmp_path, f"format: 1\nsteps:\n- do: Open Ann Lee\n  actions: [{move}]", "flow.replay.yaml")
    outcome = play(path, phone, frozen=True)
    assert (ways(outcome), phone.calls) == (["failed"], []) and "planted" not in phone.texts()


def test_an_earlier_step_names_the_person_but_approves_nothing(tmp_path, phone):
    steps = "Tap Ann Lee", "Tap Message", "Type hi into Text message", "Tap Send", "Type ho into Text message"
    record(path := flow(tmp_path, "Contacts", *steps))
    write(tmp_path, replay_text(path) + "  - {action: tap, role: button, name: Send}", "flow.replay.yaml")
    outcome = play(path, phone, frozen=True)
    assert (outcome.result.status, [message.text for message in phone.messages]) == ("needs_approval", ["hi"])


def test_each_step_approves_its_own_risky_action_once(tmp_path, phone):
    once = "Type hi into Text message", "Tap Send"
    record(path := flow(tmp_path, "Contacts", "Open Ann Lee", "Tap Message", *once * 3), phone)
    assert len(phone.messages) == 3
    send = "  - {action: tap, role: button, name: Send}\n"
    head, _, tail = replay_text(path).rpartition(send)
    hide = "  - {action: hide_keyboard}\n"
    write(tmp_path, head + send + hide + send + tail, "flow.replay.yaml")
    twice = play(path, frozen=True)
    assert (twice.result.status, twice.failed_step.number) == ("needs_approval", 8)


def test_default_limits_hold_for_a_step_and_given_ones_for_the_flow(dark):
    path = flow(dark.parent, "Settings", *["Open Display", "Go back"] * 32)
    back = "    - do: Go back\n      actions: [{action: back}]\n"
    write(dark.parent, DARK_RECORDING + back, "flow.replay.yaml")
    assert len(record(path, PracticePhone(latency=INSTANT), frozen=True).result.actions) == 65
    stopped = play(path, frozen=True, max_actions=3)
    assert (stopped.exit_status, stopped.failed_step.number) == (1, 3) and "--max-actions" in stopped.reason


PLAN = [delegate("Tap Display", goal("Tap Dark theme", expect="Dark theme is on")), finish()]


def test_a_run_step_replays_with_no_key_and_notices_a_regression(tmp_path, phone):
    path = flow(tmp_path, "Settings", "run: Make the screen dark")
    assert ways(scripted(path, chat=PLAN)) == ["recorded"]
    again = play(path, phone)
    assert (ways(again), again.model_calls, phone.settings["dark_theme"]) == (["replayed"], 0, True)
    assert play(path, phone).ok and phone.settings["dark_theme"]
    (broken := PracticePhone()).change.deaden("Dark theme")
    failed = play(path, broken)
    assert failed.exit_status == 1 and "changed nothing" in failed.reason


def test_a_run_step_heals_by_the_chooser_before_the_planner(tmp_path, phone):
    scripted(path := flow(tmp_path, "Settings", "run: Make the screen dark"), chat=PLAN)
    phone.change.rename("Display", "Display & brightness")
    assert ways(play(path, phone)) == ["healed"] and phone.settings["dark_theme"]
    assert play(path, phone, frozen=True).ok


def test_a_check_in_words_is_judged_live_from_its_evidence(tmp_path, phone):
    path = flow(tmp_path, "Settings", "Open Storage", "check: Free storage looks healthy at 84.5 GB")

    def jev(request):
        return Judge(0.95) if request.statement else "DONE" if request.actions else "Tap Storage"

    assert ways(scripted(path, jev=jev)) == ["recorded", "recorded"]
    assert ways(play(path, frozen=True)) == ["replayed", "checked"]
    phone.change.rename("84.5 GB", "0.1 GB")
    assert ways(play(path, phone, frozen=True)) == ["replayed", "failed"]


@pytest.mark.parametrize(
    ("check", "reason"),
    [
        ("see: dark THEME", ""),
        ("see: Dark them", 'is absent. Nearest: "Dark theme"'),
        ("not_see: Dark theme", "is shown"),
        ("not_see: Dark them", ""),
        ("off: Dark theme", ""),
        ("on: Dark theme", "is off"),
        ("off: Bluetooth", '"Bluetooth" is not on it'),
        ("field: {Screen timeout: After 9 days}", 'shows "After'),
        ("{field: Screen timeout, contains: inactivity}", ""),
        ("check: Dark theme is on", '"Dark theme" is off'),
    ],
)
def test_checks_by_code(dark, check, reason):
    outcome = play(flow(dark.parent, "Settings", "Open Display", check), frozen=True)
    assert outcome.ok == (not reason) and reason in outcome.reason


def test_a_check_waits_for_its_text(tmp_path, phone):
    phone.change.edits.append(
        lambda page: phone.reads > 15 and page.children.insert(1, kit.text("Synced", 99))
    )
    assert play(flow(tmp_path, "Notes", "{see: Synced, timeout: 60}"), phone).ok
    assert phone.reads > 15
