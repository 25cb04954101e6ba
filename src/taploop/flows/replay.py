"""Deciding from a recording, and making one. Both sit in the loop's seats, so every action is guarded."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from taploop.agent.decide import Decider, Decision
from taploop.agent.evidence import evidence
from taploop.agent.run import Run
from taploop.agent.watch import Observation
from taploop.core.budget import Budget
from taploop.core.goals import Choice, Goal, Question
from taploop.core.history import GoalRecord
from taploop.core.intent import read_step
from taploop.core.progress import names
from taploop.core.protocols import Chooser
from taploop.flows.marks import describe, find
from taploop.flows.popups import nuisance, way_out
from taploop.flows.recording import Move
from taploop.flows.seeking import after, scrolling, sweeping, waiting
from taploop.flows.variables import Template
from taploop.screen.view import Candidate, View

GLANCE = 0.5
"""Seconds to wait for a control where it was, before scrolling away from there."""
_LITERAL_TAP = re.compile(r"(tap|click|press|hit|touch|toggle|flip)\b|点|切换", re.IGNORECASE)
_ON_THE_WAY = ("scroll", "hide_keyboard", "wait")


class Replayer(Decider):
    """Answers one goal with its recorded moves, and BLOCKED when the next one's control is not there."""

    def __init__(self, run: Run, moves: Sequence[Move], timeout: float, *, searches: bool = True) -> None:
        super().__init__(run)
        self.moves = moves
        self.done = 0
        self._timeout, self._searches = timeout, searches
        self._chosen_at: int | None = None
        """How many actions the run had sent when the next move was last chosen."""

    def decide(self, goal: Goal, upcoming: Callable[[], Goal | None]) -> Decision:
        run = self.run
        seen = run.settle()
        if self._chosen_at is not None and len(run.history.steps) > self._chosen_at:
            self.done += 1
        self._chosen_at = None
        while self.done < len(self.moves):
            if decision := self._next(goal, self.moves[self.done]):
                return decision
            self.done, seen = self.done + 1, run.settle()
        return Decision(Choice("done"), run.view(seen, goal), seen)

    def _next(self, goal: Goal, move: Move) -> Decision | None:
        """None if the move is not needed this time."""
        run, intent = self.run, read_step(goal.text)
        until = move.action == "scroll" and intent.verb == "scroll" and bool(intent.target or intent.to_end)
        for seen in self._looks(move, until):
            view = run.view(seen, goal)
            action = None if until else find(move, view) or _by_name(move, view, goal)
            if action is None:
                steps = run.history.goals[-1].steps
                if (until or not steps) and evidence(goal, steps, view):
                    return None
                if not until and (move.optional or move.action in _ON_THE_WAY) and not way_out(view):
                    return None
                if way_out(view):
                    break
            elif move.turns and action.control and action.control.checked == (move.turns == "on"):
                return None
            else:
                self._chosen_at = len(run.history.steps)
                return Decision(Choice("act", action, reason="replayed"), view, seen)
        return Decision(Choice("blocked", reason=f"{move} is not on the screen"), view, seen)

    def _looks(self, move: Move, until: bool) -> Iterator[Observation]:
        run, deadline = self.run, after(self._timeout)
        searches = self._searches and not (move.position or move.nth)
        yield run.settle()
        if until and move.direction:
            yield from scrolling(run, move.direction)
        elif searches and not move.direction and not _keyboard_shows(run):
            yield from waiting(run, min(deadline, after(GLANCE)))
        if searches:
            yield from sweeping(run, move.direction)
        for seen in waiting(run, deadline):
            yield seen
            if searches:
                yield from sweeping(run, move.direction)


def _keyboard_shows(run: Run) -> bool:
    return any(c.kind == "hide_keyboard" for c in run.watch.latest.view.candidates)


def _by_name(move: Move, view: View, goal: Goal) -> Candidate | None:
    """An app that was opened by its icon can be opened from anywhere."""
    if move.action != "tap" or not read_step(goal.text).app_only:
        return None
    apps = (c for c in view.candidates if c.kind == "open_app" and c.app not in ("", view.screen.app))
    return next((app for app in apps if (app.text or "").casefold() == move.name.casefold()), None)


class Narrowed:
    """A chooser from which the `barred` candidates are kept."""

    def __init__(self, chooser: Chooser, barred: Callable[[Candidate], bool]) -> None:
        self._chooser, self._barred = chooser, barred
        self.warm, self.close, self.check = chooser.warm, chooser.close, chooser.check

    @property
    def endpoint(self) -> str:
        return self._chooser.endpoint

    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        allowed = tuple(c for c in question.view.candidates if not self._barred(c))
        narrowed = replace(question, view=replace(question.view, candidates=allowed))
        return self._chooser.choose(narrowed, budget, then)


def moves_of(record: GoalRecord, template: Template, *, planned: bool) -> list[Move]:
    """What a goal did.

    Scrolling on the way to a control is kept only as a direction, since another screen needs more or less.
    """
    goal, moves, way = record.goal, list[Move](), list[Move]()
    intent = read_step(goal.text)
    for step, view in zip(record.steps, record.screens, strict=True):
        action, control = step.action, step.action.control
        move = describe(action, view, goal.text, template)
        if action.kind in _ON_THE_WAY:
            way += [move] * (step.changed or action.kind != "scroll")
            continue
        if step.outcome.status == "mismatch":
            continue
        if move.position or move.nth:  # A place in view means something only after the same scrolls.
            moves, way = moves + way, []
        toggles = action.kind == "tap" and control is not None and control.checked is not None
        means_state = planned or intent.state is not None or not _LITERAL_TAP.match(intent.said)
        popup = nuisance(view)
        notes = {
            "direction": next((move.direction for move in reversed(way) if move.direction), None),
            "turns": ("off" if control and control.checked else "on") if toggles and means_state else None,
            "optional": bool(
                popup and popup.button.key == action.key and (planned or step is not record.steps[-1])
            ),
        }
        moves.append(move.model_copy(update=notes))
        way = []
    if intent.verb == "scroll" and (intent.target or intent.to_end):
        return [*moves, way[-1] if way else Move(action="scroll", direction=intent.direction or "down")]
    return moves + way


def spared_tap(goal: Goal, view: View, template: Template) -> list[Move]:
    """The tap on a switch that already stood as asked. On another phone it may not."""
    intent = read_step(goal.text)
    switches = [
        c
        for c in view.candidates
        if c.kind == "tap" and c.control and c.control.checked is not None and names(intent.target, c.control)
    ]
    if len(switches) != 1 or not switches[0].control or switches[0].control.checked is not intent.state:
        return []
    move = describe(switches[0], view, goal.text, template)
    return [move.model_copy(update={"turns": "on" if intent.state else "off"})]
