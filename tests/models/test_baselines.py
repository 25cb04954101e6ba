import pytest

from taploop.core.goals import Finish, GiveUp
from taploop.models.baselines import SeeActPlanner, StepwisePlanner
from taploop.screen.freshness import find_again
from taploop.screen.see import see
from taploop.screen.view import Offer
from tests.models.values import Tab, briefing, form, screenshot
from tests.rig.services import ChatServer, act, blocked, delegate, finish

BOTH = pytest.mark.parametrize("planner", [StepwisePlanner, SeeActPlanner])


def step(planner, *replies):
    with ChatServer(replies) as server:
        [part] = planner(server.endpoint()).plan(briefing(view=form(), screenshot=screenshot()), Tab())
    return part, server.requests


def on(words, action=None, **fields):
    return lambda request: act(action, option=request.option(words), **fields)


@pytest.mark.parametrize(
    ("reply", "kind", "name", "text"),
    [
        (on("Save"), "tap", "Save", None),
        (on("Save", "tap"), "tap", "Save", None),
        (on("Save", "long_press"), "long_press", "Save", None),
        (on("Name", "type", text="Zoë $1"), "type", "Name", "Zoë $1"),
        (on("Name", text="Ann"), "type", "Name", "Ann"),
        (on("Name", "type", text=""), "type", "Name", ""),
        (on("Volume", "type", text="30%"), "set", "Volume", "30%"),
    ],
)
def test_stepwise_picks_an_action_that_passes_the_freshness_check(reply, kind, name, text):
    goal, _ = step(StepwisePlanner, reply)
    assert (goal.action.kind, goal.action.control.name, goal.action.text, goal.target) == (
        kind,
        name,
        text,
        "",
    )
    fresh = see(form().screen, Offer(goal.texts, holds=True))
    assert find_again(goal.action, fresh, fresh).point == goal.action.point


@pytest.mark.parametrize(
    "bad",
    [
        act(option="c999"),
        act(),
        act("tap"),
        on("Save", "type", text="x"),
        on("Name", "type"),
        on("Volume", "type", text="loud"),
        delegate("Tap Save"),
    ],
)
def test_stepwise_is_asked_again_for_what_cannot_be_done(bad):
    assert step(StepwisePlanner, bad, blocked("no"))[0] == GiveUp("no")


def test_seeact_sees_no_tree_and_describes_its_target():
    goal, [request] = step(
        SeeActPlanner, act("type", target="the top field", text="Ann", why="Enter the name")
    )
    assert (goal.text, goal.target, goal.texts) == ("Enter the name", "the top field", ("Ann",))
    assert (goal.action.kind, goal.action.point, goal.action.text) == ("type", None, "Ann")
    assert "Volume" not in request.text
    assert len(request.images) == 1


@pytest.mark.parametrize("bad", [act("tap"), act("type", target="x"), act("drag", target="x"), act("scroll")])
def test_seeact_is_asked_again_for_an_action_that_lacks_a_part(bad):
    assert step(SeeActPlanner, bad, blocked("no"))[0] == GiveUp("no")


@BOTH
@pytest.mark.parametrize(
    "reply",
    [
        *map(act, ("back", "home", "enter", "wait")),
        act("open_app", text="Clock"),
        act("scroll", direction="down", target="the list"),
        act("scroll", direction="right"),
    ],
)
def test_some_actions_need_no_target(planner, reply):
    goal, _ = step(planner, reply)
    assert (goal.action.kind, goal.action.text, goal.target) == (reply["action"], reply.get("text"), "")
    assert find_again(goal.action, form(), form())


def test_a_scroll_moves_the_finger_away_from_the_side_to_reveal():
    swipe = step(SeeActPlanner, act("scroll", direction="right"))[0].action
    assert (swipe.point, swipe.end) == ((864, 1200), (216, 1200))


@BOTH
def test_a_baseline_can_answer(planner):
    assert step(planner, finish("3"))[0] == Finish("3")
