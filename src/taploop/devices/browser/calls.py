"""Playwright calls that cannot hang.

A page that shows a JavaScript dialog, or spins in a loop, answers nothing. Mouse, keyboard and touch
calls take no timeout, no call ends when a dialog opens, and a borrowed page must stay open. So a
callback on Playwright's event loop throws into the waiting greenlet, as Playwright does for Ctrl-C.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from taploop.devices.chromium import cause
from taploop.errors import DeviceError

DEADLINE = 7.0
RECHECK = 0.4
"""For a page that has missed a deadline. A failing command waits this a few times, and stays within 10 s."""


class Frozen(DeviceError):
    """The page does not answer at all. Unlike a failed read, that is not tried again."""


class NoReply(Exception):
    """A call failed or was given up. It may still have had its effect."""


class DialogOpened(NoReply):
    """The page opened a JavaScript dialog, which blocks every call."""


class Timeout:
    """Every call to the browser is made inside `with timeout.after():`."""

    def __init__(self) -> None:
        self.expired = False
        """Whether the last call ran out of time."""
        self._give_up: Callable[[NoReply], None] | None = None

    @contextmanager
    def after(self, seconds: float | None = None) -> Iterator[None]:
        """Raises `NoReply` for any failure of Playwright's, and after `seconds`."""
        from greenlet import getcurrent
        from playwright.sync_api import Error

        caller = getcurrent()

        def give_up(reason: NoReply) -> None:
            if self._give_up is give_up:
                self._give_up, self.expired = None, not isinstance(reason, DialogOpened)
                caller.throw(reason)

        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            raise NoReply("Playwright has stopped, or belongs to another thread") from None
        seconds = seconds or DEADLINE
        timer = loop.call_later(seconds, give_up, NoReply(f"no answer in {seconds:g} s"))
        self._give_up, self.expired = give_up, False
        try:
            yield
        except Error as error:
            raise NoReply(cause(error)) from None  # Its call log may quote typed text.
        finally:
            self._give_up = None
            timer.cancel()

    def interrupt(self) -> None:
        """End the call under way, if any, with `DialogOpened`. For use in an event handler."""
        if self._give_up:
            asyncio.get_running_loop().call_soon(self._give_up, DialogOpened("a dialog opened"))
