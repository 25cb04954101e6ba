"""A practice phone as AndroidWorld meets an emulator: adb, the emulator's gRPC port, and the forwarder.

Everything between those wires and the tests is AndroidWorld's and android_env's own code.
"""

import io
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from types import SimpleNamespace

import pytest
from PIL import Image

from taploop.bench.androidworld import AndroidWorld
from taploop.devices.calls import attempts
from taploop.errors import InputError
from taploop.practice import INSTANT, PracticePhone
from taploop.practice.adb import PrivateAdb
from taploop.practice.adbd import Endpoint
from taploop.practice.data import KEYBOARD
from taploop.screen.parse import parse_xml
from tests.rig.forests import forest_of

pytest.importorskip("android_world", reason="AndroidWorld is not installed; see docs/androidworld.md")

import grpc
from android_env.components import adb_controller, adb_log_stream, config_classes
from android_env.proto import emulator_controller_pb2 as messages
from android_env.proto import emulator_controller_pb2_grpc as emulator_grpc
from android_env.proto.a11y import a11y_pb2_grpc
from android_env.wrappers import a11y_grpc_wrapper
from android_world.env import android_world_controller, env_launcher
from android_world.task_evals.task_eval import TaskEval
from google.protobuf.empty_pb2 import Empty

NO_ADB = "/nonexistent/adb"
LOGCAT = ["  1.0  1  1 D Tag: started"]


class Emulator(emulator_grpc.EmulatorControllerServicer):
    def __init__(self, **options):
        self.phone = PracticePhone(**{"latency": INSTANT} | options)
        self.forwarding, self.tells_focus = True, True
        self.transit = 0.0
        """Seconds from taking a forest to its arrival."""
        self.taken = threading.Event()
        self.stock_calls = []
        """What went through android_env's own adb."""
        self._host = None
        self._stopped = threading.Event()

    @contextmanager
    def running(self, adb):
        server = grpc.server(ThreadPoolExecutor(2))
        emulator_grpc.add_EmulatorControllerServicer_to_server(self, server)
        self.grpc_port = server.add_secure_port("localhost:0", grpc.local_server_credentials())
        server.start()
        forwarder = threading.Thread(target=self._forward, daemon=True)
        forwarder.start()
        with closing(Endpoint(self.phone)) as self.endpoint:
            self.console_port = port = int(self.endpoint.serial.rpartition(":")[2])
            self.serial, self.device = f"emulator-{port}", f"emulator-{port}:{self.grpc_port}"
            with adb.client.make_connection() as request:
                request.send_command(f"host:connect:emu:{port},{port}")
                assert any(adb.states().get(self.serial) == "device" for _ in attempts(60))
            try:
                yield self
            finally:
                self._stopped.set()
                forwarder.join()
                server.stop(None)

    def launch(self):
        return closing(
            env_launcher.load_and_setup_env(self.console_port, False, True, NO_ADB, self.grpc_port)
        )

    def adb(self, words):
        self.stock_calls.append(line := " ".join(words))
        if port := re.search(r'SET_GRPC --ei "port" (\d+)', line):
            self._host = grpc.secure_channel(f"localhost:{port[1]}", grpc.local_channel_credentials())
        elif date := re.fullmatch(r"shell date ([\d.]+)", line):
            ahead = datetime.strptime(date[1], "%m%d%H%M%y.%S") - self.phone.now()
            self.phone.system._booted -= ahead.total_seconds()
        elif setting := re.fullmatch(r"shell settings put global (airplane_mode_on) (\d)", line):
            self.phone.secure_settings[setting[1]] = setting[2]
        elif line.startswith(("shell input", "shell settings get")):
            return self.phone.shell(line.removeprefix("shell "))
        return {"shell whoami": b"root", "shell dumpsys input": b" SurfaceOrientation: 0"}.get(line, b"")

    def getStatus(self, *_):
        return messages.EmulatorStatus(booted=True)

    def sendTouch(self, *_):
        return Empty()

    def getScreenshot(self, *_):
        image = Image.open(io.BytesIO(self.phone.capture("JPEG"))).convert("RGBA")
        image = image.transpose(Image.ROTATE_90) if self.phone.system.rotation else image
        size = messages.ImageFormat(width=image.width, height=image.height)
        return messages.Image(format=size, image=image.tobytes())

    def _forward(self):
        while not self._stopped.wait(0.1):
            if self._host and self.forwarding and self.phone.secure_settings.get("airplane_mode_on") != "1":
                with suppress(grpc.RpcError, InputError):
                    with self.phone.lock:
                        system = self.phone.system
                        xml = system.dump(stock=False, order=self.phone.rng)
                    screen = parse_xml(xml, keyboard=KEYBOARD, size=system.size)
                    forest = forest_of(screen, tells_focus=self.tells_focus)
                    self.taken.set()
                    self._stopped.wait(self.transit)
                    a11y_pb2_grpc.A11yServiceStub(self._host).SendForest(forest, timeout=10)


@contextmanager
def wired(*emulators):
    """Run the emulators behind a private adb server. android_env starts no adb, and downloads nothing."""

    def check_output(command, **_):
        if command[3] != "-s":
            assert command[3:] == ["devices"], "android_env tried to restart adb's server"
            return b""
        return next(each for each in emulators if each.serial == command[4]).adb(command[5:])

    with ExitStack() as stack:
        patch, adb = stack.enter_context(pytest.MonkeyPatch.context()), stack.enter_context(PrivateAdb())
        # android_env deletes the variable that keeps other clients off the default server.
        environment = SimpleNamespace(environ={}, path=adb_controller.os.path)
        patch.setattr(adb_controller, "os", environment)
        processes = SimpleNamespace(**vars(subprocess) | {"check_output": check_output})
        patch.setattr(adb_controller, "subprocess", processes)
        private = partial(config_classes.AdbControllerConfig, adb_server_port=adb.port)
        patch.setattr(config_classes, "AdbControllerConfig", private)
        patch.setattr(adb_log_stream.AdbLogStream, "_get_stream_output", lambda _: iter(LOGCAT))
        patch.setattr(adb_log_stream.AdbLogStream, "stop_stream", lambda _: None)
        patch.setattr(a11y_grpc_wrapper, "_get_accessibility_forwarder_apk", lambda: b"no apk")
        for module, longest in ((adb_controller, 0), (a11y_grpc_wrapper, 0), (android_world_controller, 0.2)):
            patch.setattr(module, "time", SimpleNamespace(sleep=partial(_sleep, longest)))
        yield [stack.enter_context(emulator.running(adb)) for emulator in emulators]


def _sleep(longest, seconds):
    time.sleep(min(longest, seconds))


def task_class(name, goal, judge, *, steps=20, params=dict, before=lambda task, env: None):
    """An AndroidWorld task. `judge` and `before` get the instance and the environment."""

    def initialize_task(self, env):
        TaskEval.initialize_task(self, env)
        before(self, env)

    members = {
        "template": goal,
        "complexity": (steps + 0.5) / 10,
        "app_names": (),
        "schema": {},
        "generate_random_params": staticmethod(params),
        "initialize_task": initialize_task,
        "is_successful": lambda self, env: float(judge(self, env)),
    }
    return type(name, (TaskEval,), members)


class SelfWired(AndroidWorld):
    """For a worker in another process, which has to bring its own emulator."""

    emulator = None

    def registry(self):
        def notes_open(*_):
            return SelfWired.emulator.phone.app == "com.example.notes"

        return {"Open": task_class("Open", "Open Notes", notes_open)}

    @contextmanager
    def open(self, device):
        with (
            wired(Emulator()) as [SelfWired.emulator],
            AndroidWorld.open(replace(self, adb=NO_ADB), SelfWired.emulator.device) as play,
        ):
            yield play
