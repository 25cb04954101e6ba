"""The `phone` fixture. Every pytest run loads this module, so all else is imported on first use."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from taploop.errors import InputError, TaploopError

if TYPE_CHECKING:
    from taploop.core.protocols import Device
    from taploop.flows import Outcome
    from taploop.phone import Phone
    from taploop.settings import Settings
    from taploop.wiring import Models

MAX_REPORTS = 3
"""Of a failed test's last runs."""
_TRAIL = pytest.StashKey["_Trail"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("taploop", "phones and web pages (taploop)")
    for name, metavar, purpose in (
        ("device", "DEVICE", "An adb serial, a URL or `practice`. Each xdist worker takes one."),
        ("allow", "KIND", "Approve a kind of risky action."),
        ("secret", "NAME", "An environment variable whose value is typed for ${NAME}."),
    ):
        group.addoption(f"--taploop-{name}", action="append", metavar=metavar, help=f"{purpose} Repeatable.")
    group.addoption("--taploop-frozen", action="store_true", help="Flows only replay, and ask no model.")
    parser.addini("taploop_device", "The devices to use unless --taploop-device is given.", type="args")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "taploop(**settings): keywords of taploop.connect for this test")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    devices = _devices(config)
    return None if all(map(_can_be_shared, devices)) else len(devices)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and report.when != "teardown" and (trail := item.stash.get(_TRAIL, None)):
        found = trail.keepsakes()
        report.sections.append(("taploop", "\n".join(f"{what}: {path}" for what, path in found)))
        for properties in item.user_properties, report.user_properties:  # These reach JUnit XML.
            properties += [(f"taploop_{what}", str(path)) for what, path in found]
    return report


@pytest.fixture
def phone(request: pytest.FixtureRequest, _taploop_workshop: _Workshop) -> Iterator[Phone]:
    """This worker's device, connected. A page or a practice phone is new for each test."""
    from taploop.phone import Phone

    with ExitStack() as stack:
        try:
            settings, target = _taploop_workshop.settings(request.node)
            device = _taploop_workshop.device(target, settings, stack)
            connected = Phone(_taploop_workshop.models(settings), device)
        except TaploopError as error:
            raise pytest.fail.Exception(f"taploop: {error}", pytrace=False) from None
        trail = request.node.stash[_TRAIL] = _Trail(connected)
        connected.on_event = trail.follow
        yield connected


@pytest.fixture
def run_flow(request: pytest.FixtureRequest, phone: Phone) -> Callable[..., Outcome]:
    """`run_flow("login.yaml", NAME="Ann")` plays a flow on `phone`, and fails the test if it fails."""
    from taploop.flows import LazyModels, Suite, load_flow

    def run(path: str | Path, /, **variables: object) -> Outcome:
        values = {name: str(value) for name, value in variables.items()}
        flow = load_flow(request.path.parent / path, values, phone.settings.secret)
        if flow.url:
            raise InputError(
                f"{flow.path} opens a page of its own; give it to `taploop test`, or drop `url`."
            )
        frozen = request.config.getoption("taploop_frozen")
        outcome = Suite([flow], LazyModels(phone.models), frozen=frozen).play(flow, phone.device)
        if outcome.result and outcome.result.run_dir:
            request.node.stash[_TRAIL].run_dirs[outcome.result.run_dir] = None
        if not outcome.ok:
            pytest.fail(outcome.reason, pytrace=False)
        return outcome

    return run


@pytest.fixture(scope="session")
def _taploop_workshop(pytestconfig: pytest.Config) -> Iterator[_Workshop]:
    with ExitStack() as stack:
        yield _Workshop(pytestconfig, stack)


class _Workshop:
    """What is slow to start, and so lasts for the session: models, and connections to real phones."""

    def __init__(self, config: pytest.Config, stack: ExitStack) -> None:
        self._config, self._stack = config, stack
        self._models: dict[Settings, Models] = {}
        self._phones: dict[str | None, Device] = {}

    def settings(self, test: pytest.Item) -> tuple[Settings, Any]:
        """A test's settings, and its device. The nearest marker wins."""
        from taploop.settings import Settings

        given = {name: self._config.getoption(f"taploop_{name}") for name in ("allow", "secret")}
        for marker in reversed(list(test.iter_markers("taploop"))):
            given |= dict(zip(("device",), marker.args, strict=False), **marker.kwargs)
        target = given.pop("device", None)
        settings = Settings.load(**given)
        return settings, target or self._own_device(_devices(self._config) or [settings.device])

    def models(self, settings: Settings) -> Models:
        from taploop.wiring import Models

        if settings not in self._models:
            self._models[settings] = self._stack.enter_context(closing(Models(settings)))
        return self._models[settings]

    def device(self, target: Any, settings: Settings, test: ExitStack) -> Device:
        from taploop.wiring import open_device

        if _can_be_shared(target):
            return test.enter_context(closing(open_device(target, settings)))
        if target not in self._phones:
            self._phones[target] = self._stack.enter_context(closing(open_device(target, settings)))
        return self._phones[target]

    def _own_device(self, devices: list[Any]) -> Any:
        worker = getattr(self._config, "workerinput", {"workerid": "gw0", "workercount": 1})
        index = int(worker["workerid"].removeprefix("gw"))
        if devices == [None] and worker["workercount"] > 1 and not os.environ.get("ANDROID_SERIAL"):
            from taploop.devices.android import list_devices

            devices = sorted(phone.serial for phone in list_devices() if not phone.problem) or devices
        if index >= len(devices := list(dict.fromkeys(devices))) and not all(map(_can_be_shared, devices)):
            raise InputError(
                f"Worker {worker['workerid']} has no phone of its own; "
                f"use -n {len(devices)}, or give --taploop-device once for each worker."
            )
        return devices[index % len(devices)]


class _Trail:
    """The runs of one test."""

    def __init__(self, phone: Phone) -> None:
        self._phone = phone
        self.run_dirs: dict[Path, None] = {}

    def follow(self, _: object = None) -> None:
        if (result := self._phone.last) and result.run_dir:
            self.run_dirs[result.run_dir] = None

    def keepsakes(self) -> list[tuple[str, Path]]:
        """The last runs' reports, and the screen as the test left it."""
        from taploop.ledger.report import write_report

        self.follow()
        found = []
        with suppress(TaploopError, OSError):  # The test's own failure is the news.
            for run_dir in list(self.run_dirs)[-MAX_REPORTS:]:
                found.append(("report", write_report(run_dir)))
            if found:
                image = self._phone.screenshot()
                path = run_dir / f"failure.{'png' if image[1:4] == b'PNG' else 'jpg'}"
                path.write_bytes(image)
                found.append(("screenshot", path))
        return found


def _devices(config: pytest.Config) -> list[Any]:
    return list(config.getoption("taploop_device") or config.getini("taploop_device"))


def _can_be_shared(target: object) -> bool:
    """Each use of such a name opens a device of its own."""
    return target is not None and (not isinstance(target, str) or target == "practice" or "://" in target)
