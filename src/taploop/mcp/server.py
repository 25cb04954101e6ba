"""The server: tool calls, progress, cancellation, and questions for the person."""

import asyncio
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import count
from queue import SimpleQueue
from secrets import token_urlsafe
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from taploop.core.background import in_background
from taploop.errors import DeviceError, InputError, TaploopError
from taploop.ledger import events
from taploop.mcp.devices import DevicePool
from taploop.mcp.replies import Reply
from taploop.mcp.tools import INSTRUCTIONS, TOOLS, DeviceTool, Screenshot, Tool, parse
from taploop.phone import Phone

Context = ServerRequestContext[Any]
Answer = types.CallToolResult | types.InputRequiredResult

APPROVAL_SECONDS = 600.0
APPROVAL = "approval"
# Some clients accept a form with no fields without showing it.
FORM = {"type": "object", "properties": {"approve": {"type": "boolean", "title": "Approve", "default": True}}}
NO_ANSWER = "The person did not answer."
DECLINED = "The person did not approve; do not try another way."
SUPERSEDED = "Another call came before the person had answered."
CANNOT_ASK = "This client cannot ask the person. They can add that flag to `taploop mcp` and restart it."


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


def serve(pool: DevicePool) -> None:
    """Answer one client until it leaves.

    Devices stay on the calling thread, where Playwright needs them and where Ctrl-C ends a run as it does
    in any other command. The protocol runs on another, so it answers while a device is busy.
    """
    handler = _Handler(pool)
    listening = in_background(lambda: asyncio.run(handler.listen()))
    listening.add_done_callback(lambda _: handler.queue.put(None))
    with closing(pool):
        for call in iter(handler.queue.get, None):
            call.perform(pool)
    listening.result()


class _Handler:
    def __init__(self, pool: DevicePool) -> None:
        self._pool, self.queue = pool, SimpleQueue[Call | None]()
        self._paused: tuple[str, Call] | None = None
        """The call whose question went out as a result, and the state that resumes it once."""

    async def listen(self) -> None:
        server = Server[Any](
            "taploop",
            version=version("taploop"),
            instructions=INSTRUCTIONS,
            on_list_tools=_list_tools,
            on_call_tool=self._call_tool,
        )
        server.middleware.clear()  # The SDK's tracing.
        try:
            async with stdio_server() as (reading, writing):
                await server.run(reading, writing, server.create_initialization_options())
        finally:
            self._drop_question()

    async def _call_tool(self, ctx: Context, params: types.CallToolRequestParams) -> Answer:
        try:
            tool = parse(params.name, params.arguments or {})
            if params.request_state or params.input_responses:
                call = self._resume(tool, params)
            elif isinstance(tool, DeviceTool):
                self._drop_question()
                self.queue.put(call := Call(tool))
            else:
                return _result(Reply(await asyncio.to_thread(self._pool.listing)))
        except InputError as error:
            return _result(Reply(str(error), failed=True))
        try:
            return await self._follow(ctx, call)
        except BaseException:
            call.cancel()
            raise

    def _drop_question(self) -> None:
        """A client that drops a question does not say so, and its run would hold the device."""
        if self._paused:
            self._paused[1].approval.answer(SUPERSEDED)

    def _resume(self, tool: Tool, params: types.CallToolRequestParams) -> Call:
        state, call = self._paused or ("", None)
        if call is None or params.request_state != state or tool != call.tool:
            raise InputError("That question is no longer open, so nothing more was sent; look again.")
        self._paused = None
        call.approval.answer(_refusal((params.input_responses or {}).get(APPROVAL)))
        return call

    async def _follow(self, ctx: Context, call: Call) -> Answer:
        while True:
            match await call.updates.get():
                case Reply() as reply:
                    return _result(reply)
                case str() as message:
                    await ctx.session.report_progress(next(call.progress), message=message)
                case Approval() as approval if not _can_ask(ctx):
                    approval.answer(CANNOT_ASK)
                case Approval() as approval if ctx.protocol_version in MODERN_PROTOCOL_VERSIONS:
                    self._paused = (state := token_urlsafe()), call
                    form = types.ElicitRequestFormParams(message=approval.message, requested_schema=FORM)
                    request = types.ElicitRequest(params=form)
                    return types.InputRequiredResult(input_requests={APPROVAL: request}, request_state=state)
                case Approval() as approval:
                    approval.answer(await _elicit(ctx, approval))


async def _elicit(ctx: Context, approval: Approval) -> str:
    try:
        asking = ctx.session.elicit_form(approval.message, FORM, ctx.request_id)
        return _refusal(await asyncio.wait_for(asking, APPROVAL_SECONDS))
    except (MCPError, ValueError, TimeoutError):
        return NO_ANSWER


def _can_ask(ctx: Context) -> bool:
    """A client that names no mode has forms."""
    capabilities = ctx.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


def _refusal(answer: object) -> str:
    if not isinstance(answer, types.ElicitResult) or answer.action == "cancel":
        return NO_ANSWER
    approved = answer.action == "accept" and (answer.content or {}).get("approve", True) is True
    return "" if approved else DECLINED


def _result(reply: Reply) -> types.CallToolResult:
    if reply.jpeg:
        return types.CallToolResult(content=[types.ImageContent(data=reply.jpeg, mime_type="image/jpeg")])
    text = reply.text.encode(errors="replace").decode()  # A model's lone surrogate would end the transport.
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=reply.failed)


async def _list_tools(ctx: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    tools = []
    for name, tool in TOOLS.items():
        schema, hints = tool.input_schema(), types.ToolAnnotations(read_only_hint=tool.read_only)
        tools.append(types.Tool(name=name, description=tool.__doc__, input_schema=schema, annotations=hints))
    return types.ListToolsResult(tools=tools)
