"""A steps file: recorded screens, each with an instruction and the right action."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError, model_validator

from taploop.errors import InputError
from taploop.screen.tree import Direction, Rect
from taploop.screen.view import Candidate


class Labelled(BaseModel, frozen=True, str_strip_whitespace=False):
    screen: str
    """A path relative to the file."""
    action: Literal["tap", "long_press", "type", "scroll", "back", "enter", "done", "blocked"]
    goal: str = ""
    task: str = ""
    """A goal of several actions; its lines share an `episode`, and stand in order."""
    episode: str | int = ""
    bounds: Rect | None = None
    text: str | None = None
    direction: Direction | None = None
    app: str = ""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if not (self.goal.strip() or self.task.strip()):
            raise ValueError("it needs a goal or a task")
        needs = {"tap": "bounds", "long_press": "bounds", "type": "text", "scroll": "direction"}.get(
            self.action
        )
        if needs and getattr(self, needs) is None:
            raise ValueError(f"the action {self.action} needs {needs}")
        return self

    def accepts(self, candidate: Candidate) -> bool:
        if candidate.kind not in (("type", "set") if self.action == "type" else (self.action,)):
            return False
        if self.action == "scroll":
            return candidate.direction == self.direction
        if self.action == "type" and candidate.text != self.text:
            return False
        return not (self.bounds and candidate.point) or self.bounds.holds(candidate.point)


def read_steps(path: Path) -> dict[int, Labelled]:
    """The steps by line number."""
    try:
        data = path.read_bytes()
        lines = data.decode(json.detect_encoding(data)).split("\n")
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); name a steps file.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 or UTF-16 text; save it as UTF-8.") from None
    steps = {number: _step(line, path, number) for number, line in enumerate(lines, 1) if line.strip()}
    if not steps:
        raise InputError(f"{path} holds no steps; write one JSON object a line.")
    return steps


def _step(line: str, path: Path, number: int) -> Labelled:
    try:
        return Labelled.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        field = f"{fault['loc'][0]}: " if fault["loc"] else ""
        cause = fault["msg"].removeprefix("Value error, ").partition(" at line")[0]
        raise InputError(f"{path}, line {number}: {field}{cause}. Correct or remove that line.") from None
