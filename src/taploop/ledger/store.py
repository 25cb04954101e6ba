"""The ledger file: JSON Lines, append only."""

import json
import re
import threading
import time
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter

from taploop.errors import InputError
from taploop.ledger.events import Event
from taploop.ledger.folders import cannot_write
from taploop.outputs import private

FORMAT = 2
FILE_NAME = "ledger.jsonl"
_NAMES = {kind: re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind.__name__).lower() for kind in get_args(Event)}
_KINDS = {name: kind for kind, name in _NAMES.items()}


class Ledger:
    """Writes one run's folder. Each line has reached the operating system when `write` returns."""

    def __init__(self, run_dir: Path) -> None:
        self.run_dir = run_dir
        self._began = time.monotonic()
        self._lock = threading.Lock()
        self._failure: OSError | None = None

    def write(self, event: Event) -> None:
        with self._lock:
            line = {"event": _NAMES[type(event)], "t": round(time.monotonic() - self._began, 4)}
            text = json.dumps(line | _fields(event), ensure_ascii=False, default=_plain)
            # Half an emoji from a screen cannot be UTF-8, but its escape is valid JSON.
            self._write(FILE_NAME, "ab", f"{text}\n".encode(errors="backslashreplace"))

    def attach(self, name: str, data: bytes) -> None:
        self._write(name, "wb", data)

    def _write(self, name: str, mode: str, data: bytes) -> None:
        # After one failure nothing more is written, so only the last line can ever be cut short.
        if self._failure is None:
            try:
                with open(self.run_dir / name, mode, opener=private) as file:
                    file.write(data)
                return
            except OSError as error:
                self._failure = error
        raise cannot_write(self.run_dir, self._failure)


def read_ledger(run_dir: Path) -> list[tuple[float, Event]]:
    """Each event with its seconds since the start. A last line that a crash cut short is left out."""
    path = run_dir / FILE_NAME
    try:
        *lines, last = path.read_bytes().split(b"\n")
    except OSError as error:
        raise InputError(
            f"{run_dir} is not a run folder: cannot read {FILE_NAME} ({error.strerror})."
        ) from None
    events = []
    for number, line in enumerate([*lines, last], 1):
        try:
            if line.strip():
                events.append(_event(json.loads(line), path))
        except (ValueError, KeyError, TypeError, AttributeError):
            if number <= len(lines):
                raise InputError(f"{path}, line {number}, is not a ledger event.") from None
    return events


def _event(line: dict[str, Any], path: Path) -> tuple[float, Event]:
    if line.get("format", FORMAT) > FORMAT:
        raise InputError(f"{path} has format {line['format']}, which needs a newer taploop.")
    return float(line["t"]), _adapter(line["event"]).validate_python(line)


@cache
def _adapter(name: str) -> TypeAdapter[Event]:
    return TypeAdapter(_KINDS[name])


def _fields(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _plain(value: Any) -> Any:
    """A model of the user's own may answer with anything, such as a date or NumPy's numbers."""
    return _fields(value) if is_dataclass(value) else str(value)
