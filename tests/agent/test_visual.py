"""Targets that a grounder finds: the default agent's fallback, and the baselines."""

from io import BytesIO

import pytest
from PIL import Image

from taploop.agent.visual import Spot
from taploop.core.actions import Screenshot
from taploop.ledger import events as e
from taploop.practice import PracticePhone
from tests.rig.runs import driven, events, touched
from tests.rig.services import blocked, delegate, finish, goal


def points_at(place, size=(1080, 2400), before=lambda: None):
    """A UI-TARS that answers in pixels of the image that it is sent, rounded as that model resizes it."""

    def answer(request):
        before()
        x, y = (round(at / side * round(sent / 28) * 28) for at, side, sent in zip(
            place(), size, request.images[0].size, strict=True
        ))  # fmt: skip
        return f"Action: click(start_box='({x},{y})')"

    return answer


def point_of(phone, words):
    return next(c.point for c in phone.look().candidates if words in c.label and c.kind == "tap")


def visual(words):
    return goal(f"Tap {words}", action="tap", target=words)


def test_a_described_target_is_located_tapped_and_metered_apart():
    plans = [delegate(visual("the gear")), finish()]
    with driven(chat=plans, grounder=points_at(lambda: point)) as (phone, practice, models):
        point = point_of(phone, "Settings")
        result = phone.run("Open the settings")
    assert result.ok and touched(practice) == ["Settings"]
    assert result.usage["grounder"].calls == 1 and not models.jev.requests


def test_an_answer_that_was_read_before_a_visual_tap_goes_back_to_the_planner():
    goals = [{"tap": "Notes"}, {"tap": "Trip"}, {"read": "Title", "as": "N"}, visual("the arrow")]
    plans = [{"decision": "delegate", "goals": goals, "answer": "${N}"}, finish("Trip")]
    with driven(chat=plans, grounder=points_at(lambda: (70, 170))) as (phone, practice, models):
        assert phone.run("What is the second note called?").ok
    assert touched(practice)[-1] == "Navigate up" and "no finish_if" in models.chat.requests[1].text


def test_a_visual_target_whose_pixels_changed_is_not_tapped():
    practice = PracticePhone()
    grounder = points_at(lambda: point, before=lambda: practice.settings.update(dark_theme=True))
    with driven(practice, [delegate(visual("the gear")), blocked("Gone")], grounder=grounder) as (
        phone,
        _,
        _,
    ):
        point = point_of(phone, "Settings")
        result = phone.run("Open the settings")
    assert not practice.gestures
    assert [refusal.cause for refusal in events(result, e.Refused)] == ["stale"]


def test_a_harmless_description_does_not_get_a_payment_past_the_guard():
    with driven(chat=[delegate(visual("the wide bar"))], grounder=points_at(lambda: point)) as (
        phone,
        practice,
        _,
    ):
        phone.do("Tap Notes", "Tap Upgrade")
        point = point_of(phone, "Buy Pro")
        result = phone.run("Look around")
    assert result.status == "needs_approval" and not practice.purchases


def test_work_goes_on_from_the_pixels_when_the_tree_cannot_be_read():
    plans = [delegate(visual("the gear")), finish()]
    with driven(chat=plans, grounder=points_at(lambda: point)) as (phone, practice, models):
        point = point_of(phone, "Settings")
        practice.fail("read_fails", times=None)
        result = phone.run("Open the settings")
    assert result.ok and touched(practice) == ["Settings"]
    assert "Clock" not in models.chat.requests[0].screen


def test_work_goes_on_from_the_tree_when_the_screenshot_is_blocked():
    practice = PracticePhone()
    practice.fail("secure_screen", times=None)
    with driven(practice, [delegate("Tap Settings"), finish()]) as (phone, _, models):
        result = phone.run("Open the settings")
    assert result.ok and not any(request.images for request in models.chat.requests)
    assert all(capture.withheld for capture in events(result, e.Captured))


@pytest.mark.parametrize(
    ("image", "reported", "centre"),
    [((606, 1280), (1440, 3040), (720, 1520)), ((2400, 1080), (1080, 2400), (1200, 540))],
    ids=["shrunken", "turned"],
)
def test_a_point_is_in_the_devices_pixels_and_the_images_shape(image, reported, centre):
    Image.new("RGB", image).save(png := BytesIO(), "PNG")
    assert Spot(Screenshot(png.getvalue()), 0.5, 0.5).point(reported) == centre
