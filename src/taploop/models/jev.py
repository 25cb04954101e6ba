"""The Jev chooser: typed questions about one screen, answered in one request."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from taploop.core.budget import Budget
from taploop.core.goals import Choice, Question
from taploop.errors import InputError, ServiceError
from taploop.models.endpoint import Endpoint
from taploop.models.prompts import phrases
from taploop.models.service import tokens_in
from taploop.models.systemone import (
    FEWEST_OPTIONS,
    FEWEST_TOKENS,
    Answer,
    Body,
    Capacity,
    Outgrown,
    SystemOne,
)
from taploop.models.verdict import BLOCKED, DONE, as_picked, weighed
from taploop.screen.view import Candidate, View

T = TypeVar("T")

RECENT_STEPS = 10
LONGEST_LABEL = 300
HEATS_A_REQUEST = 32
FINALISTS_A_HEAT = 3


def request_body(
    question: Question, model: str, *, paper: bool = False, then: Question | None = None
) -> Body:
    """The request for one step, where it is within the server's limits."""
    say, goal, view = phrases("jev"), question.goal, question.view
    state: Body = {"goal": goal.text}
    if paper:
        state["observation"] = f"{zlib.crc32(view.text.encode()):08x}"
    steps = question.steps if paper else question.steps[-RECENT_STEPS:]
    state |= {"screen": view.text, "actions": [str(step) for step in steps]}
    questions = {"action": _choice(say.action(), view.candidates, say.done())}
    if not paper:
        questions |= {"met": _noul(say.met(goal.expect)), "fits": _noul(say.fits())}
    if then and not paper:
        # The next goal stays out of the state, where it would sway the answers about this one.
        questions["next_action"] = _choice(
            say.next_action(then.goal.text), then.view.candidates, say.next_done()
        )
        questions["next_fits"] = _noul(say.next_fits(then.goal.text))
    return {"model": model, "state": state, "questions": questions}


class JevChooser:
    """With `paper`, it asks as Jev-Mobile was published: one choice, taken at its word."""

    def __init__(
        self, endpoint: Endpoint, *, paper: bool = False, max_options: int = 255, max_tokens: int = 32000
    ) -> None:
        if max_options < FEWEST_OPTIONS or max_tokens < FEWEST_TOKENS:
            raise InputError(
                f"A chooser needs room for at least {FEWEST_OPTIONS} options and {FEWEST_TOKENS} tokens."
            )
        self._jev = SystemOne(endpoint, Capacity(max_options, max_tokens), hedge=not paper)
        self._model = self._jev.service.endpoint.model
        self._paper = paper

    @property
    def endpoint(self) -> str:
        return str(self._jev.service)

    def warm(self) -> None:
        self._jev.warm()

    def close(self) -> None:
        self._jev.service.close()

    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        return _until_it_fits(lambda: self._choose(question, budget, then))

    def check(self, statement: str, view: View, budget: Budget) -> float:
        return _until_it_fits(lambda: self._check(statement, view, budget))

    def _choose(self, question: Question, budget: Budget, then: Question | None) -> Choice:
        note = ""
        if not self._jev.capacity.holds(body := self._body(question, then)):
            question, note = self._narrowed(question, budget)
            body = self._body(question)
        answers = self._jev.ask(body, budget, needed=("action",))
        choice = self._verdict(question, answers, "")
        if then and choice.verdict == "done" and "next_action" in answers:
            following = self._verdict(then, answers, "next_")
            if following.verdict == "act":  # To end a goal takes its own request, which asks `met`.
                choice = replace(choice, then=following)
        return replace(choice, reason=f"{choice.reason} {note}".strip())

    def _check(self, statement: str, view: View, budget: Budget) -> float:
        say = phrases("jev")
        state = {"statement": statement, "screen": view.text}
        questions = {"holds": _noul(say.holds()), "tells": _noul(say.tells())}
        body = {"model": self._model, "state": state, "questions": questions}
        if not self._jev.capacity.holds(body):
            state["screen"] = _abridged(view.text, statement, self._jev.capacity.tokens // 2)
        answers = self._jev.ask(body, budget, needed=("holds", "tells"))
        holds, tells = (answers[name].noul or 0.0 for name in questions)
        return min(1.0, 0.5 + (holds - 0.5) * tells)

    def _body(self, question: Question, then: Question | None = None) -> Body:
        return request_body(question, self._model, paper=self._paper, then=then)

    def _verdict(self, question: Question, answers: dict[str, Answer], prefix: str) -> Choice:
        action, candidates = answers[f"{prefix}action"], question.view.candidates
        choice = as_picked(str(action.choice), candidates, action.odds)
        if self._paper:
            return choice
        met, fits = (answers.get(prefix + name, Answer()).noul for name in ("met", "fits"))
        return weighed(choice, candidates, met, fits)

    def _narrowed(self, question: Question, budget: Budget) -> tuple[Question, str]:
        """A question that the server can take, and a note of what that took."""
        capacity, view, notes = self._jev.capacity, question.view, []
        if capacity.holds(self._body(question)):
            return question, ""
        if tokens_in(self._body(_offering(question, ()))) > capacity.tokens * 3 // 4:
            text = _abridged(view.text, f"{question.goal.text} {question.goal.expect}", capacity.tokens // 4)
            question = replace(question, view=replace(view, text=text), steps=question.steps[-3:])
            notes.append("The screen text was cut to the lines nearest the goal, to fit the server's limit.")
        rounds = 0
        while not capacity.holds(self._body(question)):
            finalists = self._round(question, budget)
            question, rounds = _offering(question, finalists), rounds + 1
        if rounds:
            left = len(question.view.candidates)
            notes.append(
                f"{len(view.candidates)} candidates were narrowed to {left} in {rounds} earlier round(s)."
            )
        return question, " ".join(notes)

    def _round(self, question: Question, budget: Budget) -> list[Candidate]:
        """Every candidate runs in a heat, and each heat's best go on: odds from two cannot be compared."""
        capacity, say = self._jev.capacity, phrases("jev")
        bare = self._body(_offering(question, ()))
        room = capacity.tokens - tokens_in(bare)
        heats = list(_packed(question.view.candidates, _size, room, capacity.options - 2))
        if len(heats) >= len(question.view.candidates):
            raise ServiceError(
                f"The chooser ({self.endpoint}) takes about {capacity.tokens} tokens, too few for this goal "
                "and screen; use a server with a longer context."
            )
        kept = max(1, min(FINALISTS_A_HEAT, (capacity.options - 2) // len(heats)))
        asked = {f"heat_{n}": (heat, _choice(say.action(), heat, say.done())) for n, heat in enumerate(heats)}
        room = capacity.tokens - tokens_in(bare | {"questions": {}})
        finalists = []
        for names in _packed(
            list(asked), lambda name: tokens_in({name: asked[name][1]}) + 1, room, HEATS_A_REQUEST
        ):
            body = bare | {"questions": {name: asked[name][1] for name in names}}
            for name, answer in self._jev.ask(body, budget, needed=tuple(names)).items():
                heat, odds = asked[name][0], answer.odds
                ranked = sorted(heat, key=lambda c: (c.id != answer.choice, -odds.get(c.id, 0.0)))
                finalists += ranked[: min(kept, max(1, len(heat) // 2))]
        return finalists


def _until_it_fits(ask: Callable[[], T]) -> T:
    """This ends, because each refusal lowers a limit that has a floor."""
    while True:
        with suppress(Outgrown):
            return ask()


def _choice(instructions: str, candidates: Sequence[Candidate], done: str) -> Body:
    # DONE comes late because Jev leans towards the first option.
    criteria = {c.id: c.label[:LONGEST_LABEL] for c in candidates} | {
        DONE: done,
        BLOCKED: phrases("jev").blocked(),
    }
    return {"type": "choice", "instructions": instructions, "criteria": criteria}


def _noul(instructions: str) -> Body:
    return {"type": "noul", "instructions": instructions}


def _offering(question: Question, candidates: Sequence[Candidate]) -> Question:
    return replace(question, view=replace(question.view, candidates=tuple(candidates)))


def _size(candidate: Candidate) -> int:
    return tokens_in({candidate.id: candidate.label[:LONGEST_LABEL]}) + 1


def _packed(items: Sequence[T], size: Callable[[T], int], room: int, most: int) -> Iterator[list[T]]:
    """The items in order, in groups of at most `most` whose sizes add up to no more than `room`."""
    group: list[T] = []
    used = 0
    for item in items:
        if group and (len(group) == most or used + size(item) > room):
            yield group
            group, used = [], 0
        group.append(item)
        used += size(item)
    if group:
        yield group


def _abridged(text: str, topic: str, tokens: int) -> str:
    """The lines that share most with `topic`, in their order, within `tokens`."""

    def pairs(words: str) -> set[str]:  # Pairs of letters serve scripts without spaces too.
        return set(re.findall(r"(?=(\w\w))", words.casefold()))

    lines, wanted = [line[:tokens] for line in text.splitlines()], pairs(topic)
    kept = []
    for number in sorted(range(len(lines)), key=lambda n: -len(wanted & pairs(lines[n]))):
        if (size := tokens_in(lines[number]) + 1) <= tokens:
            tokens -= size
            kept.append(number)
    return "\n".join(
        [*(lines[number] for number in sorted(kept)), f"({len(lines) - len(kept)} lines left out)"]
    )
