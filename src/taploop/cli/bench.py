"""`taploop bench`. Each command imports its own parts, so that `--help` stays quick."""

from pathlib import Path
from typing import Annotated

import typer

from taploop.cli.options import AsJson, with_settings
from taploop.settings import Settings

app = typer.Typer(help="Measure agents and choosers.", no_args_is_help=True)

# What every suite's command takes. See `taploop.cli.suites.conduct`.
suite_settings = with_settings("models", "budget", "runs", but=("agent",))
Agents = Annotated[
    list[str] | None,
    typer.Option(
        "--agent", help="taploop, jev-mobile, stepwise, seeact-v or all. [default: taploop; repeatable]"
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(
        "--out", "-o", help="The results folder, resumed if it exists. Default: one for each setup."
    ),
]
MaxTotalDollars = Annotated[float, typer.Option(help="Model cost of the whole suite, resumptions included.")]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the workers on this Ray cluster.")]
TOTAL_DOLLARS = 20.0


@app.command()
@with_settings("models")
def steps(
    settings: Settings,
    file: Annotated[Path, typer.Argument(help="Labelled steps on recorded screens, as JSON Lines.")],
    as_json: AsJson = False,
) -> None:
    """Score a chooser on recorded screens. No device is needed."""
    from taploop.cli.suites import score_steps

    score_steps(settings, file, as_json)
