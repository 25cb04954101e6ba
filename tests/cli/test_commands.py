"""The real command, through a real adb server, against stand-in models."""

import json
import os
import pty
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import taploop
from taploop.practice import Latency, PracticePhone
from tests.rig import runs
from tests.rig.forked import command, started
from tests.rig.runs import BUY, picks, touched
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
    done = runs.command("demo")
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


@pytest.mark.parametrize(
    ("arguments", "env", "named"),
    [
        (["do", " "], {}, "empty"),
        (["do", 'Type "\udcff"'], {}, "Unicode"),
        (["run", "Go", "--planner-url", "http://["], {}, "URL"),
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


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [
        (["do", "Go back"], 3, "No phone"),
        (["do"], 2, "STEP"),
        (["run", "Go", "--max-seconds", "-1"], 2, "--max-seconds"),
        (["look", "missing.xml"], 2, "missing.xml"),
        (["test", "missing.yaml"], 2, "missing.yaml"),
        (["bench", "steps", "missing.jsonl"], 2, "missing.jsonl"),
    ],
)
def test_json_is_one_object_even_when_nothing_could_start(arguments, status, named):
    done = command(*arguments, "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["status"]) == (status, "error") and named in printed["reason"]


@pytest.mark.parametrize(("keys", "status"), [(b"y\n", 0), (b"\n", 1), (b"\x04", 1)])
def test_a_terminal_is_asked_for_approval_and_stdout_stays_clean(tmp_path, keys, status):
    person, terminal = pty.openpty()
    arguments, out = ("do", *BUY, "-d", "practice", "--json"), tmp_path / "stdout"
    out.touch()
    with (
        JevServer(picks()) as jev,
        started(*arguments, streams=[terminal, out, terminal], env=jev.env()) as process,
    ):
        os.close(terminal)
        shown = b""
        while b"(pay)? [y/N]" not in shown:
            shown += os.read(person, 4096)
        os.write(person, keys)
    os.close(person)
    assert process.exitcode == status and out.read_bytes().startswith(b"{")
    assert len(json.loads(out.read_bytes())["actions"]) == 3 - status


def test_closed_streams_and_a_narrow_locale_bring_no_traceback(tmp_path):
    (path := tmp_path / "dump.xml").write_bytes(
        dump(button("你好 ☝ BAD", 300)).encode().replace(b"BAD", b"\xff")
    )
    narrow = runs.command("look", path, env={"PYTHONIOENCODING": "gbk"}, encoding="gbk")
    assert narrow.returncode == 0 and "你好" in narrow.stdout
    closed = runs.command("look", path, "--json", preexec_fn=lambda: (os.close(0), os.close(2)))
    assert closed.returncode == 0 and json.loads(closed.stdout)["candidates"]
    reader, writer = os.pipe()
    os.close(reader)
    piped = runs.command("look", path, "--json", capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert piped.stderr == ""


def test_two_commands_drive_two_phones_at_once(adb):
    phones, both = [PracticePhone(), PracticePhone()], threading.Barrier(2, timeout=60)
    apps, arrived = {"Tap the dial": "Clock", "Tap the pad": "Notes"}, set()

    def together(request):
        if request.goal not in arrived:
            arrived.add(request.goal)
            both.wait()
        return apps[request.goal]

    serials = [adb.attach(phone) for phone in phones]
    with JevServer(together) as jev, ThreadPoolExecutor() as pool:
        done = list(
            pool.map(lambda serial, step: command("do", step, "-d", serial, env=jev.env()), serials, apps)
        )
    assert [each.returncode for each in done] == [0, 0]
    assert [touched(phone) for phone in phones] == [["Clock"], ["Notes"]]


def test_look_hides_a_secret_in_a_dump_from_the_chooser(tmp_path):
    (path := tmp_path / "dump.xml").write_text(dump(button("Code Zq7-marker", 300)))
    with JevServer(lambda _: "BLOCKED") as jev:
        done = command(
            "look",
            path,
            "--goal",
            "Tap Zq7-marker",
            "--secret",
            "CODE",
            env=jev.env() | {"CODE": "Zq7-marker"},
        )
    assert "${CODE}" in done.stdout and "Zq7" not in done.stdout
    assert jev.requests and not any(b"Zq7" in request.raw for request in jev.traffic)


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


def test_no_tap_lands_on_a_keyboard_that_is_sliding_away(adb):
    practice = PracticePhone(latency=Latency(transition=(0.4, 0.4)))
    practice.fail("server_cannot_start", times=None)
    adb.attach(practice)
    done = command(
        "do", "Open Notes", "Tap New note", "Type Plan into Title", "Hide the keyboard", "Tap Save"
    )
    assert done.returncode == 0 and practice.notes[-1].title == "Plan", done.stderr
