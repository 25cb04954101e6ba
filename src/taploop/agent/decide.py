"""Asking the chooser while reads go on to confirm that the screen is still."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from typing import get_args

from taploop.agent.run import Run
from taploop.agent.watch import POLL, Observation
from taploop.core.goals import Choice, Goal, Question
from taploop.core.protocols import Chooser
from taploop.errors import ServiceError
from taploop.ledger.events import Chose
from taploop.screen.change import steady
from taploop.screen.view import Verdict, View

MAX_GUESSES = 2
"""Requests in flight for screens that may not be the final one."""
MAX_DISCARDS = 3
"""After this many, a screen is taken to move for ever, and only the target has to hold still."""
REMEMBERED = 16


@dataclass(frozen=True, slots=True)
class Asked:
    answer: Future[Choice]
    then: Question | None = None


class Decider:
    def __init__(self, run: Run, chooser: Chooser) -> None:
        self.run, self.chooser = run, chooser
        self._asked: OrderedDict[Hashable, Asked] = OrderedDict()

    def decide(self, goal: Goal, upcoming: Callable[[], Goal | None]) -> tuple[Choice, View, Observation]:
        run = self.run
        if not run.method.overlaps:
            seen = run.settle()
            question = self._question(goal, seen)
            choice = run.consult("chooser", lambda: self.chooser.choose(question, run.budget))
            return among_offered(choice, question.view), question.view, seen

        def guess(seen: Observation) -> None:
            if sum(not asked.answer.done() for asked in self._asked.values()) < MAX_GUESSES:
                self._ask(goal, upcoming(), seen)

        for discards_left in range(MAX_DISCARDS, -1, -1):
            seen = run.settle(guess)
            asked, view = self._ask(goal, upcoming(), seen)
            if self._outlasts(asked.answer, seen, give_up=discards_left > 0):
                break
        choice = among_offered(asked.answer.result(), view)
        if choice.then and asked.then:
            ready: Future[Choice] = Future()
            ready.set_result(choice.then)
            self._remember(asked.then, Asked(ready))
        return choice, view, seen

    def _outlasts(self, answer: Future[Choice], seen: Observation, give_up: bool) -> bool:
        """Keep reading until the answer is in. False, if `give_up`, as soon as the screen moves."""
        watch = self.run.watch
        while True:
            with self.run.journal.waiting_for("chooser"):
                arrived = wait([answer], max(watch.latest.fresh_for, POLL)).done
            if give_up and not steady(seen.view, watch.later_than(seen).view):
                return False
            if arrived:
                return True
            self.run.budget.seconds_left()

    def _question(self, goal: Goal, seen: Observation) -> Question:
        return Question(goal, self.run.view(seen, goal), self.run.actions_up_to(seen))

    def _ask(self, goal: Goal, upcoming: Goal | None, seen: Observation) -> tuple[Asked, View]:
        """The chooser is asked only once for the same screen, goal and steps."""
        run, question = self.run, self._question(goal, seen)
        asked = self._asked.get(_key(question))
        if asked is None:
            then = Question(upcoming, run.view(seen, upcoming)) if upcoming and not upcoming.action else None
            answer = run.journal.workers.start(lambda: self.chooser.choose(question, run.budget, then))
            self._remember(question, asked := Asked(answer, then))
        return asked, question.view

    def _remember(self, question: Question, asked: Asked) -> None:
        self._asked[_key(question)] = asked
        if len(self._asked) > REMEMBERED:
            self._asked.popitem(last=False)


def among_offered(choice: Choice, view: View) -> Choice:
    """A chooser gives only an id. The action itself, and its point, are always those of `view`."""
    if not isinstance(choice, Choice) or choice.verdict not in get_args(Verdict):
        raise ServiceError("The chooser's answer is not a Choice of act, done or blocked; check its code.")
    if choice.verdict != "act":
        return replace(choice, candidate=None)
    for candidate in view.candidates:
        if candidate.id == getattr(choice.candidate, "id", None):
            return replace(choice, candidate=candidate)
    raise ServiceError("The chooser picked an action that was not offered; check its code.")


def chose(choice: Choice, view: View, seen: Observation) -> Chose:
    labels = {c.id: c.label for c in view.candidates} | {"DONE": "Done", "BLOCKED": "Blocked"}
    options = tuple((id, label, choice.probabilities.get(id)) for id, label in labels.items())
    picked = choice.candidate.id if choice.candidate else None
    return Chose(seen.id, choice.verdict, picked, options, choice.met, choice.fits, choice.reason)


def _key(question: Question) -> Hashable:
    options = tuple((c.id, c.label, c.key) for c in question.view.candidates)
    return question.goal, question.view.text, options, tuple(map(str, question.steps))
