"""The `taploop` command."""

import os
import signal
import sys
import threading

from taploop.cli.commands import app
from taploop.core.background import THREAD_NAME
from taploop.errors import TaploopError


def main() -> None:
    # Ending as Ctrl-C does closes the ledger and leaves the phone as it was found.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except TaploopError as error:
        from taploop.cli.terminal import complain

        complain(str(error))
        _leave(error.exit_status)
    except SystemExit as stop:
        _leave(int(stop.code or 0))


def _leave(status: int) -> None:
    """A model that is still loading on another thread can crash an interpreter that is shutting down."""
    if any(thread.name == THREAD_NAME for thread in threading.enumerate()):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
