"""A planted secret is typed on the phone, and is in no byte that was written or sent."""

import base64
from urllib.parse import quote

import pytest

from taploop.ledger.folders import run_dirs
from taploop.practice import PracticePhone
from tests.rig import runs
from tests.rig.forked import command
from tests.rig.runs import driven
from tests.rig.services import OpenRouter, Status, delegate, finish, goal

SECRET = 'Zq7 "marker" $&/é'
SPELLINGS = [SECRET.encode(), quote(SECRET).encode(), base64.b64encode(SECRET.encode())[:12], b"Zq7", b"zq7"]


@pytest.mark.parametrize("agent", ["taploop", "jev-mobile"])
def test_a_secret_that_the_app_echoes_appears_nowhere(adb, tmp_path, agent):
    adb.attach(practice := PracticePhone())
    practice.shell("am start -n com.example.notes/.MainActivity")
    practice.notes[:] = []

    def jev(request):
        wanted = [
            ["New note"],
            ["Type Title", "Focus Title"],
            ["Hide keyboard", "Go back"],
            ["Tap Save"],
            ["DONE"],
        ]
        made = sum(not action.startswith("Focus") for action in request.actions)
        return next(filter(None, map(request.option, wanted[made])), "BLOCKED")

    plans = [delegate(goal("Write the note", "${CODE}")), Status(500), finish()]
    home = {name: str(tmp_path / name) for name in ("HOME", "TMPDIR", "XDG_STATE_HOME", "TAPLOOP_RUNS_DIR")}
    for folder in home:
        (tmp_path / folder).mkdir()
    with OpenRouter(plans, jev) as models:
        environment = (
            models.env() | home | {"CODE": SECRET, "TYPESAFE_LOG_LEVEL": "debug", "OPENAI_LOG": "debug"}
        )
        done = runs.command(
            "run", f"Note down {SECRET}", "--secret", "CODE", "--agent", agent, env=environment
        )
        report = command("report", env=environment)
    assert (done.returncode, report.returncode) == (0, 0), done.stdout + done.stderr + report.stderr
    assert [note.title for note in practice.notes] == [SECRET]

    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    sent = [request.raw + repr(request.headers).encode() for request in models.traffic]
    everything = b"".join([*written, *sent, (done.stdout + done.stderr).encode()])
    assert b"${CODE}" in everything
    assert [spelling for spelling in SPELLINGS if spelling in everything] == []
    assert [len(request.images) for request in models.chat.requests] == [1, 0, 0]
    assert len(list(run_dirs(tmp_path / "TAPLOOP_RUNS_DIR")[0].glob("screen-*"))) == 1


def test_no_model_can_have_a_secret_typed_in_another_app(monkeypatch):
    monkeypatch.setenv("CODE", SECRET)
    plans = [delegate("Tap Contacts", goal("Type Search", "${CODE}")), finish()]
    with driven(chat=plans, secret="CODE") as (phone, practice, models):
        phone.run("Unlock the diary in Notes with ${CODE}")
    assert not [gesture for gesture in practice.gestures if gesture.kind == "text"]
    assert "was not typed" in models.chat.requests[1].history


def test_screenshots_go_on_after_a_secret_went_into_a_masked_field(monkeypatch):
    monkeypatch.setenv("CODE", "open-sesame")
    unlock = "Type ${CODE} into Password"
    with driven(secret="CODE@Notes") as (phone, practice, _):
        assert phone.do("Tap Notes", "Tap Diary", unlock, "Tap Unlock").ok
        assert phone.screenshot()
    assert any("blue pot" in text for text in practice.texts())


@pytest.mark.parametrize(("origin", "typed"), [("origin", True), ("other_origin", False)])
def test_a_frame_from_another_site_does_not_get_the_pages_secret(show, site, monkeypatch, origin, typed):
    monkeypatch.setenv("CODE", SECRET)
    site.add("<input aria-label=Code>", "/inner")
    page = show(f'<h1>Sign in</h1><iframe src="{getattr(site, origin)}/inner"></iframe>').page
    with driven(page, secret="CODE") as (phone, _, _):
        assert phone.do("Type ${CODE} into Code").ok == typed
    assert page.frames[1].input_value("input") == (SECRET if typed else "")


@pytest.mark.parametrize(
    ("task", "typed"), [("Jot ${CODE} down", False), ("Jot ${CODE} down in Notes", True)]
)
def test_a_planner_types_a_secret_only_in_an_app_that_the_user_named(monkeypatch, task, typed):
    monkeypatch.setenv("CODE", SECRET)
    plans = [delegate("Tap Notes", "Tap New note", goal("Type ${CODE} into Title", "${CODE}")), finish()]
    with driven(chat=plans, chooser="local", secret=["CODE"]) as (phone, practice, _):
        phone.run(task)
    assert (SECRET in practice.texts()) == typed
