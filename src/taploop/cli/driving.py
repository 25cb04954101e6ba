"""What `run`, `do` and `demo` share: open the phone, show progress, ask for approval, report."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

import typer

from taploop.cli.progress import Progress, summarise
from taploop.cli.terminal import console, plain, print_json
from taploop.core.result import Result
from taploop.errors import Cancelled
from taploop.guard import Objection
from taploop.phone import Phone
from taploop.plain_data import result_data
from taploop.settings import Settings
from taploop.wiring import Models


def drive(
    settings: Settings, work: Callable[[Phone], Result], *, planned: bool, as_json: bool, device: Any = None
) -> NoReturn:
    models = Models(settings)
    models.warm(models.team(planned))  # The models start while the device does.
    with Phone(models, device, approve=ask_person if can_ask() else None, on_event=Progress()) as phone:
        try:
            result = work(phone)
        except KeyboardInterrupt:
            if phone.last is None:
                raise
            conclude(phone.last, as_json, Cancelled.exit_status)
        conclude(result, as_json)


def conclude(result: Result, as_json: bool, status: int | None = None) -> NoReturn:
    if as_json:
        print_json(result_data(result))
    else:
        summarise(result)
    raise typer.Exit(status or {"done": 0, "error": 3}.get(result.status, 1))


def can_ask() -> bool:
    """A question that went into a file would be waited on for ever."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask_person(objection: Objection) -> bool:
    console(stderr=True).print(plain(f"{objection.what}: allow this ({objection.kind})? [y/N]"), end=" ")
    return sys.stdin.buffer.readline().strip().lower() in (b"y", b"yes")
