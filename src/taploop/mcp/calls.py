"""One tool call, between the protocol's thread and the devices'."""

import asyncio
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from taploop.errors import DeviceError, TaploopError
from taploop.ledger import events
from taploop.mcp.devices import DevicePool
from taploop.mcp.tools import DeviceTool, Screenshot
from taploop.mcp.wording import Reply
from taploop.phone import Phone

APPROVAL_SECONDS = 600.0
"""Seconds that a run waits for the person."""
NO_ANSWER = "The person did not answer."


@dataclass(frozen=True, slots=True)
class Approval:
    message: str
    refusal: Future[str] = field(default_factory=Future)
    """Why it was not approved; empty if it was."""

    def answer(self, refusal: str) -> None:
        """The first answer stands."""
        with suppress(InvalidStateError):
            self.refusal.set_result(refusal)


class Call:
    """Made on the protocol's thread, which reads `updates` up to the `Reply`. A string is progress."""

    def __init__(self, tool: DeviceTool) -> None:
        self.tool = tool
        self.updates = asyncio.Queue[str | Approval | Reply]()
        self.approval = Approval("")
        """The last one asked."""
        self._loop = asyncio.get_running_loop()
        self._lock = threading.Lock()
        self._cancelled = False
        self._phone: Phone | None = None
        self._sending = self._refusal = ""
        self.progress = count(1)

    def cancel(self) -> None:
        """Stop before the next action. Any thread may call this."""
        with self._lock:
            self._cancelled = True
            self.approval.answer(NO_ANSWER)
            if self._phone:
                self._phone.cancel()

    def perform(self, pool: DevicePool) -> None:
        """On the devices' thread."""
        parts: list[Reply] = []
        try:
            for part in self._parts(pool):
                parts.append(part)
        except TaploopError as error:
            if not (parts and str(error) in parts[0].text):
                parts.append(Reply(pool.secrets.mask(str(error)), failed=not parts))
        except Exception as error:  # A fault of ours ends one call, not the server.
            print(pool.secrets.mask(traceback.format_exc()), file=sys.stderr)
            parts.append(Reply(f"taploop failed with {type(error).__name__}; see its log.", failed=True))
        if parts:
            texts = filter(None, (parts[0].text, self._refusal, *(part.text for part in parts[1:])))
            self._send(Reply("\n".join(texts), parts[0].jpeg, any(part.failed for part in parts)))

    def _parts(self, pool: DevicePool) -> Iterator[Reply]:
        if self._cancelled:
            return
        self._phone = phone = pool.phone(self.tool.device, self._ask)
        phone.on_event = self._on_event
        phone.approve = lambda risk: self._ask(f"{risk.what} ({risk.kind}) on {phone.device.name}")
        try:
            parts = self.tool.use(phone)
            while not self._cancelled and (part := next(parts, None)):
                yield part
        except DeviceError as error:
            if not isinstance(self.tool, Screenshot):  # One that is withheld is no sign of a lost device.
                pool.failed(error)
            raise
        finally:
            with self._lock:  # A late cancellation must not reach the next call's run.
                self._phone = None

    def _on_event(self, event: events.Event) -> None:
        match event:
            case events.Started() if self._cancelled:
                self.cancel()  # It came before there was a run to stop.
            case events.Planning():
                self._send("Planning")
            case events.GoalSet():
                self._send(f"Goal: {event.goal}")
            case events.Sending():
                self._sending = event.action.label
            case events.Sent():
                self._send(f"Sent {event.step}: {self._sending}")

    def _ask(self, what: str) -> bool:
        """The run waits here, so that an answer resumes it and nothing is done again."""
        with self._lock:
            if self._cancelled:
                return False
            self.approval = approval = Approval(f"taploop asks for your approval: {what}")
        self._send(approval)
        with suppress(TimeoutError):
            approval.refusal.result(APPROVAL_SECONDS)
        approval.answer(NO_ANSWER)
        self._refusal = approval.refusal.result()
        return not self._refusal

    def _send(self, update: str | Approval | Reply) -> None:
        with suppress(RuntimeError):  # The client has left, and the loop with it.
            self._loop.call_soon_threadsafe(self.updates.put_nowait, update)
