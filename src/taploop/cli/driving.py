"""What `run`, `do` and `demo` share: open the phone, show progress, ask for approval, report."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

import typer

from taploop.agent.guard import Objection
from taploop.cli.progress import Progress, summarise
from taploop.cli.terminal import plain, print_json
from taploop.core.result import Result
from taploop.errors import TaploopError
from taploop.phone import Phone
from taploop.plain_data import result_data
from taploop.settings import Settings
from taploop.wiring import Models


def drive(settings: Settings, work: Callable[[Phone], Result], *, planned: bool, as_json: bool) -> NoReturn:
    try:
        with open_phone(settings, planned=planned) as phone:
            try:
                result = work(phone)
            except KeyboardInterrupt:
                conclude(phone.last or Result("error", "Interrupted before any action."), as_json, 130)
    except TaploopError as error:
        if as_json:
            print_json(result_data(Result("error", str(error))))
        raise
    conclude(result, as_json)


def open_phone(settings: Settings, *, planned: bool, device: Any = None) -> Phone:
    models = Models(settings)
    models.warm(models.team(planned))  # The models start while the device does.
    return Phone(models, device, approve=ask_person if sys.stdin.isatty() else None, on_event=Progress())


def conclude(result: Result, as_json: bool, status: int | None = None) -> NoReturn:
    if as_json:
        print_json(result_data(result))
    else:
        summarise(result)
    raise typer.Exit(status or {"done": 0, "error": 3}.get(result.status, 1))


def ask_person(objection: Objection) -> bool:
    try:
        return typer.confirm(f"{plain(objection.what)}: allow this ({objection.kind})?", err=True)
    except typer.Abort:
        raise KeyboardInterrupt from None
