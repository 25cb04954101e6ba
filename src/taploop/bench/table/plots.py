"""Where the points of a success-against-something plot lie, as shares of its axes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from taploop.bench.table.figures import Column


@dataclass(frozen=True, slots=True)
class Plot:
    name: str
    axis: str
    ticks: list[tuple[float, str]]
    points: list[tuple[float, float, Column]]
    """The share of the axis, the value, and whose it is."""


def plot(columns: Sequence[Column], name: str, axis: str, value: Callable[[Column], float | None]) -> Plot:
    """The axis starts at 0, so that distances are ratios."""
    known = [(x, column) for column in columns if (x := value(column)) is not None]
    most = 1.05 * max((x for x, _ in known), default=0) or 1.0
    power = 10.0 ** math.floor(math.log10(most / 5))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if 5 * power * factor >= most)
    steps = math.ceil(most / step)
    ticks = [(number / steps, f"{number * step:.7f}".rstrip("0").rstrip(".")) for number in range(steps + 1)]
    return Plot(name, axis, ticks, [(x / (steps * step), x, column) for x, column in known])
