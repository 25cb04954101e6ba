"""A link to the practice phone in this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from taploop.devices.android.link import Link, rpc_error, start_error
from taploop.devices.calls import NoReply, Unreached
from taploop.practice import PracticePhone, RpcError


class PracticeLink(Link):
    def __init__(self, phone: PracticePhone | None) -> None:
        self.name = "practice"
        self._phone = phone or PracticePhone()

    def shell(self, command: str, stdin: bytes = b"", seconds: float = 0) -> bytes:
        with _as_link_errors():
            return self._phone.shell(command, stdin)

    def push(self, content: bytes, path: str) -> None:
        self._phone.files[path] = content

    def rpc(self, method: str, params: list[Any]) -> Any:
        with _as_link_errors():
            return self._phone.rpc(method, params)

    def start_server(self) -> None:
        if complaint := self._phone.server.start_error():
            raise start_error(complaint)


@contextmanager
def _as_link_errors() -> Iterator[None]:
    try:
        yield
    except RpcError as error:
        raise rpc_error(error.code, error.message, error.data) from None
    except ConnectionRefusedError as error:
        raise Unreached(str(error)) from None
    except TimeoutError:
        raise NoReply("it timed out") from None
    except ConnectionError:
        raise NoReply("the connection to it dropped") from None
