"""What the chooser sees and would pick, on a recorded screen."""

import os
import re
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from taploop.agent.driver import first_choice
from taploop.agent.masking import mask_screen
from taploop.agent.offer import offer_for
from taploop.agent.pixels import decoded, name_icons, with_pixels
from taploop.agent.texts import TextReader
from taploop.agent.values import fill, refuse_as_goal
from taploop.core.actions import Screenshot
from taploop.core.budget import Budget
from taploop.core.goals import Goal, Question
from taploop.core.protocols import Chooser
from taploop.core.secrets import Secrets
from taploop.core.steps import Step, map_text
from taploop.errors import InputError
from taploop.language.conditions import read_statement
from taploop.language.steps import MAX_STEP, read_steps
from taploop.screen.parse import MAX_BYTES, parse_xml
from taploop.screen.see import see
from taploop.screen.text import id_name
from taploop.screen.tree import Screen
from taploop.screen.view import Control, View
from taploop.settings import Settings
from taploop.verify import judge as judging
from taploop.verify.judgement import UNSEEN, Judgement
from taploop.verify.match import match
from taploop.wiring import METHODS, Models

Spelled = str | dict[str, Any]
"""A step in plain language, or in the typed spelling."""


def look(
    file: str | os.PathLike[str],
    goal: Spelled | None = None,
    *,
    screenshot: str | os.PathLike[str] | None = None,
    chooser: Chooser | str | None = None,
    **settings: Any,
) -> View:
    """Read an Android or iOS XML dump, and any picture of it. Given a goal, say what would be done for it."""
    name, given = (chooser, None) if isinstance(chooser, str) else (None, chooser)
    with closing(Models(Settings.load(chooser=name, **settings), chooser=given)) as models:
        return look_at_file(Path(file), goal, models, Path(screenshot) if screenshot else None)


def judge(statement: str, view: View) -> Judgement:
    """Whether `view` shows `statement` to be true, by code alone. It cannot scroll, as `Phone.check` does."""
    conditions = read_statement(checked_words(statement, Secrets(), references=False))
    worded = see(replace(view.screen, icons=()), view.offer) if view.screen.icons and view.offer else view
    verdict = judging.judge(conditions, worded)
    return UNSEEN if verdict.unseen and view.offered("scroll") else verdict


def look_at_file(path: Path, goal: Spelled | None, models: Models, picture: Path | None = None) -> View:
    secrets = Secrets.from_environment(models.settings.secret, os.environ)
    try:
        with path.open("rb") as file:
            screen = mask_screen(parse_xml(file.read(MAX_BYTES + 1)), secrets)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    screenshot = read_screenshot(picture, screen) if picture else None
    asked = Goal("") if goal is None else Goal.of(steps_in(goal, secrets)[0])
    view = METHODS[models.settings.agent].see(screen, offer_for(asked))
    view = with_pixels(view, name_icons, lambda: screenshot)
    if goal is None:
        return with_pixels(view, TextReader((), secrets), lambda: screenshot)
    return with_choice(view, asked, models, Budget(models.settings.limits), lambda: screenshot, secrets)


def read_screenshot(path: Path, screen: Screen) -> Screenshot:
    try:
        screenshot = Screenshot(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if not (image := decoded(screenshot)):
        raise InputError(f"Cannot read {path}: it is no picture, or a damaged one.")
    if (image.width - image.height) * (screen.size[0] - screen.size[1]) < 0:
        raise InputError(f"{path} is no picture of this dump: one is upright and the other on its side.")
    return screenshot


def steps_in(step: Spelled, secrets: Secrets, reads: Collection[str] = ()) -> tuple[Step, ...]:
    if not isinstance(step, dict):
        refuse_as_goal(steps := read_steps(checked_words(step, secrets, reads=reads)), reads)
        return steps
    from taploop.language.schema import read_typed  # Pydantic is slow to load.

    typed = read_typed(step)
    checked_words(typed.said, secrets, reads=reads)
    return (map_text(typed, secrets.mask),)


def spelling(control: Control, view: View) -> Spelled | None:
    """The shortest typed spelling that names this control and no other."""
    from taploop.language.schema import TargetSpelling, roles

    pools = [view.controls, *(pool for pool in (view.touchable(), view.inputs()) if control in pool)]
    ids = [{"id": id} for id in (id_name(control.resource_id), *control.markup.ids.split()) if id]
    names: list[Any] = [{"text": control.name}] * (0 < len(control.name.strip()) <= MAX_STEP) + ids
    kinds = [{"role": control.role}] * (control.role in roles())
    rows = [{"in": row} for text in (control.context, control.detail) for row in text.split(", ") if row]
    counted = (name | {"nth": n + 1} for name in names + kinds for n in range(len(view.controls)))
    for keys in chain(names, (name | more for more in (*kinds, *rows) for name in names), counted):
        target = TargetSpelling.model_validate(keys).target()
        if all(match(target, view, pool) == [control] for pool in pools):
            return control.name if [*keys] == ["text"] else keys
    return None


def checked_words(text: str, secrets: Secrets, references: bool = True, reads: Collection[str] = ()) -> str:
    if not isinstance(text, str):
        raise InputError(f"Give each task, step or statement as one string, not a {type(text).__name__}.")
    if not text.strip():
        raise InputError("Say what to do: the text is empty.")
    if len(text) > MAX_STEP:
        raise InputError(f"The text has {len(text):,} characters; the limit is {MAX_STEP:,}.")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("The text is not valid Unicode; check the terminal's encoding.")
    if references:
        secrets.check_references(fill(text, dict.fromkeys(reads, "")))
    return secrets.mask(text.strip())


def with_choice(
    view: View, goal: Goal, models: Models, budget: Budget, take: Callable[[], Any], secrets: Secrets
) -> View:
    chooser, by_code = models.team(planned=False).chooser, METHODS[models.settings.agent].verifies
    choice = first_choice(Question(goal, view), chooser, budget, by_code, screenshot := cache(take), secrets)
    if choice.candidate and (control := choice.candidate.control) and control.pixels:
        texts = TextReader(offer_for(goal).names, secrets)
        view = with_pixels(view, name_icons if control.pixels == "icon" else texts, screenshot)
    candidates = {c.id: replace(c, probability=choice.probabilities.get(c.id, 0.0)) for c in view.candidates}
    picked = choice.candidate and candidates.get(choice.candidate.id, choice.candidate)
    return replace(
        view,
        candidates=tuple(candidates.values()),
        choice=picked,
        verdict=choice.verdict,
        reason=choice.reason,
    )
