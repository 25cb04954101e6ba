"""How well and how fast screens are read: python benchmarks/screens.py FOLDER [STEPS.jsonl ...]

FOLDER holds uiautomator dumps, at any depth. Without it, only the scaling figures are given.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from time import process_time

from taploop.screen.change import between, signature, steady
from taploop.screen.freshness import find_again
from taploop.screen.paper import see_raw
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.screen.tree import Node, Rect, Screen
from taploop.screen.view import Offer, View

INSTRUCTIONS = 600
"""About the characters of a chooser's request that do not come from the screen."""


def milliseconds(work: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        began = process_time()
        work()
        return (process_time() - began) * 1000

    return min(once() for _ in range(repeats))


def clickable_nodes(screen: Screen) -> list[Node]:
    nodes = (node for window in screen.windows if window.kind == "app" for node in window.root.walk())
    return [node for node in nodes if node.clickable and node.enabled and node.bounds.area]


def request_size(view: View) -> int:
    options = {candidate.id: candidate.label for candidate in view.candidates}
    return INSTRUCTIONS + len(view.text) + len(json.dumps(options, ensure_ascii=False))


def compare_time(dump: bytes) -> float:
    """All the comparisons that one step makes between two reads."""
    a, b = see(parse_xml(dump)), see(parse_xml(dump))
    return milliseconds(
        lambda: (between(a, b), steady(a, b), signature(b), find_again(a.candidates[0], a, b))
    )


def report_screens(dumps: list[bytes], title: str) -> None:
    views = [see(parse_xml(dump)) for dump in dumps]
    times = [milliseconds(lambda dump=dump: see(parse_xml(dump))) for dump in dumps]
    taps = sum(candidate.kind == "tap" for view in views for candidate in view.candidates)
    nodes = [sum(1 for window in view.screen.windows for _ in window.root.walk()) for view in views]
    rows = {
        "nodes": f"{median(nodes):.0f}",
        "XML, bytes": f"{median(map(len, dumps)):.0f}",
        "raw tree, characters": f"{median(len(see_raw(view.screen).text) for view in views):.0f}",
        "screen text, characters": f"{median(len(view.text) for view in views):.0f}",
        "whole request, characters": f"{median(map(request_size, views)):.0f}",
        "candidates": f"{median(len(view.candidates) for view in views):.0f}",
        "taps per clickable node": f"{taps / sum(len(clickable_nodes(view.screen)) for view in views):.2f}",
        "XML to view, ms": f"{median(times):.2f} (95th percentile {quantiles(times, n=20)[-1]:.2f})",
        "comparing two views, ms": f"{median(map(compare_time, dumps)):.2f}",
    }
    print(f"\n{title}: medians over {len(dumps)} screens")
    for name, value in rows.items():
        print(f"  {name:28}{value}")


def report_coverage(path: Path) -> None:
    """A recorded tap is covered if some candidate lands inside its target."""
    steps = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    taps = [step for step in steps if step["action"] == "tap"]
    ours = flags = 0
    for step in taps:
        screen, target = parse_xml((path.parent / step["screen"]).read_bytes()), Rect(*step["bounds"])
        points = (c.point for c in see(screen).candidates if c.kind == "tap" and c.point)
        ours += any(map(target.holds, points))
        flags += any(target.holds(node.bounds.centre) for node in clickable_nodes(screen))
    print(f"\n{path.name}: of {len(taps)} taps, candidates cover {ours} and clickable nodes alone {flags}")


def synthetic(nodes: int, *, piled: bool) -> bytes:
    """Rows of four nodes, all on the screen: in a grid, or all in one place."""

    def row(number: int) -> str:
        x, y = (0, 0) if piled else (number % 30 * 36, number // 30 * 14)

        def node(widget: str, left: int, right: int, more: str) -> str:
            bounds = f"[{x + left},{y}][{x + right},{y + 14}]"
            return f'<node class="android.widget.{widget}" bounds="{bounds}" {more}'

        parts = (
            node("LinearLayout", 0, 36, 'clickable="true">'),
            node("TextView", 0, 12, f'text="Row {number}"/>'),
            node("ImageButton", 12, 24, 'content-desc="Delete" clickable="true"/>'),
            node("Switch", 24, 36, 'checkable="true"/>'),
        )
        return "".join(parts) + "</node>"

    rows = "".join(map(row, range(nodes // 4)))
    root = '<node class="android.widget.ListView" package="a" scrollable="true" bounds="[0,0][1080,2400]">'
    return f"<hierarchy>{root}{rows}</node></hierarchy>".encode()


def report_scaling() -> None:
    print("\nMicroseconds per node, XML to view")
    for piled in (False, True):
        dumps = {nodes: synthetic(nodes, piled=piled) for nodes in (200, 2_000, 20_000)}
        costs = {
            n: milliseconds(lambda d=d: see(parse_xml(d), Offer()), 2) * 1000 / n for n, d in dumps.items()
        }
        figures = "  ".join(f"{nodes:,} nodes: {cost:.0f}" for nodes, cost in costs.items())
        print(f"  {'piled up' if piled else 'in a grid':12}{figures}")


def main(folder: str = "", *steps: str) -> None:
    if folder:
        dumps = sorted((path.read_bytes() for path in Path(folder).rglob("*.xml")), key=len)
        report_screens(dumps, "All")
        report_screens(dumps[-len(dumps) // 4 :], "Largest quarter")
        report_screens(dumps[-len(dumps) // 20 :], "Largest twentieth")
    for path in steps:
        report_coverage(Path(path))
    report_scaling()


if __name__ == "__main__":
    main(*sys.argv[1:])
