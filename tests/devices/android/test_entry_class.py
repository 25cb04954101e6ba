"""The class that runs on the phone: the shipped bytes, on a desktop JVM, behind a real adb server.

uiautomator2's own jar supplies the JSON-RPC library and the service's interface. `desktop/` supplies the
classes that need Android.
"""

import contextlib
import io
import os
import re
import shutil
import struct
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from taploop.devices.android.server import FILES
from taploop.devices.calls import attempts
from taploop.errors import DeviceError
from taploop.practice import services
from taploop.screen.tree import Node, Rect
from tests.rig.android import action, find

DEX, JAR = FILES.values()
STAND_INS = list(Path(__file__).with_name("desktop").glob("*.java"))
TOOLS = ("smali", "baksmali", "enjarify", "javac")
RUN_FOR_REAL = ("com/googlecode", "org/slf4j", "com/wetest/uia2", "androidx/test/uiautomator")
ONLY_READ = ("com/fasterxml/jackson/databind/ObjectMapper", "com/genymobile", "uiautomator")
# The jar's own copy of Jackson needs its annotations, which enjarify drops.
JACKSON = [Path(f"/usr/share/java/jackson-{part}.jar") for part in ("core", "annotations", "databind")]

SHORT_LIVED = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
]  # A JVM's optimiser costs more than it saves here.

pytestmark = pytest.mark.skipif(
    not (all(map(shutil.which, TOOLS)) and all(map(Path.exists, JACKSON))),
    reason="needs Debian's libsmali-java, enjarify, libjackson2-databind-java and default-jdk-headless",
)


def run(*command, **environment):
    environment = os.environ | {"JAVA_TOOL_OPTIONS": " ".join(SHORT_LIVED)} | environment
    return subprocess.run(command, check=True, capture_output=True, text=True, env=environment).stdout


def test_the_shipped_class_is_what_its_source_builds(tmp_path):
    run("smali", "assemble", "--api", "24", "-o", tmp_path / "built.dex", DEX.with_suffix(".smali"))
    assert (tmp_path / "built.dex").read_bytes() == DEX.read_bytes()


@pytest.fixture(scope="module")
def jar_source(tmp_path_factory):
    """The parts of uiautomator2's jar that the class uses, disassembled."""
    folder = tmp_path_factory.mktemp("jar")
    for dex in run("baksmali", "list", "dex", JAR).split():
        classes = run("baksmali", "list", "classes", JAR / dex).split()
        used = [name for name in classes if name[1:].startswith(RUN_FOR_REAL + ONLY_READ)]
        run("baksmali", "disassemble", "-o", folder, "--classes", ",".join(used), JAR / dex)
    return folder


@pytest.fixture(scope="module")
def class_path(jar_source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("desktop")
    for package in RUN_FOR_REAL:
        shutil.copytree(jar_source / package, folder / "source" / package)
    for stand_in in STAND_INS:
        for replaced in folder.rglob(f"{stand_in.stem}.smali"):
            replaced.unlink()
    run("smali", "assemble", "-o", folder / "jar.dex", folder / "source")
    for dex in (folder / "jar.dex", DEX):  # enjarify is installed for the system's Python.
        run("enjarify", "--fast", "-o", folder / f"{dex.stem}.jar", dex, PATH=os.defpath)
    run("javac", "-cp", folder / "jar.jar", "-d", folder, *STAND_INS)
    return os.pathsep.join(map(str, (folder / "Serve.jar", folder / "jar.jar", *JACKSON, folder)))


@pytest.fixture
def processes(class_path, phone, monkeypatch, tmp_path):
    """Has the phone's adb daemon start a JVM where it would have played the class itself."""
    started = []

    def forward(pipe, channel, stream, sending):
        with contextlib.suppress(OSError):
            while data := pipe.read1():
                with sending:
                    stream.send(services._frame(channel, data))

    def feed(stream, process):
        wire = io.BufferedReader(stream)
        with process.stdin, contextlib.suppress(struct.error, OSError):
            while (header := services.FRAME.unpack(wire.read(services.FRAME.size)))[0] == services.STDIN:
                process.stdin.write(wire.read(header[1]))
                process.stdin.flush()

    def serve(phone, files, stream):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = ["java", *SHORT_LIVED, "-Dfile.encoding=UTF-8", "-cp", class_path, "taploop.Serve"]
        started.append(process := subprocess.Popen(command, cwd=tmp_path, **pipes))
        threading.Thread(target=feed, args=(stream, process), daemon=True).start()
        sending = threading.Lock()
        with ThreadPoolExecutor() as pool:
            pool.submit(forward, process.stdout, services.STDOUT, stream, sending)
            pool.submit(forward, process.stderr, services.STDERR, stream, sending)

    (tmp_path / "screen.xml").write_text(phone.rpc("dumpWindowHierarchy", [False, 50]))
    monkeypatch.setattr(services, "_serve_stream", serve)
    yield started
    for process in started:
        process.kill()
        process.wait()


# One test, since each process that runs tests would otherwise convert the jar again.
def test_it_serves_every_call_on_its_stream_and_opens_no_port(
    jar_source, processes, connect, phone, tmp_path
):
    calls = re.findall(r"invoke-.*L((?!java|taploop)[\w/]+);->(\S+)", DEX.with_suffix(".smali").read_text())
    assert len(calls) == 8
    for owner, method in calls:
        assert re.search(f"method public .*{re.escape(method)}", (jar_source / f"{owner}.smali").read_text())

    (tmp_path / "slot-taken").touch()
    with pytest.raises(DeviceError, match="UiAutomation slot"):
        connect(phone)
    (tmp_path / "slot-taken").unlink()

    device = connect(phone)
    link, route, process = device._link, device._route, processes[-1]
    assert device.route == "server" and find(device, "Notes")
    with ThreadPoolExecutor() as pool:
        held_up = pool.submit(link.rpc, "takeScreenshot", [1, 80])
        device.send(action("tap", point=(10, 20)))
        device.send(action("scroll", point=(1, 2), end=(3, 4)))
        device.send(action("drag", point=(5, 6), end=(7, 8)))
        assert not held_up.done()
        device.send(action("back"))
        assert held_up.result() == "after the key"
    device.send(action("key", text="Control+A"))
    device.send(action("pinch", point=(500, 900), end=(100, 900), text="out"))
    assert route.set_text("a.b", Node(Rect(0, 0, 9, 9), resource_id="a.b:id/c"), 'é 你 ☕ "q"')
    assert route.set_text("a.b", Node(Rect(0, 0, 9, 9)), "to no field") is False
    with pytest.raises(DeviceError, match="lacks that method"):
        link.rpc("noSuchMethod", [])
    printed = [
        "[click, 10, 20, 20]",
        "[swipePoints, [1, 2, 3, 4, 3, 4]]",
        "[drag, 5, 6, 7, 8]",
        "[pressKeyCode, 4]",
        "[pressKeyCode, 29, 4096]",
        "[gesture, 400, 600, 100, 900]",
        '[setText, a.b:id/c, true, é 你 ☕ "q"]',
    ]
    assert any(link._server.complaint.splitlines()[-len(printed) :] == printed for _ in attempts(10))

    large = f"<hierarchy>{'ü' * 2_000_000}</hierarchy>"
    (tmp_path / "screen.xml").write_text(large, "utf-8")
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(lambda _: route.dump() == large, range(6))) == {True}

    sockets = {str(each.readlink()) for each in Path(f"/proc/{process.pid}/fd").iterdir()}
    tables = (Path(f"/proc/net/{kind}") for kind in ("tcp", "tcp6", "udp", "udp6"))
    rows = [row.split() for table in tables if table.exists() for row in table.read_text().splitlines()[1:]]
    assert rows and not sockets & {f"socket:[{row[9]}]" for row in rows}
    device.close()
    assert process.wait(30) == 0
