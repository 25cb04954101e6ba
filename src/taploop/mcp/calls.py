"""One tool call, between the protocol's thread and the devices'."""

import asyncio
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from queue import SimpleQueue

from taploop.errors import DeviceError, TaploopError
from taploop.ledger import events
from taploop.mcp.desk import Desk
from taploop.mcp.tools import DeviceTool, Screenshot
from taploop.mcp.wording import Reply
from taploop.phone import Phone

PATIENCE = 600.0
"""Seconds that a run waits for the person."""
NO_ANSWER = "The person did not answer."


@dataclass(frozen=True, slots=True)
class Progress:
    number: int
    message: str


@dataclass(frozen=True, slots=True)
class Question:
    what: str
    refusal: Future[str] = field(default_factory=Future)
    """Why it was not approved; empty if it was."""

    def settle(self, refusal: str) -> None:
        """The first answer stands."""
        with suppress(InvalidStateError):
            self.refusal.set_result(refusal)


class Call:
    """Made on the protocol's thread, which reads `news` up to the `Reply`."""

    def __init__(self, tool: DeviceTool) -> None:
        self.tool = tool
        self.news = asyncio.Queue[Progress | Question | Reply]()
        self.question = Question("")
        """The last one asked."""
        self._loop = asyncio.get_running_loop()
        self._lock = threading.Lock()
        self._cancelled = False
        self._phone: Phone | None = None
        self._reports, self._sending, self._refusal = 0, "", ""

    def cancel(self) -> None:
        """Stop before the next action. Any thread may call this."""
        with self._lock:
            self._cancelled = True
            self.question.settle(NO_ANSWER)
            if self._phone:
                self._phone.cancel()

    def perform(self, desk: Desk) -> None:
        """On the devices' thread."""
        parts: list[Reply] = []
        try:
            for part in self._parts(desk):
                parts.append(part)
        except TaploopError as error:
            if not (parts and str(error) in parts[0].text):
                parts.append(Reply(desk.secrets.mask(str(error)), failed=not parts))
        except Exception as error:  # A fault of ours ends one call, not the server.
            print(desk.secrets.mask(traceback.format_exc()), file=sys.stderr)
            parts.append(Reply(f"taploop failed with {type(error).__name__}; see its log.", failed=True))
        if parts:
            texts = filter(None, (parts[0].text, self._refusal, *(part.text for part in parts[1:])))
            self._tell(Reply("\n".join(texts), parts[0].jpeg, any(part.failed for part in parts)))

    def _parts(self, desk: Desk) -> Iterator[Reply]:
        if self._cancelled:
            return
        with self._driving(desk.phone(self.tool.device, self._ask)) as phone:
            try:
                parts = self.tool.use(phone)
                while not self._cancelled and (part := next(parts, None)):
                    yield part
            except DeviceError as error:
                if not isinstance(self.tool, Screenshot):  # One that is withheld is no sign of a lost device.
                    desk.failed(error)
                raise

    @contextmanager
    def _driving(self, phone: Phone) -> Iterator[Phone]:
        phone.on_event = self._hear
        phone.approve = lambda objection: self._ask(
            f"{objection.what} ({objection.kind}) on {phone.device.name}"
        )
        self._phone = phone
        try:
            yield phone
        finally:
            with self._lock:  # A late cancellation must not reach the next call's run.
                self._phone = None

    def _hear(self, event: events.Event) -> None:
        match event:
            case events.Started() if self._cancelled:
                self.cancel()  # It came before there was a run to stop.
            case events.Planning():
                self._report("Planning")
            case events.GoalSet():
                self._report(f"Goal: {event.goal}")
            case events.Sending():
                self._sending = event.action.label
            case events.Sent():
                self._report(f"Sent {event.step}: {self._sending}")

    def _report(self, message: str) -> None:
        self._reports += 1
        self._tell(Progress(self._reports, message))

    def _ask(self, what: str) -> bool:
        """The run waits here, so that an answer resumes it and nothing is done again."""
        with self._lock:
            if self._cancelled:
                return False
            self.question = question = Question(what)
        self._tell(question)
        with suppress(TimeoutError):
            question.refusal.result(PATIENCE)
        question.settle(NO_ANSWER)
        self._refusal = question.refusal.result()
        return not self._refusal

    def _tell(self, news: Progress | Question | Reply) -> None:
        with suppress(RuntimeError):  # The client has left, and the loop with it.
            self._loop.call_soon_threadsafe(self.news.put_nowait, news)


Line = SimpleQueue[Call | None]
"""Calls that wait for the devices' thread. None ends it."""
