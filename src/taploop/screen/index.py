"""Finding the rectangles that overlap one."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from taploop.screen.tree import Rect

T = TypeVar("T")


class Index(Generic[T]):
    """Two rectangles overlap when four comparisons of their edges hold. Each is one bit mask here."""

    def __init__(self, items: Sequence[T], rects: Sequence[Rect]) -> None:
        self._items, self._rects = items, rects
        signs = (1, 1, -1, -1)
        self._sides = [_Below([rect[side] * sign for rect in rects]) for side, sign in enumerate(signs)]

    def over(self, area: Rect) -> Iterator[T]:
        """The items that overlap `area`, the last first."""
        left, top, right, bottom = area
        lefts, tops, rights, bottoms = self._sides
        found = lefts.mask(right) & tops.mask(bottom) & rights.mask(-left) & bottoms.mask(-top)
        while found:
            i = found.bit_length() - 1
            found ^= 1 << i
            rect = self._rects[i]
            if rect[0] < right and rect[1] < bottom and rect[2] > left and rect[3] > top:
                yield self._items[i]


class _Below:
    """Which values lie below a limit. To bound memory, a mask may hold a few more than those."""

    def __init__(self, values: list[int]) -> None:
        order = sorted(range(len(values)), key=values.__getitem__)
        self._sorted = sorted(values)
        self._step = len(values) // 4096 + 1
        self._masks = [mask := 0]
        for count, i in enumerate(order, 1):
            mask |= 1 << i
            if count % self._step == 0:
                self._masks.append(mask)
        self._masks.append(mask)

    def mask(self, limit: int) -> int:
        return self._masks[-(-bisect_left(self._sorted, limit) // self._step)]
