"""What the chooser sees and would pick, on a recorded screen."""

import os
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from taploop.agent.decide import among_offered
from taploop.agent.offer import offer_for
from taploop.core.budget import Budget
from taploop.core.goals import Goal, Question
from taploop.core.intent import MAX_STEP, goals_of
from taploop.core.protocols import Chooser
from taploop.core.secrets import Secrets
from taploop.errors import InputError
from taploop.screen.parse import MAX_BYTES, parse_xml
from taploop.screen.view import View
from taploop.settings import Settings
from taploop.wiring import METHODS, Models


def look(
    file: str | os.PathLike[str],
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
    secrets = Secrets.from_environment(models.settings.secret, os.environ)
    try:
        with path.open("rb") as file:
            screen = secrets.mask_screen(parse_xml(file.read(MAX_BYTES + 1)))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    wish = Goal("") if goal is None else goals_of(checked_words(goal, secrets))[0]
    view = METHODS[models.settings.agent].see(screen, offer_for(wish))
    if goal is None:
        return view
    return with_choice(view, wish, models.team(planned=False).chooser, Budget(models.settings.limits))


def checked_words(text: str, secrets: Secrets) -> str:
    if not isinstance(text, str):
        raise InputError(f"Give each task, step or statement as one string, not a {type(text).__name__}.")
    if not text.strip():
        raise InputError("Say what to do: the text is empty.")
    if len(text) > MAX_STEP:
        raise InputError(f"The text has {len(text):,} characters; the limit is {MAX_STEP:,}.")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("The text is not valid Unicode; check the terminal's encoding.")
    secrets.check_references(text)
    return secrets.mask(text.strip())


def with_choice(view: View, goal: Goal, chooser: Chooser, budget: Budget) -> View:
    choice = among_offered(chooser.choose(Question(goal, view), budget), view)
    candidates = {c.id: replace(c, probability=choice.probabilities.get(c.id, 0.0)) for c in view.candidates}
    picked = candidates[choice.candidate.id] if choice.candidate else None
    return replace(
        view,
        candidates=tuple(candidates.values()),
        choice=picked,
        verdict=choice.verdict,
        reason=choice.reason,
    )
