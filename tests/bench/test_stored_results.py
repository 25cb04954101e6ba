"""`format-1` is what release 0.1.0 wrote for two agents with stand-in models. Never write it again."""

import json
import shutil
from pathlib import Path

import pytest

from taploop.bench.results import Results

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
