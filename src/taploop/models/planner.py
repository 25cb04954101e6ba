"""The planner: a vision-language model that turns a task into local goals."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PydanticUserError, StringConstraints, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from taploop.core.budget import Budget
from taploop.core.goals import Briefing, Finish, GiveUp, Goal, Pin
from taploop.errors import InputError
from taploop.models.chat import ChatModel, Prompt
from taploop.models.images import Picture, at_most
from taploop.models.prompts import render
from taploop.models.replies import Lenient, Text, Word, opens_with_object, problems, read_object, visible
from taploop.models.service import BadReply
from taploop.screen.view import Candidate, Kind

PlanItem = Goal | Pin | Finish | GiveUp
Texts = Annotated[tuple[Text, ...], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]

SMALL_SCREENSHOT = 384 * 854
"""Pixels. The screen text carries the words, so the picture need only show layout and icons."""
HARDER = {"none": "low", "minimal": "low", "low": "medium", "medium": "high"}


class _Goal(Lenient):
    goal: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    texts: Texts = ()
    expect: str = ""
    action: str = ""
    target: str = ""
    drop: str = ""


class PlanReply(Lenient):
    decision: Annotated[Literal["delegate", "finish", "blocked"], Word]
    pins: Texts = ()
    goals: tuple[Annotated[_Goal, BeforeValidator(lambda g: {"goal": g} if type(g) is str else g)], ...] = ()
    answer: Any = None
    reason: str = ""


class ChatPlanner(ChatModel):
    role = "planner"

    def plan(self, briefing: Briefing, budget: Budget) -> Iterator[PlanItem]:
        needs_detail = briefing.trouble or briefing.view.screen.unreadable
        prompt = Prompt(
            prompt_parts(briefing, SMALL_SCREENSHOT * 3 if needs_detail else SMALL_SCREENSHOT),
            system=render("planner", can_ground=briefing.can_ground),
            cache=True,
            effort=HARDER.get(self._effort, self._effort) if briefing.trouble else self._effort,
            stream=True,
        )
        read, peek = partial(read_plan, briefing=briefing), partial(plan_so_far, briefing=briefing)
        return self._stream(prompt, read, budget, peek)


def prompt_parts(briefing: Briefing, pixels: float, *, with_text: bool = True) -> tuple[str | Picture, ...]:
    """The task, which is the same in every call of a run, then the situation, then its picture."""
    try:
        schema = None if briefing.output is None else TypeAdapter(briefing.output).json_schema()
    except PydanticUserError:
        raise InputError(
            f"{briefing.output!r} cannot be an answer's type; use a pydantic model or a dataclass."
        ) from None
    task = render("task", briefing=briefing, schema=schema)
    situation = render("situation", briefing=briefing, with_text=with_text)
    if briefing.screenshot is None:
        return task, situation
    return task, situation, Picture.of(briefing.screenshot, partial(at_most, pixels))


def read_plan(text: str, briefing: Briefing) -> list[PlanItem]:
    return plan_items(read_object(text, PlanReply), briefing)


def plan_so_far(text: str, briefing: Briefing) -> list[PlanItem]:
    """The goals of a reply that is still arriving: closing the list after a whole goal makes valid JSON."""
    if opens_with_object(visible(text)):  # An object in the midst of prose may be only a draft.
        with suppress(BadReply):
            reply = read_object(text, PlanReply, closing="]}")
            return plan_items(reply, briefing) if reply.decision == "delegate" else []
    return []


def plan_items(reply: PlanReply, briefing: Briefing) -> list[PlanItem]:
    if reply.decision == "finish" and reply.goals:
        raise BadReply('the reply said "finish" and still gave goals')
    if reply.decision != "delegate":
        return [finish(reply.answer, briefing) if reply.decision == "finish" else give_up(reply.reason)]
    if not reply.goals:
        raise BadReply('the reply said "delegate" and gave no goal')
    return [*(Pin(pin) for pin in reply.pins if pin.strip()), *(_goal(g, briefing) for g in reply.goals)]


def finish(answer: Any, briefing: Briefing) -> Finish:
    if briefing.output is not None:
        return Finish(_validated(answer, TypeAdapter(briefing.output)))
    if answer is None or isinstance(answer, str):
        return Finish(answer or None)
    if isinstance(answer, list) and all(isinstance(item, str) for item in answer):
        return Finish(", ".join(answer))
    return Finish(to_json(answer).decode())


def give_up(reason: str) -> GiveUp:
    return GiveUp(reason.strip() or "The planner saw no way on, and gave no reason.")


def visual(kind: Kind, target: str, *, drop: str = "", text: str | None = None) -> Candidate:
    """An action whose point the grounder has yet to find."""
    verb = f'Type "{text}" into' if kind == "type" else kind.replace("_", " ").capitalize()
    label = f"{verb} {target} to {drop}" if drop else f"{verb} {target}"
    return Candidate("visual", kind, label, text=text, key=label)


def _goal(goal: _Goal, briefing: Briefing) -> Goal:
    target, drop = goal.target.strip(), goal.drop.strip()
    if not (target and briefing.can_ground):
        return Goal(goal.goal, goal.texts, goal.expect)
    match goal.action or ("drag" if drop else "tap"):
        case "tap" | "long_press" as kind:
            return Goal(goal.goal, goal.texts, goal.expect, visual(kind, target), target)
        case "drag" if drop:
            return Goal(goal.goal, goal.texts, goal.expect, visual("drag", target, drop=drop), target, drop)
    raise BadReply('a goal with a "target" needs the "action" tap, long_press, or drag with a "drop"')


def _validated(answer: Any, output: TypeAdapter[Any]) -> Any:
    try:
        output.validate_json(to_json(answer))
    except ValidationError as error:
        if isinstance(answer, str) and answer.lstrip().startswith(("{", "[")):
            with suppress(ValueError):  # Models also write the data as a string.
                return _validated(from_json(answer, allow_inf_nan=False), output)
        raise BadReply(f"the answer did not fit its schema ({problems(error)})") from None
    return answer
