"""Flags, made from the one declaration of each setting."""

import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from functools import wraps
from typing import Annotated, Any

import typer

from taploop.settings import LISTS, VARIABLES, Settings, flag

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout.")]
Command = Callable[..., None]


def with_settings(*wanted: str, but: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Give a command a flag for each setting named, or of a topic named. It gets them as `settings`."""
    chosen = [s for s in fields(Settings) if {s.name, s.metadata["topic"]} & {*wanted} and s.name not in but]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**values: Any) -> None:
            given = {setting.name: values.pop(setting.name) for setting in chosen}
            command(Settings.load(**given), **values)

        _, *own = inspect.signature(command).parameters.values()
        parameters = [*own, *map(_parameter, chosen)]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_flags

    return decorate


def _parameter(setting: Field[Any]) -> inspect.Parameter:
    name = setting.name
    notes = [
        VARIABLES.get(name),
        setting.default and f"default: {setting.default}",
        name in LISTS and "repeatable",
    ]
    option = typer.Option(
        flag(name),
        *["-d"] * (name == "device"),
        help=f"{setting.metadata['help']} [{'; '.join(note for note in notes if isinstance(note, str))}]",
        show_default=False,
    )
    kind: Any = list[str] if name in LISTS else setting.type
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
