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
from pathlib import Path
from typing import Any
from urllib.parse import quote

from adbutils import AdbClient, AdbError, AdbTimeout
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from taploop.devices.android.link import Attached, Link, SlotTaken, rpc_error, start_error
from taploop.devices.android.server import FILES, SERVICE, Server
from taploop.devices.calls import LinkError, NoReply, Unreached, Unsupported
from taploop.errors import DeviceError, InputError

REPLY_SECONDS = 20.0  # `uiautomator dump` and `am start -W` each wait up to 10 s by themselves.
USERS_SERVER = "tcp:9008"  # Where uiautomator2 itself serves.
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
        self._server: Server | None = None
        self._borrowed = False
        """The user's own uiautomator2 server has the phone, and serves us too."""
        self._lock = _lock_phone(serial)

    def shell(self, command: str, stdin: bytes = b"", seconds: float = 0) -> bytes:
        # Unlike `shell:`, `exec:` never rewrites line ends, which would break a PNG.
        stream = self._open(f"exec:{command}; echo {END}$?", NoReply)
        stream.settimeout(seconds or REPLY_SECONDS)
        with _failing_as(NoReply, seconds), stream, stream.makefile("rb") as reply:
            stream.sendall(stdin)
            output, ended, _ = reply.read().rpartition(END.encode())
        if not ended:
            raise NoReply("the connection to it dropped")
        return output

    def rpc(self, method: str, params: list[Any]) -> Any:
        self._check_open()
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        try:
            if self._borrowed:
                reply = json.loads(self._post(json.dumps(request)).decode(errors="replace"))
            elif self._server:
                reply = self._server.call(request, REPLY_SECONDS)
            else:
                raise Unreached("its automation server has stopped")
            if error := reply.get("error"):
                raise rpc_error(error.get("code"), error.get("message"), error.get("data"))
            return reply["result"]
        except (ValueError, KeyError, AttributeError):
            raise NoReply("its automation server gave an unreadable reply") from None

    def start_server(self) -> None:
        if self._server_answers():
            return
        self.stop_server()
        self._push_files()
        server = self._server = Server(self._open(SERVICE, Unreached))
        if self._server_answers():
            return
        self.stop_server()
        error = start_error(server.complaint)
        # Any app can listen on uiautomator2's port, so it is tried only when a tool holds the slot.
        self._borrowed = isinstance(error, SlotTaken)
        if not self._server_answers():
            self._borrowed = False
            raise error

    def stop_server(self) -> None:
        server, self._server, self._borrowed = self._server, None, False
        if server:
            server.stop()

    def close(self) -> None:
        try:
            self.stop_server()
        finally:
            self._lock.release()

    def push(self, content: bytes, path: str) -> None:
        try:
            self._client.device(self.name).sync.push(content, path, mode=0o644)
        except (AdbError, OSError):
            raise Unsupported(f"{path} could not be written") from None

    def _push_files(self) -> None:
        sums = self.output(f"toybox md5sum {' '.join(FILES)}")
        for path, file in FILES.items():
            content = file.read_bytes()
            if f"{hashlib.md5(content, usedforsecurity=False).hexdigest()}  {path}" not in sums:
                self.push(content, path)

    def _server_answers(self) -> bool:
        with suppress(LinkError):
            return bool(self.rpc("ping", []) == "pong")
        return False

    def _post(self, body: str) -> bytes:
        """Each call has its own connection, so that a failure to open it proves that nothing was sent."""
        headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        stream = self._open(USERS_SERVER, Unreached)
        with _failing_as(NoReply), stream, HTTPResponse(stream) as response:
            stream.sendall(f"POST /jsonrpc/0 HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode("ascii"))
            response.begin()
            return response.read()

    def _open(self, service: str, failure: type[LinkError]) -> socket.socket:
        """`failure` is for a stream that did not open: a command may have run even so.

        Bypasses adbutils' own calls, which add a version query and a 10 ms sleep to each.
        """
        self._check_open()
        try:
            connection = self._client.make_connection(REPLY_SECONDS)
        except (AdbError, OSError, subprocess.SubprocessError):
            raise Unreached("adb's server is not running") from None
        stream: socket.socket
        with connection.conn as stream:
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                connection.send_command(f"host:transport:{self.name}")
                connection.check_okay()
            except (AdbError, OSError) as error:
                raise Unreached(f"adb says: {' '.join(str(error).split())}") from None
            with _failing_as(failure):
                connection.send_command(service)
                connection.check_okay()
            return stream.dup()  # adbutils closes its own socket when the connection is collected.

    def _check_open(self) -> None:
        if not self._lock.is_locked:
            raise DeviceError(f"The connection to {self.name} has been closed: connect again.")


@contextmanager
def _failing_as(failure: type[LinkError], seconds: float = 0) -> Iterator[None]:
    try:
        yield
    except (AdbTimeout, TimeoutError):
        raise failure(f"it timed out after {seconds or REPLY_SECONDS:g} s") from None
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
