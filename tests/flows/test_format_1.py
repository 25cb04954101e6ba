"""Replay files as the first release wrote them, beside their flows."""

import shutil
from pathlib import Path

import pytest

from tests.flows.rig import play, replay_text

STORED = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("frozen", [True, False])
@pytest.mark.parametrize("name", ["dark-theme", "locked-note", "new-contact", "reserve"])
def test_a_stored_recording_replays_with_no_model_and_stays_as_it_is(
    request, tmp_path, monkeypatch, name, frozen
):
    request.getfixturevalue("browser" if name == "reserve" else "skipped_pauses")
    monkeypatch.setenv("NOTE_PASSWORD", "open-sesame")
    path = shutil.copytree(STORED, tmp_path / "flows") / f"{name}.yaml"
    outcome = play(path, frozen=frozen)
    assert outcome.ok, outcome.reason
    assert {step.how for step in outcome.steps} <= {"replayed", "checked", "skipped"}
    assert (outcome.model_calls, replay_text(path)) == (0, replay_text(STORED / path.name))
