"""The planner: a vision-language model that turns a task into local goals."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, StringConstraints, model_validator

from taploop.core.budget import Budget
from taploop.core.goals import Briefing, Finish, GiveUp, Goal, Pin
from taploop.models.briefing import finish, give_up, parts_of, visual
from taploop.models.chat import ChatModel, Prompt
from taploop.models.endpoint import PLANNER_MODEL, Endpoint
from taploop.models.failures import BadReply
from taploop.models.images import Fit, at_most, full_size
from taploop.models.prompts import render
from taploop.models.replies import Lenient, Text, Word, opens_with_object, read_object, spoken

Part = Goal | Pin | Finish | GiveUp

SMALL_SCREENSHOT = 384 * 854
"""Pixels. The screen text carries the words, so the picture need only show layout and icons."""
HARDER = {"none": "low", "minimal": "low", "low": "medium", "medium": "high"}

Texts = Annotated[
    tuple[Text, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]


class _Goal(Lenient):
    goal: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    texts: Texts = ()
    expect: str = ""
    action: str = ""
    target: str = ""
    drop: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, data: Any) -> Any:
        return {"goal": data} if isinstance(data, str) else data


class _Reply(Lenient):
    decision: Annotated[Literal["delegate", "finish", "blocked"], Word]
    pins: Texts = ()
    goals: tuple[_Goal, ...] = ()
    answer: Any = None
    reason: str = ""


class ChatPlanner(ChatModel):
    """With `paper`, it plans as Jev-Mobile was published: one goal a call, from the full-size screenshot."""

    def __init__(self, endpoint: Endpoint, *, paper: bool = False, effort: str = "low") -> None:
        super().__init__("planner", endpoint, PLANNER_MODEL)
        self._paper = paper
        self._effort = effort

    def plan(self, briefing: Briefing, budget: Budget) -> Iterator[Part]:
        think_harder = briefing.trouble and not self._paper
        prompt = Prompt(
            parts_of(briefing, self._fit(briefing)),
            system=render("planner", paper=self._paper, can_ground=briefing.can_ground),
            cache=not self._paper,
            effort=HARDER.get(self._effort, self._effort) if think_harder else self._effort,
            stream=True,
        )
        if self._paper:
            return self._converse(prompt, partial(read_paper_plan, briefing=briefing), budget)
        return self._converse(
            prompt, partial(read_plan, briefing=briefing), budget, partial(plan_so_far, briefing=briefing)
        )

    def _fit(self, briefing: Briefing) -> Fit:
        if self._paper:
            return full_size
        needs_detail = briefing.trouble or briefing.view.screen.unreadable
        return at_most(SMALL_SCREENSHOT * 3 if needs_detail else SMALL_SCREENSHOT)


def read_plan(text: str, briefing: Briefing) -> list[Part]:
    return _parts(read_object(text, _Reply), briefing)


def read_paper_plan(text: str, briefing: Briefing) -> list[Part]:
    reply = read_object(text, _Reply)
    if reply.decision == "delegate" and reply.goals:
        return [Goal(reply.goals[0].goal, reply.goals[0].texts)]
    return _parts(reply, briefing)


def plan_so_far(text: str, briefing: Briefing) -> list[Part]:
    """The goals of a reply that is still arriving: closing the list after a whole goal makes valid JSON."""
    if not opens_with_object(spoken(text)):
        return []  # An object in the midst of prose may be only a draft.
    try:
        reply = read_object(text, _Reply, closing="]}")
        return _parts(reply, briefing) if reply.decision == "delegate" else []
    except BadReply:
        return []


def _parts(reply: _Reply, briefing: Briefing) -> list[Part]:
    if reply.decision == "blocked":
        return [give_up(reply.reason)]
    if reply.decision == "finish":
        if reply.goals:
            raise BadReply('the reply said "finish" and still gave goals')
        return [finish(reply.answer, briefing)]
    if not reply.goals:
        raise BadReply('the reply said "delegate" and gave no goal')
    return [
        *(Pin(quote) for quote in reply.pins if quote.strip()),
        *(_goal(goal, briefing) for goal in reply.goals),
    ]


def _goal(goal: _Goal, briefing: Briefing) -> Goal:
    target, drop = goal.target.strip(), goal.drop.strip()
    if not (target and briefing.can_ground):
        return Goal(goal.goal, goal.texts, goal.expect)
    match goal.action or ("drag" if drop else "tap"):
        case "tap" | "long_press" as kind:
            action, drop = visual(kind, target), ""
        case "drag" if drop:
            action = visual("drag", target, drop=drop)
        case _:
            raise BadReply('a goal with a "target" needs the "action" tap, long_press, or drag with a "drop"')
    return Goal(goal.goal, goal.texts, goal.expect, action, target, drop)
