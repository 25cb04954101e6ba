"""The real command, through a real adb server, against stand-in models."""

import json
import subprocess
import sys

import pytest

import taploop
from taploop.practice import PracticePhone
from tests.rig.runs import command, picks
from tests.rig.services import JevServer, OpenRouter, Status, delegate, finish, goal


def dump(*nodes):
    root = 'class="android.widget.FrameLayout" package="a.b" bounds="[0,0][1080,2400]"'
    return f'<hierarchy rotation="0"><node {root}>{"".join(nodes)}</node></hierarchy>'


def button(text, top):
    flags = 'class="android.widget.Button" clickable="true" enabled="true"'
    return f'<node {flags} text="{text}" bounds="[0,{top}][1080,{top + 150}]"/>'


@pytest.fixture(params=["server", "plain adb"])
def attached(request, adb):
    practice = PracticePhone()
    if request.param == "plain adb":
        practice.fail("server_cannot_start", times=None)
    adb.attach(practice)
    yield practice
    assert practice.injections == []


def test_demo_does_its_task_with_the_real_local_chooser():
    done = command("demo")
    assert done.returncode == 0, done.stderr
    assert "simulated" in done.stderr and done.stderr.count("✓") == 3


def test_run_does_a_task_of_several_apps(attached):
    plan = delegate(
        "Turn on dark theme",
        goal("Write a note", "It's $5 & 100%sure", expect="The note is listed"),
    )
    script = {
        "Turn on dark theme": ["Tap Settings", "Tap Display", "Tap Dark theme", "home screen"],
        "Write a note": ["Tap Notes", "Tap New note", "Type Title", "Hide keyboard", "Tap Save"],
    }
    with OpenRouter([plan, finish()], picks(script)) as models:
        done = command("run", "Turn on dark theme and note it down", "--json", env=models.env())
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], len(result["actions"])) == (0, "done", 9), done.stderr
    assert attached.settings["dark_theme"] and attached.notes[-1].title == "It's $5 & 100%sure"
    assert result["usage"]["planner"]["calls"] == 2
    assert not attached.server.running


def test_run_answers_a_question(attached):
    def answer(request):
        return finish(request.screen.partition("leaves at ")[2][:4])

    with OpenRouter([delegate("Tap Notes", "Tap Trip"), answer], picks()) as models:
        done = command("run", "When does my train leave?", env=models.env())
    assert done.returncode == 0, done.stderr
    assert "answer: 8:15" in done.stdout and "2 actions" in done.stdout


def complaint(done, status):
    """The one line that says what is wrong."""
    (line,) = [line for line in (done.stdout + done.stderr).splitlines() if line.startswith("error:")]
    assert done.returncode == status and "Traceback" not in done.stderr
    return line


def test_no_device_two_devices_and_an_unauthorised_one(adb):
    assert "No " in complaint(command("do", "Go back"), 3)
    adb.attach(PracticePhone(), "unauthorized")
    assert "Allow USB debugging" in complaint(command("do", "Go back"), 3)
    adb.clear()
    serials = [adb.attach(PracticePhone()) for _ in range(2)]
    line = complaint(command("do", "Go back"), 2)
    assert all(serial in line for serial in serials)


def test_run_with_no_planner_names_the_key_and_points_to_do(adb):
    adb.attach(practice := PracticePhone())
    line = complaint(command("run", "Open the settings"), 2)
    assert "OPENROUTER_API_KEY" in line and "taploop do" in line
    assert practice.reads == 0


def test_a_wrong_key_and_no_credit():
    with OpenRouter(lambda _: Status(402)) as models:
        wrong = command(
            "run", "Go", "-d", "practice", env=models.env() | {"OPENROUTER_API_KEY": "sk-wrong-1"}
        )
        broke = command("run", "Go", "-d", "practice", env=models.env())
    assert "key" in complaint(wrong, 3) and "sk-wrong-1" not in wrong.stdout + wrong.stderr
    assert "credit" in complaint(broke, 3)


def test_a_model_that_cannot_be_downloaded(tmp_path):
    cut_off = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": "http://127.0.0.1:9"}
    assert "download" in complaint(command("do", "Open Settings", "-d", "practice", env=cut_off), 3)


@pytest.mark.parametrize(
    ("arguments", "env", "named"),
    [
        (["do", " "], {}, "empty"),
        (["do", "Go back", "--allow", "everything"], {}, "everything"),
        (["do", "Go back", "--max-seconds", "nan"], {}, "--max-seconds"),
        (["do", "Go back"], {"TAPLOOP_MAX_ACTIONS": "many"}, "TAPLOOP_MAX_ACTIONS"),
        (["do", "Type ${PIN}"], {}, "--secret PIN"),
        (["do", "Go back", "--agent", "stepwise"], {}, "run"),
        (["look", "missing.xml"], {}, "missing.xml"),
    ],
)
def test_wrong_input_is_named(arguments, env, named):
    assert named in complaint(command(*arguments, "-d", "practice", env=env), 2)


def test_json_is_one_object_even_when_nothing_could_start():
    done = command("do", "Go back", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "error")


def test_not_done_is_exit_status_1():
    with JevServer(lambda _: "BLOCKED") as jev:
        assert command("do", "Tap Teleport", "-d", "practice", env=jev.env()).returncode == 1


def test_look_shows_what_would_be_picked_and_keeps_screen_text_as_text(tmp_path):
    path = tmp_path / "dump.xml"
    path.write_text(
        dump(button("[bold red]Help :smile:&#155;2J", 300), button("FAQ", 600)), encoding="utf-16"
    )
    view = json.loads(command("look", path, "--goal", "Open the FAQ", "--json").stdout)
    assert (view["verdict"], view["choice"]["point"]) == ("act", [540, 675])
    assert view["text"] == taploop.look(path).text
    shown = command("look", path, env={"FORCE_COLOR": "1"}).stdout
    assert "[bold red]Help :smile:" in shown and "\x9b" not in shown


def test_look_reads_every_recorded_screen(shared):
    views = [taploop.look(path) for path in sorted((shared / "screens").rglob("*.xml"))]
    assert len(views) == 490
    assert all(view.text and view.candidates for view in views)


def test_do_taps_the_right_control_on_recorded_screens_of_real_apps(shared, adb):
    lines = (shared / "steps/goals.jsonl").read_text(encoding="utf-8").splitlines()
    first_by_app = {}
    for step in map(json.loads, lines):
        if step["action"] == "tap" and step["tags"] == ["quoted"]:
            first_by_app.setdefault(step["app"], step)
    for step in list(first_by_app.values())[:5]:
        practice = PracticePhone()
        practice.show(
            (shared / "steps" / step["screen"]).read_bytes(), dump(button("Next page", 300)).encode()
        )
        done = command("do", step["goal"], "-d", adb.attach(practice))
        assert done.returncode == 0, done.stdout + done.stderr
        ((x, y),) = [gesture.point for gesture in practice.gestures]
        left, top, right, bottom = step["bounds"]
        assert left <= x < right and top <= y < bottom, step


def test_doctor_reads_the_phone_and_fails_when_it_cannot(adb):
    adb.attach(practice := PracticePhone())
    healthy = command("doctor")
    assert healthy.returncode == 0 and "OPENROUTER_API_KEY" in healthy.stdout
    practice.fail("empty_dump", times=None)
    sick = command("doctor")
    assert sick.returncode == 3 and "✗ device" in sick.stdout


def test_help_loads_no_heavy_library():
    code = "import sys, taploop.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic", "openai", "numpy", "adbutils", "lxml", "PIL", "jinja2"} & set(loaded.split())
