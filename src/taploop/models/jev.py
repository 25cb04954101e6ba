"""The Jev chooser: typed questions about one screen, answered in one System One request."""

import re
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import Field

from taploop.core.background import in_background
from taploop.core.budget import Budget
from taploop.core.goals import Choice, Question
from taploop.errors import InputError, OutOfBudget, ServiceError
from taploop.models.choices import BLOCKED, DONE, as_picked, weighed
from taploop.models.endpoint import Endpoint, jev_model
from taploop.models.prompts import phrases
from taploop.models.replies import Lenient, validated
from taploop.models.service import BadReply, Failure, HostedModel, Meter, Refusal, body_of, tokens_in
from taploop.screen.view import Candidate, View

T = TypeVar("T")
Body = dict[str, Any]
Probability = Annotated[float, Field(ge=0, le=1.001)]

RECENT_STEPS = 10
LONGEST_LABEL = 300
GROUPS_A_REQUEST = 32
KEPT_OF_A_GROUP = 3
FEWEST_OPTIONS = 4
FEWEST_TOKENS = 400
SLOW = 1.0
"""Seconds. Jev's 95th percentile is about 0.3, and the calls that miss it take 8 or more."""
_OPTIONS = "(choice|option|criteria)"
_TOO_MANY = rf"too many {_OPTIONS}|\d+\s+{_OPTIONS}|{_OPTIONS}.{{0,60}}\d"
_TOO_LONG = r"max_tokens_exceeded|context.length|too (long|large)|ubatch"


class Answer(Lenient):
    choice: str | None = None
    probabilities: Mapping[str, Probability] = {}
    noul: Probability | None = None


class _Response(Lenient):
    answers: dict[str, Answer]


class _LimitLowered(Exception):
    """The server named a limit that the request broke, so the request must be built again."""


def request_body(question: Question, model: str, then: Question | None = None) -> Body:
    """The request for one step, where it is within the server's limits."""
    say, goal = phrases("jev"), question.goal
    actions = [str(step) for step in question.steps[-RECENT_STEPS:]]
    questions = {
        "action": choice_question(say.action(), question.view.candidates, say.done()),
        "met": _noul(say.met(goal.expect)),
        "fits": _noul(say.fits()),
    }
    if then:  # The next goal stays out of the state, where it would sway the answers about this one.
        words, candidates = then.goal.text, then.view.candidates
        questions["next_action"] = choice_question(say.next_action(words), candidates, say.next_done())
        questions["next_fits"] = _noul(say.next_fits(words))
    state = {"goal": goal.text, "screen": question.view.text, "actions": actions}
    return {"state": state, "model": model, "questions": questions}


class JevChooser(HostedModel):
    role = "chooser"
    silence_seconds = 30.0
    repeats_slow_requests = True

    def __init__(self, endpoint: Endpoint, *, max_options: int = 255, max_tokens: int = 32000) -> None:
        if max_options < FEWEST_OPTIONS or max_tokens < FEWEST_TOKENS:
            raise InputError(
                f"A chooser needs room for at least {FEWEST_OPTIONS} options and {FEWEST_TOKENS} tokens."
            )
        url = re.sub(r"(/v1(/systemone)?)?/*$", "", endpoint.url, count=1)
        super().__init__(replace(endpoint, url=url, model=jev_model(endpoint)), f"{url}/v1")
        self._max_options, self._max_tokens = max_options, max_tokens
        self._recent_seconds: deque[float] = deque(maxlen=9)

    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        return _until_it_fits(lambda: self._choose(question, budget, then))

    def check(self, statement: str, view: View, budget: Budget) -> float:
        return _until_it_fits(lambda: self._check(statement, view, budget))

    def _choose(self, question: Question, budget: Budget, then: Question | None) -> Choice:
        note = ""
        if not self._fits(body := self._body(question, then)):
            question, note = self._narrowed(question, budget)
            body = self._body(question)
        answers = self._ask(body, budget, needed=("action",))
        choice = self._choice(question, answers, "")
        if then and choice.verdict == "done" and "next_action" in answers:
            following = self._choice(then, answers, "next_")
            if following.verdict == "act":  # To end a goal takes its own request, which asks `met`.
                choice = replace(choice, then=following)
        return replace(choice, reason=f"{choice.reason} {note}".strip())

    def _check(self, statement: str, view: View, budget: Budget) -> float:
        say = phrases("jev")
        state = {"statement": statement, "screen": view.text}
        questions = {"holds": _noul(say.holds()), "tells": _noul(say.tells())}
        body = {"state": state, "model": self._endpoint.model, "questions": questions}
        if not self._fits(body):
            state["screen"] = _abridged(view.text, statement, self._max_tokens // 2)
        answers = self._ask(body, budget, needed=("holds", "tells"))
        holds, tells = (answers[name].noul or 0.0 for name in questions)
        return min(1.0, 0.5 + (holds - 0.5) * tells)

    def _body(self, question: Question, then: Question | None = None) -> Body:
        return request_body(question, self._endpoint.model, then)

    def _fits(self, body: Body) -> bool:
        return _most_options(body) <= self._max_options and tokens_in(body) <= self._max_tokens

    def _choice(self, question: Question, answers: dict[str, Answer], prefix: str) -> Choice:
        action, candidates = answers[f"{prefix}action"], question.view.candidates
        met, fits = (answers.get(prefix + name, Answer()).noul for name in ("met", "fits"))
        return weighed(as_picked(str(action.choice), candidates, action.probabilities), candidates, met, fits)

    def _narrowed(self, question: Question, budget: Budget) -> tuple[Question, str]:
        """A question that the server can take, and a note of what was left out."""
        view, goal, note, rounds = question.view, question.goal, "", 0
        too_long = tokens_in(self._body(_offering(question, ()))) > self._max_tokens * 3 // 4
        if too_long and not self._fits(self._body(question)):
            text = _abridged(view.text, f"{goal.text} {goal.expect}", self._max_tokens // 4)
            question = replace(question, view=replace(view, text=text), steps=question.steps[-3:])
            note = "The screen text was cut to the lines nearest the goal, to fit the server's limit. "
        while not self._fits(self._body(question)):
            question, rounds = _offering(question, self._shortlist(question, budget)), rounds + 1
        if rounds:
            left = len(question.view.candidates)
            note += f"{len(view.candidates)} candidates were narrowed to {left} in {rounds} earlier round(s)."
        return question, note

    def _shortlist(self, question: Question, budget: Budget) -> list[Candidate]:
        """The best of each group of candidates. Probabilities from two groups cannot be compared."""
        say, bare, most = phrases("jev"), self._body(_offering(question, ())), self._max_options - 2
        groups = list(_grouped(question.view.candidates, _size, self._max_tokens - tokens_in(bare), most))
        if len(groups) >= len(question.view.candidates):
            raise ServiceError(
                f"The chooser ({self.endpoint}) takes about {self._max_tokens} tokens, too few for this goal "
                "and screen; use a server with a longer context."
            )
        kept = max(1, min(KEPT_OF_A_GROUP, most // len(groups)))
        named = {f"heat_{number}": group for number, group in enumerate(groups)}
        asked = [(name, choice_question(say.action(), group, say.done())) for name, group in named.items()]
        room, shortlist = self._max_tokens - tokens_in(bare | {"questions": {}}), []
        batches = _grouped(asked, lambda q: tokens_in(dict([q])) + 1, room, GROUPS_A_REQUEST)
        for questions in map(dict, batches):
            for name, answer in self._ask(bare | {"questions": questions}, budget, tuple(questions)).items():
                group, odds = named[name], answer.probabilities
                ranked = sorted(group, key=lambda c: (c.id != answer.choice, -odds.get(c.id, 0.0)))
                shortlist += ranked[: min(kept, max(1, len(group) // 2))]
        return shortlist

    def _ask(self, body: Body, budget: Budget, needed: tuple[str, ...]) -> dict[str, Answer]:
        """The valid answers by question. The request is made again until those `needed` are among them."""

        def attempt() -> list[dict[str, Answer]]:
            try:
                with ExitStack() as meters:
                    return [_answers(self._race(body, budget, meters), body, needed)]
            except Refusal as refusal:
                if refusal.status not in (200, 400, 413, 422) or not self._lower_limit(refusal, body):
                    raise
                budget.retry(self.role, self._printable(refusal))
                raise _LimitLowered from None

        return next(self._retry(attempt, budget))

    def _race(self, body: Body, budget: Budget, meters: ExitStack) -> Any:
        """Send the request, and once more if it is slow. The first answer wins."""
        racing: dict[Future[Any], Meter] = {}

        def send() -> Meter:
            meter = meters.enter_context(self._metered(body, budget))
            racing[in_background(lambda: self._post(body, meter.timeout))] = meter
            return meter

        # A server that is always slow is not helped by twice the load.
        slow = max(SLOW, 3 * statistics.median(list(self._recent_seconds) or [0]))
        repeat_at, may_repeat = send().started + slow, self.repeats_slow_requests
        while True:
            oldest = next(iter(racing.values()))
            for future in wait(racing, self._poll_seconds(oldest, budget), FIRST_COMPLETED).done:
                meter = racing.pop(future)
                meter.ended = time.monotonic()
                if (error := future.exception()) and racing:
                    meter.error = self._printable(error)
                    continue
                meter.reply = future.result()
                meter.usage, meter.guess = meter.reply.get("usage"), (tokens_in(body), 0)
                self._recent_seconds.append(meter.ended - meter.started)
                for loser in racing.values():  # The same request, so the same charge.
                    loser.usage, loser.guess = meter.usage, meter.guess
                    loser.error = "its duplicate answered first"
                return meter.reply
            if may_repeat and time.monotonic() > repeat_at:
                may_repeat = False
                with suppress(OutOfBudget):  # The first may still answer.
                    send()

    def _post(self, body: Body, timeout: float) -> Body:
        with self._request("POST", "/systemone", timeout, body) as response:
            data = body_of(response)
        if not isinstance(data, dict):
            raise Failure("its answer was not a System One response")
        if problem := data.get("error") or data.get("detail"):
            raise Refusal(200, problem)
        return data

    def _lower_limit(self, refusal: Refusal, body: Body) -> bool:
        """Whether the refusal named a limit, and there was room to lower ours."""
        options, tokens = self._max_options, self._max_tokens
        if not refusal.mentions(_TOO_LONG) and refusal.mentions(_TOO_MANY):
            sent, named = _most_options(body), map(int, re.findall(r"\b\d{1,4}\b", refusal.message))
            options = max((number for number in named if number < sent), default=sent // 2)
        elif refusal.status == 413 or refusal.mentions(_TOO_LONG):
            tokens = min(tokens_in(body), tokens) * 2 // 3
        else:
            return False
        if possible := options >= FEWEST_OPTIONS and tokens >= FEWEST_TOKENS:
            self._max_options, self._max_tokens = options, tokens
        return possible


def choice_question(instructions: str, candidates: Sequence[Candidate], done: str) -> Body:
    criteria = {c.id: c.label[:LONGEST_LABEL] for c in candidates}
    criteria |= {DONE: done, BLOCKED: phrases("jev").blocked()}  # Last: Jev leans towards the first option.
    return {"type": "choice", "instructions": instructions, "criteria": criteria}


def _noul(instructions: str) -> Body:
    return {"type": "noul", "instructions": instructions}


def _until_it_fits(ask: Callable[[], T]) -> T:
    """This ends, because each refusal lowers a limit that has a floor."""
    while True:
        with suppress(_LimitLowered):
            return ask()


def _answers(data: Any, body: Body, needed: tuple[str, ...]) -> dict[str, Answer]:
    given, answers = validated(data, _Response).answers, {}
    for name, question in body["questions"].items():
        answer, offered = given.get(name, Answer()), question.get("criteria", {})
        if question["type"] == "noul" and answer.noul is not None:
            answers[name] = answer
        elif answer.choice is not None and answer.choice in offered:
            odds = {option: p for option, p in answer.probabilities.items() if option in offered}
            # Some servers give the choice alone.
            answers[name] = Answer(choice=answer.choice, probabilities=odds or {answer.choice: 1.0})
        elif name in needed and answer.choice is None:
            raise BadReply("it left the question unanswered")
        elif name in needed:
            raise BadReply(f"it chose {answer.choice!r}, which was not offered")
    return answers


def _most_options(body: Body) -> int:
    return max(len(question.get("criteria", ())) for question in body["questions"].values())


def _offering(question: Question, candidates: Sequence[Candidate]) -> Question:
    return replace(question, view=replace(question.view, candidates=tuple(candidates)))


def _size(candidate: Candidate) -> int:
    return tokens_in({candidate.id: candidate.label[:LONGEST_LABEL]}) + 1


def _grouped(items: Sequence[T], size: Callable[[T], int], room: int, most: int) -> Iterator[list[T]]:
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
    return "\n".join([*(lines[n] for n in sorted(kept)), f"({len(lines) - len(kept)} lines left out)"])
