"""Workers as actors on a Ray cluster, which places them and notices when one dies."""

import logging
import os
import socket
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from taploop.bench.records import Attempt, Record
from taploop.bench.worker import OnThread, Order
from taploop.errors import DeviceError, InputError
from taploop.settings import VARIABLES

CONNECT_SECONDS = 10.0
_KEYS = [name for name in VARIABLES if name.endswith("_key")]


@contextmanager
def on_ray(address: str, order: Order, devices: Sequence[str]) -> Iterator[list["OnRay"]]:
    """Join a running cluster. A node that declares a device as a resource gets that device's worker."""
    if find_spec("ray") is None:
        raise InputError("--ray needs Ray. In taploop's checkout, run: pip install '.[ray]'")
    _knock(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        said = str(error).partition("\n")[0].rstrip(". ")
        raise DeviceError(f"Cannot join Ray at {address} ({said}); check `ray status`.") from None
    try:
        declared = ray.cluster_resources()
        for device, times in Counter(devices).items():
            if times > declared.get(device, 1):
                raise InputError(
                    f"{device} is named {times} times, but fewer nodes declare it as a resource."
                )
        yield [OnRay(order, device, pinned=device in declared) for device in devices]
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Ray would try a wrong address for minutes, and for some would start a cluster of its own."""
    if address == "auto":
        return
    try:
        url = urlsplit(address if "://" in address else f"//{address}")
        if not (url.hostname and url.port):
            raise ValueError
        socket.create_connection((url.hostname, url.port), CONNECT_SECONDS).close()
    except ValueError:
        raise InputError(f"--ray takes HOST:PORT, ray://HOST:PORT or auto, not {address!r}.") from None
    except OSError as error:
        raise DeviceError(f"Nothing answers at {address} ({error}); start Ray there first.") from None


class OnRay:
    def __init__(self, order: Order, device: str, *, pinned: bool) -> None:
        self.device, self._resources = device, {device: 1} if pinned else {}
        # A key goes to its own endpoint and nowhere else, so only its name passes through Ray.
        self._keys = [name for name in _KEYS if getattr(order.settings, name)]
        self._order = replace(order, settings=order.settings.changed(**dict.fromkeys(_KEYS)))
        self._actor: Any = None

    def open(self) -> Future[None]:
        import ray

        if self._actor is None:
            # Two at once, so that `close` can interrupt `play`.
            options = {"num_cpus": 0, "max_concurrency": 2, "scheduling_strategy": "SPREAD"}
            kind: Any = ray.remote(_Actor)
            self._actor = kind.options(resources=self._resources, **options).remote()
        return self._call("open", self._order, self.device, self._keys)

    def play(self, attempt: Attempt) -> Future[Record]:
        return self._call("play", attempt)

    def close(self) -> Future[None]:
        if self._actor:
            return self._call("close")
        closed: Future[None] = Future()
        closed.set_result(None)
        return closed

    def _call(self, method: str, *arguments: Any) -> Future[Any]:
        from ray.exceptions import RayError, RayTaskError

        outcome: Future[Any] = Future()

        def relay(reply: Future[Any]) -> None:
            try:
                outcome.set_result(reply.result())
            except RayTaskError as error:
                outcome.set_exception(error.cause)
            except RayError as error:
                self._actor = None
                said = str(error).strip().rpartition("\n")[2][:200]
                outcome.set_exception(DeviceError(f"Its worker on Ray died or could not start: {said}"))

        getattr(self._actor, method).remote(*arguments).future().add_done_callback(relay)
        return outcome


class _Actor:
    _worker: OnThread | None = None

    def open(self, order: Order, device: str, keys: Sequence[str]) -> None:
        if self._worker is None:
            settings = order.settings.changed(**{name: _own_key(VARIABLES[name]) for name in keys})
            self._worker = OnThread(replace(order, settings=settings), device)
        self._worker.open().result()

    def play(self, attempt: Attempt) -> Record:
        assert self._worker
        return self._worker.play(attempt).result()

    def close(self) -> None:
        if self._worker:
            self._worker.close().result()


def _own_key(variable: str) -> str:
    if key := os.environ.get(variable, "").strip():
        return key
    raise InputError(
        f"Keys are not sent through Ray, and {socket.gethostname()} has no {variable}; "
        "set it there before `ray start`."
    )
