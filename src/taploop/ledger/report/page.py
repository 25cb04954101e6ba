"""Fills in the page."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from taploop.ledger.diagnosis import suspect_part
from taploop.ledger.events import Chose, Event
from taploop.ledger.report.pictures import Gallery
from taploop.ledger.report.totals import total
from taploop.ledger.story import tell

MOST_LISTED = 10_000
"""Candidates listed in all. Past it, a long run's steps show only their likeliest."""


def render(events: Sequence[tuple[float, Event]], run_dir: Path) -> str:
    parts = tell(events)
    # A flow that went on past a failed part had made it optional, or made it good.
    culprit = parts[-1] if parts[-1].failed else None
    options = sum(len(event.options) for _, event in events if isinstance(event, Chose))
    return (
        _environment()
        .get_template("report.html")
        .render(
            parts=parts,
            culprit=culprit,
            suspicion=culprit and suspect_part(culprit),
            totals=total(parts, max(at for at, _ in events)),
            gallery=Gallery(parts, run_dir),
            in_full=options <= MOST_LISTED,
            run_name=run_dir.resolve().name,
        )
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("taploop.ledger.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda value: type(value).__name__,
        "seconds": _seconds,
        "dollars": _dollars,
        "percent": _percent,
        "number": "{:,}".format,
        "moment": _moment,
        "ranked": _ranked,
        "pretty": _pretty,
    }
    return environment


def _seconds(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 119.95 else "{} min {} s".format(*divmod(round(seconds), 60))


def _dollars(dollars: float) -> str:
    if 0 < dollars < 0.00005:
        return "<$0.0001"
    return f"${dollars:,.2f}" if dollars >= 1 else f"${dollars:.4f}" if dollars else "$0"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _moment(iso: str) -> str:
    with suppress(ValueError):
        return datetime.fromisoformat(iso).strftime("%Y-%m-%d %H:%M:%S %Z").strip()
    return iso


def _ranked(chose: Chose) -> list[tuple[str, float | None, bool]]:
    """Each option's label and probability, and whether it was picked: that one first, then the likeliest."""
    picked = chose.choice if chose.verdict == "act" else chose.verdict.upper()
    options = [(label, probability, id == picked) for id, label, probability in chose.options]
    return sorted(options, key=lambda option: (not option[2], -(option[1] or 0)))


def _pretty(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
