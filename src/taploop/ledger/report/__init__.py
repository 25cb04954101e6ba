"""A run as one HTML file that needs no script and no network."""

import os
from pathlib import Path

from taploop.errors import InputError
from taploop.ledger.store import read_ledger

FILE_NAME = "report.html"


def write_report(run_dir: Path, out: Path | None = None) -> Path:
    """Only this user can read the file, since it holds screens."""
    from taploop.ledger.report.page import render  # Most runs never need Jinja or Pillow.

    events = read_ledger(run_dir)
    if not events:
        raise InputError(f"The ledger in {run_dir} is empty: that run was stopped before it began.")
    out = out or run_dir
    path = out / FILE_NAME if out.is_dir() else out
    page = render(events, run_dir).encode(errors="replace")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            if path.is_file():  # One that was there before keeps its mode; a pipe has none to mend.
                path.chmod(0o600)
            file.write(page)
    except OSError as error:
        raise InputError(
            f"Cannot write the report to {path} ({error.strerror}); name another file."
        ) from None
    return path
