"""The real `taploop mcp`, and the SDK's own client on its stdio."""

import json
import os
import re
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from anyio import to_thread
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types

from taploop.ledger.events import Ended
from taploop.ledger.store import read_ledger
from tests.rig.forked import started

ERAS = ("legacy", "auto")
"""The server asks the person itself, or answers that input is required."""


class Agent:
    """Calls tools as a coding agent does, knowing only their text."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client
        self.screen, self.progress = "", []

    def start(self, tool, **arguments):
        async def hear(number, _total, message):
            self.progress.append((number, message))

        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments, None, hear))

    def call(self, tool, **arguments):
        return self._text(self.start(tool, **arguments).result(), failed=False)

    def error(self, tool, **arguments):
        return self._text(self.start(tool, **arguments).result(), failed=True)

    def round(self, tool, arguments, **more):
        """One round trip, with no question answered by the client."""
        call = partial(self.client.session.call_tool, tool, arguments, allow_input_required=True, **more)
        return self.portal.call(call)

    def finish(self, tool, **arguments):
        """Make a call, and resume it for as long as it is unfinished."""
        said = self.call(tool, **arguments)
        while said.startswith("unfinished:"):
            said = self.call(tool, **arguments) if "has not started" in said else self.call("resume")
        return said

    def id(self, words):
        return re.search(rf"^(s\d+c\d+) .*{re.escape(words)}", self.screen, re.MULTILINE)[1]

    def tap(self, *labels):
        return [self.call("act", id=self.id(label)) for label in labels][-1]

    def _text(self, result, failed):
        [content] = result.content
        assert result.is_error == failed, content
        if "App: " in content.text:
            self.screen = content.text[content.text.index("App: ") :]
        return content.text


class Person:
    """Gives these answers in turn: "yes", an action, or the content of an accepted form."""

    def __init__(self, *answers):
        self.answers, self.asked, self.forms = list(answers), [], []

    async def __call__(self, _context, params):
        self.asked.append(params.message)
        self.forms.append(params.requested_schema)
        answer = self.answers.pop(0)
        answer = await to_thread.run_sync(answer, abandon_on_cancel=True) if callable(answer) else answer
        answer = {"approve": True} if answer == "yes" else answer
        if isinstance(answer, dict):
            return types.ElicitResult(action="accept", content=answer)
        return types.ElicitResult(action=answer)


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def _server(adb, *flags, env=None, constants=None):
    """Yields the named pipes that are its stdin and stdout."""
    with TemporaryDirectory() as folder:
        pipes = [f"{folder}/stdin", f"{folder}/stdout"]
        for pipe in pipes:
            os.mkfifo(pipe)
        with started(
            "mcp", *flags, streams=[*pipes, 2], env=(env or {}) | adb.environment, constants=constants
        ):
            yield pipes


@contextmanager
def serving(adb, *flags, person=None, era="auto", **options):
    """The client has to start a program, which here only joins its own stdio to the server's."""
    with _server(adb, *flags, **options) as pipes, start_blocking_portal() as portal:
        relay = StdioServerParameters(command="sh", args=["-c", 'cat <"$1" & cat >"$0"; wait', *pipes])
        with portal.wrap_async_context_manager(
            Client(relay, mode=era, elicitation_callback=person)
        ) as client:
            yield Agent(portal, client)


@contextmanager
def on_the_wire(adb, revision="2025-11-25", **capabilities):
    """Yields `send` and `receive`, for messages that the SDK's client would not send."""
    with _server(adb) as pipes, Path(pipes[0]).open("w") as stdin, Path(pipes[1]).open() as stdout:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0"} | message), file=stdin, flush=True)

        def receive():
            return json.loads(stdout.readline())

        hello = {"protocolVersion": revision, "capabilities": capabilities}
        send(id=1, method="initialize", params=hello | {"clientInfo": {"name": "a", "version": "1"}})
        assert receive()["result"]["protocolVersion"] == revision
        send(method="notifications/initialized")
        yield send, receive


def endings():
    """How each run ended, the oldest first."""
    runs = [path for path in Path(os.environ["TAPLOOP_RUNS_DIR"]).iterdir() if path.is_dir()]
    runs.sort(key=lambda run: run.stat().st_mtime_ns)
    return [event for run in runs for _, event in read_ledger(run) if isinstance(event, Ended)]
