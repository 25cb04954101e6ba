"""`taploop doctor`: try each part for real, and say how to mend what fails."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

import typer

from taploop.cli.terminal import console, plain
from taploop.core.protocols import Model
from taploop.devices.android import AndroidDevice, list_devices
from taploop.errors import DeviceError, InputError, TaploopError
from taploop.ledger.folders import cannot_write, default_runs_dir
from taploop.settings import Settings
from taploop.wiring import Models, open_device

Examination = tuple[str, Callable[[], str]]


def examine(settings: Settings) -> None:
    out, failures = console(), 0
    with closing(Models(settings)) as models:
        for subject, test in _examinations(settings, models):
            try:
                mark, finding = plain("✓", "green"), test()
            except TaploopError as error:
                mark, finding, failures = plain("✗", "red"), str(error), failures + 1
            out.print(mark, plain(f"{subject}:", "bold"), plain(finding))
    raise typer.Exit(3 if failures else 0)


def _examinations(settings: Settings, models: Models) -> Iterator[Examination]:
    if not settings.device or (settings.device != "practice" and "://" not in settings.device):
        yield "adb", _adb
    yield "device", lambda: _device(settings)
    yield "run folders", lambda: _runs_dir(settings)
    yield "chooser for do", lambda: _model(models.team(planned=False).chooser)
    try:
        team = models.team(planned=True)
    except InputError as error:
        advice = f"none. {error}"  # Everything but `run` works without one.
        yield "planner", lambda: advice
        return
    for role, model in team.in_use.items():
        yield f"{role} for run", partial(_model, model)


def _adb() -> str:
    phones = [phone.problem or f"{phone.serial} ({phone.model}) is ready." for phone in list_devices()]
    return " ".join(["its server answers.", *phones])


def _device(settings: Settings) -> str:
    with closing(open_device(settings.device, settings)) as device:
        began = time.monotonic()
        screen = device.read()
        finding = f"{device.name} shows {screen.app}, read in {(time.monotonic() - began) * 1000:.0f} ms."
        if screen.unreadable:
            raise DeviceError(screen.unreadable)
        if isinstance(device, AndroidDevice):
            device.check_input()
            if device.route == "shell":
                finding += " uiautomator2 cannot start there, so reads are slow and typing is ASCII only."
        return finding


def _runs_dir(settings: Settings) -> str:
    folder = settings.runs_dir or default_runs_dir()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise cannot_write(folder, error) from None
    return str(folder)


def _model(model: Model) -> str:
    model.warm()
    return f"{model.endpoint} is ready."
