import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from taploop.bench.results import Attempt, events_in, record_of
from taploop.bench.suite import Episode, Job, Score
from taploop.bench.table import Table, ticks, wilson
from taploop.core.usage import ModelCall
from taploop.ledger.events import Ended, Planning
from taploop.ledger.folders import new_run_dir
from taploop.ledger.store import Ledger

SETUP = {"suite": "androidworld", "planned": True}
HOSTILE = "<script>alert(1)</script>"
# Agent, task, reward, seconds, how the run ended, and each call's role, seconds and dollars.
ATTEMPTS = [
    ("taploop", "a", 0, 7, "DeviceError", [("planner", 1, 5.0)]),
    ("taploop", "a", 1, 10, "", [("planner", 4, 0.1), ("chooser", 1, 0.01), ("grounder", 2, 0.03)]),
    ("taploop", "b", 1, 30, "", [("planner", 9, 0.3), ("chooser", 5, 0.02)]),
    ("taploop", HOSTILE, 0, 500, "", [("planner", 90, 2.0), ("chooser", 50, 1.0)]),
    ("stepwise", "a", 1, 100, "", [("planner", 30, 0.5), ("planner", 40, 0.7)]),
    ("stepwise", "b", 0, 900, "", [("planner", 800, 9.0)]),
    ("stepwise", HOSTILE, 1, 200, "", [("planner", 130, 1.8)]),
]
JOBS = [Job(agent, Episode(task, 0)) for task in ("a", "b", HOSTILE) for agent in ("taploop", "stepwise")]


@pytest.fixture
def records(tmp_path):
    made = []
    for number, (agent, task, reward, seconds, error, calls) in enumerate(ATTEMPTS):
        attempt = Attempt(number, Job(agent, Episode(task, 0)), "emulator", 1.0)
        ledger = Ledger(new_run_dir(attempt.folder(tmp_path)))
        ledger.write(Planning(1))
        for role, call_seconds, dollars in calls:
            ledger.write(ModelCall(role, "model", call_seconds, dollars=dollars))
        ledger.write(Ended("error" if error else "done", "", None, 0, seconds, error=error))
        made.append(record_of(attempt, events_in(attempt.folder(tmp_path)), Score(reward)))
    return made


def figures(column, *names):
    return [getattr(column, name) for name in names]


def test_success_counts_every_episode_and_time_and_cost_only_successes(records):
    ours, stepwise, *_ = Table(SETUP, JOBS, records).columns
    names = "seconds_per_success", "executor_seconds_per_success", "dollars_per_success"
    assert figures(ours, "successes", "episodes", "success_rate") == pytest.approx([2, 3, 2 / 3])
    assert figures(ours, *names, "executor_dollars_summed") == pytest.approx([20, 4, 0.23, 0.06])
    assert figures(stepwise, *names, "executor_dollars_summed") == pytest.approx([150, 100, 1.5, 3.0])


def test_the_like_for_like_figures_cover_only_what_every_agent_solved(records):
    table = Table(SETUP, JOBS, records)
    assert len(table.common) == 1
    assert figures(table.columns[0], "common_seconds", "common_dollars") == pytest.approx([10, 0.14])
    assert figures(table.columns[1], "common_seconds", "common_dollars") == pytest.approx([100, 1.2])


def test_a_lost_attempt_is_paid_for_but_is_no_failure(records):
    ours = Table(SETUP, JOBS, records).columns[0]
    assert (ours.dollars_spent, ours.failures) == (pytest.approx(8.46), {"planner": 1})


def test_only_the_episodes_asked_for_count_and_each_once(records):
    ours = Table(SETUP, JOBS[:2], records + records).columns[0]
    assert figures(ours, "successes", "episodes") == [1, 1]


def test_an_unfinished_table_says_so_and_invents_no_figure(records, tmp_path):
    table = Table(SETUP, JOBS, records[:2])
    assert "5 of 6 episodes are still to be played" in table.notes[0]
    assert figures(table.columns[1], "success_rate", "interval", "seconds_per_success") == [None] * 3
    table.write(tmp_path, tmp_path)
    assert "| Success | 100.0% | - |" in (tmp_path / "table.md").read_text()


def test_every_form_labels_the_papers_figures_and_keeps_text_as_text(records, tmp_path):
    Table(SETUP, JOBS, records).write(tmp_path, tmp_path)
    markdown = (tmp_path / "table.md").read_text()
    assert (
        "| taploop | stepwise | jev-mobile (paper's) | stepwise (paper's) | seeact-v (paper's) |" in markdown
    )
    assert "| Time per success, s | 20.00 | 150.00 | 132.67 | 197.21 | 162.63 |" in markdown
    data = json.loads((tmp_path / "table.json").read_text())
    assert [column["source"] for column in data["columns"]] == ["measured"] * 2 + ["paper"] * 3
    assert sum(record["success"] for record in data["records"]) == 4
    page = html.parse(tmp_path / "table.html").getroot()
    assert [len(svg.find_class("point")) for svg in page.xpath("//svg[@role='img']")] == [5, 5]
    assert HOSTILE in page.text_content()
    assert not page.xpath("//script | //*[@src or @href]")


def test_the_interval_is_wilsons():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe's worked examples.
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@given(st.lists(st.just(0.0) | st.floats(1e-6, 1e6), max_size=7))
def test_every_point_lies_within_its_plot(values):
    marks = ticks(values)
    assert marks[0] == 0 and all(value < marks[-1] for value in values)
    assert 2 <= len(marks) <= 7


def test_a_point_is_drawn_where_its_axis_says(records, tmp_path):
    Table(SETUP, JOBS, records).write(tmp_path, tmp_path)
    time = html.parse(tmp_path / "table.html").xpath("//svg[@role='img']")[0]
    at = {text.text: float(text.get("x")) for text in time.iter("text")}
    ours, stepwise = (float(g.get("transform")[10:].split()[0]) for g in time.find_class("mark")[:2])
    assert (ours, stepwise) == pytest.approx((at["0"] + (at["100"] - at["0"]) / 5, at["150"]))
