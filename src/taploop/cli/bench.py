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


@app.command()
@with_settings("headed", "browser", "models", "budget", "runs", but=("agent",))
def miniwob(
    settings: Settings,
    tasks: Annotated[
        list[str] | None,
        typer.Option(
            "--task",
            "--tasks",
            help="A name, or a pattern such as 'click-*'. [default: 91 tasks; repeatable]",
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="Episodes of each task.")] = 3,
    agents: Agents = None,
    planner: Annotated[
        bool | None,
        typer.Option(
            help="With no planner, each instruction goes to `do`. Default: use one if it is set up."
        ),
    ] = None,
    browsers: Annotated[int, typer.Option(min=1, max=256, help="How many play at once.")] = 1,
    out: Out = None,
    max_total_dollars: MaxTotalDollars = TOTAL_DOLLARS,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Score agents on MiniWoB++'s web tasks. No phone, and no key needed."""
    from taploop.bench.miniwob import MiniWob, find_tasks
    from taploop.cli.suites import conduct

    if planner is None:
        needed = {*(agents or [settings.agent])} & {"stepwise", "seeact-v", "all"}
        planner = bool(needed or settings.openrouter_key or settings.planner_url or settings.planner_key)
    conduct(
        MiniWob(find_tasks(tasks or ()), seeds, planner, settings.headed, settings.browser),
        settings,
        devices=[f"browser-{number + 1}" for number in range(browsers)],
        agents=agents, out=out, max_total_dollars=max_total_dollars, ray=ray, as_json=as_json,
    )  # fmt: skip


@app.command()
@with_settings("models", "runs", but=("agent",))
def androidworld(
    settings: Settings,
    devices: Annotated[
        list[str] | None,
        typer.Option(
            "--device",
            "-d",
            help="A running emulator, with its gRPC port if need be: emulator-5556:8556. "
            "[default: emulator-5554; repeatable]",
        ),
    ] = None,
    tasks: Annotated[
        list[str] | None, typer.Option("--task", help="A task's name. [default: all 116; repeatable]")
    ] = None,
    instances: Annotated[int, typer.Option(min=1, max=100, help="Episodes of each task.")] = 1,
    seed: Annotated[int, typer.Option(help="AndroidWorld's task seed.")] = 30,
    agents: Agents = None,
    adb: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="The adb to use.")] = None,
    max_seconds: Annotated[
        float | None, typer.Option(help="Wall time for one episode. [TAPLOOP_MAX_SECONDS; default: 3600]")
    ] = None,
    max_dollars: Annotated[
        float | None, typer.Option(help="Model cost of one episode. [TAPLOOP_MAX_DOLLARS; default: 5]")
    ] = None,
    out: Out = None,
    max_total_dollars: MaxTotalDollars = TOTAL_DOLLARS,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Score agents on your own AndroidWorld install. `--agent all` gives the paper's Table 1, with ours."""
    from taploop.bench.androidworld import AndroidWorld, episode_settings, ports_of
    from taploop.cli.suites import conduct

    for device in (devices := devices or ["emulator-5554"]):
        ports_of(device)  # Refuse a wrong name before any emulator is touched.
    limits = episode_settings(max_seconds=max_seconds, max_dollars=max_dollars)
    conduct(
        AndroidWorld(tuple(tasks or ()), instances, seed, str(adb.absolute()) if adb else None),
        settings.changed(max_seconds=limits.max_seconds, max_dollars=limits.max_dollars),
        devices=devices,
        agents=agents, out=out, max_total_dollars=max_total_dollars, ray=ray, as_json=as_json,
    )  # fmt: skip
