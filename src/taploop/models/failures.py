"""The ways in which one request fails, and what the user can do about each."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json

if TYPE_CHECKING:
    import httpx2


class Failure(Exception):
    """One attempt failed. It never leaves this package: the last one becomes a `ServiceError`."""

    advice = "try again later"
    passing = True
    """Whether another attempt may succeed."""
    delay: float | None = None
    """The seconds to wait for that attempt; None to back off."""


class Unreachable(Failure):
    advice = "check the URL and the network"


class BadReply(Failure):
    """The service answered, and the answer cannot be used. The message is also what the model is told."""

    advice = "try again, or use another model"
    delay = 0.0


class Adapted(Failure):
    """The request was refused, and has been changed to suit the server. That uses up no attempt."""

    delay = 0.0


class Refusal(Failure):
    """An error status, or an error object in a 200."""

    def __init__(self, status: int, body: Any, headers: Mapping[str, str] | None = None) -> None:
        self.status = status
        self.said = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
        """The whole body: a gateway may wrap the cause anywhere in it."""
        self.message = _message(body) or (self.said if body else "")
        self.delay = _retry_after(headers or {})
        self.passing = status in (200, 408, 409, 429) or (status >= 500 and status != 501)
        meaning = self._interpret()
        code = "an error in HTTP 200" if status == 200 else f"HTTP {status}"
        super().__init__(f"{meaning} ({code}: {self.message})" if self.message else f"{meaning} ({code})")

    @classmethod
    def of(cls, response: "httpx2.Response") -> "Refusal":
        try:
            body = from_json(response.content)
        except ValueError:
            body = response.text
        return cls(response.status_code, body, response.headers)

    @classmethod
    def within(cls, error: Any) -> "Refusal":
        """The refusal that an error object in a successful response stands for."""
        code = error.get("code") if isinstance(error, dict) else None
        return cls(int(str(code)) if re.fullmatch(r"[45]\d\d", str(code)) else 200, error)

    def mentions(self, pattern: str) -> bool:
        return re.search(pattern, self.said, re.IGNORECASE) is not None

    def _interpret(self) -> str:
        if self.status == 402 or self.mentions("insufficient_quota"):
            self.passing = False
            meaning, self.advice = "the account has no credit", "add credit, or use another key"
        elif self.status == 401 or (self.status == 403 and self.mentions(r"authenticat|api.?key")):
            meaning, self.advice = "the key was refused", "set a valid key for this endpoint"
        elif self.status == 429:
            meaning, self.advice = "it is rate limited", "wait a while, or raise the account's limit"
        elif self.passing:
            meaning = "the service is failing"
        elif self.status < 400:
            meaning, self.advice = "it redirects, and keys never follow a redirect", "use the final URL"
        elif self.mentions(r"(unknown|valid|no such) model|model\b.{0,80}(not.found|not exist)"):
            meaning, self.advice = "the model is unknown there", "check the model's name"
        else:
            meaning, self.advice = "the request was refused", "check the URL and the model"
        return meaning


def _message(body: Any) -> str:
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
