"""`taploop mcp`: a phone as tools for another agent, over stdio."""

import asyncio
from contextlib import closing

from taploop.core.background import in_background
from taploop.mcp.calls import Line
from taploop.mcp.desk import Desk
from taploop.mcp.server import listen


def serve(desk: Desk) -> None:
    """Answer one client until it leaves.

    Devices stay on the calling thread, where Playwright needs them and where Ctrl-C ends a run as it does
    in any other command. The protocol runs beside it, so it is heard while a device is busy.
    """
    line = Line()
    listening = in_background(lambda: asyncio.run(listen(desk, line)))
    listening.add_done_callback(lambda _: line.put(None))
    with closing(desk):
        for call in iter(line.get, None):
            call.perform(desk)
    listening.result()
