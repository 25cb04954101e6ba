"""The real Appium server and XCUITest driver, attached to the WebDriverAgent stand-in.

Run `npm install appium appium-xcuitest-driver` in a folder, and name that folder in TAPLOOP_TEST_APPIUM.
"""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.appium.server import compact
from tests.appium.wda import VERSION, WebDriverAgent

FOLDER = os.environ.get("TAPLOOP_TEST_APPIUM")  # Read now: each test starts without TAPLOOP_ variables.
DRIVER = "appium-xcuitest-driver"
START_SECONDS = 120


class RealAppium:
    """Listens at `url` inside `with`, and takes the phone for a real device that is not plugged in."""

    def __init__(self, phone=None, *, base_path=""):
        if not FOLDER:
            pytest.skip(f"set TAPLOOP_TEST_APPIUM to a folder where npm installed appium and {DRIVER}")
        self.wda, self.base_path = WebDriverAgent(phone), base_path

    platform = "iOS"
    phone = property(lambda self: self.wda.phone)
    log = property(lambda self: self.log_file.read_text(encoding="utf-8"))

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.wda)
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.log_file = home / "appium.log"
            process = self._start(home, stack.enter_context(self.log_file.open("wb")))
            stack.callback(process.wait)
            stack.callback(process.kill)
            deadline = time.monotonic() + START_SECONDS
            while "listener started" not in self.log:
                assert process.poll() is None and time.monotonic() < deadline, self.log
                time.sleep(0.05)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _start(self, home, log):
        modules = Path(FOLDER).resolve() / "node_modules"
        (home / "node_modules").mkdir()
        (home / "node_modules" / DRIVER).symlink_to(modules / DRIVER)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}{self.base_path}"
        defaults = {
            "appium:webDriverAgentUrl": self.wda.url,
            "appium:udid": "00008110-000000000000001E",
            "appium:platformVersion": VERSION,  # From 18 on, the driver also looks for a tunnel to the phone.
            "appium:skipLogCapture": True,
        }
        command = ["node", modules / "appium" / "index.js", "--address", "127.0.0.1", "--port", str(port)]
        command += ["--base-path", self.base_path or "/", "--default-capabilities", compact(defaults)]
        environment = {
            "PATH": os.environ["PATH"],
            **dict.fromkeys(("HOME", "APPIUM_HOME", "TMPDIR"), str(home)),
            "USBMUXD_SOCKET_ADDRESS": str(home / "no-usbmuxd"),  # Keeps it from any phone that is plugged in.
        }
        command.append("--log-no-colors")
        return subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=subprocess.STDOUT)
