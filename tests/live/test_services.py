"""Smoke tests against the real services. Run them with `pytest -m live`; they cost a few cents."""

import io
import os
from contextlib import closing

import pytest
from PIL import Image, ImageDraw

from taploop.core.actions import Screenshot
from taploop.core.budget import Budget, Limits
from taploop.core.goals import Finish, Goal
from taploop.models.baselines import PaperPlanner, StepwisePlanner
from taploop.models.chat_chooser import ChatChooser
from taploop.models.endpoint import OPENROUTER_URL, TYPESAFE_URL, Endpoint
from taploop.models.grounder import ChatGrounder
from taploop.models.jev import JevChooser
from taploop.models.planner import ChatPlanner
from tests.models.values import briefing, question, screenshot, view

pytestmark = pytest.mark.live


def keyed(url, variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Endpoint(url, key=os.environ[variable])


def openrouter():
    return keyed(OPENROUTER_URL, "OPENROUTER_API_KEY")


def typesafe():
    return keyed(os.environ.get("TYPESAFE_BASE_URL") or TYPESAFE_URL, "TYPESAFE_API_KEY")


@pytest.fixture
def budget():
    return Budget(Limits(seconds=150, dollars=0.1))


@pytest.mark.parametrize("make", [ChatPlanner, PaperPlanner, StepwisePlanner])
def test_a_planner_sets_a_goal(make, budget):
    with closing(make(openrouter())) as planner:
        planner.warm()
        parts = list(planner.plan(briefing(screenshot=screenshot((1080, 2400))), budget))
    assert any(isinstance(part, Goal) for part in parts)
    assert budget.usage["planner"].dollars > 0


def test_the_planner_answers_a_question_with_data(budget):
    told = briefing(task="What is the battery level, in percent?", view=view("Battery 83%"), output=int)
    with closing(ChatPlanner(openrouter())) as planner:
        assert list(planner.plan(told, budget)) in ([Finish(83)], [Finish("83")])


@pytest.mark.parametrize(
    ("make", "route"), [(JevChooser, typesafe), (JevChooser, openrouter), (ChatChooser, openrouter)]
)
def test_a_chooser_picks_refuses_and_checks(make, route, budget):
    with closing(make(route())) as chooser:
        chooser.warm()
        assert chooser.choose(question("Tap Display"), budget).candidate.label == "Tap Display"
        assert chooser.choose(question("Tap Checkout"), budget).verdict == "blocked"
        assert chooser.check("Wi-Fi is on", view("Wi-Fi: on"), budget) > 0.7
        assert chooser.check("Wi-Fi is on", view("Wi-Fi: off"), budget) < 0.3
        assert 0.3 < chooser.check("Wi-Fi is on", view("Alarm 7:30"), budget) < 0.7


@pytest.mark.parametrize("size", [(1080, 2400), (2400, 1080)])
def test_the_grounder_finds_a_drawn_target(size, budget):
    image, data = Image.new("RGB", size, "white"), io.BytesIO()
    ImageDraw.Draw(image).circle((size[0] * 0.8, size[1] * 0.3), 60, fill="red")
    image.save(data, "PNG")
    with closing(ChatGrounder(openrouter())) as grounder:
        found = grounder.locate("the red circle", Screenshot(data.getvalue()), budget)
    assert found == pytest.approx((0.8, 0.3), abs=0.05)
