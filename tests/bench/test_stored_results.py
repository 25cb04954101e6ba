"""`format-1` is what release 0.1.0 wrote for two agents with stand-in models. Never write it again."""

import json
import shutil
from pathlib import Path

import pytest

from taploop.bench.results import Results
from tests.rig.forked import command

STORED = Path(__file__).with_name("format-1")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "suite").mkdir()
    shutil.copy(STORED / "results.jsonl", folder)
    return folder


def lines(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def test_stored_results_of_format_1_open_whole(folder):
    with Results.open(folder, lines(folder)[0]["setup"]) as results:
        assert [record.success for record in results.records] == [1, 1, 0, 0, 0, 1, 0]
        assert [record.attempt.number for record in results.scored.values()] == [1, 2, 4, 5, 6, 7]
    assert lines(folder) == lines(STORED)


def test_new_lines_have_the_keys_of_format_1(folder):
    with Results.open(folder, lines(folder)[0]["setup"]) as results:
        lost = results.records[2]
        results.end(lost)
    assert lost.fault == "service"
    assert lines(folder)[-1]["ended"] == lines(STORED)[6]["ended"] | {"estimated": False}


def test_report_rebuilds_every_form_of_the_table_and_changes_no_result(folder):
    done = command("report", folder)
    assert done.returncode == 0 and "33.3%" in done.stdout, done.stderr
    assert (folder / "table.md").read_text() == (STORED / "table.md").read_text()
    data = json.loads((folder / "table.json").read_text())
    assert [record["task"] for record in data["records"]][::2] == ["click-test", "click-test-2", "focus-text"]
    assert "focus-text" in (folder / "table.html").read_text()
    assert (folder / "results.jsonl").read_bytes() == (STORED / "results.jsonl").read_bytes()
    assert len(list(folder.iterdir())) == 4


def test_a_suite_that_is_running_or_was_killed_gets_an_unfinished_table_elsewhere(folder, tmp_path):
    cut = (STORED / "results.jsonl").read_bytes()[:-40]
    with Results.open(folder, lines(folder)[0]["setup"]):
        (folder / "results.jsonl").write_bytes(cut)
        done = command("report", "suite", "-o", tmp_path / "new", "--runs-dir", tmp_path)
    assert "Unfinished: 1 of 6" in done.stdout and (tmp_path / "new" / "table.html").is_file()
    assert (folder / "results.jsonl").read_bytes() == cut and not list(folder.glob("table.*"))


def test_a_rebuilt_table_keeps_the_count_of_episodes_that_were_never_begun(folder):
    earlier = {"format": 1, "suite": "miniwob", "unplayed": 14, "records": [{}] * 6}
    (folder / "table.json").write_text(json.dumps(earlier))
    assert all("Unfinished: 14 of 20" in command("report", folder).stdout for _ in range(2))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "has been scored yet"),
        (json.dumps(lines(STORED)[0]) + "\n", "has been scored yet"),
        (json.dumps(lines(STORED)[0]) + "\n{}\n", "line 2"),
        ('{"format": 2}\n', "newer taploop"),
    ],
    ids=["empty", "not begun", "damaged", "newer"],
)
def test_results_that_give_no_table_get_one_sentence(folder, text, words):
    (folder / "results.jsonl").write_text(text)
    done = command("report", folder)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
    assert not list(folder.glob("table.*"))
