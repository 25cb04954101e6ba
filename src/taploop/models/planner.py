"""The planner: a vision-language model that turns a task into local goals."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from taploop.core.budget import Budget
from taploop.core.goals import Briefing, Finish, GiveUp, Goal, Pin
from taploop.core.steps import Condition, Shown, Target
from taploop.errors import InputError
from taploop.language.conditions import read_statement
from taploop.models.chat import ChatModel, Prompt
from taploop.models.goals import read_goals
from taploop.models.images import Picture, at_most
from taploop.models.prompts import render
from taploop.models.replies import Lenient, Texts, Word, opens_with_object, problems, read_object, visible
from taploop.models.service import BadReply
from taploop.screen.rows import planner_text

PlanItem = Goal | Pin | Finish | GiveUp

SMALL_SCREENSHOT = 384 * 854
"""Pixels. The screen text carries the words, so the picture need only show layout and icons."""
HARDER = {"none": "low", "minimal": "low", "low": "medium", "medium": "high"}


class _FinishIf(Lenient):
    see: Texts = ()
    not_see: Texts = ()
    check: Texts = ()
    changed: bool = False


class PlanReply(Lenient):
    decision: Annotated[Literal["delegate", "finish", "blocked"], Word]
    notes: Any = None
    pins: Texts = ()
    goals: tuple[Any, ...] = ()
    finish_if: _FinishIf | None = None
    answer: Any = None
    reason: str = ""


class ChatPlanner(ChatModel):
    role = "planner"

    def plan(self, briefing: Briefing, budget: Budget) -> Iterator[PlanItem]:
        needs_detail = briefing.trouble or briefing.view.screen.unreadable
        pixels = math.inf if briefing.zoom else SMALL_SCREENSHOT * 3 if needs_detail else SMALL_SCREENSHOT
        prompt = Prompt(
            prompt_parts(briefing, pixels, planner_text(briefing.view)),
            system=render("planner", can_ground=briefing.can_ground),
            cache=True,
            effort=HARDER.get(self._effort, self._effort) if briefing.trouble else self._effort,
            stream=True,
        )
        read, peek = partial(read_plan, briefing=briefing), partial(plan_so_far, briefing=briefing)
        return self._stream(prompt, read, budget, peek)


def prompt_parts(briefing: Briefing, pixels: float, screen: str) -> tuple[str | Picture, ...]:
    """The task, which is the same in every call of a run, then the situation, then its picture."""
    try:
        schema = None if briefing.output is None else TypeAdapter(briefing.output).json_schema()
    except PydanticUserError:
        raise InputError(
            f"{briefing.output!r} cannot be an answer's type; use a pydantic model or a dataclass."
        ) from None
    task = render("task", briefing=briefing, schema=schema)
    situation = render("situation", briefing=briefing, screen=screen)
    if briefing.screenshot is None:
        return task, situation
    sides = briefing.view.screen.size * 2
    part = briefing.zoom and [edge / side for edge, side in zip(briefing.zoom, sides, strict=True)]
    return task, situation, Picture.of(briefing.screenshot, partial(at_most, pixels), part)


def read_plan(text: str, briefing: Briefing) -> list[PlanItem]:
    return plan_items(read_object(text, PlanReply), briefing)


def plan_so_far(text: str, briefing: Briefing) -> list[PlanItem]:
    """The goals of a reply that is still arriving: closing the list after a whole goal makes valid JSON."""
    if opens_with_object(visible(text)):  # An object in the midst of prose may be only a draft.
        with suppress(BadReply):
            reply = read_object(text, PlanReply, closing="]}")
            items = plan_items(reply, briefing) if reply.decision == "delegate" else []
            return [item for item in items if not isinstance(item, Finish)]  # Its own may be yet to come.
    return []


def plan_items(reply: PlanReply, briefing: Briefing) -> list[PlanItem]:
    if reply.decision == "finish" and reply.goals:
        raise BadReply('the reply said "finish" and still gave goals')
    if reply.decision != "delegate":
        return [finish(reply.answer, briefing) if reply.decision == "finish" else give_up(reply.reason)]
    if not reply.goals:
        raise BadReply('the reply said "delegate" and gave no goal')
    own = reply.notes if isinstance(reply.notes, list) else [reply.notes]
    notes = (Pin(note) for note in (*reply.pins, *own) if isinstance(note, str) and note.strip())
    goals = (goal for data in reply.goals for goal in read_goals(data, briefing))
    return [*notes, *goals, *filter(None, [_finish_if(reply, briefing)])]


def _finish_if(reply: PlanReply, briefing: Briefing) -> Finish | None:
    if reply.finish_if is None and reply.answer is None:
        return briefing.finish if "resume" in reply.goals else None
    asked = reply.finish_if or _FinishIf()
    when: list[Condition] = [Shown(Target(text, exact=True), said=text) for text in asked.see if text.strip()]
    when += (Shown(Target(text, exact=True), False, text) for text in asked.not_see if text.strip())
    # A statement of several parts holds only as a whole, so it is no alternative.
    when += (parts[0] for said in asked.check if len(parts := read_statement(said)) == 1)
    with suppress(BadReply):  # The planner will be asked for its answer.
        return replace(finish(reply.answer, briefing), when=tuple(when), when_changed=asked.changed)
    return None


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


def _validated(answer: Any, output: TypeAdapter[Any]) -> Any:
    try:
        output.validate_json(to_json(answer))
    except ValidationError as error:
        if isinstance(answer, str) and answer.lstrip().startswith(("{", "[")):
            with suppress(ValueError):  # Models also write the data as a string.
                return _validated(from_json(answer, allow_inf_nan=False), output)
        raise BadReply(f"the answer did not fit its schema ({problems(error)})") from None
    return answer
