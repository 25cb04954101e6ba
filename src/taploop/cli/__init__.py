"""The `taploop` command."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from taploop.cli.commands import app
from taploop.cli.junit import mark_unfinished
from taploop.core.background import THREAD_NAME
from taploop.errors import Cancelled, TaploopError


def main() -> None:
    _prepare()
    status, reason = _run()
    if status and "--json" in sys.argv:
        from taploop.cli import output
        from taploop.core.result import Result

        if not output.json_printed:
            with suppress(OSError):
                output.print_result(Result("error", reason), as_json=True)
    # A model that is still loading on another thread can crash an interpreter that is shutting down.
    abruptly = any(thread.name == THREAD_NAME for thread in threading.enumerate())
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:  # Shutting down would try again, and change the status.
            abruptly = True
    gc.freeze()  # Shutting down would search every object for cycles, which takes a tenth of a second.
    (os._exit if abruptly else sys.exit)(status)


def _prepare() -> None:
    gc.set_threshold(20_000)  # Imports and screens make many objects and few cycles.
    # Ending as Ctrl-C does closes the ledger and leaves the phone as it was found.
    for name in "SIGTERM", "SIGHUP":
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    for name in "stdin", "stdout", "stderr":
        if getattr(sys, name) is None:  # It was closed by whoever started us.
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


def _run() -> tuple[int, str]:
    """The exit status, and why the command did not get as far as its own result."""
    try:
        if sys.argv[1:2] == ["test"]:
            mark_unfinished(sys.argv[2:])
        app(windows_expand_args=False)  # Or ${NAME} in a step would become the secret itself.
        return 0, ""
    except SystemExit as stop:
        if stop.code == Cancelled.exit_status:
            return Cancelled.exit_status, "Interrupted."
        usage_error = getattr(stop.__context__, "format_message", None)
        return int(stop.code or 0), usage_error() if usage_error else "It stopped early; see stderr."
    except TaploopError as error:
        status, reason = error.exit_status, str(error)
    except OSError as error:
        status, reason = TaploopError.exit_status, f"The system refused a read or a write: {error}."
    except Exception as error:  # Python's own exit status, 1, would pass for "not done".
        sys.excepthook(type(error), error, error.__traceback__)
        status, reason = TaploopError.exit_status, f"taploop failed with {type(error).__name__}: a bug."
    from taploop.cli.output import plain, say

    with suppress(OSError):
        say("error:", "bold red", plain(reason))
    return status, reason
