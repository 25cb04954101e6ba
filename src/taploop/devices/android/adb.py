"""Real phones: finding adb, choosing a phone, and the link to it."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException, HTTPResponse
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from adbutils import AdbClient, AdbError, AdbTimeout
from filelock import FileLock, Timeout
from platformdirs import user_cache_path
from uiautomator2.core import DEFAULT_SERVER_PORT, launch_uiautomator

from taploop.devices.android.link import (
    SLOT_TAKEN,
    Attached,
    Link,
    LinkError,
    NoReply,
    Unreached,
    attempts,
    rpc_error,
)
from taploop.errors import DeviceError, InputError

REPLY_SECONDS = 20.0  # `uiautomator dump` and `am start -W` each wait up to 10 s by themselves.
START_SECONDS = 20.0
JAR = "/data/local/tmp/u2.jar"
END = "X4EXIT:"  # adb closes a finished stream and a broken one alike. This is adbutils' own mark.
SDK_FOLDERS = ("Library/Android/sdk", "Android/Sdk", "AppData/Local/Android/Sdk")  # Android Studio's.


def find_adb() -> str | None:
    """The user's own adb. Programs started by a desktop app often lack the PATH that leads to it."""
    sdks = [Path(os.environ[name]) for name in ("ANDROID_HOME", "ANDROID_SDK_ROOT") if os.environ.get(name)]
    sdks += [Path.home() / folder for folder in SDK_FOLDERS]
    folders = [*(sdk / "platform-tools" for sdk in sdks), Path("/opt/homebrew/bin"), Path("/usr/local/bin")]
    paths = (folder / name for folder in folders for name in ("adb", "adb.exe"))
    return shutil.which("adb") or next((str(path) for path in paths if path.is_file()), None)


def attached() -> list[Attached]:
    # adbutils starts adb's server when none runs. This variable is the only way to say with which adb.
    if adb := find_adb():
        os.environ.setdefault("ADBUTILS_ADB_PATH", adb)
    try:
        listed = AdbClient(socket_timeout=REPLY_SECONDS).list(extended=True)
    except (AdbError, OSError, subprocess.SubprocessError) as error:
        raise DeviceError(
            f"adb is missing or did not start ({error}): install Android's platform-tools, "
            "then put adb on PATH or set ANDROID_HOME."
        ) from error
    return [
        Attached(each.serial, each.state, each.tags.get("model", "").replace("_", " ")) for each in listed
    ]


def choose(serial: str | None) -> str:
    phones = attached()
    if serial := serial or os.environ.get("ANDROID_SERIAL"):
        others = ", ".join(phone.serial for phone in phones) or "none"
        phones = [phone for phone in phones if phone.serial == serial]
        if not phones:
            raise DeviceError(
                f"No phone has the serial {serial} (attached: {others}): connect it or name another."
            )
    if not phones:
        raise DeviceError(
            "No phone is attached: plug one in with USB debugging on, start an emulator, "
            "or use --device practice."
        )
    usable = [phone.serial for phone in phones if not phone.problem]
    if not usable:
        raise DeviceError(phones[0].problem)
    if len(usable) > 1:
        raise InputError(f"Several phones are attached ({', '.join(usable)}): choose one with --device.")
    return usable[0]


class AdbLink(Link):
    """Has the phone to itself until it is closed. The server and the lock both end with this process."""

    def __init__(self, serial: str, port: int | None = None) -> None:
        """`port` is that of adb's server, where it is not the one that the environment names."""
        self.name = serial
        self._client = AdbClient(port=port, socket_timeout=REPLY_SECONDS)
        self._server: Any = None
        self._lock = _lock_phone(serial)

    def shell(self, command: str) -> bytes:
        # Unlike `shell:`, `exec:` never rewrites line ends, which would break a PNG.
        with self._stream(f"exec:{command}; echo {END}$?") as stream, stream.makefile("rb") as reply:
            output, ended, _ = reply.read().rpartition(END.encode())
        if not ended:
            raise NoReply("the connection to it dropped")
        return output

    def rpc(self, method: str, params: list[Any]) -> Any:
        call = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        body = self._http("POST /jsonrpc/0", call)
        try:
            reply = json.loads(body.decode(errors="replace"))
            if error := reply.get("error"):
                raise rpc_error(error.get("code"), error.get("message"), error.get("data"))
            return reply["result"]
        except (ValueError, KeyError, AttributeError):
            raise NoReply("its automation server gave an unreadable reply") from None

    def start_server(self) -> bool:
        if self._server_answers():
            return True
        self.stop_server()
        jar = (files("uiautomator2") / "assets" / "u2.jar").read_bytes()
        current = hashlib.md5(jar, usedforsecurity=False).hexdigest() in self.output(f"toybox md5sum {JAR}")
        try:
            phone = self._client.device(self.name)
            if not current:
                phone.sync.push(jar, JAR, mode=0o644)
            self._server = launch_uiautomator(phone, DEFAULT_SERVER_PORT)
        except (AdbError, OSError):
            return False
        for _ in attempts(START_SECONDS):
            if self._server_answers():
                return True
            if self._server.pool() is not None or b"already registered" in self._server.output:
                break
        slot_taken = b"already registered" in self._server.output
        self.stop_server()
        if slot_taken:
            raise DeviceError(SLOT_TAKEN)
        return False

    def stop_server(self) -> None:
        server, self._server = self._server, None
        if server:
            server.kill()
            for _ in attempts(2):  # Or the next start would use a server that is exiting.
                if not self._server_answers():
                    break

    def close(self) -> None:
        try:
            self.stop_server()
        finally:
            self._lock.release()

    def _server_answers(self) -> bool:
        with suppress(LinkError):
            return self._http("GET /ping", seconds=2) == b"pong"
        return False

    def _http(self, request: str, body: str = "", seconds: float | None = None) -> bytes:
        """Each call has its own connection, so that a failure to open it proves that nothing was sent."""
        headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        with self._stream(f"tcp:{DEFAULT_SERVER_PORT}", seconds) as stream, HTTPResponse(stream) as response:
            stream.sendall(f"{request} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode("ascii"))
            response.begin()
            return response.read()

    @contextmanager
    def _stream(self, service: str, seconds: float | None = None) -> Iterator[socket.socket]:
        """Bypasses adbutils' own calls, which add a version query and a 10 ms sleep to each."""
        if not self._lock.is_locked:
            raise DeviceError(f"The connection to {self.name} has been closed: connect again.")
        seconds = seconds or REPLY_SECONDS
        try:
            connection = self._client.make_connection(seconds)
        except (AdbError, OSError, subprocess.SubprocessError):
            raise Unreached("adb's server is not running") from None
        with connection.conn as stream:
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                connection.send_command(f"host:transport:{self.name}")
                connection.check_okay()
            except (AdbError, OSError) as error:
                raise Unreached(f"adb says: {' '.join(str(error).split())}") from None
            # A command runs as its stream opens, but a port has been told nothing by then.
            failure = NoReply if service.startswith("exec:") else Unreached
            try:
                connection.send_command(service)
                connection.check_okay()
                failure = NoReply
                yield stream
            except (AdbTimeout, TimeoutError):
                raise failure(f"it timed out after {seconds:g} s") from None
            except (AdbError, OSError, HTTPException):
                raise failure("the connection to it dropped") from None


def _lock_phone(serial: str) -> FileLock:
    path = user_cache_path("taploop") / "locks" / f"{quote(serial, safe='')}.lock"
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise DeviceError(
            f"Another taploop run is driving {serial}: wait for it to end, or stop it."
        ) from None
    except OSError as error:
        raise DeviceError(f"Cannot write {path} ({error.strerror}): make its folder writable.") from error
    return lock
