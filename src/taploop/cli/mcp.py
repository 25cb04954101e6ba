"""`taploop mcp`."""

from contextlib import suppress
from importlib.util import find_spec

from taploop.cli.terminal import plain, say
from taploop.errors import InputError
from taploop.settings import Settings


def start(settings: Settings) -> None:
    if not find_spec("mcp"):
        raise InputError("The MCP server needs its extra. In taploop's checkout, run: pip install '.[mcp]'")
    from taploop.mcp import serve
    from taploop.mcp.desk import Desk

    desk = Desk(settings)
    say(plain(f"chooser: {desk.models.team(planned=False).chooser.endpoint}", "dim"))
    with suppress(InputError):  # No planner is set up, which `run` says when it is called.
        for role, model in desk.models.team(planned=True).in_use.items():
            say(plain(f"{role} for run: {model.endpoint}", "dim"))
    serve(desk)
