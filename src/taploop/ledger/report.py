"""A run as one HTML file that needs no script and no network."""

import json
import unicodedata
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from taploop.core.usage import Usage
from taploop.errors import InputError
from taploop.ledger.diagnosis import failed_goal, suspect_run
from taploop.ledger.events import Chose, Event, Observed
from taploop.ledger.store import read_ledger
from taploop.ledger.timeline import RunLog, runs_in
from taploop.outputs import Output
from taploop.screen.tree import Rect

if TYPE_CHECKING:
    from jinja2 import Environment

MOST_LISTED = 10_000
"""Candidates listed in all. Past it, a long run's steps show only their likeliest."""
MOST_SCREENSHOTS = 120
"""The last ones of a run, where its failure is. Earlier screens are drawn as wireframes."""
MOST_SHAPES = 120
LONGER_SIDE = 800
REPORT = Output(
    "run report",
    rb"(?s)\s*<!doctype html>.{0,200}'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'",
    private=True,
)
_MARKED = ("switch", "checkbox", "radio")


def write_report(run_dir: Path, out: Path | None = None) -> Path:
    """Only this user can read the file, since it holds screens."""
    if not (events := read_ledger(run_dir)):
        raise InputError(f"The ledger in {run_dir} is empty: that run was stopped before it began.")
    out = out or run_dir
    path = out / "report.html" if out.is_dir() else out
    REPORT.write(path, render(events, run_dir).encode(errors="replace"))
    return path


def render(events: Sequence[tuple[float, Event]], run_dir: Path) -> str:
    runs, template = runs_in(events), templates("taploop.ledger").get_template("report.html")
    failed = runs[-1] if runs[-1].failed else None  # Earlier ones were optional, or were recovered from.
    return template.render(
        runs=runs,
        failed=failed,
        suspicion=failed and suspect_run(failed),
        blamed=failed and failed_goal(failed),
        totals=_totals(runs, max(at for at, _ in events)),
        gallery=Gallery(runs, run_dir),
        in_full=sum(len(event.options) for _, event in events if isinstance(event, Chose)) <= MOST_LISTED,
        run_name=run_dir.resolve().name,
    )


@cache
def templates(package: str, folder: str = "templates") -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined  # Most runs write no page.

    loader = PackageLoader(package, folder)
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "kind": lambda value: type(value).__name__,
        "seconds": _seconds,
        "dollars": _dollars,
        "percent": lambda p: "<1%" if 0 < p < 0.005 else ">99%" if 0.995 <= p < 1 else f"{p:.0%}",
        "number": "{:,}".format,
        "moment": _moment,
        "ranked": _ranked,
        "pretty": lambda v: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False, indent=2),
    }
    return environment


def _seconds(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 119.95 else "{} min {} s".format(*divmod(round(seconds), 60))


def _dollars(dollars: float, estimated: object) -> str:
    figure = f"${dollars:,.2f}" if dollars >= 1 else f"${dollars:.4f}" if dollars else "$0"
    return ("<$0.0001" if 0 < dollars < 0.00005 else figure) + " (estimated)" * bool(estimated)


def _moment(iso: str) -> str:
    with suppress(ValueError):
        return datetime.fromisoformat(iso).strftime("%Y-%m-%d %H:%M:%S %Z").strip()
    return iso


def _ranked(chose: Chose) -> list[tuple[str, float | None, bool]]:
    """Each option's label and probability, and whether it was picked: that one first, then the likeliest."""
    picked = chose.choice if chose.verdict == "act" else chose.verdict.upper()
    options = [(label, probability, id == picked) for id, label, probability in chose.options]
    return sorted(options, key=lambda option: (not option[2], -(option[1] or 0)))


def _totals(runs: Sequence[RunLog], last_event: float) -> dict[str, Any]:
    """Calls are summed from their own lines, so a run that was killed is counted too."""
    usage, waited, actions = defaultdict[tuple[str, str], Usage](Usage), Counter[str](), 0
    for run in runs:
        decisions = [decision for goal in run.goals for decision in goal.decisions]
        actions += sum(bool(d.sent or (d.sending and not d.refused)) for d in decisions)
        sending = sum(d.sent.seconds for d in decisions if d.sent)
        waited.update(run.ended.time if run.ended else {"send": sending})
        for call in run.calls:
            usage[call.role, call.model] = usage[call.role, call.model].plus(call)
            if not run.ended:
                waited.update({call.role: call.seconds})
    seconds = max(last_event, sum(run.ended.seconds for run in runs if run.ended))
    waits = [wait for wait in [*waited.most_common(), ("other", seconds - waited.total())] if wait[1] >= 5e-4]
    return {"seconds": seconds, "actions": actions, "waits": waits, "usage": usage}


class Gallery:
    """Draws each distinct screen once, so a screenshot also serves the reads around it."""

    def __init__(self, runs: Sequence[RunLog], run_dir: Path) -> None:
        files = {
            _key(screen): run_dir / Path(capture.file).name
            for run in runs
            for capture in run.captures
            if capture.file and (screen := run.screens.get(capture.observation))
        }
        kept = list(files)[-MOST_SCREENSHOTS:]
        with ThreadPoolExecutor(4) as pool:
            self._images = dict(zip(kept, pool.map(_thumbnail, (files[key] for key in kept)), strict=True))
        self.pictures: dict[Hashable, dict[str, Any]] = {}

    def of(self, screen: Observed) -> dict[str, Any]:
        if (key := _key(screen)) not in self.pictures:
            image, (width, height) = self._images.get(key, ""), (max(1, side) for side in screen.size)
            drawing = {"image": image, "shapes": [] if image else _wireframe(screen)}
            self.pictures[key] = {"id": f"s{len(self.pictures)}", "width": width, "height": height} | drawing
        return self.pictures[key]


def _key(screen: Observed) -> Hashable:
    # Screens with no tree all read the same, though their pixels differ.
    return (screen.size, screen.text, screen.controls) if screen.controls else id(screen)


def _thumbnail(path: Path) -> str:
    """A data URL. Empty if the file is gone or cut short, as after a crash."""
    from PIL import Image

    small = BytesIO()
    try:
        with Image.open(path, formats=("PNG", "JPEG")) as image:
            image.thumbnail((LONGER_SIDE, LONGER_SIDE), reducing_gap=1.0)
            image.convert("RGB").save(small, "WEBP", quality=70, method=1)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return ""
    return f"data:image/webp;base64,{b64encode(small.getvalue()).decode()}"


def _wireframe(screen: Observed) -> list[tuple[str, Rect, str, int, int]]:
    """Each control's role and box, the words that fit, where they begin, and their size."""
    (width, height), shapes = screen.size, []
    largest = round(width / 17 if height > width else width / 55)
    boxes = [(role, words, Rect(*bounds)) for role, words, bounds in screen.controls if role != "list"]
    # Large ones first, so that none hides what lies within it.
    for role, words, box in sorted((b for b in boxes[:MOST_SHAPES] if b[2].area), key=lambda b: -b[2].area):
        if role in _MARKED and box.width < 1.5 * box.height and box.left < width / 2:
            size = max(1, min(largest, box.height))  # A bare tick box on the left has its words beside it.
            shapes.append((role, box, _cut(words, 12), box.right + size // 2, size))
        else:
            snug = round(box.width / (_ems(words) + 1))
            size = max(1, min(largest, round(box.height * 0.8), max(snug, round(largest * 0.6))))
            inset = 0 if role == "text" and box.left > size // 2 else size // 2
            room = box.width - inset - (2.5 * size if role in _MARKED else 0)
            shapes.append((role, box, _cut(words, room / size), box.left + inset, size))
    return shapes


def _ems(text: str) -> float:
    return sum(1.0 if unicodedata.east_asian_width(c) in "WF" else 0.5 for c in text[:120])


def _cut(words: str, ems: float) -> str:
    """As much as fits on one line; nothing, if that would be a stub."""
    if _ems(words) <= ems + 0.5:
        return words[:120]
    kept = int(len(words[:120]) * ems / _ems(words)) - 1
    return f"{words[:kept].rstrip()}…" if kept >= 3 else ""
