"""Score a way of seeing and a chooser on recorded steps, with the three kinds of failure kept apart."""

import json
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from taploop.agent.offer import offer_for
from taploop.bench.steps_file import Labelled, read_steps
from taploop.core.actions import ActionRecord, Outcome
from taploop.core.budget import Budget
from taploop.core.goals import Choice, Goal, Question
from taploop.core.intent import goals_of
from taploop.core.protocols import Chooser
from taploop.errors import InputError
from taploop.models.baselines import paper_request
from taploop.models.endpoint import JEV_MODEL
from taploop.models.jev import request_body
from taploop.screen.change import between
from taploop.screen.paper import see_raw
from taploop.screen.parse import parse_xml
from taploop.screen.tree import Screen
from taploop.screen.view import Candidate, See, View

Diagnosis = Literal["coverage", "selection", "handoff"]


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    of: int
    share: float | None


@dataclass(frozen=True, slots=True)
class Spread:
    p50: float
    p95: float


@dataclass(frozen=True, slots=True)
class Miss:
    line: int
    diagnosis: Diagnosis
    goal: str
    screen: str
    wanted: str
    got: str


@dataclass(frozen=True, slots=True)
class StepsReport:
    file: str
    chooser: str
    steps: int
    right: Rate
    """The right action, DONE or BLOCKED, of all steps."""
    coverage: Rate
    """A right candidate existed, of the steps that call for an action."""
    tap_coverage: Rate
    selection: Rate
    """It was picked, of the steps where it existed."""
    handoff: Rate
    """DONE or BLOCKED came, of the steps that call for it."""
    done_when_due: Rate
    blocked_when_due: Rate
    done_too_early: Rate
    """Of the steps that call for an action."""
    top1: Rate
    """The likeliest candidate was right, picked or not, of the steps that call for an action."""
    tap_top1: Rate
    acting: Rate
    """The chooser picked an action, of all steps. A scroll in search of the target counts."""
    right_when_acting: Rate
    tap_candidates: Spread
    screen_characters: Spread
    request_characters: Spread
    """Of the request that Jev would get, whichever chooser was scored."""
    see_ms: Spread
    decision_ms: Spread
    dollars: float
    misses: tuple[Miss, ...]


@dataclass(frozen=True, slots=True)
class Case:
    """A labelled step, and the question that the product would put to its chooser there."""

    line: int
    label: Labelled
    question: Question
    see_ms: float

    @property
    def answers(self) -> list[Candidate]:
        return [candidate for candidate in self.question.view.candidates if self.label.accepts(candidate)]

    @property
    def hands_off(self) -> bool:
        return self.label.action in ("done", "blocked")


@dataclass(frozen=True, slots=True)
class _Trial:
    """All that is kept of a case, so that memory does not grow with the screens."""

    wanted: str
    verdict: str
    covered: bool
    top_right: bool
    miss: Miss | None
    taps: int
    screen_characters: int
    request_characters: int
    see_ms: float
    decision_ms: float
    dollars: float


def score(
    path: str | Path, see: See, chooser: Chooser, progress: Callable[[int, int], None] = lambda *_: None
) -> StepsReport:
    """`progress` hears how many steps are scored, and of how many."""
    path = Path(path)
    labels = read_steps(path)
    for line, label in labels.items():  # A bad screen stops the run before a hosted chooser is paid.
        with _at(path, line):
            _screen(path.parent / label.screen)
    chooser.warm()
    trials = []
    for case in cases(path, labels, see):
        trials.append(_try(case, chooser, paper=see is see_raw))
        progress(len(trials), len(labels))
    return _report(str(path), chooser.endpoint, trials)


def cases(path: Path, labels: dict[int, Labelled], see: See) -> Iterator[Case]:
    """An episode is replayed: each of its steps is asked with the recorded actions before it as history."""
    episodes: dict[object, dict[int, Labelled]] = defaultdict(dict)
    for line, label in labels.items():
        episodes[line if label.goal else (label.episode, label.task)][line] = label
    for episode in episodes.values():
        steps: tuple[ActionRecord, ...] = ()
        before = None
        for line, label in episode.items():
            with _at(path, line):
                goal = goals_of(label.goal)[0] if label.goal else _planned(label.task, episode.values())
                started = time.perf_counter()
                view = see(_screen(path.parent / label.screen), offer_for(goal))
                see_ms = (time.perf_counter() - started) * 1000
            if before and not before.hands_off:
                steps += (_recorded(before, view),)
            yield (before := Case(line, label, Question(goal, view, steps), see_ms))


def _planned(task: str, episode: Iterable[Labelled]) -> Goal:
    """A planner gives all of a goal's texts at its start, so they do not betray when to type."""
    return Goal(task, tuple(dict.fromkeys(label.text for label in episode if label.text is not None)))


@contextmanager
def _at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def _screen(path: Path) -> Screen:
    try:
        data = path.read_bytes()
    except (OSError, ValueError):
        raise InputError(f"{path} cannot be read; give a path relative to the steps file.") from None
    return parse_xml(data)


def _recorded(case: Case, after: View) -> ActionRecord:
    label = case.label
    assert label.action != "done" and label.action != "blocked"
    unlisted = Candidate("", label.action, label.action, text=label.text, direction=label.direction)
    change = between(case.question.view, after)
    outcome = Outcome("verified" if label.action == "type" else "sent")
    return ActionRecord(
        next(iter(case.answers), unlisted),
        outcome,
        change.meaningful,
        change.summary,
        shown=case.question.view.text,
    )


def _try(case: Case, chooser: Chooser, paper: bool) -> _Trial:
    question, view, budget = case.question, case.question.view, Budget()
    started = time.perf_counter()
    choice = chooser.choose(question, budget)
    seconds = time.perf_counter() - started
    likeliest = max(view.candidates, key=lambda c: choice.probabilities.get(c.id, 0.0), default=None)
    top = likeliest if likeliest and choice.probabilities.get(likeliest.id) else choice.candidate
    request = json.dumps(
        (paper_request if paper else request_body)(question, JEV_MODEL),
        ensure_ascii=False,
        separators=(",", ":"),
    )
    return _Trial(
        wanted=case.label.action,
        verdict=choice.verdict,
        covered=bool(case.answers),
        top_right=top is not None and case.label.accepts(top),
        miss=_miss(case, choice),
        taps=sum(candidate.kind == "tap" for candidate in view.candidates),
        screen_characters=len(view.text),
        request_characters=len(request),
        see_ms=case.see_ms,
        decision_ms=seconds * 1000,
        dollars=sum(usage.dollars for usage in budget.usage.values()),
    )


def _miss(case: Case, choice: Choice) -> Miss | None:
    label, answers = case.label, case.answers
    if label.accepts(choice.candidate) if choice.candidate else choice.verdict == label.action:
        return None
    diagnosis: Diagnosis
    if case.hands_off:
        diagnosis, wanted = "handoff", label.action.upper()
    elif answers:
        diagnosis, wanted = "handoff" if choice.verdict == "done" else "selection", answers[0].label
    else:
        what = label.text or label.direction or (list(label.bounds) if label.bounds else "")
        diagnosis, wanted = "coverage", f"{label.action} {what}".strip()
    got = choice.candidate.label if choice.candidate else f"{choice.verdict.upper()} {choice.reason}".strip()
    return Miss(case.line, diagnosis, label.goal or label.task, label.screen, wanted, got)


def _report(file: str, chooser: str, trials: list[_Trial]) -> StepsReport:
    due = {verdict: [t for t in trials if t.wanted == verdict] for verdict in ("done", "blocked", "tap")}
    actions = [t for t in trials if t.wanted not in ("done", "blocked")]
    return StepsReport(
        file=file,
        chooser=chooser,
        steps=len(trials),
        right=_rate(not t.miss for t in trials),
        coverage=_rate(t.covered for t in actions),
        tap_coverage=_rate(t.covered for t in due["tap"]),
        selection=_rate(not t.miss for t in actions if t.covered),
        handoff=_rate(not t.miss for t in due["done"] + due["blocked"]),
        done_when_due=_rate(not t.miss for t in due["done"]),
        blocked_when_due=_rate(not t.miss for t in due["blocked"]),
        done_too_early=_rate(t.verdict == "done" for t in actions),
        top1=_rate(t.top_right for t in actions),
        tap_top1=_rate(t.top_right for t in due["tap"]),
        acting=_rate(t.verdict == "act" for t in trials),
        right_when_acting=_rate(not t.miss for t in trials if t.verdict == "act"),
        tap_candidates=_spread(t.taps for t in trials),
        screen_characters=_spread(t.screen_characters for t in trials),
        request_characters=_spread(t.request_characters for t in trials),
        see_ms=_spread(t.see_ms for t in trials),
        decision_ms=_spread(t.decision_ms for t in trials),
        dollars=sum(t.dollars for t in trials),
        misses=tuple(sorted((t.miss for t in trials if t.miss), key=lambda miss: miss.line)),
    )


def _rate(outcomes: Iterable[bool]) -> Rate:
    found = list(outcomes)
    return Rate(sum(found), len(found), round(sum(found) / len(found), 4) if found else None)


def _spread(values: Iterable[float]) -> Spread:
    ordered = sorted(values)
    return Spread(*(round(ordered[math.ceil(share * len(ordered)) - 1], 1) for share in (0.5, 0.95)))
