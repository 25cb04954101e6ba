"""What every hosted model shares: the connection, failures, retries and charges."""

import json
import math
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic_core import PydanticSerializationError, from_json, to_json

from taploop.core.budget import STOP_CHECK_SECONDS, Budget
from taploop.core.usage import ModelCall, ModelRole
from taploop.errors import InputError, ServiceError
from taploop.models.endpoint import ASSUMED_PRICES, Endpoint, known_prices

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

ATTEMPTS = 4
FIRST_BACKOFF = 0.4
CONNECT_SECONDS = 10.0
REFUSED, TOO_LONG = "the request was refused", "the request is too long for the model's context"
CHECK_URL = "check the URL, which for most servers ends in /v1"
_TIMED_OUT = "it did not answer in time"
_NO_IMAGES = (
    r"image\w*( inputs?)? (is |are )?(not|only) support|support (image|vision|multi)|not a multi-?modal"
)
_NO_MODEL = r"(unknown|valid|no such) model|models?\b.{0,80}(not.found|not exist)|\"model: "


class Failure(Exception):
    """One attempt failed. It never leaves this package: the last one becomes a `ServiceError`."""

    advice = "try again later"
    retryable = True
    delay: float | None = None
    """The seconds to wait for the next attempt; None to back off."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause)
        self.advice = advice or self.advice


class Unreachable(Failure):
    advice = "check the URL and the network"


class BadReply(Failure):
    """The service answered, and the answer cannot be used. The message is also what the model is told."""

    advice = "try again, or use another model"
    delay = 0.0


class Lasting(Failure):
    """Another attempt would fail in the same way."""

    retryable = False


class Adapted(Failure):
    """The request was refused, and has been changed to suit the server. That uses up no attempt."""

    delay = 0.0


class Refusal(Failure):
    """An error status, or an error object in a 200."""

    def __init__(self, status: int, body: Any, headers: Mapping[str, str] | None = None) -> None:
        if status == 200 and isinstance(body, dict) and re.fullmatch(r"[45]\d\d", str(body.get("code"))):
            status = int(body["code"])
        self.status = status
        self.body = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
        self.message = _message(body) or (self.body if body else "")
        self.delay = _retry_after(headers or {})
        self.retryable = status in (200, 408, 409, 429) or (status >= 500 and status != 501)
        self.meaning, advice = self._explain()
        code = "an error in HTTP 200" if status == 200 else f"HTTP {status}"
        super().__init__(f"{self.meaning} ({code}{': ' * bool(self.message)}{self.message})", advice)

    def mentions(self, pattern: str) -> bool:
        """Searches the whole body, since a gateway may wrap the cause anywhere in it."""
        return re.search(pattern, self.body, re.IGNORECASE) is not None

    def _explain(self) -> tuple[str, str]:
        if self.status == 402 or self.mentions("insufficient_quota"):
            self.retryable = False
            return "the account has no credit", "add credit, or use another key"
        bad_key = {400: r"valid api.?key|api.?key (not valid|expired)", 403: r"authenticat|api.?key"}
        if self.status == 401 or (self.status in bad_key and self.mentions(bad_key[self.status])):
            return "the key was refused", "set a valid key for this endpoint"
        if self.status == 429:
            return "it is rate limited", "wait a while, or raise the account's limit"
        if self.mentions(_NO_IMAGES):
            self.retryable = False  # llama.cpp says it with a 500.
            return "the model takes no images", "use a vision model"
        if self.retryable:
            return "the service is failing", self.advice
        if self.status < 400:
            return "it redirects, and keys never follow a redirect", "use the final URL"
        if self.mentions(r"context.(length|size|window)|prompt is too long"):
            return TOO_LONG, "give the server a longer context"
        if self.mentions(_NO_MODEL):
            return "the model is unknown there", "check the model's name"
        if self.status in (404, 405) and (not self.message or self.mentions(r"not (found|allowed)|url|post")):
            return "the server has no such route", CHECK_URL
        return REFUSED, "check the URL and the model"


@dataclass(slots=True)
class Meter:
    """One request under way. The thread that makes it fills this in."""

    timeout: float
    started: float = field(default_factory=time.monotonic)
    last_data: float = field(default_factory=time.monotonic)
    """When anything but a keep-alive last arrived."""
    ended: float | None = None
    reply: Any = None
    usage: Any = None
    """As the service reported it."""
    guess: tuple[int, int] = 0, 0
    """Our own count of the tokens read and written, once an answer has begun."""
    finish_reason: str = ""
    error: str = ""

    @property
    def tokens(self) -> tuple[int, int]:
        """Read and written, as reported; 0 where they are not. Some count reasoning only in the total."""
        read = _number(self.usage, "prompt_tokens") or _number(self.usage, "input_tokens") or 0
        written = _number(self.usage, "completion_tokens") or _number(self.usage, "output_tokens") or 0
        rest = (_number(self.usage, "total_tokens") or 0) - read
        return int(read), int(max(written, rest) if read else written)


class HostedModel:
    role: ModelRole
    silence_seconds: float
    """A request that brings nothing for this long has failed."""

    def __init__(self, endpoint: Endpoint, api: str) -> None:
        """`api` is the URL that routes are added to."""
        self._endpoint, self._api = endpoint, api
        self.endpoint = f"{endpoint.model} at {endpoint.url}"
        self._http: httpx2.Client | None = None
        self._lock = threading.Lock()

    def warm(self) -> None:
        """Open the connection, which also finds a dead server or a wrong OpenRouter key."""
        route = "/key" if self._endpoint.openrouter else "/models"  # OpenRouter's list is large and keyless.
        try:
            with self._request("GET", route, CONNECT_SECONDS) as response:
                response.read()
        except Failure as failure:  # A server need not have `/models`, and Anthropic's refuses a good key.
            refused = self._endpoint.openrouter and isinstance(failure, Refusal) and failure.status == 401
            if refused or isinstance(failure, Unreachable):
                raise self._error(failure) from None

    def close(self) -> None:
        http, self._http = self._http, None
        if http:
            http.close()

    def _client(self) -> "httpx2.Client":
        import httpx2  # Slow to import, and `warm` runs in the background.

        key = {"Authorization": f"Bearer {self._endpoint.key}"} if self._endpoint.key else {}
        secure = self._api.lower().startswith("https")
        with self._lock:
            self._http = self._http or httpx2.Client(
                headers={"Accept": "application/json", "User-Agent": "taploop"} | key,
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
                limits=httpx2.Limits(keepalive_expiry=90),  # Planner calls are far apart.
                trust_env=secure,  # A proxy could read plain HTTP.
                verify=_certificates(secure),
            )
            return self._http

    @contextmanager
    def _request(
        self, method: str, route: str, timeout: float, body: Any = None
    ) -> Iterator["httpx2.Response"]:
        """A successful response, still unread. Whatever goes wrong with it raises a `Failure`."""
        import httpx2

        try:
            with self._client().stream(method, self._api + route, json=body, timeout=timeout) as response:
                if not response.is_success:
                    raise Refusal(response.status_code, body_of(response), response.headers)
                yield response
        except httpx2.InvalidURL as error:
            raise InputError(f"{self._endpoint.url!r} is not a model's URL ({error}).") from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise Unreachable(f"it cannot be reached ({error})") from None
        except httpx2.TimeoutException:
            raise Failure(_TIMED_OUT) from None
        except httpx2.HTTPError as error:
            raise Failure(f"the connection broke ({error})") from None

    def _retry(self, attempt: Callable[[], Iterable[T]], budget: Budget) -> Iterator[T]:
        """Yield what `attempt` yields. It is tried again while it has yielded nothing and may yet succeed."""
        tries, begun = 0, False
        while True:
            try:
                for item in attempt():
                    begun = True
                    yield item
                return
            except Failure as failure:
                tries += not isinstance(failure, Adapted)
                if begun or not failure.retryable or tries == ATTEMPTS:
                    raise self._error(failure, tries) from None
                delay = FIRST_BACKOFF * 2 ** (tries - 1) if failure.delay is None else failure.delay
                budget.retry(self.role, self._printable(failure), delay)

    @contextmanager
    def _metered(self, request: Any, budget: Budget) -> Iterator[Meter]:
        """Admit one request, and record it however it ends."""
        self._client()  # Making the client is not the model's time.
        meter = Meter(min(budget.admit_call(), self.silence_seconds))
        try:
            yield meter
        except BaseException as error:
            unfinished = "" if meter.ended else "the caller stopped listening"
            meter.error = meter.error or self._printable(error) or unfinished
            raise
        finally:
            meter.ended = meter.ended or time.monotonic()
            budget.record(self._call(request, meter, meter.ended - meter.started))

    def _poll_seconds(self, meter: Meter, budget: Budget) -> float:
        """How long to wait for `meter` before checking again. Raises on silence, or once the budget ends."""
        left = budget.seconds_left()
        if not meter.ended and time.monotonic() - meter.last_data > self.silence_seconds:
            raise Failure(_TIMED_OUT)
        return min(STOP_CHECK_SECONDS, left)

    def _call(self, request: Any, meter: Meter, seconds: float) -> ModelCall:
        usage, tokens, prices = meter.usage, meter.tokens, known_prices(self._endpoint)
        read, written = tokens[0] or meter.guess[0], tokens[1] or meter.guess[1]
        cached = int(_number(usage, "prompt_tokens_details", "cached_tokens") or 0)
        dollars, estimated = _stated_cost(usage), False
        if dollars is None:
            counts = max(0, read - cached), cached, written
            dollars = sum(n * price for n, price in zip(counts, prices or ASSUMED_PRICES, strict=True)) / 1e6
            estimated = dollars > 0 and (not prices or (read, written) != tokens)
        model, figures = self._endpoint.model, (seconds, read, written, cached, dollars)
        return ModelCall(self.role, model, *figures, request, meter.reply, meter.error, estimated)

    def _error(self, failure: Failure, tries: int = 1) -> ServiceError:
        times = f" {tries} times" if tries > 1 else ""
        return ServiceError(
            f"The {self.role} ({self.endpoint}) failed{times}: {self._printable(failure)}; {failure.advice}."
        )

    def _printable(self, error: BaseException) -> str:
        """One short line without the key, which some servers repeat in their errors."""
        key = self._endpoint.key
        text = str(error).replace(key, "[key]") if len(key) > 3 else str(error)
        line = " ".join("".join(c if c.isprintable() else " " for c in text[:2000]).split())
        return line if len(line) <= 300 else f"{line[:300]}…"


@cache
def _certificates(trust_env: bool) -> Any:
    """Loading them is nearly all that a client costs to make, so the models share them."""
    import httpx2

    return httpx2.create_ssl_context(trust_env=trust_env)


def body_of(response: "httpx2.Response") -> Any:
    """Its JSON data, or else its text."""
    try:
        return from_json(response.read())
    except ValueError:
        return response.text


def tokens_in(data: Any) -> int:
    """A high estimate: English takes about 3.7 bytes a token, and markup, Chinese and Japanese about 3."""
    try:
        return len(to_json(data)) // 3
    except PydanticSerializationError:
        raise InputError("A model's input is not valid Unicode; check the terminal's encoding.") from None


def _stated_cost(usage: Any) -> float | None:
    """With the user's own provider key, OpenRouter's `cost` is only its fee."""
    if (cost := _number(usage, "cost")) is None or not usage.get("is_byok"):
        return cost
    upstream = _number(usage, "cost_details", "upstream_inference_cost")
    return None if upstream is None else cost + upstream


def _number(data: Any, *path: str) -> float | None:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return float(data) if type(data) in (int, float) and 0 <= data < 1e9 else None


def _message(body: Any) -> str:
    if isinstance(body, list) and body:  # As Gemini wraps its errors.
        return _message(body[0])
    if isinstance(body, dict):
        return next(filter(None, (_message(body.get(key)) for key in ("message", "error", "detail"))), "")
    return body if isinstance(body, str) else ""


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, seconds_of in (
        ("retry-after-ms", lambda value: float(value) / 1000),
        ("retry-after", float),
        ("retry-after", lambda value: parsedate_to_datetime(value).timestamp() - time.time()),
    ):
        with suppress(KeyError, ValueError, OverflowError):
            if math.isfinite(seconds := float(seconds_of(headers[name]))):
                return max(0.0, seconds)
    return None
