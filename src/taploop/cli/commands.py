"""The commands. Each imports its own parts, so that `--help` stays quick."""

from pathlib import Path
from typing import Annotated

import typer

from taploop.cli import bench
from taploop.cli.options import AsJson, with_settings
from taploop.settings import Settings

app = typer.Typer(
    help="Do tasks on an Android phone or a web page from a sentence. Start with `taploop demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.add_typer(bench.app, name="bench")
EVERYTHING = ("device", "models", "safety", "budget", "runs")


@app.command()
@with_settings("runs", "chooser_model")
def demo(settings: Settings, as_json: AsJson = False) -> None:
    """Watch it work: no phone, no key."""
    from taploop.cli import demo

    demo.show(settings, as_json)


@app.command()
@with_settings(*EVERYTHING)
def run(
    settings: Settings,
    task: Annotated[str, typer.Argument(help="What you want done, in a sentence.")],
    as_json: AsJson = False,
) -> None:
    """Do a task. The planner sets the goals."""
    from taploop.cli.driving import drive

    drive(settings, lambda phone: phone.run(task), planned=True, as_json=as_json)


@app.command()
@with_settings(*EVERYTHING)
def do(
    settings: Settings,
    steps: Annotated[list[str], typer.Argument(metavar="STEP...", help="Such as 'Turn on dark theme'.")],
    as_json: AsJson = False,
) -> None:
    """Carry out your own steps. No planner, and no key needed."""
    from taploop.cli.driving import drive

    drive(settings, lambda phone: phone.do(*steps), planned=False, as_json=as_json)


@app.command()
@with_settings("device", "models", "secret")
def look(
    settings: Settings,
    file: Annotated[
        Path | None, typer.Argument(help="A uiautomator dump. Default: the device's screen.")
    ] = None,
    goal: Annotated[
        str | None, typer.Option(help="Also show what the chooser would pick for this step.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what the chooser sees and would pick. Touches nothing."""
    from taploop.cli import look

    look.show(settings, file, goal, as_json)


@app.command()
@with_settings(*EVERYTHING, but=("device", "agent"))
def test(
    settings: Settings,
    flows: Annotated[list[Path], typer.Argument(metavar="FLOW...", help="YAML files, or folders of them.")],
    devices: Annotated[
        list[str] | None,
        typer.Option("--device", "-d", help="An adb serial, a URL or `practice`. Several share the flows."),
    ] = None,
    on_each: Annotated[bool, typer.Option("--on-each", help="Run every flow on every device.")] = False,
    variables: Annotated[
        list[str] | None, typer.Option("--var", metavar="NAME=VALUE", help="Set a variable. [repeatable]")
    ] = None,
    frozen: Annotated[
        bool, typer.Option("--frozen", help="Only replay: ask no model and write no replay file.")
    ] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML there.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run plain-English UI tests. One that has passed replays with no model."""
    from taploop.cli.testing import run_flows

    run_flows(
        settings, flows, devices or (), variables or (),
        frozen=frozen, on_each=on_each, junit=junit, as_json=as_json,
    )  # fmt: skip


@app.command()
@with_settings("runs")
def report(
    settings: Settings,
    run: Annotated[Path | None, typer.Argument(help="A run folder. Default: the newest.")] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Default: report.html in that folder.")
    ] = None,
) -> None:
    """Write a run as one HTML file."""
    from taploop.ledger.folders import default_runs_dir, find_run
    from taploop.ledger.report import write_report

    typer.echo(write_report(find_run(settings.runs_dir or default_runs_dir(), run), out))


@app.command()
@with_settings("device", "models", "runs")
def doctor(settings: Settings) -> None:
    """Check adb, devices, keys and models, and say how to fix each."""
    from taploop.cli import doctor

    doctor.examine(settings)


@app.command()
@with_settings(*EVERYTHING)
def mcp(settings: Settings) -> None:
    """Serve a phone to a coding agent: an MCP server on stdio."""
    from taploop.cli import mcp

    mcp.start(settings)
