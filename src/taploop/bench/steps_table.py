"""A steps report, for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from taploop.bench.steps import StepsReport

SHOWN_MISSES = 40


def show(report: StepsReport, console: Console) -> None:
    console.print(_plain(f"{report.file}: {report.steps} steps, chosen by {report.chooser}"))
    if report.misses:
        console.print(_misses(report))
    console.print(_rates(report))
    console.print(_sizes(report))
    if report.dollars:
        console.print(f"The chooser cost ${report.dollars:.4f}.")


def _rates(report: StepsReport) -> Table:
    table = _table("", "Share", "Steps")
    for name, rate in (
        ("Coverage: a right candidate existed", report.coverage),
        ("  for taps", report.tap_coverage),
        ("Selection: it was picked", report.selection),
        ("Handoff: DONE or BLOCKED when due", report.handoff),
        ("  DONE", report.done_when_due),
        ("  BLOCKED", report.blocked_when_due),
        ("  DONE too early", report.done_too_early),
        ("Top candidate right", report.top1),
        ("  for taps", report.tap_top1),
        ("Acts", report.acting),
        ("Right when it acts", report.right_when_acting),
        ("Right in all", report.right),
    ):
        table.add_row(name, "-" if rate.share is None else f"{rate.share:.1%}", f"{rate.count}/{rate.of}")
    return table


def _sizes(report: StepsReport) -> Table:
    table = _table("", "Median", "95th percentile")
    for name, spread in (
        ("Tap candidates a screen", report.tap_candidates),
        ("Screen text, characters", report.screen_characters),
        ("Jev request, characters", report.request_characters),
        ("XML to candidates, ms", report.see_ms),
        ("Decision, ms", report.decision_ms),
    ):
        table.add_row(name, f"{spread.p50:,g}", f"{spread.p95:,g}")
    return table


def _misses(report: StepsReport) -> Table:
    table = Table("Line", "Miss", "Goal", "Wanted", "Got", box=box.SIMPLE_HEAD)
    for miss in report.misses[:SHOWN_MISSES]:
        table.add_row(*map(_plain, (str(miss.line), miss.diagnosis, miss.goal, miss.wanted, miss.got)))
    if len(report.misses) > SHOWN_MISSES:
        table.caption = f"The first {SHOWN_MISSES} of {len(report.misses)} misses; --json lists them all."
    return table


def _table(*headings: str) -> Table:
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for column in table.columns[1:]:
        column.justify = "right"
    return table


def _plain(text: str) -> Text:
    """Words from a file or a screen are neither markup nor terminal codes."""
    return Text("".join(character if character.isprintable() else " " for character in text))
