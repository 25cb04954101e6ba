"""The commands and their flags. Each imports its own parts, so that `--help` stays quick."""

import inspect
import json
from collections.abc import Callable
from dataclasses import Field, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from taploop.settings import LISTS, VARIABLES, Settings, flag

app = Typer(
    help="Do tasks on a phone or a web page from a sentence. Start with `taploop demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
bench = Typer(help="Measure agents and choosers.", no_args_is_help=True)
app.add_typer(bench, name="bench")

EVERYTHING = ("device", "models", "safety", "budget", "runs")
TOTAL_DOLLARS = 20.0
Command = Callable[..., None]
Many = list[str] | None
AsJson = Annotated[bool, Option("--json", help="Print one JSON object on stdout.")]
Agents = Annotated[
    Many,
    Option("--agent", help="taploop, jev-mobile, stepwise, seeact-v or all. [default: taploop; repeatable]"),
]
Out = Annotated[
    Path | None,
    Option("--out", "-o", help="The results folder, resumed if it exists. Default: one for each setup."),
]
MaxTotalDollars = Annotated[float, Option(help="Model cost of the whole suite, resumptions included.")]
Ray = Annotated[str | None, Option(metavar="ADDRESS", help="Run the workers on this Ray cluster.")]


def command(*wanted: str, but: tuple[str, ...] = (), group: Typer = app) -> Callable[[Command], Command]:
    """Add a command, with a flag for each setting named or of a topic named. It gets them as `settings`."""
    chosen = [s for s in fields(Settings) if {s.name, s.metadata["topic"]} & {*wanted} and s.name not in but]

    def decorate(function: Command) -> Command:
        @wraps(function)
        def with_flags(**values: Any) -> None:
            given = {setting.name: values.pop(setting.name) for setting in chosen}
            function(Settings.load(**given), **values)

        _, *own = inspect.signature(function).parameters.values()
        parameters = [*own, *map(_parameter, chosen)]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return group.command()(with_flags)

    return decorate


def _parameter(setting: Field[Any]) -> inspect.Parameter:
    name, default = setting.name, setting.default and f"default: {setting.default}"
    notes = "; ".join(filter(None, (VARIABLES.get(name), default, "repeatable" * (name in LISTS))))
    flags = [flag(name), "-d"] if name == "device" else [flag(name)]
    kind: Any = list[str] if name in LISTS else setting.type
    option = Option(*flags, help=f"{setting.metadata['help']} [{notes}]", show_default=False)
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


@command("runs")
def demo(settings: Settings, as_json: AsJson = False) -> None:
    """Watch it work: no phone, no key."""
    from taploop.cli import running

    running.demo(settings, as_json)


@command(*EVERYTHING)
def run(
    settings: Settings,
    task: Annotated[str, Argument(help="What you want done, in a sentence.")],
    as_json: AsJson = False,
) -> None:
    """Do a task. The planner sets the goals."""
    from taploop.cli import running

    running.drive(settings, lambda phone: phone.run(task), planned=True, as_json=as_json)


@command(*EVERYTHING)
def do(
    settings: Settings,
    steps: Annotated[list[str], Argument(metavar="STEP...", help="Such as 'Turn on dark theme'.")],
    as_json: AsJson = False,
) -> None:
    """Carry out your own steps. No planner, and no key needed."""
    from taploop.cli import running

    running.drive(settings, lambda phone: phone.do(*steps), planned=False, as_json=as_json)


@command("device", "models", "secret")
def look(
    settings: Settings,
    file: Annotated[
        Path | None, Argument(help="An XML dump or page source. Default: the device's screen.")
    ] = None,
    goal: Annotated[str | None, Option(help="Also show what the chooser would pick for this step.")] = None,
    screenshot: Annotated[Path | None, Option(metavar="FILE", help="A picture of the dump's screen.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what the chooser sees and would pick. Touches nothing."""
    from taploop.cli import running

    running.look(settings, file, goal, screenshot, as_json)


@command(*EVERYTHING, but=("device", "agent"))
def test(
    settings: Settings,
    flows: Annotated[list[Path], Argument(metavar="FLOW...", help="YAML files, or folders of them.")],
    devices: Annotated[Many, Option("--device", "-d", help="As for `do`. Several share the flows.")] = None,
    on_each: Annotated[bool, Option("--on-each", help="Run every flow on every device.")] = False,
    var: Annotated[Many, Option(metavar="NAME=VALUE", help="Set a variable. [repeatable]")] = None,
    frozen: Annotated[bool, Option("--frozen", help="Only replay: ask no model, write no replay.")] = False,
    tag: Annotated[Many, Option(help="Run only the flows with one of these tags. [repeatable]")] = None,
    skip_tag: Annotated[Many, Option(help="Leave out the flows with this tag. [repeatable]")] = None,
    retries: Annotated[int, Option(min=0, max=10, help="Run a flow that fails again, so many times.")] = 0,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML there.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run plain-English UI tests. One that has passed replays with no model."""
    from taploop.cli.head_start import browser_thread

    with browser_thread(settings, flows) as thread:
        from taploop.cli.testing import run_flows

        which = flows, devices or (), var or (), (tag or (), skip_tag or ())
        run_flows(settings, *which, frozen, retries, on_each, junit, as_json, thread)


@app.command()
def schema() -> None:
    """Print the JSON Schema of a flow file, for completion in editors."""
    from taploop.flows.kinds import json_schema

    print(json.dumps(json_schema(), indent=2))


@command("runs")
def report(
    settings: Settings,
    folder: Annotated[Path | None, Argument(help="A run's or a suite's. Default: the newest run.")] = None,
    out: Annotated[Path | None, Option("--out", "-o", help="Where to write. Default: that folder.")] = None,
) -> None:
    """Write a run as one HTML file, or rebuild a suite's table."""
    from taploop.ledger.folders import default_runs_dir, find_run
    from taploop.ledger.report import write_report

    folder = find_run(settings.runs_dir or default_runs_dir(), folder)
    if (folder / "results.jsonl").is_file():
        from taploop.bench.table import Table
        from taploop.cli.suites import print_table

        print_table(Table.stored(folder), folder.absolute(), out or folder)
    else:
        print(write_report(folder, out))


@command("device", "models", "runs", "max_seconds")
def doctor(settings: Settings) -> None:
    """Check adb, Appium, devices, keys and models, and say how to fix each. Asks each model a question."""
    from taploop.cli import doctor

    doctor.examine(settings)


@command(*EVERYTHING)
def mcp(settings: Settings) -> None:
    """Serve a phone to a coding agent: an MCP server on stdio."""
    from taploop.cli import running

    running.mcp(settings)


@command("models", group=bench)
def steps(
    settings: Settings,
    file: Annotated[Path, Argument(help="Labelled steps on recorded screens, as JSON Lines.")],
    as_json: AsJson = False,
) -> None:
    """Score a chooser on recorded screens. No device is needed."""
    from taploop.cli.suites import score_steps

    score_steps(settings, file, as_json)


@command("headed", "browser", "models", "budget", "runs", but=("agent",), group=bench)
def miniwob(
    settings: Settings,
    tasks: Annotated[
        Many, Option("--task", help="A name, or a pattern such as 'click-*'. [default: 91 tasks; repeatable]")
    ] = None,
    seeds: Annotated[int, Option(min=1, max=1000, help="Episodes of each task.")] = 3,
    agents: Agents = None,
    planner: Annotated[
        bool | None,
        Option(help="With no planner, each instruction goes to `do`. Default: use one if it is set up."),
    ] = None,
    browsers: Annotated[int, Option(min=1, max=256, help="How many play at once.")] = 1,
    out: Out = None,
    max_total_dollars: MaxTotalDollars = TOTAL_DOLLARS,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Score agents on MiniWoB++'s web tasks. No phone, and no key needed."""
    from taploop.bench.miniwob import MiniWob, find_tasks
    from taploop.bench.suite import Experiment
    from taploop.cli.suites import agents_named, run_suite

    names, devices = agents_named(agents, settings), [f"browser-{n + 1}" for n in range(browsers)]
    if planner is None:
        needed = {*names} & {"stepwise", "seeact-v"}
        planner = bool(needed or settings.has_planner)
    suite = MiniWob(find_tasks(tasks or ()), seeds, planner, settings.headed, settings.browser)
    run_suite(Experiment(suite, names, devices, settings, max_total_dollars, out, ray), "pages", as_json)


@command("models", "runs", but=("agent",), group=bench)
def androidworld(
    settings: Settings,
    devices: Annotated[
        Many,
        Option("--device", "-d", help="As emulator-5556[:GRPC_PORT]. [default: emulator-5554; repeatable]"),
    ] = None,
    tasks: Annotated[Many, Option("--task", help="A task's name. [default: all 116; repeatable]")] = None,
    instances: Annotated[int, Option(min=1, max=100, help="Episodes of each task.")] = 1,
    seed: Annotated[int, Option(help="AndroidWorld's task seed.")] = 30,
    agents: Agents = None,
    adb: Annotated[Path | None, Option(exists=True, dir_okay=False, help="The adb to use.")] = None,
    max_seconds: Annotated[
        float | None, Option(help="Wall time for one episode. [TAPLOOP_MAX_SECONDS; default: 3600]")
    ] = None,
    max_dollars: Annotated[
        float | None, Option(help="Model cost of one episode. [TAPLOOP_MAX_DOLLARS; default: 5]")
    ] = None,
    out: Out = None,
    max_total_dollars: MaxTotalDollars = TOTAL_DOLLARS,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Score agents on your own AndroidWorld install. `--agent all` gives the paper's Table 1, with ours."""
    from taploop.bench.androidworld import AndroidWorld, ports_of
    from taploop.bench.androidworld_episode import episode_settings
    from taploop.bench.suite import Experiment
    from taploop.cli.suites import agents_named, run_suite

    for device in (devices := devices or ["emulator-5554"]):
        ports_of(device)  # Refuse a wrong name before any emulator is touched.
    limits = episode_settings(max_seconds=max_seconds, max_dollars=max_dollars)
    settings = settings.changed(max_seconds=limits.max_seconds, max_dollars=limits.max_dollars)
    names = agents_named(agents, settings)
    suite = AndroidWorld(tuple(tasks or ()), instances, seed, str(adb.absolute()) if adb else None)
    run_suite(Experiment(suite, names, devices, settings, max_total_dollars, out, ray), "emulator", as_json)
