"""`taploop doctor`: try each part for real, and say how to fix what fails."""

import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import typer

from taploop.cli.output import console, cost, plain
from taploop.core.budget import Budget
from taploop.core.usage import ModelRole
from taploop.devices.android import AndroidDevice, list_devices
from taploop.devices.webdriver import WebDriverDevice
from taploop.errors import DeviceError, InputError, TaploopError
from taploop.ledger.folders import cannot_write, default_runs_dir
from taploop.models.probe import PROBES
from taploop.settings import Settings
from taploop.wiring import Models, open_device


def examine(settings: Settings) -> None:
    out, failures = console(), []

    def check(subject: str, test: Callable[[], str]) -> None:
        try:
            mark, finding = plain("✓", "green"), test()
        except TaploopError as error:
            mark, finding = plain("✗", "red"), str(error)
            failures.append(subject)
        out.print(mark, plain(f"{subject}:", "bold"), plain(finding))

    if not settings.device or (settings.device != "practice" and "://" not in settings.device):
        check("adb", _adb)
    check("device", lambda: _device(settings))
    check("run folders", lambda: _runs_dir(settings))
    with closing(Models(settings)) as models:
        tried: list[object] = []

        def prove(role: ModelRole, model: Any) -> str:
            tried.append(model)
            return _model(role, model, Budget(settings.limits))

        check("chooser for do", lambda: prove("chooser", models.team(planned=False).chooser))
        try:
            for role, model in models.team(planned=True).in_use.items():
                if model not in tried:
                    check(f"{role} for run", partial(prove, role, model))
        except InputError as error:  # Everything but `run` works without a planner.
            check("models for run", partial(_no_team, settings, error))
    raise typer.Exit(3 if failures else 0)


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
            finding = f"{finding} {device.why_shell}".strip()
        if isinstance(device, WebDriverDevice):
            device.screenshot()
            secrets = (
                "stay out of its log" if device.session.masks_its_log else "are refused: they need Appium 3"
            )
            finding += (
                f" The server's version is {device.session.version or 'unknown'}, so secrets {secrets}."
            )
        return finding


def _runs_dir(settings: Settings) -> str:
    folder = settings.runs_dir or default_runs_dir()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise cannot_write(folder, error) from None
    return str(folder)


def _no_team(settings: Settings, error: InputError) -> str:
    if settings.has_planner:
        raise error
    return f"none. {error}"


def _model(role: ModelRole, model: Any, budget: Budget) -> str:
    model.warm()
    PROBES[role](model, budget)
    used = budget.usage[role]
    charge = f", for {cost(used.dollars, used.estimated)}" if used.dollars else ""
    advice = f" Give its true price with --{role}-price (0 for your own server)." if used.estimated else ""
    return f"{model.endpoint} is ready: it answered in {used.seconds:.1f} s{charge}.{advice}"
