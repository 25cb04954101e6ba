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
    from taploop.flows import Outcome
    from taploop.phone import Phone

MAX_REPORTS = 3
"""Of a failed test's last runs."""
_RUNS = pytest.StashKey["tuple[Phone, list[Path]]"]()
_Shared = Callable[[object, Callable[[], Any]], Any]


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
    if report.failed and report.when != "teardown" and _RUNS in item.stash:
        connected, run_dirs = item.stash[_RUNS]
        found = _write_evidence(connected, run_dirs + _last_run(connected))
        report.sections.append(("taploop", "\n".join(f"{what}: {path}" for what, path in found)))
        for properties in item.user_properties, report.user_properties:  # These reach JUnit XML.
            properties += [(f"taploop_{what}", str(path)) for what, path in found]
    return report


@pytest.fixture
def phone(request: pytest.FixtureRequest, _taploop_shared: _Shared) -> Iterator[Phone]:
    """This worker's device, connected. A page or a practice phone is new for each test."""
    from taploop.phone import Phone
    from taploop.wiring import Models, open_device

    run_dirs = list[Path]()
    with ExitStack() as stack:
        try:
            target, settings = _settings(request)
            target = target or _own_device(request.config, _devices(request.config) or [settings.device])
            if _can_be_shared(target):
                device = stack.enter_context(closing(open_device(target, settings)))
            else:
                device = _taploop_shared(target, lambda: open_device(target, settings))
            connected = Phone(_taploop_shared(settings, lambda: Models(settings)), device)
        except TaploopError as error:
            raise pytest.fail.Exception(f"taploop: {error}", pytrace=False) from None
        request.node.stash[_RUNS] = connected, run_dirs
        connected.on_event = lambda _: run_dirs.extend(_last_run(connected))
        stack.callback(getattr(device, "undo_rotation", bool))
        yield connected


@pytest.fixture
def run_flow(request: pytest.FixtureRequest, _taploop_shared: _Shared) -> Callable[..., Outcome]:
    """`run_flow("login.yaml", NAME="Ann")` plays a flow on its `url` or on `phone`, and asserts it."""
    from taploop.flows import LazyModels, Suite, load_flow
    from taploop.wiring import Models

    def run(path: str | Path, /, **variables: object) -> Outcome:
        settings, values = _settings(request)[1], {name: str(value) for name, value in variables.items()}
        flow = load_flow(request.path.parent / path, values, settings.secret)
        phone = None if flow.url else request.getfixturevalue("phone")
        models = LazyModels(phone.models if phone else _taploop_shared(settings, lambda: Models(settings)))
        suite = Suite([flow], models, frozen=request.config.getoption("taploop_frozen"))
        outcome = suite.play(flow, phone and phone.device)
        if phone and outcome.result.run_dir:
            request.node.stash[_RUNS][1].append(outcome.result.run_dir)
        if not outcome.ok:
            pytest.fail(outcome.reason + f"\nreport: {outcome.report}" * (not phone), pytrace=False)
        return outcome

    return run


@pytest.fixture(scope="session")
def _taploop_shared() -> Iterator[_Shared]:
    """Opens a thing once for each key. Models and real phones are slow to start, so tests share them."""
    opened: dict[object, Any] = {}
    with ExitStack() as stack:

        def shared(key: object, open: Callable[[], Any]) -> Any:
            if key not in opened:
                opened[key] = stack.enter_context(closing(open()))
            return opened[key]

        yield shared


def _settings(request: pytest.FixtureRequest) -> tuple[Any, Any]:
    """The device that a marker names, and the test's settings."""
    from taploop.settings import Settings

    given = {name: request.config.getoption(f"taploop_{name}") for name in ("allow", "secret")}
    for marker in reversed(list(request.node.iter_markers("taploop"))):  # The nearest marker wins.
        given |= dict(zip(("device",), marker.args, strict=False), **marker.kwargs)
    return given.pop("device", None), Settings.load(**given)


def _own_device(config: pytest.Config, devices: list[Any]) -> Any:
    worker = getattr(config, "workerinput", {"workerid": "gw0", "workercount": 1})
    index = int(worker["workerid"].removeprefix("gw"))
    if devices == [None] and worker["workercount"] > 1 and not os.environ.get("ANDROID_SERIAL"):
        from taploop.devices.android import list_devices

        devices = sorted(phone.serial for phone in list_devices() if not phone.problem) or devices
    # A cloud has a phone for each time that it is named.
    devices = [each for at, each in enumerate(devices) if "//" in str(each) or each not in devices[:at]]
    if index >= len(devices) and not all(map(_can_be_shared, devices)):
        raise InputError(
            f"Worker {worker['workerid']} has no phone of its own; "
            f"use -n {len(devices)}, or give --taploop-device once for each worker."
        )
    return devices[index % len(devices)]


def _write_evidence(phone: Phone, run_dirs: list[Path]) -> list[tuple[str, Path]]:
    """The last runs' reports, and the screen as the test left it."""
    from taploop.ledger.report import write_report
    from taploop.outputs import Output

    found = []
    with suppress(TaploopError, OSError):  # This must not hide the test's own failure.
        for run_dir in list(dict.fromkeys(run_dirs))[-MAX_REPORTS:]:
            found.append(("report", write_report(run_dir)))
        if found:
            image = phone.screenshot()
            path = run_dir / f"failure.{'png' if image[1:4] == b'PNG' else 'jpg'}"
            Output("screenshot", rb"\x89PNG|\xff\xd8", private=True).write(path, image)
            found.append(("screenshot", path))
    return found


def _last_run(phone: Phone) -> list[Path]:
    return [phone.last.run_dir] if phone.last is not None and phone.last.run_dir else []


def _devices(config: pytest.Config) -> list[Any]:
    return list(config.getoption("taploop_device") or config.getini("taploop_device"))


def _can_be_shared(target: object) -> bool:
    """Each use of such a name opens a device of its own."""
    from taploop.wiring import is_url

    return target is not None and (not isinstance(target, str) or target == "practice" or is_url(target))
