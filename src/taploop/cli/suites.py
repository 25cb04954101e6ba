"""A benchmark in the terminal: what it is about to do, its progress, and its table."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import get_args

from rich import progress

from taploop.bench.records import Record
from taploop.bench.results import Results
from taploop.bench.runner import Experiment, run_suite
from taploop.bench.suite import Suite
from taploop.bench.table import Table, as_data, for_terminal, tabulate, write_files
from taploop.cli.progress import count, name_endpoints
from taploop.cli.terminal import console, plain, print_json, say
from taploop.settings import AgentName, Settings
from taploop.wiring import METHODS, Models


def conduct(
    suite: Suite,
    settings: Settings,
    *,
    devices: Sequence[str],
    agents: Sequence[str] | None,
    out: Path | None,
    max_total_dollars: float,
    ray: str | None,
    as_json: bool,
) -> None:
    """Run or resume `suite`, and show its table even if it stops early."""
    names = get_args(AgentName) if "all" in (agents or ()) else dict.fromkeys(agents or [settings.agent])
    chosen = [settings.changed(agent=name).agent for name in names]
    experiment = Experiment(suite, chosen, devices, settings, max_total_dollars, out, ray)
    _announce(experiment)
    with Results.open(experiment.folder, experiment.setup) as results:
        try:
            _play(experiment, results)
        finally:
            _show(tabulate(suite.about, experiment.jobs, results.records), experiment.folder, as_json)


def score_steps(settings: Settings, file: Path, as_json: bool) -> None:
    from taploop.bench import steps, steps_table

    with closing(Models(settings)) as models, _bar() as bar:
        chooser = models.team(planned=False).chooser
        name_endpoints({"chooser": chooser.endpoint})
        row = bar.add_task("steps", total=None)
        report = steps.score(
            file,
            METHODS[settings.agent].see,
            chooser,
            lambda done, of: bar.update(row, completed=done, total=of),
        )
    if as_json:
        print_json(asdict(report))
    else:
        steps_table.show(report, console())


def _announce(e: Experiment) -> None:
    about = e.suite.about
    teams = {agent: Models(e.settings.changed(agent=agent)).team(about.planned) for agent in e.agents}
    sizes = count(len(e.jobs) // len(e.agents), "episode"), count(len(e.devices), "device")
    say(plain(f"{about.title}: {sizes[0]} for each agent, on {sizes[1]}", "bold"))
    for agent, team in teams.items():
        for role, model in team.in_use.items():
            say(plain(f"{agent}'s {role}: {model.endpoint}", "dim"))
    if not about.planned:
        say(plain("No planner: each instruction goes to `do` as one step."))
    say(plain(f"Risky actions are allowed: the benchmark runs on {about.throwaway}."))
    say(plain(f"It stops at ${e.max_total_dollars:g} in all (--max-total-dollars). Results: {e.folder}"))


def _play(experiment: Experiment, results: Results) -> None:
    jobs = set(experiment.jobs)
    if earlier := len(jobs & results.scored.keys()):
        say(plain(f"Resuming: {earlier} of {len(jobs)} are done. To start afresh, use another --out."))
    with _bar() as bar:
        row = bar.add_task("starting", total=len(jobs), completed=earlier)

        def show(record: Record) -> None:
            scored = [results.scored[job] for job in jobs & results.scored.keys()]
            won = sum(each.success for each in scored)
            bar.update(row, completed=len(scored), description=f"{won} won, ${results.dollars:.2f}")
            if record.mishap or not bar.console.is_terminal:
                bar.console.print(plain(f"{len(scored)}/{len(jobs)} {_line(record)}", "dim"))

        def dropped(device: str, why: str) -> None:
            bar.console.print(plain(f"Going on without {device}: {why}", "yellow"))

        run_suite(experiment, results, show, dropped)


def _show(table: Table, folder: Path, as_json: bool) -> None:
    if table.records:
        write_files(table, folder)
    if as_json:
        print_json(as_data(table, folder))
    elif table.records:
        out, grid = console(), for_terminal(table)
        out.width = max(out.width, 24 + 12 * len(table.columns))  # A figure is never cut short.
        out.print(grid, *map(plain, table.notes), sep="\n")
        out.print(plain(f"table: {folder / 'table.html'}, and table.md and table.json beside it", "dim"))


def _line(record: Record) -> str:
    job = record.attempt.job
    what = f"{job.agent}, {job.episode.task}, seed {job.episode.seed}"
    if record.mishap:
        return f"{what}: not scored on {record.attempt.device} ({record.mishap})"
    return f"{what}: {'won' if record.success else f'failed ({record.cause})'} in {record.seconds:.1f} s"


def _bar() -> progress.Progress:
    stderr = console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    return progress.Progress(
        *columns, "{task.description}", console=stderr, transient=True, disable=not stderr.is_terminal
    )
