"""`taploop test`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import typer
from rich.text import Text

from taploop.cli.driving import ask_person, can_ask
from taploop.cli.progress import count, name_endpoints
from taploop.cli.terminal import complain, console, plain, print_json, say
from taploop.errors import Cancelled, InputError, TaploopError
from taploop.flows import Flow, LazyModels, Listener, Outcome, Suite, load_flows
from taploop.flows.junit import write_junit
from taploop.flows.outcome import StepOutcome
from taploop.flows.variables import NAME
from taploop.settings import Settings
from taploop.wiring import Models

_MARKS = {"failed": ("✗", "red"), "skipped": ("-", "dim"), "healed": ("✓", "yellow")}


def run_flows(
    settings: Settings,
    paths: Sequence[Path],
    devices: Sequence[str],
    assignments: Sequence[str],
    *,
    frozen: bool,
    on_each: bool,
    junit: Path | None,
    as_json: bool,
) -> NoReturn:
    alone, status = len(devices) < 2, 0

    def on_step(flow: Flow, done: StepOutcome) -> None:
        mark, style = _MARKS.get(done.how, ("✓", "green"))
        note = "" if done.how == "failed" else f"({done.how}) {done.note}".strip()
        say(
            plain(f"  {mark}", style),
            plain(done.step if alone else f"{flow.name}: {done.step}"),
            plain(note, "dim"),
        )

    def on_flow(outcome: Outcome) -> None:
        console(stderr=as_json).print(*_lines(outcome), sep="\n")

    listener = Listener(on_flow, on_step, ask_person if alone and can_ask() else None)
    with closing(Models(replace(settings, agent="taploop"))) as models:
        try:
            flows = load_flows(paths, variables := _variables(assignments), settings.secret)
            for name in variables.keys() - {name for flow in flows for name in flow.referred_to}:
                say(plain(f"No flow uses ${{{name}}}, so --var {name} changes nothing.", "yellow"))
            suite = Suite(flows, LazyModels(models, name_endpoints), frozen=frozen, listener=listener)
            if junit:
                write_junit([], junit)  # A bad path shows now, and no older result outlives a crash.
            try:
                suite.run(devices or [settings.device], on_each=on_each)
            except KeyboardInterrupt:
                status = Cancelled.exit_status
        except TaploopError as error:
            if as_json:
                print_json({"status": "error", "ok": False, "reason": str(error), "flows": []})
            raise
    for problem in suite.problems:
        if all(outcome.reason != str(problem) for outcome in suite.outcomes):
            complain(str(problem))
        status = max(status, problem.exit_status)
    status = max([status, *(outcome.exit_status for outcome in suite.outcomes)])
    if junit:
        write_junit(suite.outcomes, junit)
    _conclude(suite.outcomes, status, as_json)


def _variables(assignments: Sequence[str]) -> dict[str, str]:
    parts = [assignment.partition("=") for assignment in assignments]
    if not all(NAME.fullmatch(name) and equals for name, equals, _ in parts):
        raise InputError("Write a variable as --var NAME=VALUE, with letters, digits and `_` in its name.")
    return {name: value for name, _, value in parts}


def _lines(outcome: Outcome) -> list[Text]:
    figures = [outcome.device, f"{outcome.seconds:.1f} s", count(outcome.model_calls, "model call")]
    status = plain(f"{outcome.status}: ", "bold green" if outcome.ok else "bold red")
    lines = [status + plain(f"{outcome.flow.path} ") + plain(f"({', '.join(figures)})", "dim")]
    details = (
        outcome.reason,
        outcome.report and f"report: {outcome.report}",
        outcome.rewritten and f"wrote {outcome.flow.replay_path}",
    )
    return lines + [plain(f"  {detail}") for detail in details if detail]


def _conclude(outcomes: Sequence[Outcome], status: int, as_json: bool) -> NoReturn:
    if as_json:
        word = {0: "passed", 1: "failed"}.get(status, "error")
        print_json({"status": word, "ok": not status, "flows": [outcome.plain() for outcome in outcomes]})
    else:
        tally = Counter(outcome.status for outcome in outcomes)
        totals = [f"{number} {word}" for word, number in tally.items()]
        console().print(
            plain(", ".join(totals + ["interrupted"] * (status == Cancelled.exit_status)), "bold")
        )
    raise typer.Exit(status)
