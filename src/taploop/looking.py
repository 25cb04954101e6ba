"""What the chooser sees and would pick, on a recorded screen."""

from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from taploop.agent.offer import offer_for
from taploop.core.budget import Budget
from taploop.core.goals import Goal, Question
from taploop.core.intent import goals_of
from taploop.core.protocols import Chooser
from taploop.errors import InputError
from taploop.screen.parse import MAX_BYTES, parse_xml
from taploop.screen.view import View
from taploop.settings import Settings
from taploop.wiring import METHODS, Models


def look(
    file: str | PathLike[str],
    goal: str | None = None,
    *,
    chooser: Chooser | str | None = None,
    **settings: Any,
) -> View:
    """Read a uiautomator XML dump. Given a goal, also ask the chooser."""
    name, given = (chooser, None) if isinstance(chooser, str) else (None, chooser)
    with closing(Models(Settings.load(chooser=name, **settings), chooser=given)) as models:
        return look_at_file(Path(file), goal, models)


def look_at_file(path: Path, goal: str | None, models: Models) -> View:
    try:
        with path.open("rb") as file:
            screen = parse_xml(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if goal is not None and not goal.strip():
        raise InputError("Say what to do: the goal is empty.")
    wish = goals_of(goal)[0] if goal else Goal("")
    view = METHODS[models.settings.agent].see(screen, offer_for(wish))
    if goal is None:
        return view
    return with_choice(view, wish, models.team(planned=False).chooser, Budget(models.settings.limits))


def with_choice(view: View, goal: Goal, chooser: Chooser, budget: Budget) -> View:
    choice = chooser.choose(Question(goal, view), budget)
    candidates = {c.id: replace(c, probability=choice.probabilities.get(c.id, 0.0)) for c in view.candidates}
    picked = candidates[choice.candidate.id] if choice.candidate and choice.verdict == "act" else None
    return replace(
        view,
        candidates=tuple(candidates.values()),
        choice=picked,
        verdict=choice.verdict,
        reason=choice.reason,
    )
