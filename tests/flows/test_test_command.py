"""`taploop test` as a user runs it, on copies of the examples."""

import json
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from taploop.cli.testing import tagged
from taploop.errors import InputError
from taploop.flows import load_flows
from taploop.practice import PracticePhone
from tests.flows.rig import play, record, ways, write
from tests.rig.runs import command

EXAMPLES = Path(__file__).parents[2] / "examples"
SEES = "app: {app}\ntimeout: 0\nsteps:\n- see: {text}"


@pytest.fixture
def library(browser, tmp_path):
    return shutil.copytree(EXAMPLES / "web", tmp_path / "web")


def test_the_phone_examples_record_and_then_replay_with_no_model_loaded(tmp_path):
    folder, env = shutil.copytree(EXAMPLES / "practice", tmp_path / "flows"), {"NOTE_PASSWORD": "open-sesame"}
    first = command("test", folder, "-d", "practice", env=env)
    assert first.returncode == 0, first.stdout
    assert "chooser: " in first.stderr and "3 passed" in first.stdout
    arguments = "-d", "practice", "-d", "practice", "--var", "CITY=Lima", "--json"
    again = command("test", folder, *arguments, env=env | {"PYTHONPROFILEIMPORTTIME": "1"})
    flows = json.loads(again.stdout)["flows"]
    assert [(f["status"], f["model_calls"], f["replay_written"]) for f in flows] == [("passed", 0, False)] * 3
    assert not any(word in again.stderr for word in ("onnxruntime", "openai", "numpy", "chooser: "))


def test_the_tutorials_commands_do_what_it_says(browser, tmp_path):
    def block(language):
        return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page))

    page = (EXAMPLES.parent / "docs/first-test.md").read_text(encoding="utf-8")
    shutil.copytree(EXAMPLES / "web", tmp_path / "examples/web")
    write(tmp_path, block("yaml"), "first.yaml")
    lines = [shlex.split(line.replace("$PWD", str(tmp_path)))[1:] for line in block("sh").splitlines()]
    look, first, again, failed = runs = [command(*arguments, cwd=tmp_path) for arguments in lines]
    assert [run.returncode for run in runs] == [0, 0, 0, 1]
    assert all(name in look.stdout for name in ("Name", "Card number", "Sign in"))
    assert "first.replay.yaml" in first.stdout and "Middlemarch (replayed)" in again.stderr
    assert "first.yaml:9: step 5" in failed.stdout and "report: " in failed.stdout


def test_the_web_example_replays_at_desktop_size_under_an_added_dialog(library):
    record(path := library / "reserve.yaml")
    dialog = (
        "<dialog id=offer><p>Join our newsletter</p><button>Subscribe</button>"
        "<button onclick=offer.close()>Close</button></dialog><script>offer.showModal()</script>"
    )
    (page := library / "library.html").write_text(page.read_text().replace("</html>", dialog))
    outcome = play(path, frozen=True, desktop=True, variables={"BOOK": "Persuasion", "READER": "Bo"})
    assert outcome.ok, outcome.reason
    page.write_text(page.read_text().replace("is waiting for you", "is lost"))
    path.write_text("timeout: 1\n" + path.read_text())
    assert ways(play(path))[-2:] == ["replayed", "failed"]


def test_an_overlay_that_is_not_marked_as_a_dialog_is_declined_as_a_last_resort(library):
    overlay = (
        "<div id=o style='position:fixed;inset:0;background:#fff'>"
        "<p>Get the app<p><button onclick=o.remove()>No thanks"
    )
    (page := library / "library.html").write_text(page.read_text().replace("</html>", overlay))
    outcome = record(write(library, "url: library.html\ntimeout: 0\nsteps:\n- see: Card number"))
    assert [step.action.label for step in outcome.result.actions] == ["Tap No thanks"]


def test_phones_share_the_flows_or_each_run_them_all(tmp_path, adb):
    phones = PracticePhone(), PracticePhone()
    flags = [word for phone in phones for word in ("-d", adb.attach(phone))]
    for name in "abc":
        write(tmp_path, SEES.format(app="Notes", text="Shopping"), f"{name}.yaml")
    shared = json.loads(command("test", tmp_path, *flags, "--json").stdout)["flows"]
    assert [(flow["name"], flow["ok"]) for flow in shared] == [("a", True), ("b", True), ("c", True)]
    each = json.loads(command("test", tmp_path, *flags, "--json", "--on-each").stdout)["flows"]
    assert sorted(flow["device"] for flow in each if flow["ok"]) == sorted(flags[1::2] * 3)


def test_a_missing_phone_leaves_its_flows_to_the_others(tmp_path):
    path = write(tmp_path, SEES.format(app="Notes", text="Shopping"))
    done = command("test", path, "-d", "no-such-phone", "-d", "practice")
    assert (done.returncode, "1 passed" in done.stdout, "no-such-phone" in done.stderr) == (3, True, True)
    alone = command("test", path, "-d", "no-such-phone")
    assert (alone.returncode, "1 error" in alone.stdout) == (3, True)


def test_tags_select_flows_and_a_retry_shows_as_flaky(tmp_path):
    flaky = (
        "app: Settings\ntimeout: 0\nsteps: [tap: Display, on: Dark theme]\nafter: {set: Dark theme, to: on}"
    )
    write(tmp_path, f"tags: Smoke, dark\n{flaky}", "a.yaml")
    write(tmp_path, "tags: [smoke, slow]\nsteps: [see: Teleport]", "b.yaml")
    write(tmp_path, "steps: [see: Teleport]", "c.yaml")
    done = command("test", tmp_path, "-d", "practice", "--tag=smoke", "--skip-tag=slow", "--retries=1")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "1 flaky")
    assert "a.yaml:4: step 2" in done.stdout and "report: " in done.stdout
    for only, but in (["smok", "dark"], []), (["slow"], ["smoke"]):
        with pytest.raises(InputError, match="dark, slow, smoke"):
            tagged(load_flows([tmp_path]), only, but)


def test_junit_holds_any_text_as_text(tmp_path):
    write(tmp_path, SEES.format(app="Notes", text='"<b>&]]> \\e[31m"'), "bad.yaml")
    write(tmp_path, SEES.format(app="Notes", text="Shopping"), "good.yaml")
    write(tmp_path, SEES.format(app="com.example.absent", text="x"), "lost.yaml")
    done = command("test", tmp_path, "-d", "practice", "--junit", tmp_path / "out" / "junit.xml")
    assert done.returncode == 3 and "\x1b" not in done.stdout + done.stderr
    root = ElementTree.parse(tmp_path / "out" / "junit.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    failure = root.find(".//failure")
    assert "bad.yaml:4" in failure.get("message") and "<b>&]]>" in failure.text
    assert Path(failure.text.rpartition("Report: ")[2]).is_file()


@pytest.mark.parametrize(
    ("step", "words"), [("sees: x", "`see`"), ("run: Set an alarm", "OPENROUTER_API_KEY")]
)
def test_a_mistake_in_any_flow_stops_all_before_the_phone_is_touched(tmp_path, adb, step, words):
    write(tmp_path, SEES.format(app="Notes", text="Shopping"), "a.yaml")
    write(tmp_path, f"app: Notes\nsteps:\n- {step}", "b.yaml")
    done = command("test", tmp_path, "-d", adb.attach(phone := PracticePhone()))
    assert (done.returncode, phone.reads, phone.actions) == (2, 0, 0)
    assert "b.yaml:3: " in done.stderr and words in done.stderr
