"""One step asks the same of a screen many times, so the last few answers are kept."""

from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from taploop.screen.view import Offer

P = ParamSpec("P")
T = TypeVar("T")
KEPT = 8


def recent(function: Callable[P, T]) -> Callable[P, T]:
    """Like `lru_cache`, but by identity: hashing a tree costs as much as surveying it."""
    calls: deque[tuple[list[object], object, T]] = deque(maxlen=KEPT)

    @wraps(function)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
        arguments = (*args, *kwargs.values())
        key: list[object] = [each if isinstance(each, Offer) else id(each) for each in arguments]
        for known, _, result in tuple(calls):
            if known == key:
                return result
        result = function(*args, **kwargs)
        calls.appendleft((key, arguments, result))  # While they are kept, their ids are not reused.
        return result

    return remembering
