"""`taploop bench androidworld`: the suite, its command, and AndroidWorld's real questions."""

import json
import random
import threading
from datetime import datetime
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from taploop.bench.androidworld import AndroidWorld
from taploop.bench.androidworld_episode import strict
from taploop.bench.suite import Episode
from taploop.cli.commands import app
from taploop.devices.androidworld import device as device_module
from taploop.errors import DeviceError, InputError
from tests.rig.cluster import local_cluster
from tests.rig.emulator import NO_ADB, Emulator, SelfWired, task_class, wired
from tests.rig.runs import picks
from tests.rig.services import OpenRouter, delegate, finish, goal
from tests.rig.suites import TASKS, experiment, play, solvers

AGENTS = ["taploop", "jev-mobile", "stepwise", "seeact-v"]


@pytest.fixture
def register(monkeypatch):
    def register(*tasks):
        monkeypatch.setattr(AndroidWorld, "registry", lambda _: {task.__name__: task for task in tasks})

    return register


@pytest.fixture
def no_databases(monkeypatch):
    """The practice phone has none of the apps whose data a question's set-up writes."""
    from android_world.task_evals import task_eval
    from android_world.task_evals.information_retrieval import information_retrieval as questions

    monkeypatch.setattr(task_eval.TaskEval, "_initialize_apps", lambda *_: None)
    monkeypatch.setattr(questions.InformationRetrieval, "tear_down", task_eval.TaskEval.tear_down)
    for name in "calendar_utils_ir", "task_app_utils", "activity_app_utils", "joplin_app_utils":
        monkeypatch.setattr(getattr(questions, name), "setup_task_state", lambda *_: None)
    return questions


def run(models, out, emulators, suite=None, **options):
    devices, suite = [each.device for each in emulators], suite or AndroidWorld(adb=NO_ADB)
    return play(experiment(suite, models, out, devices=devices, **options))


def opens_notes(request):
    return finish() if "Open app Notes" in request.history else delegate(goal("Open app Notes"))


def test_the_suite_is_androidworlds_116_tasks_and_a_wrong_name_gets_a_suggestion():
    assert len(AndroidWorld(instances=2).episodes) == 232
    with pytest.raises(InputError, match="did you mean ContactsAddContact"):
        _ = AndroidWorld(("ContactAddContact",)).episodes


def test_one_command_gives_the_table_of_all_four_agents(register, tmp_path, adb):
    task = TASKS["contact"]
    with wired(Emulator()) as [emulator]:
        phone = emulator.phone

        def as_new(*_):
            phone.contacts[:] = [each for each in phone.contacts if each.name != "Mira Holm"]
            phone.shell("am force-stop com.google.android.contacts")

        register(task_class("Contact", task.text, lambda *_: task.judge(phone), before=as_new))
        with solvers(SimpleNamespace(played=[(None, None, phone)])) as models:
            words = ["bench", "androidworld", "-d", emulator.device, "--agent", "all", "--adb", adb.program]
            first = CliRunner().invoke(app, [*words, "--out", str(tmp_path)], env=models.env())
            requests = len(models.traffic)
            again = CliRunner().invoke(app, [*words, "--out", str(tmp_path), "--json"], env=models.env())
            assert len(models.traffic) == requests
    assert (first.exit_code, again.exit_code) == (0, 0), first.output
    assert "Risky actions are allowed" in first.stderr and "Completed step" not in first.output
    assert all(agent in first.stdout for agent in AGENTS) and "132.67" in first.stdout
    measured = [each for each in json.loads(again.stdout)["columns"] if each["source"] == "measured"]
    assert [(each["agent"], each["success_rate"]) for each in measured] == [(name, 1) for name in AGENTS]


def test_several_emulators_work_at_once_and_each_task_is_still_the_seeded_one(register, tmp_path):
    drawn, together = {}, threading.Barrier(2, timeout=60)

    def draw(task, env):
        numbers = []
        for _ in range(20):
            numbers.append(random.random())
            threading.Event().wait(0.005)  # As an adb call would, let the other emulator's thread run.
        drawn[task.params["seed"]] = numbers

    def plan(request):
        together.wait()
        return finish()

    register(task_class("Draw", "Do nothing", lambda *_: True, before=draw))
    with wired(Emulator(), Emulator()) as emulators, OpenRouter(plan) as models:
        results = run(models, tmp_path, emulators, AndroidWorld(instances=2, adb=NO_ADB))
    assert [record.success for record in results.scored.values()] == [True, True]
    assert len(drawn) == 2
    for seed, numbers in drawn.items():
        dice = random.Random(seed)
        assert numbers == [dice.random() for _ in numbers]


def test_an_episode_that_crashes_is_a_failure_and_is_torn_down(register, tmp_path):
    torn_down = []
    broken = task_class("Broken", "Open Notes", lambda *_: 1 / 0)
    broken.tear_down = lambda task, env: torn_down.append(task.name)
    sound = task_class("Sound", "Open Notes", lambda *_: True)
    sound.tear_down = lambda *_: 1 / 0  # It has been scored by then.
    register(broken, sound)
    with wired(Emulator()) as emulators, OpenRouter(opens_notes, picks()) as models:
        crashed, sound = run(models, tmp_path, emulators).scored.values()
    assert (crashed.success, crashed.cause, sound.success) == (False, "environment", True)
    assert "ZeroDivisionError" in crashed.reason and torn_down == ["Broken"]


def test_an_episode_whose_forwarder_dies_is_played_again_after_reconnecting(register, tmp_path, monkeypatch):
    register(task_class("Open", "Open Notes", lambda *_: True))
    records = []

    def plan(request):
        emulator.forwarding = bool(records)
        monkeypatch.setattr(device_module, "FOREST_SECONDS", 30 if records else 0.3)
        return opens_notes(request)

    def recover(record):
        records.append(record)
        emulator.forwarding = True
        monkeypatch.setattr(device_module, "FOREST_SECONDS", 30)

    with wired(Emulator()) as [emulator], OpenRouter(plan, picks()) as models:
        play(
            experiment(AndroidWorld(adb=NO_ADB), models, tmp_path, devices=[emulator.device]),
            on_record=recover,
        )
    assert [(each.fault, each.success) for each in records] == [("device", False), (None, True)]
    assert "forwarder" in records[0].reason


@pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
def test_the_suite_runs_on_ray(tmp_path):
    with OpenRouter(opens_notes, picks()) as models, local_cluster(models.env()) as (address, _):
        results = play(experiment(SelfWired(instances=2), models, tmp_path, devices="ab", ray=address))
    assert [(record.success, record.actions) for record in results.records] == [(True, 1)] * 2


def test_a_missing_emulator_is_refused_without_starting_androidworld():
    with wired(), pytest.raises(DeviceError, match="emulator-5554 cannot be reached"):
        AndroidWorld(adb=NO_ADB).open("emulator-5554").__enter__()


@pytest.mark.parametrize("agent", AGENTS)
def test_a_real_question_is_scored_and_nothing_hidden_reaches_a_model(no_databases, tmp_path, agent):
    from android_world import suite_utils

    name = "SimpleCalendarLocationOfEvent"
    suite = AndroidWorld((name,), adb=NO_ADB)
    [twin] = suite_utils.create_suite({name: suite.registry()[name]}, seed=suite.seed)[name]
    with wired(Emulator()) as [emulator]:
        with emulator.launch() as env:
            twin.initialize_task(env)
        [answer] = no_databases.proto_utils.get_expected_answer(twin.task)
        act = {"decision": "act", "why": "Look", "action": "open_app", "text": "Notes"}
        replies = [delegate(goal("Open app Notes")) if agent in AGENTS[:2] else act, finish(answer)]
        with OpenRouter(replies, picks()) as models:
            [record] = run(models, tmp_path, [emulator], suite, agents=[agent]).scored.values()
    assert record.success and record.attempt.job.episode == Episode(name, 0)
    sent = "\n".join(
        json.dumps(request.json, ensure_ascii=False) for request in models.traffic if request.raw
    )
    hidden = {name, answer} | {str(value) for value in twin.params.values() if len(str(value)) > 7}
    assert twin.goal in sent and "Sunday 2023-10-15" in sent
    assert [secret for secret in hidden if secret in sent and secret not in twin.goal] == []
    assert answer not in twin.goal


def test_the_real_evaluators_accept_each_right_answer_as_a_model_would_word_it(no_databases):
    from android_world import registry, suite_utils

    def loosely(value):
        if isinstance(value, datetime):
            return f"{value:%A, %B %d, %Y at %I:%M %p}"
        return f"{round(value):,} in all" if isinstance(value, int | float) else f'"{value}"'

    suite = suite_utils.create_suite(registry.TaskRegistry().get_registry("information_retrieval"), seed=30)
    protos = no_databases.proto_utils
    for [task] in suite.values():
        protos.initialize_proto(task.task, task.params)
        answer = strict("\n".join(map(loosely, protos.get_expected_answer(task.task))), task.goal)
        assert protos.check_agent_answer(answer, task.task), (task.name, answer)
    assert len(suite) == 25
