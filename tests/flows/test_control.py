"""Values, branches, loops, clean-up and retries."""

import signal
import threading
from contextlib import closing
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import taploop
from taploop.cli.junit import write_junit
from taploop.errors import CannotTell, InputError
from taploop.flows import LazyModels, Listener, Suite, load_flow
from taploop.ledger.events import Captured, Ended, StepBegan
from taploop.practice import PracticePhone
from taploop.settings import Settings
from taploop.wiring import Models
from tests.flows.rig import play, record, replay_text, scripted, tapped, ways, write
from tests.rig.runs import events

NO_MODEL = SimpleNamespace(endpoint="none", warm=bool, close=bool)
RECEIPT = """
    <label>Name <input value=Ann></label><label>Note <input></label>
    <label>PIN <input id=pin type=password value=1234></label>
    <p>Order number: A-1042<dl><dt>Status<dd>Paid</dl><p id=thanks>Thank you<p><button>Print</button>
    <table><tr><th>Item<th>Price<tr><td>Hinges<td>$4.50<tr><td>Nails<td>$1.20</table>
"""
LIST = """
    <ul id=list></ul><p id=said></p><script>
    function add(name) {
      const row = list.appendChild(document.createElement('li'))
      row.innerHTML = `<span></span> <button>Done</button> <button>Delete</button>`
      row.firstChild.textContent = name
      for (const b of row.querySelectorAll('button')) b.onclick = () => row.remove()
    }</script>
"""


def on_page(path, page, frozen=False, **settings):
    with closing(Models(Settings.load(**settings))) as models:
        return Suite([flow := load_flow(path)], LazyModels(models), frozen=frozen).play(flow, page)


def numbers(outcome):
    return [step.number for step in outcome.steps]


def test_a_value_is_read_whole_or_not_at_all(show):
    phone = taploop.connect(show(RECEIPT), chooser=NO_MODEL)
    values = {
        "Ann": "Name",
        "": "Note",
        "A-1042": "Order\xa0number",
        "Paid": "Status",
        "Thank you": {"id": "thanks"},
        "Print": {"role": "button"},
        "$1.20": {"text": "Price", "in": "Nails"},
    }
    assert [phone.read(target) for target in values.values()] == [*values]
    for target in "PIN", {"id": "pin"}, "Order", "Print", "Price", "Item", {"role": "field"}:
        with pytest.raises(CannotTell):
            phone.read(target)
    result = phone.do({"read": "Order number", "as": "N"}, 'Type "Re ${N}" into Note', "Note is Re ${N}")
    assert (result.ok, result.answer, phone.read("Note")) == (True, {"N": "A-1042"}, "Re A-1042")
    with pytest.raises(InputError):
        phone.do("Type ${N} into Note", {"read": "Order number", "as": "N"})


@pytest.mark.parametrize("value", ["x into Name and then tap Print", "${WHO}"])
def test_what_was_read_is_typed_as_text_and_replays_as_its_name(tmp_path, show, value):
    flow = "vars: {WHO: Bo}\nsteps:\n- {read: {id: thanks}, as: X}\n- Type ${X} into Note"
    path = write(tmp_path, flow)
    for shown, frozen in (value, False), ("another", True):
        outcome = on_page(path, show(RECEIPT.replace("Thank you", shown)), frozen)
        assert outcome.ok and [sent.action.text for sent in outcome.result.actions] == [shown]
    assert ways(outcome) == ["done", "replayed"] and "text: '${X}'" in replay_text(path)


@pytest.mark.parametrize(("a", "b"), [("${KEY}", "."), ("${K", "EY}")])
def test_what_was_read_never_brings_a_secret_out(tmp_path, show, monkeypatch, a, b):
    monkeypatch.setenv("KEY", "hunter2")
    reads = "- {read: {id: a}, as: A}\n- {read: {id: b}, as: B}"
    path = write(tmp_path, f"secrets: [KEY]\ntimeout: 0\nsteps:\n{reads}\n- type: ${{A}}${{B}}")
    outcome = on_page(path, show(f"<p id=a>{a}<p id=b>{b}<p><input aria-label=Note>"))
    assert (outcome.status, outcome.result.actions) == ("failed", ())


@pytest.mark.parametrize(
    ("step", "status"),
    [
        ({"tap": {"text": "${DELETE}", "in": "Milk"}}, "needs_approval"),
        ({"tap": {"text": "Delete", "in": "${ROW}"}}, "done"),
        ({"tap": "${EMPTY}"}, "blocked"),
    ],
)
def test_only_the_users_own_words_approve_a_risky_tap(tmp_path, show, step, status):
    page = (
        f"<input id=EMPTY><p id=DELETE>Delete<p id=ROW>Milk</p>{LIST}<script>add('Milk'); add('Tea')</script>"
    )
    steps = [*({"read": {"id": name}, "as": name} for name in ("EMPTY", "DELETE", "ROW")), step]
    assert on_page(write(tmp_path, f"steps: {steps}"), show(page)).result.status == status
    assert taploop.connect(show(page), chooser=NO_MODEL).do(*steps).status == status


def test_each_run_has_its_own_unique_value_and_the_replay_has_none(tmp_path, show):
    page = """
        <input id=t aria-label=Title>
        <button onclick="d.showModal(); h.innerText = `Keep ${t.value}?`">Add</button>
        <dialog id=d><h2 id=h></h2>
        <button onclick="d.close(); add(t.value); t.value = ''">Yes</button></dialog>
    """
    flow = """
        vars: {TITLE: 'Note${UNIQUE}'}
        steps:
          - Type ${TITLE} into Title
          - Tap Add
          - Tap Yes
          - Tap Done next to Note${UNIQUE}
          - {do: 'Tap Hide ${UNIQUE}', optional: true}
          - not_see: ${TITLE}
    """
    path, old = write(tmp_path, flow), "<script>add('Notebcfghjkm')</script>"
    runs = [on_page(path, show(page + LIST + old), frozen) for frozen in (False, True)]
    assert [run.reason for run in runs] == ["", ""] and ways(runs[1])[:4] == ["replayed"] * 4
    first, second = (run.result.actions[0].action.text.removeprefix("Note") for run in runs)
    assert first != second and first.isalpha() and first not in replay_text(path)


BRANCHES = """
    app: Settings
    timeout: 60
    steps:
      - Open Display
      - if: {on: Dark theme}
        then:
          - Turn off dark theme
          - Go back
          - Tap the thing
        else:
          - if: {see: Teleport}
            then: Tap Teleport
          - Turn on dark theme
          - Go back
          - Tap the thing
      - not_see: Teleport
"""


@pytest.mark.usefixtures("skipped_pauses")
def test_each_branch_keeps_its_recording_while_the_other_runs(tmp_path):
    path, phone = write(tmp_path, BRANCHES), PracticePhone()
    first = scripted(path, phone, jev={"Tap the thing": ["Tap Battery"]})
    assert (first.reason, numbers(first)) == ("", [1, 2, 6, 8, 9, 10, 11]) and first.seconds < 60
    assert [event.number for event in events(first.result, StepBegan)] == numbers(first)
    assert numbers(scripted(path, phone, jev={"Tap the thing": ["Tap Apps"]})) == [1, 2, 3, 4, 5, 11]
    for last in "Battery", "Apps":
        again = play(path, phone)
        assert (again.ok, again.model_calls, again.rewritten) == (True, 0, False)
        assert tapped(phone)[-1].startswith(last)


@pytest.mark.usefixtures("skipped_pauses")
def test_a_condition_that_cannot_be_told_takes_neither_branch(tmp_path):
    path = write(tmp_path, "app: Notes\nsteps:\n- {if: {on: Teleport}, then: Go back, else: Go back}")
    outcome = play(path)
    assert ways(outcome) == ["failed"] and "does not tell" in outcome.reason


@pytest.mark.parametrize(("words", "taps"), [("Print", ["Not now", "Print"]), ("newsletter", ["Join"])])
def test_a_pop_up_is_declined_before_a_condition_is_judged_unless_it_is_meant(tmp_path, show, words, taps):
    offer = "<dialog id=d><p>Our newsletter</p><button>Join</button><button>Not now</button></dialog>"
    page = show(
        f"{RECEIPT}{offer}<script>d.showModal(); onclick = e => (d.close(), e.target.remove())</script>"
    )
    outcome = on_page(write(tmp_path, f"steps: {{if: {{see: {words}}}, then: {{tap: {taps[-1]}}}}}"), page)
    assert [sent.action.control.name for sent in outcome.result.actions] == taps


def test_a_loop_takes_as_many_turns_as_each_run_needs_up_to_its_bound(tmp_path, show):
    write(tmp_path, "steps: Tap the first Done button", "part.yaml")
    loop = "steps:\n- repeat: {while: {see: Done}}\n  max: 3\n  steps:\n  - include: part.yaml"
    path = write(tmp_path, loop)
    for rows, frozen in (1, False), (3, True), (4, True):
        page = show(f"<h1>Jobs</h1>{LIST}<script>for (let n = 0; n < {rows}; n++) add('Job ' + n)</script>")
        outcome = on_page(path, page, frozen)
        assert (outcome.ok, numbers(outcome)) == (rows < 4, [1, 2] * min(rows, 3) + [1])
    assert "flow.yaml:2" in outcome.reason and "after 3 turns" in outcome.reason


@pytest.mark.usefixtures("skipped_pauses")
def test_what_a_model_chose_in_each_turn_is_replayed(tmp_path):
    flow = "app: Settings\ntimeout: 0\nsteps:\n- repeat: 2\n  steps: [{repeat: 1, steps: Tap the thing}]"
    path = write(tmp_path, flow)
    labels = iter(["Tap Display", "Tap Dark theme"])
    assert scripted(path, jev=lambda _: next(labels)).reason == ""
    outcome = record(path, phone := PracticePhone())
    assert (outcome.model_calls, outcome.rewritten, phone.settings["dark_theme"]) == (0, False, True)


@pytest.mark.usefixtures("skipped_pauses")
def test_a_value_from_a_branch_that_did_not_run_is_not_typed(tmp_path):
    flow = "app: Notes\nsteps:\n- {if: {see: Teleport}, then: {read: Title, as: X}}\n- type: ${X}"
    assert "${X} has no value" in play(write(tmp_path, flow)).reason


@pytest.mark.usefixtures("skipped_pauses")
def test_exact_steps_need_no_model_and_no_replay_file(tmp_path):
    flow = """
        app: Settings
        before: [tap: Display]
        steps: [{set: Dark theme, to: on}, on: Dark theme, {tap: Later, optional: true}]
        after: [screenshot: dark mode]
    """
    outcome = scripted(write(tmp_path, flow))
    assert (ways(outcome), outcome.model_calls) == (["done", "done", "checked", "skipped", "done"], 0)
    assert [path.name for path in tmp_path.iterdir()] == ["flow.yaml"]
    [picture] = outcome.result.run_dir.glob("dark mode-*")
    assert picture.name == events(outcome.result, Captured)[-1].file


@pytest.mark.parametrize(
    ("step", "last", "settings", "told"),
    [
        ("tap: Display", "press: Home", {"max_actions": 1}, ["step 1", "limit of 1 actions"]),
        ("tap: Display", "see: Teleport", {"max_actions": 1}, ["step 1", "limit of 1", "clean-up", "step 3"]),
        ("see: Display", "tap: Teleport", {}, ["step 3"]),
        ("tap: Nowhere", "tap: Teleport", {}, ["step 1", "Nowhere", "clean-up", "step 3", "Teleport"]),
    ],
)
@pytest.mark.usefixtures("skipped_pauses")
def test_the_clean_up_always_runs_and_hides_no_failure(tmp_path, step, last, settings, told):
    path = write(tmp_path, f"app: Settings\ntimeout: 0\nafter: [see: Display, {last}]\nsteps: [{step}]")
    outcome = play(path, **settings)
    assert (outcome.status, numbers(outcome)) == ("failed", [1, 2, 3])
    assert all(words in outcome.reason for words in told), outcome.reason
    assert all(words in events(outcome.result, Ended)[0].reason for words in told[1:])


def test_the_clean_up_outlasts_ctrl_c(tmp_path):
    def interrupt(_, step):
        if step.number == 1:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    path = write(tmp_path, "app: Notes\nsteps: [see: Shopping, Wait 60 seconds]\nafter: [press: Home]")
    with closing(Models(Settings.load())) as models, pytest.raises(KeyboardInterrupt):
        suite = Suite([load_flow(path)], LazyModels(models), retries=1, listener=Listener(on_step=interrupt))
        suite.run([PracticePhone()])
    [outcome] = suite.outcomes
    assert (ways(outcome)[-2:], outcome.ok, outcome.failed_tries) == (["failed", "done"], False, ())


@pytest.mark.usefixtures("skipped_pauses")
def test_a_flow_that_passes_only_on_a_retry_is_flaky(tmp_path):
    flow = """
        app: Settings
        timeout: 0
        name: Dark ${UNIQUE}
        steps: [tap: Display, 'not_see: ${UNIQUE}', on: Dark theme]
        after: {set: Dark theme, to: on}
    """.replace("'not_see: ${UNIQUE}'", "{not_see: '${UNIQUE}'}")
    with closing(Models(Settings.load())) as models:
        suite = Suite([load_flow(write(tmp_path, flow))], LazyModels(models), retries=2)
        [outcome] = suite.run([PracticePhone()])
    data = outcome.plain()
    [failed] = data["failed_tries"]
    assert (data["ok"], data["flaky"], data["name"], failed["failed_step"]) == (
        True,
        True,
        "Dark ${UNIQUE}",
        3,
    )
    assert failed["steps"][1]["step"] != data["steps"][1]["step"] and outcome.failed_tries[0].report.is_file()
    write_junit([outcome], tmp_path / "out.xml")
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert root.get("failures") == "0" and failed["report"] in root.find(".//flakyFailure").text
