"""The same cells in each form."""

import json
from collections import defaultdict
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from rich import box
from rich import table as rich_table

from taploop.bench.records import Record
from taploop.bench.table.figures import Column, Table
from taploop.bench.table.plots import plot
from taploop.errors import TaploopError

_CAUSES = ("coverage", "selection", "handoff", "planner", "environment")
_SOURCES = {"measured": "", "paper": " (paper's)", "floor": " (floor)"}


def heading(column: Column) -> str:
    return column.agent + _SOURCES[column.source]


def rows(table: Table) -> list[list[str]]:
    """Each is a label and a cell for each column."""

    def row(label: str, name: str, form: str) -> list[str]:
        values = (getattr(column, name) for column in table.columns)
        return [label, *("-" if value is None else form.format(value) for value in values)]

    measured = [column for column in table.columns if column.source == "measured"]
    blanks = ["-"] * (len(table.columns) - len(measured))
    common = [
        row(f"Time on the {table.common_episodes} solved by all, s", "common_seconds", "{:.2f}"),
        row(f"Cost on the {table.common_episodes} solved by all, $", "common_dollars", "{:.6f}"),
    ]
    causes = dict.fromkeys([*_CAUSES, *(cause for column in measured for cause in column.failures)])
    return [
        row("Success", "success_rate", "{:.1%}"),
        row("95% interval", "interval", "{0[0]:.0%} to {0[1]:.0%}"),
        ["Episodes won", *(f"{column.successes}/{column.episodes}" for column in measured), *blanks],
        row("Time per success, s", "seconds_per_success", "{:.2f}"),
        row("Executor time per success, s", "executor_seconds_per_success", "{:.2f}"),
        row("Model cost per success, $", "dollars_per_success", "{:.6f}"),
        row("Executor cost of all successes, $", "executor_dollars_summed", "{:.6f}"),
        *(common if len(measured) > 1 else []),
        row("Spent on all attempts, $", "dollars_spent", "{:.4f}"),
        *(
            [f"Failed: {cause}", *(str(c.failures.get(cause, 0)) for c in measured), *blanks]
            for cause in causes
        ),
    ]


def for_terminal(table: Table) -> rich_table.Table:
    grid = rich_table.Table(table.title, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for column in table.columns:
        style = "" if column.source == "measured" else "dim"
        grid.add_column(heading(column).replace(" ", "\n"), justify="right", no_wrap=True, style=style)
    for cells in rows(table):
        grid.add_row(*cells)
    return grid


def as_markdown(table: Table) -> str:
    head = [[table.title, *map(heading, table.columns)], ["---", *["---:"] * len(table.columns)]]
    grid = "\n".join(f"| {' | '.join(cells)} |" for cells in head + rows(table))
    return "\n\n".join([grid, *table.notes]) + "\n"


def as_data(table: Table, folder: Path) -> dict[str, Any]:
    def flat(record: Record) -> dict[str, Any]:
        figures, attempt = asdict(record), record.attempt
        del figures["attempt"], figures["mishap"]
        who = {"agent": attempt.job.agent, **asdict(attempt.job.episode), "device": attempt.device}
        return who | {"success": record.success} | figures | {"folder": str(attempt.folder(folder))}

    return {"format": 1} | asdict(table) | {"records": [flat(record) for record in table.records]}


def as_page(table: Table) -> str:
    by_task: defaultdict[str, defaultdict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in table.records:
        by_task[record.attempt.job.episode.task][record.attempt.job.agent].append(record)
    source = (files(__package__) / "page.html").read_text("utf-8")
    options: dict[str, Any] = {
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    return jinja2.Template(source, autoescape=True, **options).render(  # type: ignore[no-any-return]
        table=table,
        heading=heading,
        rows=rows(table),
        by_task=by_task,
        plots=[
            plot(table.columns, "time", "Seconds per success", lambda column: column.seconds_per_success),
            plot(table.columns, "cost", "Dollars per success", lambda column: column.dollars_per_success),
        ],
    )


def write_files(table: Table, folder: Path) -> None:
    data = json.dumps(as_data(table, folder), indent=1)
    for suffix, text in ("md", as_markdown(table)), ("json", data), ("html", as_page(table)):
        try:
            (folder / f"table.{suffix}").write_text(text, "utf-8", "backslashreplace")
        except OSError as error:
            raise TaploopError(f"Cannot write the table in {folder} ({error.strerror}).") from None
