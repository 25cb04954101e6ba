"""`taploop test`."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import typer

from taploop.cli.junit import write_junit
from taploop.cli.output import console, count, name_endpoints, plain, print_json, say
from taploop.cli.running import approver
from taploop.errors import Cancelled, InputError, TaploopError
from taploop.flows import Flow, LazyModels, Listener, Outcome, Suite, load_flows
from taploop.flows.outcome import StepOutcome
from taploop.flows.variables import NAME
from taploop.settings import Settings
from taploop.wiring import Models

_MARKS = {"failed": ("✗", "red"), "skipped": ("-", "dim"), "healed": ("✓", "yellow")}


def run_flows(
    settings: Settings, paths: Sequence[Path], devices: Sequence[str], assignments: Sequence[str],
    tags: tuple[Sequence[str], Sequence[str]], frozen: bool, retries: int, on_each: bool, junit: Path | None,
    as_json: bool, thread: Executor,
) -> NoReturn:  # fmt: skip
    alone, status = len(devices) < 2, 0

    def on_step(flow: Flow, done: StepOutcome) -> None:
        mark, style = _MARKS.get(done.how, ("✓", "green"))
        note = "" if done.how == "failed" else f"({done.how}) {done.note}".strip()
        step = f"{flow.name}: " * (not alone) + f"{done.number}. {done.step}"
        say(f"  {mark}", style, plain(step), plain(note, "dim"))

    def on_flow(outcome: Outcome) -> None:
        out, calls = console(stderr=as_json), count(outcome.model_calls, "model call")
        colour = "yellow" if outcome.word == "flaky" else "green" if outcome.ok else "red"
        result = plain(f"{outcome.word}: {outcome.flow.path}", f"bold {colour}")
        out.print(result, plain(f"({outcome.device}, {outcome.seconds:.1f} s, {calls})", "dim"))
        wrote = outcome.rewritten and f"wrote {outcome.flow.replay_path}"
        tries = [(t.reason, t.report and f"report: {t.report}") for t in (*outcome.failed_tries, outcome)]
        for detail in filter(None, (*sum(tries, ()), wrote)):
            out.print(plain(f"  {detail}"))

    listener = Listener(on_flow, on_step, approver() if alone else None)
    with closing(Models(replace(settings, agent="taploop"))) as models:
        try:
            flows = load_flows(paths, variables := _variables(assignments), settings.secret)
            for name in variables.keys() - {name for flow in flows for name in flow.referred_to}:
                say(f"No flow uses ${{{name}}}, so --var {name} changes nothing.", "yellow")
            flows, lazy = tagged(flows, *tags), LazyModels(models, name_endpoints)
            suite = Suite(flows, lazy, frozen=frozen, retries=retries, listener=listener)
            try:
                suite.run(devices or [settings.device], on_each=on_each, thread=thread)
            except KeyboardInterrupt:
                status = Cancelled.exit_status
        except TaploopError as error:
            if as_json:
                print_json({"status": "error", "ok": False, "reason": str(error), "flows": []})
            if junit:
                write_junit([], junit, str(error))
            raise
    untold = ["The run was interrupted."] if status else []
    for problem in suite.problems:
        if all(outcome.reason != str(problem) for outcome in suite.outcomes):
            say("error:", "bold red", plain(problem))
            untold.append(str(problem))
        status = max(status, problem.exit_status)
    status = max([status, *(outcome.exit_status for outcome in suite.outcomes)])
    if junit:
        write_junit(suite.outcomes, junit, " ".join(untold))
    if as_json:
        word = {0: "passed", 1: "failed"}.get(status, "error")
        print_json({"status": word, "ok": not status, "flows": [each.plain() for each in suite.outcomes]})
    else:
        totals = [f"{n} {word}" for word, n in Counter(each.word for each in suite.outcomes).items()]
        console().print(", ".join(totals + ["interrupted"] * (status == Cancelled.exit_status)), style="bold")
    raise typer.Exit(status)


def tagged(flows: list[Flow], only: Sequence[str], but: Sequence[str]) -> list[Flow]:
    known = {tag for flow in flows for tag in flow.tags}
    wanted, unwanted = ({tag.casefold() for tag in tags} for tags in (only, but))
    flows = [flow for flow in flows if (flow.tags & wanted or not wanted) and not flow.tags & unwanted]
    if wanted - known or not flows:  # A misspelt tag would leave its flows out unseen.
        cause = f"No flow has the tag {min(wanted - known)}" if wanted - known else "The tags select no flow"
        raise InputError(f"{cause}. Those in use: {', '.join(sorted(known)) or 'none'}.")
    return flows


def _variables(assignments: Sequence[str]) -> dict[str, str]:
    parts = [assignment.partition("=") for assignment in assignments]
    if not all(NAME.fullmatch(name) and equals for name, equals, _ in parts):
        raise InputError("Write a variable as --var NAME=VALUE, with letters, digits and `_` in its name.")
    return {name: value for name, _, value in parts}
