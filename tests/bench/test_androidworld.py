"""The agent class under AndroidWorld's own runner."""

from contextlib import closing
from pathlib import Path

import pytest

from taploop.devices.androidworld import device as device_module
from taploop.errors import InputError
from taploop.ledger.events import Ended, Retry
from taploop.ledger.store import read_ledger
from tests.rig.emulator import Emulator, task_class, wired
from tests.rig.oracle import Oracle
from tests.rig.runs import picks
from tests.rig.services import OpenRouter, blocked, delegate, finish, goal
from tests.rig.tasks import CONTACT, Task

OPEN_NOTES = delegate(goal("Open app Notes"))


@pytest.fixture
def emulator():
    with wired(Emulator()) as [emulator], emulator.launch() as emulator.env:
        yield emulator
        assert emulator.phone.reads == 0 and not emulator.phone.server.running, "uiautomator was used"


def play(emulator, models, *tasks, **settings):
    from android_world import suite_utils

    from taploop.bench.androidworld_agent import TaploopAgent

    keys = {"openrouter_url": models.url, "openrouter_key": models.key}
    suite = suite_utils.create_suite({task.__name__: task for task in tasks}, seed=30)
    with closing(TaploopAgent(emulator.env, **keys | settings)) as agent:
        return suite_utils.run(suite, agent, return_full_episode_data=True)


def kinds(episode):
    return episode["episode_data"]["kind"]


def ledger(episode, kind):
    events = read_ledger(Path(episode["episode_data"]["run_dir"][-1]))
    return [event for _, event in events if isinstance(event, kind)]


def notes_open(emulator, **more):
    return task_class("Open", "Open Notes", lambda *_: emulator.phone.app == "com.example.notes", **more)


@pytest.mark.parametrize("agent", ["taploop", "jev-mobile", "stepwise", "seeact-v"])
def test_each_agent_wins_with_one_action_a_step_and_none_of_the_stock_calls(emulator, agent, monkeypatch):
    from taploop.bench.androidworld_agent import TaploopAgent

    phone, task, step, seen = emulator.phone, Task("short", (CONTACT,)), TaploopAgent.step, []

    def watched(self, goal):
        before, calls = len(phone.gestures), len(emulator.stock_calls)
        result = step(self, goal)
        assert len(emulator.stock_calls) == calls
        seen.append([each.kind for each in phone.gestures[before:] if each.kind != "key"])
        return result

    monkeypatch.setattr(TaploopAgent, "step", watched)
    with Oracle(task, phone, agent).models() as models:
        contact = task_class("Contact", task.text, lambda *_: task.judge(phone))
        [episode] = play(emulator, models, contact, agent=agent)
    assert (episode["is_successful"], episode["agent_name"]) == (1.0, agent)
    typing = [["tap"], ["text"]] if agent == "jev-mobile" else [["tap", "text"]]
    assert seen[:2] + seen[-2 - len(typing) :] == [["open_app"], ["tap"], *typing, ["tap"], []]
    assert all(each in (["open_app"], ["tap"], ["text"], ["tap", "text"]) for each in seen[:-1])


def test_the_local_chooser_works_beside_androidworlds_pins(emulator):
    with OpenRouter([delegate(goal("Open Notes")), finish()]) as models:
        [episode] = play(emulator, models, notes_open(emulator), chooser="local")
    assert episode["is_successful"] == 1


@pytest.mark.parametrize(("steps", "answer", "score"), [(2, None, 1), (2, "Done.", 1), (1, None, 0)])
def test_finishing_costs_a_step_and_an_answer_that_nobody_asked_for_costs_no_success(
    emulator, steps, answer, score
):
    with OpenRouter([OPEN_NOTES, finish(answer)], picks()) as models:
        [episode] = play(emulator, models, notes_open(emulator, steps=steps))
    assert (episode["is_successful"], kinds(episode)) == (score, ["action", "finish"][:steps])
    assert ledger(episode, Ended)[0].status == ("done" if score else "out_of_budget")


@pytest.mark.parametrize(
    ("steps", "expected"), [(3, ["action", "answer", "finish"]), (2, ["action", "finish"])]
)
def test_answering_costs_a_step_too(emulator, steps, expected):
    asked = "How many notes? Express your answer as a single integer."
    task = task_class("Count", asked, lambda _, env: env.interaction_cache == "1200", steps=steps)
    with OpenRouter([OPEN_NOTES, finish("1,200 notes")], picks()) as models:
        [episode] = play(emulator, models, task)
    assert (episode["is_successful"], kinds(episode)) == (steps == 3, expected)


def test_the_step_budget_ends_a_long_episode_before_our_own_limits_do(emulator):
    def restless(request):
        turn = len(emulator.phone.gestures)
        app = ("Notes", "Clock")[turn % 2]
        return {"decision": "act", "why": f"Open {app}, turn {turn}", "action": "open_app", "text": app}

    with OpenRouter(restless) as models:
        task = notes_open(emulator, steps=6)
        [episode] = play(emulator, models, task, agent="stepwise", max_actions=2, max_calls=2)
    assert (episode["is_successful"], kinds(episode)) == (0, ["action"] * 6)
    assert sum(each.kind == "open_app" for each in emulator.phone.gestures) == 6
    assert "budget of 6 steps" in ledger(episode, Ended)[0].reason


def test_giving_up_is_scored_as_a_stock_agents_infeasible_is(emulator):
    with OpenRouter([OPEN_NOTES, blocked("No way")], picks()) as models:
        [episode] = play(emulator, models, notes_open(emulator))
    assert (episode["is_successful"], kinds(episode)) == (1, ["action", "finish"])


def test_a_crash_is_a_failure_in_the_mean_and_the_next_episode_runs(emulator, monkeypatch):
    send = device_module.WorldDevice.send

    def crash_once(device, action):
        monkeypatch.setattr(device_module.WorldDevice, "send", send)
        send(device, action)
        raise ZeroDivisionError

    monkeypatch.setattr(device_module.WorldDevice, "send", crash_once)
    again = type("Reopen", (notes_open(emulator),), {})
    with OpenRouter([OPEN_NOTES, OPEN_NOTES, finish()], picks()) as models:
        crashed, next_one = play(emulator, models, notes_open(emulator), again)
    assert (crashed["is_successful"], crashed["exception_info"], next_one["is_successful"]) == (0, None, 1)
    assert "ZeroDivisionError" in crashed["episode_data"]["what"][-1]


@pytest.mark.parametrize("lasting", [False, True])
def test_first_reads_that_fail_are_retried_and_a_lasting_failure_is_the_environments(
    emulator, monkeypatch, lasting
):
    from taploop.bench.androidworld_agent import TaploopAgent

    def fall_silent(agent, steps):
        emulator.forwarding = False
        monkeypatch.setattr(device_module, "FOREST_SECONDS", 0.3)

    def recover(link):
        emulator.forwarding = not lasting
        monkeypatch.setattr(device_module, "FOREST_SECONDS", 0.3 if lasting else 30)

    monkeypatch.setattr(TaploopAgent, "set_max_steps", fall_silent)
    monkeypatch.setattr(device_module, "_in_airplane_mode", recover)
    with OpenRouter([OPEN_NOTES, finish()], picks()) as models:
        [episode] = play(emulator, models, notes_open(emulator))
    assert ledger(episode, Retry) and episode["is_successful"] == (not lasting)
    assert ledger(episode, Ended)[0].error == ("DeviceError" if lasting else "")


@pytest.mark.parametrize("allow", [None, ()])
def test_risky_actions_are_allowed_and_it_says_so_unless_the_guard_is_put_back(emulator, capsys, allow):
    phone, before = emulator.phone, len(emulator.phone.calls)
    task = task_class("Risky", "Look at my contacts", lambda *_: len(phone.calls) > before)
    call = {"Call": [lambda request: next(id for id, label in request.options.items() if "Call" in label)]}
    plan = delegate(goal("Open app Contacts"), goal("Call"))
    with OpenRouter([plan, finish()], picks(call)) as models:
        [episode] = play(emulator, models, task, **{} if allow is None else {"allow": allow})
    said = "Risky actions are allowed" in capsys.readouterr().err
    assert episode["is_successful"] == said == (allow is None)


def test_a_missing_key_is_refused_before_any_episode(emulator):
    from taploop.bench.androidworld_agent import TaploopAgent

    with pytest.raises(InputError, match="needs a planner"):
        TaploopAgent(emulator.env)


def test_a_recorded_screen_is_acted_on_through_its_forest(emulator, shared):
    from taploop.screen.parse import parse_xml
    from taploop.screen.see import see

    first, second = (path.read_bytes() for path in sorted((shared / "screens/nora").rglob("*.xml"))[:2])
    wanted = next(each for each in see(parse_xml(first)).candidates if each.kind == "tap")
    task = task_class(
        "Recorded", "Tap it", lambda *_: wanted.control.bounds.holds(emulator.phone.gestures[-1].point),
        before=lambda *_: emulator.phone.show(first, first, second),  # The runner's Home takes the first.
    )  # fmt: skip
    with OpenRouter([delegate(goal(wanted.label)), finish()], picks()) as models:
        [episode] = play(emulator, models, task)
    assert (episode["is_successful"], kinds(episode)) == (1, ["action", "finish"])
