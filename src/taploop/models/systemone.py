"""System One requests, through TypeSafe's SDK: direct, through OpenRouter or on a compatible server."""

import re
import statistics
import time
from collections import deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, RootModel

from taploop.core.background import in_background
from taploop.core.budget import Budget
from taploop.errors import OutOfBudget
from taploop.models.endpoint import Endpoint, jev_model
from taploop.models.failures import BadReply, Failure, Refusal
from taploop.models.replies import Lenient, validated
from taploop.models.service import Meter, Service, tokens_in

if TYPE_CHECKING:
    import httpx2
    from typesafe_sdk import TypeSafeClient

Body = dict[str, Any]
Probability = Annotated[float, Field(ge=0, le=1.001)]

PATIENCE = 30.0
SLOW = 1.0
"""Seconds. Jev's 95th percentile is about 0.3, and the calls that miss it take 8 or more."""
FEWEST_OPTIONS = 4
FEWEST_TOKENS = 400
_TOO_MANY = (
    r"too many (choice|option|criteria)|\d+\s+(choice|option|criteria)|(choice|option|criteria).{0,60}\d"
)
_TOO_LONG = r"max_tokens_exceeded|context.length|too (long|large)|ubatch"


class Answer(Lenient):
    choice: str | None = None
    probabilities: Mapping[str, Probability] = {}
    noul: Probability | None = None

    @property
    def odds(self) -> Mapping[str, float]:
        """Some servers give the choice alone."""
        return self.probabilities or {str(self.choice): 1.0}


class _Response(Lenient):
    answers: dict[str, Answer]


class _Json(RootModel[Any]):
    """The SDK's own response type drops the cost, and refuses what OpenRouter may leave out."""


@dataclass(frozen=True, slots=True)
class Capacity:
    options: int
    tokens: int

    def holds(self, body: Body) -> bool:
        return _most_options(body) <= self.options and tokens_in(body) <= self.tokens


class Outgrown(Exception):
    """The server named a limit that the request broke. `SystemOne.capacity` now holds it."""


class SystemOne:
    def __init__(self, endpoint: Endpoint, capacity: Capacity, *, hedge: bool) -> None:
        url = re.sub(r"(/v1(/systemone)?)?/*$", "", endpoint.url, count=1)
        self.service = Service(
            "chooser", replace(endpoint, url=url, model=jev_model(endpoint)), self._client, PATIENCE
        )
        self.capacity = capacity
        self._hedge = hedge
        self._recent: deque[float] = deque(maxlen=9)

    def warm(self) -> None:
        self.service.warm(f"{self.service.endpoint.url}/v1")

    def ask(self, body: Body, budget: Budget, *, needed: tuple[str, ...]) -> dict[str, Answer]:
        """The valid answers by question. The request is made again until those `needed` are among them."""
        return self.service.insist(lambda: self._attempt(body, budget, needed), budget)

    def _attempt(self, body: Body, budget: Budget, needed: tuple[str, ...]) -> dict[str, Answer]:
        try:
            with ExitStack() as meters:
                return _answers(self._race(body, budget, meters), body, needed)
        except Refusal as refusal:
            if smaller := self._capacity_named(refusal, body):
                self.capacity = smaller
                budget.retry("chooser", self.service.printable(refusal))
                raise Outgrown from None
            raise

    def _race(self, body: Body, budget: Budget, meters: ExitStack) -> Any:
        """Send the request, and once more if it is slow. The first answer wins."""
        racing: dict[Future[Any], Meter] = {}

        def send() -> Meter:
            meter = meters.enter_context(self.service.metered(body, budget))
            racing[in_background(lambda: self._post(body, meter.timeout))] = meter
            return meter

        # A server that is always slow is not helped by twice the load.
        slow = max(SLOW, 3 * statistics.median(list(self._recent) or [0]))
        started = send().started
        hedge_at = started + slow if self._hedge else None
        while True:
            oldest = next(iter(racing.values()))
            done, _ = wait(racing, self.service.glance(oldest, budget), FIRST_COMPLETED)
            for future in done:
                meter = racing.pop(future)
                meter.ended = time.monotonic()
                if (error := future.exception()) and racing:
                    meter.error = self.service.printable(error)
                    continue
                meter.reply = future.result()
                meter.usage = meter.reply.get("usage") or {"input_tokens": tokens_in(body)}
                self._recent.append(meter.ended - meter.started)
                for loser in racing.values():  # The same request, so the same charge.
                    loser.usage, loser.error = meter.usage, "its duplicate answered first"
                return meter.reply
            if hedge_at and time.monotonic() > hedge_at:
                hedge_at = None
                with suppress(OutOfBudget):  # The first may still answer.
                    send()

    def _post(self, body: Body, timeout: float) -> dict[str, Any]:
        client = self.service.client
        import typesafe_sdk as sdk

        try:
            data = client.system_one(
                body["state"], body["questions"], model=body["model"], timeout=timeout, response_model=_Json
            ).root
        except sdk.TypeSafeAPIResponseValidationError:
            data = None
        except sdk.TypeSafeAPIError as error:
            raise Refusal(error.status, error.body, error.headers) from None
        except sdk.TypeSafeAPIConnectionError as error:
            raise self.service.lost(error.__cause__ or error) from None
        if not isinstance(data, dict):
            raise Failure("its answer was not a System One response")
        if problem := data.get("error") or data.get("detail"):
            raise Refusal.within(problem)
        return data

    def _capacity_named(self, refusal: Refusal, body: Body) -> Capacity | None:
        if refusal.status not in (200, 400, 413, 422):
            return None
        if not refusal.mentions(_TOO_LONG) and refusal.mentions(_TOO_MANY):
            sent = _most_options(body)
            named = [n for n in map(int, re.findall(r"\b\d{1,4}\b", refusal.message)) if n < sent]
            options = max(named, default=sent // 2)
            return replace(self.capacity, options=options) if options >= FEWEST_OPTIONS else None
        if refusal.status == 413 or refusal.mentions(_TOO_LONG):
            tokens = min(tokens_in(body), self.capacity.tokens) * 2 // 3
            return replace(self.capacity, tokens=tokens) if tokens >= FEWEST_TOKENS else None
        return None

    def _client(self, http: "httpx2.Client") -> "TypeSafeClient":
        from typesafe_sdk import RetryPolicy, TypeSafeClient

        return TypeSafeClient(
            base_url=self.service.endpoint.url,
            api_key="unused",
            http_client=http,
            retry=RetryPolicy(max_retries=0),
            compression=False,  # Only TypeSafe itself is known to decode zstd.
        )


def _answers(data: Any, body: Body, needed: tuple[str, ...]) -> dict[str, Answer]:
    given, answers = validated(data, _Response).answers, {}
    for name, question in body["questions"].items():
        answer, offered = given.get(name, Answer()), question.get("criteria", {})
        if question["type"] == "noul" and answer.noul is not None:
            answers[name] = answer
        elif answer.choice in offered:
            odds = {option: p for option, p in answer.probabilities.items() if option in offered}
            answers[name] = Answer(choice=answer.choice, probabilities=odds)
        elif name in needed and answer.choice is None:
            raise BadReply("it left the question unanswered")
        elif name in needed:
            raise BadReply(f"it chose {answer.choice!r}, which was not offered")
    return answers


def _most_options(body: Body) -> int:
    return max(len(question.get("criteria", ())) for question in body["questions"].values())
