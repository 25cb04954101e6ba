"""Score a way of seeing and a chooser on recorded steps, with the three kinds of failure kept apart."""

import json
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from taploop.agent.driver import first_choice
from taploop.agent.offer import offer_for
from taploop.core.actions import ActionRecord, Outcome, Screenshot
from taploop.core.budget import Budget
from taploop.core.goals import Choice, Goal, Question
from taploop.core.protocols import Chooser
from taploop.errors import InputError
from taploop.language.steps import read_goal, read_steps
from taploop.looking import read_screenshot
from taploop.models.baselines import paper_request
from taploop.models.endpoint import JEV_MODEL
from taploop.models.jev import request_body
from taploop.screen.change import between
from taploop.screen.paper import see_raw
from taploop.screen.parse import parse_xml
from taploop.screen.tree import Direction, Rect, Screen
from taploop.screen.view import Candidate, See, View

RATES = {
    "coverage": "Coverage: a right candidate existed",
    "tap_coverage": "  for taps",
    "selection": "Selection: it was picked",
    "handoff": "Handoff: DONE or BLOCKED when due",
    "done_when_due": "  DONE",
    "blocked_when_due": "  BLOCKED",
    "done_too_early": "  DONE too early",
    "top1": "Top candidate right",
    "tap_top1": "  for taps",
    "acting": "Acts",
    "right_when_acting": "Right when it acts",
    "right": "Right in all",
}
SIZES = {
    "tap_candidates": "Tap candidates a screen",
    "screen_characters": "Screen text, characters",
    "request_characters": "Jev request, characters",
    "see_ms": "XML to candidates, ms",
    "decision_ms": "Decision, ms",
}
_NEEDS = {"tap": "bounds", "long_press": "bounds", "type": "text", "scroll": "direction"}


class Labelled(BaseModel, frozen=True):
    """One line of a steps file."""

    screen: str
    """A path relative to the file."""
    action: Literal["tap", "long_press", "type", "scroll", "back", "enter", "done", "blocked"]
    screenshot: str = ""
    goal: str = ""
    task: str = ""
    """A goal of several actions; its lines share an `episode`, and stand in order."""
    episode: str | int = ""
    bounds: Rect | None = None
    text: str | None = None
    direction: Direction | None = None

    def accepts(self, candidate: Candidate) -> bool:
        if candidate.kind not in (("type", "set") if self.action == "type" else (self.action,)):
            return False
        if self.action == "scroll":
            return candidate.direction == self.direction
        if self.action == "type" and candidate.text != self.text:
            return False
        return not (self.bounds and candidate.point) or self.bounds.holds(candidate.point)


@dataclass(frozen=True, slots=True)
class Case:
    """A labelled step, and the question that the product would put to its chooser there."""

    line: int
    label: Labelled
    question: Question
    see_ms: float
    screenshot: Screenshot | None

    @property
    def answers(self) -> list[Candidate]:
        return [candidate for candidate in self.question.view.candidates if self.label.accepts(candidate)]

    @property
    def hands_off(self) -> bool:
        return self.label.action in ("done", "blocked")

    def decide(self, chooser: Chooser, budget: Budget, by_code: bool = True) -> Choice:
        return first_choice(self.question, chooser, budget, by_code, lambda: self.screenshot)


def score(
    path: Path, see: See, chooser: Chooser, progress: Callable[[int, int], None] = lambda *_: None
) -> dict[str, Any]:
    """The report, as JSON data. `progress` is told how many steps are scored, and of how many."""
    labels, body = read_labels(path), paper_request if see is see_raw else request_body
    for line, label in labels.items():  # A bad screen stops the run before a hosted chooser is paid.
        with _at(path, line):
            _screenshot(path, label, _screen(path.parent / label.screen))
    chooser.warm()
    # Only numbers are kept, so that memory does not grow with the screens.
    samples, misses, dollars, estimated = defaultdict[str, list[float]](list), [], 0.0, False
    for number, case in enumerate(cases(path, labels, see), 1):
        budget, started = Budget(), time.perf_counter()
        choice = case.decide(chooser, budget, by_code=bool(case.label.goal) and see is not see_raw)
        figures = {"decision_ms": (time.perf_counter() - started) * 1000} | _figures(case, choice)
        figures["request_characters"] = len(to_json(body(case.question, JEV_MODEL)).decode())
        for name, value in figures.items():
            samples[name].append(value)
        if not figures["right"]:
            misses.append(_miss(case, choice))
        dollars += sum(usage.dollars for usage in budget.usage.values())
        estimated |= any(usage.estimated for usage in budget.usage.values())
        progress(number, len(labels))
    report: dict[str, Any] = {"file": str(path), "chooser": chooser.endpoint, "steps": len(labels)}
    for name in RATES:
        count, of = sum(samples[name]), len(samples[name])
        report[name] = {"count": count, "of": of, "share": round(count / of, 4) if of else None}
    for name in SIZES:
        ordered = sorted(samples[name])
        report[name] = {f"p{p}": round(ordered[math.ceil(p / 100 * len(ordered)) - 1], 1) for p in (50, 95)}
    misses.sort(key=lambda miss: miss["line"])
    return report | {"dollars": dollars, "estimated": estimated, "misses": misses}


def read_labels(path: Path) -> dict[int, Labelled]:
    """The steps by line number."""
    try:
        data = path.read_bytes()
        lines = data.decode(json.detect_encoding(data)).split("\n")
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); name a steps file.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 or UTF-16 text; save it as UTF-8.") from None
    if steps := {number: _label(line, path, number) for number, line in enumerate(lines, 1) if line.strip()}:
        return steps
    raise InputError(f"{path} holds no steps; write one JSON object a line.")


def cases(path: Path, labels: dict[int, Labelled], see: See) -> Iterator[Case]:
    """An episode is replayed: each of its steps is asked with the recorded actions before it as history."""
    episodes: dict[object, dict[int, Labelled]] = defaultdict(dict)
    for line, label in labels.items():
        episodes[line if label.goal else (label.episode, label.task)][line] = label
    for episode in episodes.values():
        steps: tuple[ActionRecord, ...] = ()
        before = None
        # A planner gives all of a goal's texts at its start, so they do not reveal when to type.
        texts = tuple(dict.fromkeys(label.text for label in episode.values() if label.text is not None))
        for line, label in episode.items():
            with _at(path, line):
                if label.goal:
                    goal = Goal.of(read_steps(label.goal)[0])
                else:
                    goal = Goal(label.task, texts, steps=read_goal(label.task, texts))
                started = time.perf_counter()
                view = see(_screen(path.parent / label.screen), offer_for(goal))
                see_ms = (time.perf_counter() - started) * 1000
                screenshot = _screenshot(path, label, view.screen)
            if before and not before.hands_off:
                steps += (_recorded(before, view),)
            yield (before := Case(line, label, Question(goal, view, steps), see_ms, screenshot))


@contextmanager
def _at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def _label(line: str, path: Path, number: int) -> Labelled:
    try:
        label = Labelled.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"][:1]), first["msg"].partition(" at line")[0]])
    else:
        if not (label.goal.strip() or label.task.strip()):
            cause = "it needs a goal or a task"
        elif (needs := _NEEDS.get(label.action)) and getattr(label, needs) is None:
            cause = f"the action {label.action} needs {needs}"
        else:
            return label
    raise InputError(f"{path}, line {number}: {cause}. Correct or remove that line.")


def _screen(path: Path) -> Screen:
    try:
        data = path.read_bytes()
    except (OSError, ValueError):
        raise InputError(f"{path} cannot be read; give a path relative to the steps file.") from None
    return parse_xml(data)


def _screenshot(steps: Path, label: Labelled, screen: Screen) -> Screenshot | None:
    return read_screenshot(steps.parent / label.screenshot, screen) if label.screenshot else None


def _recorded(case: Case, after: View) -> ActionRecord:
    label, before = case.label, case.question.view
    assert label.action != "done" and label.action != "blocked"
    unlisted = Candidate("", label.action, label.action, text=label.text, direction=label.direction)
    action, change = next(iter(case.answers), unlisted), between(before, after)
    outcome = Outcome("verified" if label.action == "type" else "sent")
    return ActionRecord(action, outcome, change)


def _figures(case: Case, choice: Choice) -> dict[str, float]:
    """This step's part in each rate and size. A rate is left out where the step does not count for it."""
    label, view, odds = case.label, case.question.view, choice.probabilities
    right = label.accepts(choice.candidate) if choice.candidate else choice.verdict == label.action
    likeliest = max(view.candidates, key=lambda c: odds.get(c.id, 0.0), default=None)
    top = likeliest if likeliest and odds.get(likeliest.id) else choice.candidate
    covered, top_right = bool(case.answers), top is not None and label.accepts(top)
    figures = {"right": right, "acting": choice.verdict == "act", "see_ms": case.see_ms}
    figures["tap_candidates"] = sum(candidate.kind == "tap" for candidate in view.candidates)
    figures["screen_characters"] = len(view.text)
    if case.hands_off:
        figures |= {"handoff": right, f"{label.action}_when_due": right}
    else:
        figures |= {"coverage": covered, "top1": top_right, "done_too_early": choice.verdict == "done"}
    if label.action == "tap":
        figures |= {"tap_coverage": covered, "tap_top1": top_right}
    if covered:
        figures["selection"] = right
    return figures | ({"right_when_acting": right} if choice.verdict == "act" else {})


def _miss(case: Case, choice: Choice) -> dict[str, Any]:
    label, answers = case.label, case.answers
    if case.hands_off:
        diagnosis, wanted = "handoff", label.action.upper()
    elif answers:
        diagnosis, wanted = "handoff" if choice.verdict == "done" else "selection", answers[0].label
    else:
        what = label.text or label.direction or (list(label.bounds) if label.bounds else "")
        diagnosis, wanted = "coverage", f"{label.action} {what}".strip()
    got = choice.candidate.label if choice.candidate else f"{choice.verdict.upper()} {choice.reason}".strip()
    where = {"line": case.line, "goal": label.goal or label.task, "screen": label.screen}
    return where | {"diagnosis": diagnosis, "wanted": wanted, "got": got}
