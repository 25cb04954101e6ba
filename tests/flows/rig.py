"""Flows played in process, on a practice phone, with a stand-in for each model."""

from contextlib import closing
from textwrap import dedent

from taploop.flows import LazyModels, Suite, load_flow
from taploop.practice import PracticePhone
from taploop.settings import Settings
from taploop.wiring import Models
from tests.rig.runs import picks
from tests.rig.services import OpenRouter


def write(folder, text, name="flow.yaml"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def play(path, phone=None, *, variables=None, frozen=False, **settings):
    """With the local chooser, unless `settings` name another."""
    with closing(Models(Settings.load(**settings))) as models:
        suite = Suite([flow := load_flow(path, variables)], LazyModels(models), frozen=frozen)
        # On this thread, a flow's page opens in the `browser` fixture's browser.
        [outcome] = [suite.play(flow, None)] if flow.url else suite.run([phone or PracticePhone()])
    return outcome


def record(path, phone=None, **settings):
    outcome = play(path, phone, **settings)
    assert outcome.ok, outcome.reason
    return outcome


def scripted(path, phone=None, *, jev=None, chat=(), **more):
    """With a stand-in Jev that picks as `tests.rig.runs.picks` says, and a planner with these replies."""
    with OpenRouter(chat, jev if callable(jev) else picks(jev)) as models:
        return play(path, phone, openrouter_url=models.url, openrouter_key=models.key, chooser="jev", **more)


def ways(outcome):
    return [step.how for step in outcome.steps]


def tapped(phone):
    return [gesture.target for gesture in phone.gestures if gesture.kind == "tap"]


def replay_text(path):
    return path.with_suffix(".replay.yaml").read_text(encoding="utf-8")
