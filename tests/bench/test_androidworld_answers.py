import sys
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.bench.androidworld import AndroidWorld, ports_of
from taploop.bench.androidworld_episode import episode_settings, strict
from taploop.errors import InputError
from tests.rig.forked import command

COUNT = "How far did I run? Express your answer as a single number in meters."
WHEN = "When is it? Use the format <month name> <day> <year> <hour in 24-hour format>:<minutes>."
WHETHER = "Is it a to-do? Respond with either 'True' or 'False'."
TITLES = "What is due? Answer with the titles only."


@pytest.mark.parametrize(
    ("task", "answer", "expected"),
    [
        (COUNT, "12,345 meters", "12345"),
        (COUNT, "You ran 3.5.", "3.5"),
        (COUNT, 0, "0"),
        (COUNT, "2 runs of 400", "2 runs of 400"),
        (WHEN, "Tuesday, October 17th, 2023 at 3:05 PM", "October 17 2023 15:05"),
        (WHEN, "2023-10-17T09:00", "October 17 2023 09:00"),
        (WHEN, "tomorrow", "tomorrow"),
        (WHETHER, "yes.", "True"),
        (WHETHER, False, "False"),
        (TITLES, ["Pay rent", "Call Dr. Li"], "Pay rent, Call Dr. Li"),
        (TITLES, '"Pay rent",\n"Plan 2024"\n', "Pay rent, Plan 2024"),
        (TITLES, "No", "No"),
        (TITLES, "1/2 cup", "1/2 cup"),
        (TITLES, None, ""),
    ],
)
def test_an_answer_takes_the_form_that_the_task_asks_for_and_keeps_its_value(task, answer, expected):
    assert strict(answer, task) == expected


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(
        ["%B %d %Y %H:%M", "%a, %b %d, %Y at %I:%M %p", "%A %d %B %Y, %H:%M", "%Y-%m-%d %H:%M:%S"]
    ),
)
def test_a_moment_survives_any_usual_spelling(moment, spelling):
    parsed = datetime.strptime(strict(moment.strftime(spelling), WHEN), "%B %d %Y %H:%M")
    assert parsed == moment.replace(second=0, microsecond=0)


def test_an_emulator_name_gives_both_ports():
    assert (ports_of("emulator-5556"), ports_of("emulator-5554:9000")) == ((5556, 8556), (5554, 9000))


def test_a_real_phone_is_refused_since_tasks_wipe_their_device():
    refused = command("bench", "androidworld", "-d", "R58M123ABC")
    assert refused.returncode == 2 and "runs on emulators" in refused.stderr


def test_a_missing_install_points_to_its_guide(monkeypatch):
    monkeypatch.setitem(sys.modules, "android_world.registry", None)
    with pytest.raises(InputError, match="google-research/android_world"):
        _ = AndroidWorld().episodes


def test_episodes_get_wider_limits_unless_the_user_sets_some(monkeypatch):
    assert (episode_settings().max_seconds, episode_settings().max_dollars) == (3600, 5)
    monkeypatch.setenv("TAPLOOP_MAX_SECONDS", "600")
    assert (episode_settings().max_seconds, episode_settings(max_dollars=1).max_dollars) == (600, 1)
