import os
import time
from pathlib import Path

import pytest
from hypothesis import settings

from taploop.core.budget import Budget

pytest_plugins = ["tests.rig.adb", "tests.rig.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"
OUTSIDE_WORLD = ("TAPLOOP_", "TYPESAFE_", "OPENROUTER_", "OPENAI_", "ANDROID_SERIAL")
CLOSED_PORT = "http://127.0.0.1:9"


def pytest_collection_modifyitems(config, items):
    if "live" not in config.getoption("markexpr"):
        for item in items:
            if item.get_closest_marker("live"):
                item.add_marker(pytest.mark.skip(reason="touches a real phone or service: run with -m live"))


@pytest.fixture(autouse=True)
def isolated(request, monkeypatch, tmp_path_factory):
    """Keep the developer's keys, phones and run folders out of every test that is not live."""
    if not request.node.get_closest_marker("live"):
        for name in [name for name in os.environ if name.startswith(OUTSIDE_WORLD)]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("TAPLOOP_OPENROUTER_URL", CLOSED_PORT)
    monkeypatch.setenv("TAPLOOP_RUNS_DIR", str(tmp_path_factory.mktemp("runs")))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def skipped_pauses(monkeypatch):
    """A run's pauses only move the clock on. It is for a practice phone, which shares the clock."""
    now, pause, skipped = time.monotonic, Budget.pause, 0.0

    def skip(budget, seconds):
        nonlocal skipped
        skipped += seconds
        pause(budget, 0)

    monkeypatch.setattr(time, "monotonic", lambda: now() + skipped)
    monkeypatch.setattr(Budget, "pause", skip)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the recorded screens and steps (../shared) are not beside this checkout")
    return SHARED
