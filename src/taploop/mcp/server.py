"""The protocol's side: tool calls, progress, cancellation, and questions for the person."""

import asyncio
from importlib.metadata import version
from secrets import token_urlsafe
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from taploop.errors import InputError
from taploop.mcp.calls import NO_ANSWER, PATIENCE, Call, Line, Progress, Question
from taploop.mcp.desk import Desk
from taploop.mcp.tools import INSTRUCTIONS, TOOLS, DeviceTool, Tool, parse
from taploop.mcp.wording import Reply

Context = ServerRequestContext[Any]
Answer = types.CallToolResult | types.InputRequiredResult

APPROVAL = "approval"
# Some clients accept a form with no fields without showing it.
FORM = {"type": "object", "properties": {"approve": {"type": "boolean", "title": "Approve", "default": True}}}
DECLINED = "The person did not approve; do not try another way."
OVERTAKEN = "Another call came before the person had answered."
CANNOT_ASK = "This client cannot ask the person. They can add that flag to `taploop mcp` and restart it."


async def listen(desk: Desk, line: Line) -> None:
    calls = Calls(desk, line)
    server = Server[Any](
        "taploop",
        version=version("taploop"),
        instructions=INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=calls.answer,
    )
    server.middleware.clear()  # The SDK's tracing.
    try:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
    finally:
        calls.give_up_waiting()


class Calls:
    def __init__(self, desk: Desk, line: Line) -> None:
        self._desk, self._line = desk, line
        self._paused: tuple[str, Call] | None = None
        """The call whose question went out as a result, and the state that resumes it once."""

    async def answer(self, ctx: Context, params: types.CallToolRequestParams) -> Answer:
        try:
            tool = parse(params.name, params.arguments or {})
            if params.request_state or params.input_responses:
                call = self._resume(tool, params)
            elif isinstance(tool, DeviceTool):
                self.give_up_waiting()
                self._line.put(call := Call(tool))
            else:
                return _result(Reply(await asyncio.to_thread(self._desk.listing)))
        except InputError as error:
            return _result(Reply(str(error), failed=True))
        try:
            return await self._follow(ctx, call)
        except BaseException:
            call.cancel()
            raise

    def give_up_waiting(self) -> None:
        """A client that drops a question does not say so, and its run would hold the device."""
        if self._paused:
            self._paused[1].question.settle(OVERTAKEN)

    def _resume(self, tool: Tool, params: types.CallToolRequestParams) -> Call:
        state, call = self._paused or ("", None)
        if call is None or params.request_state != state or tool != call.tool:
            raise InputError("That question is no longer open, so nothing more was sent; look again.")
        self._paused = None
        call.question.settle(_refusal((params.input_responses or {}).get(APPROVAL)))
        return call

    async def _follow(self, ctx: Context, call: Call) -> Answer:
        while True:
            match await call.news.get():
                case Reply() as reply:
                    return _result(reply)
                case Progress(number, message):
                    await ctx.session.report_progress(number, message=message)
                case Question() as question if not _can_ask(ctx):
                    question.settle(CANNOT_ASK)
                case Question() as question if ctx.protocol_version in MODERN_PROTOCOL_VERSIONS:
                    self._paused = (state := token_urlsafe()), call
                    form = types.ElicitRequestFormParams(message=_message(question), requested_schema=FORM)
                    request = types.ElicitRequest(params=form)
                    return types.InputRequiredResult(input_requests={APPROVAL: request}, request_state=state)
                case Question() as question:
                    question.settle(await _elicit(ctx, question))


async def _elicit(ctx: Context, question: Question) -> str:
    try:
        asking = ctx.session.elicit_form(_message(question), FORM, ctx.request_id)
        return _refusal(await asyncio.wait_for(asking, PATIENCE))
    except (MCPError, ValueError, TimeoutError):
        return NO_ANSWER


def _can_ask(ctx: Context) -> bool:
    """A client that names no mode has forms."""
    capabilities = ctx.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


def _message(question: Question) -> str:
    return f"taploop asks for your approval: {question.what}"


def _refusal(answer: object) -> str:
    if not isinstance(answer, types.ElicitResult) or answer.action == "cancel":
        return NO_ANSWER
    return (
        "" if answer.action == "accept" and (answer.content or {}).get("approve", True) is True else DECLINED
    )


def _result(reply: Reply) -> types.CallToolResult:
    if reply.jpeg:
        return types.CallToolResult(content=[types.ImageContent(data=reply.jpeg, mime_type="image/jpeg")])
    text = reply.text.encode(errors="replace").decode()  # A model's lone surrogate would end the transport.
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=reply.failed)


async def _list_tools(ctx: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=tool.__doc__,
                input_schema=tool.input_schema(),
                annotations=types.ToolAnnotations(read_only_hint=tool.read_only),
            )
            for name, tool in TOOLS.items()
        ]
    )
