"""uiautomator2's service, run by our entry class on one adb stream. It opens no port on the phone."""

import itertools
import json
import socket
import struct
import threading
from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from taploop.devices.calls import NoReply, Unreached

FILES = {
    "/data/local/tmp/taploop.dex": Path(__file__).parent / "entry" / "Serve.dex",
    "/data/local/tmp/u2.jar": Path(
        str(distribution("uiautomator2").locate_file("uiautomator2/assets/u2.jar"))
    ),
}
"""Each file's path on the phone, and here."""
# Version 2 of the shell protocol keeps the error stream apart, and has no terminal's small buffer.
SERVICE = f"shell,v2,raw:CLASSPATH={':'.join(FILES)} exec app_process / taploop.Serve"
FRAME = struct.Struct("<BI")
STDIN, STDOUT, STDERR, CLOSE_STDIN = 0, 1, 2, 4
EXIT_SECONDS = 2.0
MOST_COMPLAINT = 10_000


class Server:
    """Takes calls from any thread, and matches each reply to its call by id."""

    def __init__(self, stream: socket.socket) -> None:
        stream.settimeout(None)
        self.complaint = ""
        """The start of its error stream, which names the cause of a failed start."""
        self._stream = stream
        self._ids = itertools.count(1)
        self._waiting: dict[int, Future[dict[str, Any]]] = {}
        self._sending = threading.Lock()
        self._ended = False
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def call(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        number, reply = next(self._ids), Future[dict[str, Any]]()
        line = f"{json.dumps(request | {'id': number})}\n".encode("ascii")
        try:
            with self._sending:
                if self._ended:
                    raise Unreached("its automation server has stopped")
                self._waiting[number] = reply
                self._stream.sendall(FRAME.pack(STDIN, len(line)) + line)
            return reply.result(seconds)
        except TimeoutError:
            raise NoReply(f"it timed out after {seconds:g} s") from None
        except OSError:
            raise NoReply("the connection to it dropped") from None
        finally:
            self._waiting.pop(number, None)

    def stop(self) -> None:
        """Waits for the exit, since the next start needs the phone's UiAutomation slot."""
        with self._stream, suppress(OSError):
            self._stream.sendall(FRAME.pack(CLOSE_STDIN, 0))
            self._listener.join(EXIT_SECONDS)
            self._stream.shutdown(socket.SHUT_RDWR)

    def _listen(self) -> None:
        unfinished = bytearray()
        with suppress(OSError), self._stream.makefile("rb") as wire:
            while len(header := wire.read(FRAME.size)) == FRAME.size:
                channel, length = FRAME.unpack(header)
                data = wire.read(length)
                if channel == STDERR:
                    self.complaint = (self.complaint + data.decode(errors="replace"))[:MOST_COMPLAINT]
                elif channel == STDOUT:
                    unfinished += data
                    if b"\n" in data:
                        *lines, unfinished = unfinished.split(b"\n")
                        for line in lines:
                            self._deliver(line)
        with self._sending:
            self._ended = True
        for reply in list(self._waiting.values()):
            reply.set_exception(ConnectionResetError())

    def _deliver(self, line: bytearray) -> None:
        """Drops what a maker's runtime prints, and a reply that came too late."""
        with suppress(ValueError, KeyError, TypeError):
            reply = json.loads(line.decode(errors="replace"))
            self._waiting.pop(reply["id"]).set_result(reply)
