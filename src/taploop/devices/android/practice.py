"""A link to the practice phone in this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from taploop.devices.android.link import SLOT_TAKEN, Link, NoReply, Unreached, rpc_error
from taploop.errors import DeviceError
from taploop.practice import PracticePhone, RpcError


class PracticeLink(Link):
    def __init__(self, phone: PracticePhone | None) -> None:
        self.name = "practice"
        self._phone = phone or PracticePhone()

    def shell(self, command: str) -> bytes:
        with _as_link_errors():
            return self._phone.shell(command)

    def rpc(self, method: str, params: list[Any]) -> Any:
        with _as_link_errors():
            return self._phone.rpc(method, params)

    def start_server(self) -> bool:
        error = self._phone.server.start_error()
        if "already registered" in error:
            raise DeviceError(SLOT_TAKEN)
        return not error

    def stop_server(self) -> None:
        pass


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
