"""The phone's adb daemon: adb's packet protocol on a loopback port."""

import itertools
import socket
import socketserver
import struct
import threading
from contextlib import suppress
from typing import Literal

from taploop.practice.phone import PracticePhone
from taploop.practice.services import Service, find_service
from taploop.practice.streams import MAX_PAYLOAD, Stream

HEADER = struct.Struct("<4s5I")
VERSION = 0x01000001
"""From this version on, nobody checks a packet's byte sum."""
BANNER = b"device::ro.product.name=practice;ro.product.model=Practice;features=shell_v2,cmd"
AUTH_TOKEN, AUTH_SIGNATURE = 1, 2
CLOSE_SECONDS = 0.01

State = Literal["device", "unauthorized", "offline"]


class Endpoint(socketserver.ThreadingTCPServer):
    """`adb connect SERIAL` attaches it to an adb server, which then lists it in the given state."""

    daemon_threads = True

    def __init__(self, phone: PracticePhone, state: State = "device") -> None:
        super().__init__(("127.0.0.1", 0), Transport)
        self.phone, self.state = phone, state
        self.serial = "{}:{}".format(*self.server_address)
        self.connections: list[socket.socket] = []
        threading.Thread(target=self.serve_forever, args=(CLOSE_SECONDS,), daemon=True).start()

    def drop(self) -> None:
        """Cut the connection, as a loose cable does."""
        while self.connections:
            with suppress(OSError):
                self.connections.pop().shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.shutdown()
        self.server_close()
        self.drop()


class Transport(socketserver.StreamRequestHandler):
    """One connection to an adb server, which carries many streams."""

    server: Endpoint
    disable_nagle_algorithm = True

    def handle(self) -> None:
        """Until the connection ends. An offline device never answers the greeting."""
        self._streams: dict[int, Stream] = {}
        self._numbers, self._sending, state = itertools.count(1), threading.Lock(), self.server.state
        self.server.connections.append(self.connection)
        with suppress(OSError):
            while len(header := self.rfile.read(HEADER.size)) == HEADER.size:
                command, first, second, length, _, _ = HEADER.unpack(header)
                payload = self.rfile.read(length)
                if command == b"CNXN" and state == "device":
                    self.send(b"CNXN", VERSION, MAX_PAYLOAD, BANNER)
                elif state == "unauthorized" and (command == b"CNXN" or first == AUTH_SIGNATURE):
                    self.send(b"AUTH", AUTH_TOKEN, 0, bytes(20))
                elif command == b"OPEN":
                    self._open(first, payload.rstrip(b"\0").decode(errors="replace"))
                elif stream := self._streams.get(second):
                    stream.deliver(command, payload)
        for stream in list(self._streams.values()):
            stream.deliver(b"CLSE", b"")

    def send(self, command: bytes, first: int, second: int, payload: bytes = b"") -> None:
        checksum = sum(payload) if command in (b"CNXN", b"AUTH") else 0
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        header = HEADER.pack(command, first, second, len(payload), checksum, magic)
        with self._sending:
            self.connection.sendall(header + payload)

    def _open(self, remote: int, name: str) -> None:
        if not (service := find_service(self.server.phone, name)):
            self.send(b"CLSE", 0, remote)
            return
        local = next(self._numbers)
        self._streams[local] = Stream(self.send, local, remote)
        self.send(b"OKAY", local, remote)
        threading.Thread(target=self._run, args=(service, local), daemon=True).start()

    def _run(self, service: Service, local: int) -> None:
        stream = self._streams[local]
        try:
            service(stream)
        except TimeoutError:
            stream.ended.wait()  # A call that hangs gives no answer until its caller gives up.
        except OSError:
            pass  # The reply is lost, or nobody is left to take it.
        finally:
            del self._streams[local]
            with suppress(OSError):
                self.send(b"CLSE", *stream.ids)
