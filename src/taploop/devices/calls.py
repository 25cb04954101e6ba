"""How a call to a phone can fail, told apart by whether the phone may have carried it out."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from taploop.core.actions import Outcome
from taploop.errors import DeviceError, ReadFailed


class LinkError(DeviceError):
    """One call failed. The message is a clause, and never quotes what was typed."""


class Unreached(LinkError):
    """The call never got to the phone."""


class Unsupported(Unreached):
    """The phone has no such method or command, so it did nothing."""


class NoReply(LinkError):
    """The call left, and may have been carried out."""


def unknown(error: DeviceError) -> Outcome:
    return Outcome("unknown", f"the phone may or may not have done it ({str(error).rstrip('.')})")


@contextmanager
def failing_to(what: str, failure: type[DeviceError] = ReadFailed) -> Iterator[None]:
    try:
        yield
    except LinkError as error:
        raise failure(f"The phone could not {what} ({error}): check its connection, or restart it.") from None


@contextmanager
def partly_sent() -> Iterator[None]:
    """For the later calls of an action, whose failure must not say that nothing was sent."""
    try:
        yield
    except DeviceError as error:
        raise NoReply(str(error)) from None


def attempts(seconds: float, *, at_least: int = 2, every: float = 0.03) -> Iterator[None]:
    """Paces a loop that leaves when its condition holds, and ends it at a deadline."""
    deadline = time.monotonic() + seconds
    while at_least > 0 or time.monotonic() < deadline:
        began = time.monotonic()
        yield
        at_least -= 1
        time.sleep(max(0.0, began + every - time.monotonic()))
