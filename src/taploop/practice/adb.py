"""A real adb server that knows only the practice phones attached to it."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

import adbutils

from taploop.practice.adbd import Endpoint, State
from taploop.practice.phone import PracticePhone

NO_SCANNING = {
    "ADB_MDNS": "0",
    "ADB_MDNS_AUTO_CONNECT": "0",
    "ADB_EMU": "0",
    "ADB_USB": "0",
    "ADB_LOCAL_TRANSPORT_MAX_PORT": "5554",
}
DEADLINE = 60.0
POLL = 0.002


class PrivateAdb:
    """Runs adb on a free loopback port, with a scratch home and no search for USB, mDNS or emulators."""

    def __enter__(self) -> Self:
        self.endpoints: dict[str, Endpoint] = {}
        self.program = _program()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        with ExitStack() as cleanup:
            home = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="taploop-adb-"))
            own = dict.fromkeys(("HOME", "ANDROID_USER_HOME", "TMPDIR"), home) | {"ADB_VENDOR_KEYS": ""}
            self._process = cleanup.enter_context(
                subprocess.Popen(
                    [self.program, "-L", f"tcp:localhost:{self.port}", "server", "nodaemon"],
                    env=os.environ | self.environment | own,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
            )
            cleanup.callback(self._process.kill)
            cleanup.callback(self.clear)
            self._wait(self._listening, "start")
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def client(self) -> adbutils.AdbClient:
        if self._process.poll() is not None:  # adbutils would answer by starting the user's own server.
            raise RuntimeError(f"The private adb server ({self.program}) has stopped.")
        return adbutils.AdbClient("127.0.0.1", self.port)

    @property
    def environment(self) -> dict[str, str]:
        """Variables that point adb and adbutils at this server."""
        address = {"ANDROID_ADB_SERVER_HOST": "127.0.0.1", "ANDROID_ADB_SERVER_PORT": str(self.port)}
        return address | {"ADBUTILS_ADB_PATH": self.program} | NO_SCANNING

    def attach(self, phone: PracticePhone, state: State = "device") -> str:
        """Plug a phone in, and return its serial once the server lists it in that state."""
        endpoint = Endpoint(phone, state)
        self.endpoints[endpoint.serial] = endpoint
        self._connect(endpoint)
        return endpoint.serial

    def detach(self, serial: str) -> None:
        with closing(self.endpoints.pop(serial)) as endpoint:
            self._disconnect(endpoint)

    def drop(self, serial: str) -> None:
        """Cut every stream to the phone. It is back when this returns, with its server stopped."""
        self._disconnect(self.endpoints[serial])
        self._connect(self.endpoints[serial])

    def clear(self) -> None:
        for serial in list(self.endpoints):
            self.detach(serial)

    def states(self) -> dict[str, str]:
        return {device.serial: device.state for device in self.client.list()}

    def _connect(self, endpoint: Endpoint) -> None:
        # For a phone that is not ready adb takes 10 s to answer, so watch its list instead.
        with self.client.make_connection() as request:
            request.send_command(f"host:connect:{endpoint.serial}")
            self._wait(lambda: self.states().get(endpoint.serial) == endpoint.state, "list the phone")

    def _disconnect(self, endpoint: Endpoint) -> None:
        self.client.disconnect(endpoint.serial)
        endpoint.drop()
        self._wait(lambda: endpoint.serial not in self.states(), f"forget {endpoint.serial}")

    def _listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _wait(self, condition: Callable[[], bool], aim: str) -> None:
        deadline = time.monotonic() + DEADLINE
        while not condition():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The private adb server ({self.program}) did not {aim}.")
            time.sleep(POLL)


def _program() -> str:
    """adbutils' own adb, or the system's where its wheel carries none."""
    bundled = Path(adbutils.__file__).with_name("binaries")
    return shutil.which("adb", path=bundled) or str(adbutils.adb_path())
