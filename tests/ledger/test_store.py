import json
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taploop
from taploop.ledger import folders
from taploop.ledger.events import Action, GoalSet, Sending
from taploop.ledger.report import write_report
from taploop.ledger.store import FILE_NAME, Ledger, read_ledger
from tests.rig.runs import driven
from tests.rig.services import delegate, finish


@given(st.text(st.characters()))
def test_any_text_comes_back_as_it_was_written(tmp_path_factory, text):
    written = [
        GoalSet(1, text, (text,)),
        Sending(1, Action("c1", "type", text, (1, 2), text=text), 1, 2, 0.1),
    ]
    ledger = Ledger(tmp_path_factory.mktemp("run"))
    for event in written:
        ledger.write(event)
    assert [event for _, event in read_ledger(ledger.run_dir)] == written


def test_a_ledger_cut_at_any_byte_still_opens(tmp_path):
    ledger = Ledger(tmp_path)
    for number in range(2):
        ledger.write(GoalSet(number, "é☝"))
    whole = (tmp_path / FILE_NAME).read_bytes()
    for length in range(len(whole)):
        (tmp_path / FILE_NAME).write_bytes(whole[:length])
        assert len(read_ledger(tmp_path)) == whole[: length + 1].count(b"\n")


def test_a_damaged_line_and_a_newer_format_are_named(tmp_path):
    (tmp_path / FILE_NAME).write_text("[]\n")
    with pytest.raises(taploop.InputError, match="line 1"):
        read_ledger(tmp_path)
    (tmp_path / FILE_NAME).write_text('{"event": "started", "t": 0, "format": 3}\n')
    with pytest.raises(taploop.InputError, match="newer taploop"):
        read_ledger(tmp_path)


def test_a_run_folder_is_private_and_starts_with_its_format():
    with driven(chat=[delegate("Tap Settings"), finish()]) as (phone, _, _):
        run_dir = phone.run("Open the settings").run_dir
    files = list(run_dir.iterdir())
    assert len(files) == 3
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in [run_dir, *files])
    assert json.loads((run_dir / FILE_NAME).read_text().splitlines()[0])["format"] == 2


def test_pruning_takes_the_oldest_runs_and_nothing_else(tmp_path):
    names = [f"2027010{day}-120000-000-abcdefgh" for day in range(1, 5)]
    for name in [*names, "keep-me"]:
        (tmp_path / name).mkdir()
        (tmp_path / name / FILE_NAME).write_bytes(b"x" * 100)
    folders.prune(tmp_path, limit=250)
    assert sorted(path.name for path in tmp_path.iterdir()) == [*names[2:], "keep-me"]
    folders.prune(tmp_path, limit=0)
    assert folders.run_dirs(tmp_path) == [tmp_path / names[-1]]


def test_only_the_default_folder_is_pruned(monkeypatch, tmp_path):
    pruned = []
    monkeypatch.setattr(folders, "prune", pruned.append)
    monkeypatch.setattr(folders, "default_runs_dir", lambda: tmp_path)
    taploop.connect("practice").close()
    assert pruned == []
    monkeypatch.delenv("TAPLOOP_RUNS_DIR")
    with taploop.connect("practice") as phone:
        phone.look()
    assert pruned == [tmp_path]


def test_a_stored_run_of_format_1_opens_whole(tmp_path):
    """The fixture is a run on the practice phone as format 1 wrote it. It is never written again."""
    stored = Path(__file__).with_name("format-1")
    events = [event for _, event in read_ledger(stored)]
    assert len(events) == (stored / FILE_NAME).read_bytes().count(b"\n")
    assert [e.action.label for e in events if isinstance(e, Sending)] == ["Tap Notes", "Tap Upgrade"]
    assert events[-1].status == "needs_approval"
    assert "Buy Pro" in write_report(stored, tmp_path / "report.html").read_text(encoding="utf-8")
