"""`taploop look`."""

from contextlib import closing
from pathlib import Path

from taploop.cli.progress import name_endpoints
from taploop.cli.terminal import console, plain, print_json
from taploop.looking import look_at_file
from taploop.phone import Phone
from taploop.plain_data import view_data
from taploop.screen.view import View
from taploop.settings import Settings
from taploop.wiring import Models


def show(settings: Settings, file: Path | None, goal: str | None, as_json: bool) -> None:
    with closing(Models(settings)) as models:
        if goal is not None:
            models.warm(team := models.team(planned=False))
            name_endpoints({"chooser": team.chooser.endpoint})
        if file:
            view = look_at_file(file, goal, models)
        else:
            with Phone(models) as phone:
                view = phone.look(goal)
    if as_json:
        print_json(view_data(view))
    else:
        _print(view)


def _print(view: View) -> None:
    out = console()
    out.print(plain(view.text), end="\n\n")
    lines = []
    for c in sorted(view.candidates, key=lambda c: -(c.probability or 0)):
        odds = "" if c.probability is None else f"{c.probability:4.0%} "
        at = f" at {c.point[0]},{c.point[1]}" if c.point else ""
        label = plain(c.label, "bold" if c == view.choice else "")
        lines.append(plain(f"{c.id:>6} {odds}", "cyan") + label + plain(at, "dim"))
    out.print(*lines, sep="\n")
    if view.verdict:
        out.print(
            plain(f"\n{view.verdict}:", "bold"), plain(view.choice.label if view.choice else view.reason)
        )
