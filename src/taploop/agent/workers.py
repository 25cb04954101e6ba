"""Work done beside the caller's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")
THREAD_NAME = "taploop-worker"


class Workers:
    """Daemon threads, since a pool would keep the process alive for a model that never answers."""

    def __init__(self) -> None:
        self._running: set[Future[Any]] = set()

    def start(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()

        def attempt() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        self._running = {running for running in self._running if not running.done()} | {future}
        threading.Thread(target=attempt, name=THREAD_NAME, daemon=True).start()
        return future

    def finish(self, seconds: float) -> None:
        wait(self._running, seconds)
