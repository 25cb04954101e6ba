"""Real failures, and what their reports open on."""

import json
import re
import time

import pytest
from lxml import html

import taploop
from taploop.agent.crashes import LONGEST, MOST_LINES
from taploop.ledger.events import Captured, Failed
from taploop.ledger.report import write_report
from taploop.practice import PracticePhone
from tests.flows.rig import play, write
from tests.rig.runs import command, events

CONTACTS = "com.google.android.contacts"
FORM = "app: Contacts\ntimeout: 0\nsteps:\n- tap: Create contact\n- {type: Ann, into: First name}\n"
SECRET = "k9 zebra&?#quilt"


def texts(path, *ids):
    root = html.parse(path).getroot()
    found = (root.get_element_by_id(id, None) for id in ids)
    return [None if each is None else " ".join(each.text_content().split()) for each in found]


def log_of(result):
    [failed] = events(result, Failed)
    return [line[1:] for line in failed.log]


@pytest.mark.parametrize(
    ("step", "expected", "found", "outlined"),
    [
        ("tap: Saved", 'A usable control for "Saved"', 'Nearest: "Save"', True),
        ("{field: First name, is: Anna}", 'First name is "Anna"', 'shows "Ann"', True),
        ("see: Zzzzzz", "see: Zzzzzz", "is absent", False),
    ],
)
@pytest.mark.usefixtures("skipped_pauses")
def test_a_report_opens_on_the_failing_step_and_suspects_nothing(tmp_path, step, expected, found, outlined):
    flow = write(tmp_path, f"{FORM}- {step}\nafter:\n- press: Home")
    page = html.parse(report := play(flow).report)
    panel, said, seen, suspicion = texts(report, "failure", "expected", "found", "suspicion")
    assert panel.startswith("Step 3 ") and f"{flow}:6" in panel
    assert expected in said and found in seen and suspicion is None
    assert "First name" in panel, "the screen is the one from before the clean-up"
    assert page.xpath("//*[@id='failure']//svg/@aria-label") == [f"Screenshot of {CONTACTS}"]
    assert bool(page.xpath("//*[@id='failure']//rect")) == outlined
    assert page.xpath("//li[contains(@class, 'step')][details/@open]/i/text()") == ["3"]


def test_a_step_has_one_number_in_the_terminal_json_junit_and_the_report(tmp_path):
    flow = write(tmp_path, f"{FORM}- repeat: 2\n  steps: [see: Save]\n- tap: Zzzzzz")
    done = command("test", "-d", "practice", flow, "--frozen", "--json", "--junit", tmp_path / "junit.xml")
    [result] = json.loads(done.stdout)["flows"]
    numbers = list("12343435")
    assert re.findall(r"[✓✗] (\d+)\. ", done.stderr) == numbers
    assert [str(step["number"]) for step in result["steps"]] == numbers and result["failed_step"] == 5
    assert re.findall(r"(?m)(?:^|<system-out>)(\d+)\. ", (tmp_path / "junit.xml").read_text()) == numbers
    assert html.parse(result["report"]).xpath("//li[contains(@class, 'step')]/i/text()") == numbers
    assert texts(result["report"], "failure")[0].startswith("Step 5 ")


def test_a_failed_do_writes_a_report_that_opens_on_its_step():
    done = command("do", "-d", "practice", "Open Notes", "Tap Upgrade", "Tap the last button")
    [report] = re.findall(r"report: (.*)", done.stderr)
    panel, suspicion = texts(report, "failure", "suspicion")
    assert "3. Tap the last button" in done.stderr and panel.startswith("Step 3 Tap the last button")
    assert suspicion.startswith("approval") and "--allow pay" in panel


@pytest.mark.usefixtures("skipped_pauses")
def test_a_crash_is_shown_with_its_trace(tmp_path):
    (phone := PracticePhone()).interrupt("crash", after_actions=2)
    log, suspicion = texts(play(write(tmp_path, FORM), phone).report, "log", "suspicion")
    assert f"FATAL EXCEPTION: main Process: {CONTACTS}" in log and suspicion.startswith(
        "app After Tap Create"
    )


def test_what_passes_asks_for_no_log_or_screenshot_and_a_false_check_says_so():
    with taploop.connect(practice := PracticePhone()) as phone:
        assert phone.do("Open Settings", "Tap Display").ok and not phone.check("Dark theme is on")
        assert texts(write_report(phone.last.run_dir), "verdict") == ["Does not hold"]
    assert not practice.screenshots and not any("logcat" in line for line in practice.log)


def test_logcat_gives_only_this_apps_recent_lines_with_each_message_whole():
    def line(pid, level, tag, text, age=1.0):
        return f"{now - age:19.3f} {pid:5} {pid:5} {level} {tag:8}: {text}"

    now, practice = time.time(), PracticePhone()
    own = int(practice.shell(f"pidof {CONTACTS}"))
    practice.log += [
        "--------- beginning of main",
        line(own, "E", "Sync", "long ago", age=90),
        line(own, "I", "Sync", "no error"),
        line(own, "E", "My Tag", "failed: twice"),
        line(77, "E", "Bank", "another app's"),
        line(88, "E", "ReactNativeJS", "before it died", age=2),
        line(88, "E", "AndroidRuntime", "FATAL EXCEPTION: main"),
        line(99, "E", "AndroidRuntime", f"Process: {CONTACTS}.other, PID: 99"),
        line(88, "E", "AndroidRuntime", f"Process: {CONTACTS}:remote, PID: 88"),
        line(88, "E", "AndroidRuntime", "\tat a.B.c(B.kt:12)"),
        line(55, "F", "DEBUG", f"pid: 66, tid: 66, name: main  >>> {CONTACTS} <<<", age=0.9),
        line(55, "F", "DEBUG", "signal 11 (SIGSEGV)", age=0.8),
        line(500, "E", "ActivityManager", f"ANR in {CONTACTS} ({CONTACTS}/.Main)"),
        line(500, "E", "ActivityManager", "about something else", age=0.5),
    ]
    with taploop.connect(practice) as phone:
        assert [(kind, text.split("\n")) for _, kind, text in phone.device.log([CONTACTS], 60)] == [
            ("error", ["My Tag:", "failed: twice"]),
            ("error", ["ReactNativeJS:", "before it died"]),
            ("crash", ["AndroidRuntime:", "FATAL EXCEPTION: main", f"Process: {CONTACTS}:remote, PID: 88",
                       "\tat a.B.c(B.kt:12)"]),
            ("crash", ["DEBUG:", f"pid: 66, tid: 66, name: main  >>> {CONTACTS} <<<", "signal 11 (SIGSEGV)"]),
            ("crash", ["ActivityManager:", f"ANR in {CONTACTS} ({CONTACTS}/.Main)"]),
        ]  # fmt: skip
    assert practice.injections == practice.unknown_commands == []


def test_a_pages_errors_are_kept_with_no_secret_or_query(show, monkeypatch):
    monkeypatch.setenv("PW", SECRET)
    page = show("""<label>Code <input id=code type=password></label><button onclick="go()">Go</button><script>
        console.log("chatter"); console.error("at load");
        async function go() {
            await fetch("/save?token=abc123&code=" + code.value);
            console.error("x".repeat(3990) + code.value);
            console.error("GET http://ann:hunter2@localhost/a?token=abc123 with " + code.value);
            throw new TypeError("<b>no</b>");
        }</script>""").page
    with taploop.connect(page, secret=["PW"]) as phone:
        result = phone.do({"type": "${PW}", "into": "Code"}, {"tap": "Go"}, "Check that Saved is shown")
    log = log_of(result)
    assert sorted(text for kind, text in log if kind == "error") == [
        "GET http://localhost/a with ${PW}", "at load", "x" * 3990 + "${PW}"
    ]  # fmt: skip
    assert ("request", f"GET {page.url.rpartition('/')[0]}/save (404)") in log
    shown, suspicion = texts(write_report(result.run_dir), "log", "suspicion")
    assert "TypeError: <b>no</b>" in shown and suspicion.startswith("app After Tap Go")

    with taploop.connect(page) as phone:
        [failed] = events(phone.do({"tap": "Zzzzzz"}), Failed)
    assert failed.log == () and "an earlier command" in failed.withheld


def test_a_flood_of_errors_is_cut_and_keeps_the_exception(show):
    page = show("<p>Hello</p>").page
    with taploop.connect(page) as phone:
        with page.expect_event("pageerror"):
            page.evaluate("setTimeout(() => null.x)")
        page.evaluate("for (let i = 0; i < 300; i++) console.error(i + 'y'.repeat(5000))")
        result = phone.do({"tap": "Zzzzzz"})
    log = log_of(result)
    assert [kind for kind, _ in log] == ["crash"] + ["error"] * MOST_LINES
    assert max(len(text) for _, text in log) == LONGEST and events(result, Captured)
