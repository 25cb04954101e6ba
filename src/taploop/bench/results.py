"""A suite's results file: JSON Lines, append only."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from taploop.bench.records import Attempt, Job, Record, abandoned
from taploop.errors import InputError, TaploopError

FORMAT = 1
FILE_NAME = "results.jsonl"
_ATTEMPT, _RECORD = TypeAdapter(Attempt), TypeAdapter(Record)


class Results:
    """The first line holds the setup. Each attempt then has a line as it begins and one as it ends."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.records: list[Record] = []
        self.scored: dict[Job, Record] = {}
        self.under_way: dict[int, Attempt] = {}
        self._path = folder / FILE_NAME

    @classmethod
    @contextmanager
    def open(cls, folder: Path, setup: Mapping[str, Any]) -> Iterator["Results"]:
        """Start a file, or go on with one that was made under the same `setup`."""
        results = cls(folder)
        with ExitStack() as stack:
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / "results.lock", timeout=0))
                results._path.touch()
                results._resume(json.loads(json.dumps(setup)))
            except Timeout:
                raise InputError(
                    f"Another suite is writing to {folder}; wait, or use another --out."
                ) from None
            except OSError as error:
                raise InputError(
                    f"Cannot keep results in {folder} ({error.strerror}); use another --out."
                ) from None
            yield results

    @property
    def dollars(self) -> float:
        """Spent on every attempt that has ended, scored or not."""
        return sum(record.dollars for record in self.records)

    def begin(self, job: Job, device: str, allowance: float) -> Attempt:
        attempt = Attempt(len(self.records) + len(self.under_way) + 1, job, device, allowance)
        self._append({"began": asdict(attempt)})
        self.under_way[attempt.number] = attempt
        return attempt

    def end(self, record: Record) -> None:
        self._append({"ended": asdict(record)})
        self._note(record)

    def abandon_the_rest(self) -> None:
        for attempt in list(self.under_way.values()):
            self.end(abandoned(attempt, self.folder, "interrupted", "The suite was interrupted."))

    def _note(self, record: Record) -> None:
        self.under_way.pop(record.attempt.number, None)
        self.records.append(record)
        if not record.mishap:
            self.scored.setdefault(record.attempt.job, record)

    def _resume(self, setup: dict[str, Any]) -> None:
        data = self._path.read_bytes()
        whole = data[: data.rfind(b"\n") + 1]
        for number, line in enumerate((whole or data).splitlines(), 1):
            try:
                if number == 1:
                    self._compare(json.loads(line), setup)
                elif line.strip():
                    self._read(json.loads(line))
            except (ValueError, KeyError, TypeError, AttributeError):
                raise InputError(f"{self._path}, line {number}, is not part of a suite's results.") from None
        os.truncate(self._path, len(whole))  # A line that a crash cut short.
        if not whole:
            self._append({"format": FORMAT, "setup": setup})
        self.abandon_the_rest()

    def _compare(self, first: dict[str, Any], setup: dict[str, Any]) -> None:
        if first["format"] > FORMAT:
            raise InputError(f"{self._path} has format {first['format']}, which needs a newer taploop.")
        for name in setup | first["setup"]:
            if (then := first["setup"].get(name)) != (now := setup.get(name)):
                raise InputError(
                    f"The results in {self.folder} were made with {name} = {then!r}, not {now!r}; "
                    "go back to that, or use another --out."
                )

    def _read(self, line: dict[str, Any]) -> None:
        if "began" in line:
            attempt = _ATTEMPT.validate_python(line["began"])
            self.under_way[attempt.number] = attempt
        else:
            self._note(_RECORD.validate_python(line["ended"]))

    def _append(self, line: dict[str, Any]) -> None:
        try:
            with self._path.open("a", encoding="utf-8", newline="") as file:
                file.write(f"{json.dumps(line)}\n")
        except OSError as error:
            raise TaploopError(
                f"Cannot write {self._path} ({error.strerror}); free some space, and run it again to go on."
            ) from None
