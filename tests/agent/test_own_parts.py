"""A user's own planner, chooser, device or callback, at its worst."""

import threading
from datetime import date
from unittest.mock import Mock

import pytest

import taploop
from taploop.core.goals import Choice, Finish
from taploop.core.usage import Retry
from taploop.devices.android import open_practice
from taploop.errors import ReadFailed
from taploop.ledger import events as e
from taploop.practice import PracticePhone
from taploop.screen.view import Candidate
from tests.rig.runs import BUY, FREE_GOAL, PARAPHRASE, driven, events

ASKING = pytest.mark.parametrize(
    ("agent", "step"), [("taploop", PARAPHRASE), ("taploop", FREE_GOAL), ("jev-mobile", "Tap Settings")]
)


class Own:
    """A model of any role, which answers with `answer()`."""

    endpoint = "here"

    def __init__(self, answer):
        self.choose = self.check = self.plan = lambda *_: answer()

    def warm(self):
        pass


@ASKING
@pytest.mark.parametrize(
    "answer", [Choice("act", Candidate("new", "tap", "Tap", (675, 300))), Choice("act"), Choice("tap"), None]
)
def test_only_an_offered_candidate_is_ever_sent(agent, step, answer):
    with taploop.connect(practice := PracticePhone(), chooser=Own(lambda: answer), agent=agent) as phone:
        result = phone.do(step)
        with pytest.raises(taploop.ServiceError, match="chooser"):
            phone.look(step)
    assert (result.status, practice.gestures) == ("error", []) and "chooser" in result.reason


@ASKING
def test_the_budget_ends_the_wait_for_a_model_that_never_answers(agent, step):
    never = threading.Event()
    with taploop.connect("practice", chooser=Own(lambda: never.wait(60)), agent=agent) as phone:
        assert phone.do(step, max_seconds=0.3).status == "out_of_budget"
    never.set()


@pytest.mark.parametrize("part", ["Tap Settings", None])
def test_a_plan_of_something_else_than_goals_is_an_error(part):
    with driven(planner=Own(lambda: [part])) as (phone, _, _):
        result = phone.run("Open the settings")
    assert result.status == "error" and "planner" in result.reason


def test_an_answer_that_is_not_json_still_ends_the_ledger():
    with driven(planner=Own(lambda: [Finish(date(2030, 1, 2))])) as (phone, _, _):
        result = phone.run("When?")
    assert (result.answer, events(result)[-1].answer) == (date(2030, 1, 2), "2030-01-02")


@ASKING
def test_a_device_that_gives_no_outcome_is_not_sent_the_action_again(agent, step):
    sent, device = [], open_practice()
    device.send = sent.append
    with driven(device, jev=lambda _: "Settings", agent=agent) as (phone, _, _):
        result = phone.do(step)
    assert len(sent) == 1 and [step.outcome.status for step in result.actions] == ["unknown"]


def test_one_failed_reading_of_the_clock_does_not_end_a_run():
    device = open_practice()
    device.now = Mock(side_effect=[ReadFailed("The connection dropped."), device.now()])
    with driven(device, planner=Own(lambda: [Finish()])) as (phone, _, _):
        result = phone.run("Look around")
    assert result.ok and events(result, Retry)


@pytest.mark.parametrize("secret", [(), "CODE"])
def test_a_bug_is_recorded_and_raised_unless_it_could_quote_a_secret(monkeypatch, secret):
    monkeypatch.setenv("CODE", "Zq7-marker")

    def bug():
        raise ValueError("Zq7-marker")

    with taploop.connect("practice", chooser=Own(bug), secret=secret) as phone:
        if secret:
            assert "Zq7" not in phone.do(PARAPHRASE).reason
        else:
            with pytest.raises(ValueError, match="marker"):
                phone.do(PARAPHRASE)
    assert events(phone.last, e.Ended)[0].error == "ValueError"


def test_only_true_approves():
    with driven(approve=lambda _: "no") as (phone, practice, _):
        result = phone.do(*BUY)
    assert result.status == "needs_approval" and not practice.purchases


def test_a_closed_phone_does_nothing_more():
    with driven() as (phone, practice, _):
        phone.close()
        for use in phone.look, phone.screenshot, lambda: phone.do("Tap Settings"):
            with pytest.raises(taploop.DeviceError, match="closed"):
                use()
    assert not practice.gestures
