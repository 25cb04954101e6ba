"""The phone's adb daemon: adb's packet protocol on a loopback port, and the services behind its streams."""

import http.client
import io
import itertools
import json
import queue
import socket
import stat
import struct
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from taploop.practice.phone import PracticePhone
from taploop.practice.server import RpcError
from taploop.practice.shell import Shell

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

HEADER = struct.Struct("<4s5I")
VERSION = 0x01000001
"""From this version on, nobody checks a packet's byte sum."""
MAX_PAYLOAD = 262144
BANNER = b"device::ro.product.name=practice;ro.product.model=Practice;features=shell_v2,cmd"
AUTH_TOKEN, AUTH_SIGNATURE = 1, 2
JAR = "/data/local/tmp/u2.jar"
STDOUT, EXIT = 1, 3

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
            transport = Transport(connection, self.phone)
            self._transports.append(transport)
            threading.Thread(target=transport.serve, args=(self.state,), daemon=True).start()


class Stream(io.RawIOBase):
    def __init__(self, transport: "Transport", local: int, remote: int) -> None:
        self.ended = threading.Event()
        self._transport, self.ids = transport, (local, remote)
        self._inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread = memoryview(b"")
        self._may_send = threading.Semaphore()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not self._unread:
            self._unread = memoryview(self._inbox.get())
            if not self._unread:
                self._inbox.put(b"")  # The end stays the end for later reads.
        target = memoryview(buffer)
        part, self._unread = self._unread[: len(target)], self._unread[len(target) :]
        target[: len(part)] = part
        return len(part)

    def send(self, data: bytes) -> None:
        for start in range(0, len(data), MAX_PAYLOAD):
            if self.ended.is_set():
                raise BrokenPipeError
            self._may_send.acquire()
            self._transport.send(b"WRTE", *self.ids, data[start : start + MAX_PAYLOAD])

    def deliver(self, command: bytes, payload: bytes) -> None:
        if command == b"WRTE":
            self._transport.send(b"OKAY", *self.ids)
            self._inbox.put(payload)
            return
        if command == b"CLSE":
            self.ended.set()
            self._inbox.put(b"")
        self._may_send.release()


Service = Callable[[Stream], object]


class Transport:
    """One connection to an adb server, which carries many streams."""

    def __init__(self, connection: socket.socket, phone: PracticePhone) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connection, self._phone = connection, phone
        self._streams: dict[int, Stream] = {}
        self._numbers = itertools.count(1)
        self._sending = threading.Lock()

    def serve(self, state: str) -> None:
        """Until the connection ends. An offline device never answers the greeting."""
        with self._connection, suppress(OSError):
            for command, first, second, payload in self._packets():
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
            self._connection.sendall(header + payload)

    def drop(self) -> None:
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)

    def _packets(self) -> Iterator[tuple[bytes, int, int, bytes]]:
        with self._connection.makefile("rb") as wire:
            while len(header := wire.read(HEADER.size)) == HEADER.size:
                command, first, second, length, _, _ = HEADER.unpack(header)
                yield command, first, second, wire.read(length)

    def _open(self, remote: int, name: str) -> None:
        if not (service := _find_service(self._phone, name)):
            self.send(b"CLSE", 0, remote)
            return
        local = next(self._numbers)
        self._streams[local] = Stream(self, local, remote)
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


def _find_service(phone: PracticePhone, name: str) -> Service | None:
    """None refuses the stream."""
    kind, _, argument = name.partition(":")
    if phone.strikes("offline"):
        return None
    match kind.split(","):
        case ["shell" | "exec", *_] if argument.startswith(f"CLASSPATH={JAR} app_process"):
            return partial(_launch, phone)
        case ["shell" | "exec", *options]:
            return partial(_shell, phone, argument, "v2" in options)
        case ["sync"]:
            return partial(_sync, phone)
        case ["tcp"] if argument == "9008" and phone.server.running:
            return partial(_http, phone)
    return None


def _shell(phone: PracticePhone, command: str, framed: bool, stream: Stream) -> None:
    output, status = Shell(phone, phone.server).run(command)
    if framed:
        output = struct.pack("<BI", STDOUT, len(output)) + output + struct.pack("<BIB", EXIT, 1, status)
    stream.send(output)


def _launch(phone: PracticePhone, stream: Stream) -> None:
    """The server lives as long as the stream that started it."""
    with phone.lock:
        if not (error := phone.server.start_error() if JAR in phone.files else "Aborted"):
            phone.server.start(stream.ended)
    stream.send(f"[server] INFO: [UiAutomator2Server] Starting Server\n{error}\n".encode())
    if not error:
        stream.ended.wait()


def _sync(phone: PracticePhone, stream: Stream) -> None:
    wire = io.BufferedReader(stream)
    path, content = "", bytearray()
    while len(header := wire.read(8)) == 8:
        request, length = struct.unpack("<4sI", header)
        match request:
            case b"STAT":
                file = phone.files.get(wire.read(length).decode())
                mode = 0 if file is None else stat.S_IFREG | 0o644
                stream.send(struct.pack("<4s3I", b"STAT", mode, len(file or b""), 0))
            case b"SEND":
                path, content = wire.read(length).decode().rpartition(",")[0], bytearray()
            case b"DATA":
                content += wire.read(length)
            case b"DONE":
                phone.files[path] = bytes(content)
                stream.send(b"OKAY" + bytes(4))
            case _:
                return


def _http(phone: PracticePhone, stream: Stream) -> None:
    wire = io.BufferedReader(stream)
    while request := wire.readline():
        headers = http.client.parse_headers(wire)
        body = wire.read(int(headers.get("Content-Length", 0)))
        if not phone.server.running:
            return
        if request.startswith(b"POST /jsonrpc/0 "):
            status, reply = b"200 OK", json.dumps(_call(phone, json.loads(body))).encode()
        elif request.startswith(b"GET /ping "):
            status, reply = b"200 OK", b"pong"
        else:
            status, reply = b"404 Not Found", b""
        head = b"HTTP/1.1 %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
        stream.send(head % (status, len(reply)) + reply)
        if headers.get("Connection", "").lower() == "close" or request.rstrip().endswith(b"HTTP/1.0"):
            return


def _call(phone: PracticePhone, request: dict[str, Any]) -> dict[str, Any]:
    reply = {"jsonrpc": "2.0", "id": request.get("id")}
    try:
        return reply | {"result": phone.server.call(request["method"], request.get("params"))}
    except RpcError as error:
        return reply | {"error": {"code": error.code, "message": error.message, "data": error.data}}
