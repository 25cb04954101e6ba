"""A phone's adb daemon, on a loopback port."""

import socket
import threading
from functools import partial
from typing import Literal

from taploop.practice.adb.services import find_service
from taploop.practice.adb.transport import Transport
from taploop.practice.phone import PracticePhone

State = Literal["device", "unauthorized", "offline"]


class Endpoint:
    """`adb connect SERIAL` attaches it to an adb server, which then lists it in the given state."""

    def __init__(self, phone: PracticePhone, state: State = "device") -> None:
        self.phone, self.state = phone, state
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._address = self._listener.getsockname()
        self.serial = "{}:{}".format(*self._address)
        self._transports: list[Transport] = []
        self._closing = False
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()

    def drop(self) -> None:
        """Cut the connection, as a loose cable does."""
        while self._transports:
            self._transports.pop().drop()

    def close(self) -> None:
        self._closing = True
        socket.create_connection(self._address).close()  # Closing a listener does not wake its `accept`.
        self._accepting.join()
        self._listener.close()
        self.drop()

    def _accept(self) -> None:
        while True:
            connection, _ = self._listener.accept()
            if self._closing:
                connection.close()
                return
            transport = Transport(connection, partial(find_service, self.phone))
            self._transports.append(transport)
            threading.Thread(target=transport.serve, args=(self.state,), daemon=True).start()
