"""`run`, `do`, `demo`, `look` and `mcp`."""

import sys
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

import typer

from taploop.cli.output import Progress, console, name_endpoints, plain, print_result, print_view, say
from taploop.core.result import Result
from taploop.errors import Cancelled, InputError, TaploopError
from taploop.guard import Objection
from taploop.ledger.report import write_report
from taploop.looking import look_at_file
from taploop.phone import Phone
from taploop.settings import Settings
from taploop.wiring import Models

DEMO_STEPS = (
    "Open the Settings app",
    "Go to the display settings",
    "Turn on dark theme",
    "Open the Clock app",
    "Switch on the gym alarm",
    "Open the Notes app",
    "Write a new note",
    'Type "Café at 9 ☕" as the title',
    "Save the note",
)


def drive(
    settings: Settings, work: Callable[[Phone], Result], *, planned: bool, as_json: bool, device: Any = None
) -> NoReturn:
    models = Models(settings)
    models.warm(models.team(planned))  # The models start while the device does.
    with Phone(models, device, approve=approver(), on_event=Progress()) as phone:
        try:
            result = work(phone)
            status = {"done": 0, "error": 3}.get(result.status, 1)
        except KeyboardInterrupt:
            if phone.last is None:
                raise
            result, status = phone.last, Cancelled.exit_status
        print_result(result, as_json)
        if status == 1 and result.run_dir:
            with suppress(TaploopError):  # The failure itself matters more than its report.
                say(f"report: {write_report(result.run_dir)}", "dim")
        raise typer.Exit(status)


def approver() -> Callable[[Objection], bool] | None:
    """None without a terminal, where a question would be waited on for ever."""

    def ask(objection: Objection) -> bool:
        console(stderr=True).print(plain(f"{objection.what}: allow this ({objection.kind})? [y/N]"), end=" ")
        return sys.stdin.buffer.readline().strip().lower() in (b"y", b"yes")

    return ask if sys.stdin.isatty() and sys.stderr.isatty() else None


def demo(settings: Settings, as_json: bool) -> None:
    from taploop.practice import PracticePhone

    def do_and_verify(phone: Phone) -> Result:
        if (result := phone.do(*DEMO_STEPS)).status == "error":
            return result
        facts = {
            "dark theme is on": practice.settings["dark_theme"] is True,
            "the gym alarm, and no other, is on": [a.label for a in practice.alarms if a.on] == ["Gym"],
            "the note is saved": any(note.title == "Café at 9 ☕" for note in practice.notes),
        }
        say("The simulated phone's final state:", "bold")
        for fact, holds in facts.items():
            say("   ✓" if holds else "   ✗", "green" if holds else "red", plain(fact))
        if result.ok and not all(facts.values()):
            return replace(result, status="unverified", reason="The phone's final state is not as asked.")
        return result

    say("This phone is simulated. The chooser is real, runs on this computer, and is not scripted.", "bold")
    practice = PracticePhone()
    own = Settings(chooser="local", runs_dir=settings.runs_dir)
    drive(own, do_and_verify, planned=False, as_json=as_json, device=practice)


def look(
    settings: Settings, file: Path | None, goal: str | None, screenshot: Path | None, as_json: bool
) -> None:
    if screenshot and not file:
        raise InputError("--screenshot goes with a dump; a device gives its own.")
    with closing(Models(settings)) as models:
        if goal is not None:
            models.warm(team := models.team(planned=False))
            name_endpoints(team.endpoints)
        if file:
            view = look_at_file(file, goal, models, screenshot)
        else:
            with Phone(models) as phone:
                view = phone.look(goal)
    print_view(view, as_json)


def mcp(settings: Settings) -> None:
    if not find_spec("mcp"):
        raise InputError("The MCP server needs its extra. In taploop's checkout, run: pip install '.[mcp]'")
    from taploop.mcp.devices import DevicePool
    from taploop.mcp.server import serve

    pool = DevicePool(settings)
    name_endpoints(pool.models.team(planned=False).endpoints)
    with suppress(InputError):  # No planner is set up, which `run` says when it is called.
        name_endpoints(pool.models.team(planned=True).endpoints, "{} for run")
    serve(pool)
