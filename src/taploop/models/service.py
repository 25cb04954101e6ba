"""What every hosted model shares: one connection, one way to retry, one way to be charged."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic_core import PydanticSerializationError, to_json

from taploop.core.budget import STOP_CHECK_SECONDS, Budget
from taploop.core.usage import ModelCall, ModelRole
from taploop.errors import InputError, ServiceError
from taploop.models.endpoint import Endpoint, list_price
from taploop.models.failures import Adapted, Failure, Refusal, Unreachable

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")
Client = TypeVar("Client")

ATTEMPTS = 4
FIRST_BACKOFF = 0.4
CONNECT_SECONDS = 10.0
_SENT_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}
_LOADING = threading.Lock()  # The SDKs share libraries that two threads cannot safely import at once.


@dataclass(slots=True)
class Meter:
    """One request under way. The thread that makes it fills this in."""

    timeout: float
    started: float = field(default_factory=time.monotonic)
    heard: float = field(default_factory=time.monotonic)
    """When it last brought anything but a keep-alive."""
    ended: float | None = None
    reply: Any = None
    usage: Any = None
    """As the service reported it, or our estimate until it does."""
    error: str = ""


class Service(Generic[Client]):
    """An SDK's client for one endpoint, made on first use."""

    def __init__(
        self, role: ModelRole, endpoint: Endpoint, make: "Callable[[httpx2.Client], Client]", patience: float
    ) -> None:
        self.role = role
        self.endpoint = endpoint
        self.patience = patience
        """The seconds of silence after which a request has failed."""
        self._make = make
        self._open: tuple[httpx2.Client, Client] | None = None

    def __str__(self) -> str:
        return f"{self.endpoint.model} at {self.endpoint.url}"

    @property
    def client(self) -> Client:
        return self._connect()[1]

    def warm(self, api: str) -> None:
        """Open the connection with a small request, which also finds a wrong key or a dead server."""
        http, _ = self._connect()
        import httpx2

        try:
            # OpenRouter's list of models is large and needs no key.
            response = http.get(f"{api}/key" if self.endpoint.openrouter else f"{api}/models")
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise self._error(self.lost(error)) from None
        except httpx2.HTTPError:
            return  # A server need not have this route.
        if response.status_code == 401:
            raise self._error(Refusal.of(response))

    def close(self) -> None:
        opened, self._open = self._open, None
        if opened:
            opened[0].close()

    def persist(self, attempt: Callable[[], Iterator[T]], budget: Budget) -> Iterator[T]:
        """Yield what `attempt` yields. It is tried again while it has yielded nothing and may yet succeed."""
        tries = 0
        while True:
            begun = False
            try:
                for item in attempt():
                    begun = True
                    yield item
            except Failure as failure:
                tries += not isinstance(failure, Adapted)
                if begun or not failure.passing or tries == ATTEMPTS:
                    raise self._error(failure, tries) from None
                delay = FIRST_BACKOFF * 2 ** (tries - 1) if failure.delay is None else failure.delay
                budget.retry(self.role, self.printable(failure), delay)
            else:
                return

    def insist(self, attempt: Callable[[], T], budget: Budget) -> T:
        [result] = self.persist(lambda: iter([attempt()]), budget)
        return result

    @contextmanager
    def metered(self, request: Any, budget: Budget) -> Iterator[Meter]:
        """Admit one request, and record it however it ends."""
        self._connect()  # Importing an SDK is not the model's time.
        meter = Meter(min(budget.admit_call(), self.patience))
        try:
            yield meter
        except BaseException as error:
            unfinished = "" if meter.ended else "the caller stopped listening"
            meter.error = meter.error or self.printable(error) or unfinished
            raise
        finally:
            meter.ended = meter.ended or time.monotonic()
            budget.record(self._call(request, meter, meter.ended - meter.started))

    def glance(self, meter: Meter, budget: Budget) -> float:
        """How long to wait for `meter` before looking again. Raises once it is not worth waiting for."""
        left = budget.seconds_left()
        if not meter.ended and time.monotonic() - meter.heard > self.patience:
            raise self.lost(TimeoutError())
        return min(STOP_CHECK_SECONDS, left)

    def lost(self, error: BaseException) -> Failure:
        """The failure that an error of the network stands for."""
        import httpx2

        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
            return Unreachable(f"it cannot be reached ({error})")
        if isinstance(error, httpx2.TimeoutException | TimeoutError):
            return Failure("it did not answer in time")
        return Failure(f"the connection broke ({error})")

    def _connect(self) -> "tuple[httpx2.Client, Client]":
        if opened := self._open:
            return opened
        with _LOADING:
            import httpx2

            if not self._open:
                secure = self.endpoint.url.lower().startswith("https")
                http = httpx2.Client(
                    timeout=CONNECT_SECONDS,
                    limits=httpx2.Limits(keepalive_expiry=90),  # Planner calls are far apart.
                    trust_env=secure,  # A proxy could read the key and the screens in plain HTTP.
                    event_hooks={"request": [self._own_headers]},
                )
                try:
                    httpx2.URL(self.endpoint.url)
                except httpx2.InvalidURL as error:
                    raise InputError(f"{self.endpoint.url!r} is not a model's URL ({error}).") from None
                self._open = http, self._make(http)
            return self._open

    def _own_headers(self, request: "httpx2.Request") -> None:
        """The SDKs add other accounts' headers from the environment, and facts about this machine."""
        for name in set(request.headers) - _SENT_HEADERS:
            del request.headers[name]
        request.headers["User-Agent"] = "taploop"
        if self.endpoint.key:
            request.headers["Authorization"] = f"Bearer {self.endpoint.key}"

    def _call(self, request: Any, meter: Meter, seconds: float) -> ModelCall:
        usage, model = meter.usage, self.endpoint.model
        read = int(_number(usage, "prompt_tokens") or _number(usage, "input_tokens") or 0)
        written = int(_number(usage, "completion_tokens") or _number(usage, "output_tokens") or 0)
        cached = int(_number(usage, "prompt_tokens_details", "cached_tokens") or 0)
        cost = _number(usage, "cost")
        dollars = list_price(model).of(read, written, cached) if cost is None else cost
        return ModelCall(
            self.role, model, seconds, read, written, cached, dollars, request, meter.reply, meter.error
        )

    def _error(self, failure: Failure, tries: int = 1) -> ServiceError:
        times = f" {tries} times" if tries > 1 else ""
        return ServiceError(
            f"The {self.role} ({self}) failed{times}: {self.printable(failure)}; {failure.advice}."
        )

    def printable(self, error: BaseException) -> str:
        """One short line without the key, which some servers repeat in their errors."""
        key = self.endpoint.key
        text = str(error).replace(key, "[key]") if len(key) > 3 else str(error)
        line = " ".join("".join(c if c.isprintable() else " " for c in text[:2000]).split())
        return line if len(line) <= 300 else f"{line[:300]}…"


def tokens_in(data: Any) -> int:
    """A high estimate: English takes about 3.7 bytes a token, and markup, Chinese and Japanese about 3."""
    try:
        return len(to_json(data)) // 3
    except PydanticSerializationError:
        raise InputError(
            "A text for the model is not valid Unicode; check the terminal's encoding."
        ) from None


def _number(data: Any, *path: str) -> float | None:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return float(data) if type(data) in (int, float) and 0 <= data < 1e9 else None
