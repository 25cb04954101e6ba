"""What all planners share: how a briefing is put to the model, and how a task ends."""

from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from taploop.core.goals import Briefing, Finish, GiveUp
from taploop.errors import InputError
from taploop.models.failures import BadReply
from taploop.models.images import Fit, Picture
from taploop.models.prompts import render
from taploop.models.replies import complaint
from taploop.screen.view import Candidate, Kind


def parts_of(briefing: Briefing, fit: Fit, *, with_text: bool = True) -> tuple[str | Picture, ...]:
    """The task, which is the same in every call of a run, then the situation, then its picture."""
    task = render("task", briefing=briefing, schema=_schema(briefing.output))
    situation = render("situation", briefing=briefing, with_text=with_text)
    if briefing.screenshot is None:
        return task, situation
    return task, situation, Picture.of(briefing.screenshot, fit)


def finish(answer: Any, briefing: Briefing) -> Finish:
    if briefing.output is not None:
        return Finish(_fitted(answer, TypeAdapter(briefing.output)))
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


def _schema(output: type | None) -> dict[str, Any] | None:
    try:
        return None if output is None else TypeAdapter(output).json_schema()
    except PydanticUserError:
        raise InputError(
            f"{output!r} cannot be an answer's type; use a pydantic model or a dataclass."
        ) from None


def _fitted(answer: Any, output: TypeAdapter[Any]) -> Any:
    try:
        output.validate_json(to_json(answer))
    except ValidationError as error:
        if isinstance(answer, str) and answer.lstrip().startswith(
            ("{", "[")
        ):  # The data, written as a string.
            try:
                return _fitted(from_json(answer, allow_inf_nan=False), output)
            except ValueError:
                pass
        raise BadReply(f"the answer did not fit its schema ({complaint(error)})") from None
    return answer
