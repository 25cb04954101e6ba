"""MINIWOB_SEEDS=5 plays the scripted tasks on five seeds, in place of one."""

import json
import os
import re
import signal
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageChops

import taploop
from taploop.bench.miniwob import MiniWob, find_tasks
from taploop.bench.results import events_in
from taploop.devices.browser import launch
from taploop.errors import DeviceError, InputError
from taploop.ledger.events import Observed, Sent
from taploop.ledger.store import read_ledger
from tests.rig import miniwob
from tests.rig.forked import command
from tests.rig.services import OpenRouter, act, blocked, click, delegate
from tests.rig.suites import experiment, play


@pytest.fixture(scope="module", autouse=True)
def _needs_pages_and_a_browser():
    try:
        find_tasks()
        with launch():
            pass
    except (DeviceError, InputError) as error:
        pytest.skip(str(error))


class Tampered(MiniWob):
    """Runs a script of the test's in each page, once that has loaded."""

    def __init__(self, task, script):
        super().__init__((task,), 1, True)
        object.__setattr__(self, "script", script)

    @contextmanager
    def open(self, device):
        with super().open(device) as play_one:
            play_one.args[0].add_init_script(f"addEventListener('DOMContentLoaded', () => {{{self.script}}})")
            yield play_one


@pytest.mark.timeout(1800)
def test_candidates_and_gestures_suffice_for_thirty_tasks(tmp_path):
    suite = MiniWob(miniwob.solved_tasks(), int(os.environ.get("MINIWOB_SEEDS", "1")), True)
    with miniwob.scripted() as models:
        results = play(experiment(suite, models, tmp_path))
    assert {job.episode: record.reason for job, record in results.scored.items() if not record.success} == {}
    assert len({job.episode.task for job in results.scored}) >= 30


def test_all_four_agents_win_from_the_command_line(tmp_path):
    def plan(request):
        if '"delegate"' in request.text:
            return delegate("Tap the button")
        return act(option=request.option("Click Me")) if request.options else act("tap", target="the button")

    def locate(request):
        """The button is the one grey thing below the instruction."""
        image = request.images[0].convert("RGB")
        off = ImageChops.difference(image, Image.new("RGB", image.size, "#efefef")).convert("L")
        grey = off.point(lambda value: 255 * (value < 3)).reduce(12).point(lambda value: value == 255)
        left, top, right, bottom = grey.getbbox()
        return click(request, (left + right) / 2 / grey.width, (top + bottom) / 2 / grey.height)

    with OpenRouter(plan, lambda _: "Tap", locate) as models:
        arguments = "bench", "miniwob", "--task", "click-test", "--seeds", 1, "--agent", "all", "-o", tmp_path
        ran = command(*arguments, "--json", env=models.env())
        asked = len(models.chat.requests)
        again = command(*arguments, env=models.env())
    won = {column["agent"]: column["successes"] for column in json.loads(ran.stdout)["columns"]}
    assert won == {"taploop": 1, "jev-mobile": 1, "stepwise": 1, "seeact-v": 1, "random": None}
    assert "Risky actions are allowed" in ran.stderr
    assert re.search(rf"seeact-v's grounder: .* at {models.url}", ran.stderr)
    assert (again.returncode, len(models.chat.requests)) == (0, asked)
    assert "Resuming: 4 of 4" in again.stderr
    assert re.search(r"Success( +100.0%){4} +15.4%", again.stdout)


def test_with_no_planner_the_instruction_goes_to_do_and_the_output_says_so(tmp_path):
    with OpenRouter() as models:
        arguments = "--task", "click-test", "--seeds", 1, "--no-planner", "--chooser", "jev", "-o", tmp_path
        ran = command("bench", "miniwob", *arguments, env=models.env())
    [ledger] = tmp_path.rglob("ledger.jsonl")
    started = read_ledger(ledger.parent)[0][1]
    assert (models.chat.requests, started.command, started.task) == ([], "do", "Click the button.")
    assert "went to `do`" in ran.stdout
    assert re.search(r"Episodes won +1/1", ran.stdout)


def test_no_model_gets_the_hidden_fields_or_the_scoreboard(tmp_path):
    suite = Tampered(
        "email-inbox-forward-nl",
        """const said = core.getUtterance;
        core.getUtterance = () => { said().fields.marker = "the-hidden-answer"; return said(); };
        core.DISPLAY_HTML += "<style>#reward-display { left: 0 }</style>";""",
    )
    with OpenRouter([delegate("Look around"), blocked("No.")], lambda _: "BLOCKED") as models:
        play(experiment(suite, models, tmp_path))
    sent = b"".join(request.raw for request in models.traffic).decode()
    assert models.chat.requests[0].task in models.jev.requests[0].screen
    assert not re.findall("the-hidden-answer|Last reward|Time left|START|email-inbox", sent)


def test_the_first_ending_is_the_score_and_nothing_is_seen_or_sent_after_it(tmp_path):
    plan = delegate(miniwob.tap("TWO"), miniwob.goal("Tap"), miniwob.tap("ONE"))
    with OpenRouter([plan], miniwob.choose) as models:
        [record] = play(experiment(MiniWob(("click-test-2",), 1, True), models, tmp_path)).records
    events = events_in(record.attempt.folder(tmp_path))
    assert (record.reward, record.actions, record.cause) == (-1, 1, "selection")
    assert isinstance([event for event in events if isinstance(event, Observed | Sent)][-1], Sent)


def test_leaving_the_page_forfeits_the_episode(tmp_path):
    with OpenRouter([delegate("Go to the home", "Tap")], miniwob.choose) as models:
        [record] = play(experiment(MiniWob(("click-test",), 1, True), models, tmp_path)).records
    assert (record.reward, record.actions, record.fault) == (0, 1, None)


def test_a_browser_that_dies_in_mid_episode_is_replaced(tmp_path):
    browsers = []

    class Watched(MiniWob):
        @contextmanager
        def open(self, device):
            with super().open(device) as play_one:
                session = play_one.args[0].browser.new_browser_cdp_session()
                processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
                browsers.extend(process["id"] for process in processes if process["type"] == "browser")
                yield play_one

    def kill_it(_):
        os.kill(browsers[0], signal.SIGKILL)
        return delegate("Tap")

    with OpenRouter([kill_it, delegate("Tap")], miniwob.choose) as models:
        results = play(experiment(Watched(("click-test",), 1, True), models, tmp_path))
    assert [(record.fault, record.success) for record in results.records] == [
        ("device", False),
        (None, True),
    ]


def test_a_seed_fixes_the_episode(tmp_path):
    with OpenRouter(lambda _: blocked("No.")) as models:
        wish = experiment(MiniWob(("unicode-test",), 2, True), models, tmp_path)
        play(replace(wish, agents=("taploop", "stepwise")))
    tasks = [request.task for request in models.chat.requests]
    assert tasks[0] == tasks[1] == 'Click on the "ÖK" button.' != tasks[2] == tasks[3]


def test_tasks_are_found_by_name_list_and_pattern():
    assert len(find_tasks()) == 91
    assert find_tasks(["enter-date,focus-*", "focus-text"]) == ("enter-date", "focus-text", "focus-text-2")
    with pytest.raises(InputError, match="did you mean 'click-button'"):
        find_tasks(["click-buton"])


def test_the_agents_source_names_no_task():
    source = Path(taploop.__file__).parent
    names = re.compile(rf"\b(?:{'|'.join(find_tasks(['*-*']))})\b|WOB_")
    files = [path for path in source.rglob("*") if path.suffix in (".py", ".js", ".j2", ".toml")]
    agents = [path for path in files if path.relative_to(source).parts[0] not in ("bench", "cli")]
    assert {path.name: found for path in agents if (found := names.findall(path.read_text("utf-8")))} == {}
