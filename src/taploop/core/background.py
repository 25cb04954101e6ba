"""Work done beside the caller's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")
THREAD_NAME = "taploop-worker"


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's thread, this one never keeps the program waiting for a silent model."""
    future: Future[T] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=attempt, name=THREAD_NAME, daemon=True).start()
    return future


class Workers:
    """Background work that can be waited for as a whole."""

    def __init__(self) -> None:
        self._running: set[Future[Any]] = set()

    def start(self, work: Callable[[], T]) -> Future[T]:
        future = in_background(work)
        self._running = {running for running in self._running if not running.done()} | {future}
        return future

    def finish(self, seconds: float) -> None:
        wait(self._running, seconds)
