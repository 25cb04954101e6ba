"""A real adb server that only this test process uses."""

import adbutils
import pytest

from taploop.practice.adb import PrivateAdb

OTHER_ADDRESSES = ("ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_ADDRESS")


@pytest.fixture(scope="session")
def adb_server():
    with PrivateAdb() as server:
        yield server


@pytest.fixture(autouse=True)
def adb(request, monkeypatch):
    """A `PrivateAdb` with no phone attached, which clients and subprocesses find through the environment.

    Every test that is not live gets it, asked for or not. Pointing them at a closed port would not do:
    adbutils answers a refused connection by starting a server that finds the developer's phones.
    """
    if request.node.get_closest_marker("live"):
        yield None
        return
    server = request.getfixturevalue("adb_server")
    for name in OTHER_ADDRESSES:
        monkeypatch.delenv(name, raising=False)
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    # These two were bound to the default port as adbutils was imported.
    monkeypatch.setattr(adbutils, "adb", server.client)
    monkeypatch.setattr(adbutils, "device", server.client.device)
    yield server
    server.clear()
