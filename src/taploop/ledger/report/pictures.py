"""Each distinct screen, drawn once: as a small screenshot, or as a wireframe of its controls."""

import unicodedata
from base64 import b64encode
from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from PIL import Image

from taploop.ledger.events import Observed
from taploop.ledger.story import Part
from taploop.screen.tree import Rect

MOST_SCREENSHOTS = 120
"""The last ones of a run, where its failure is. Earlier screens are drawn as wireframes."""
MOST_SHAPES = 120
LONGER_SIDE = 800
_MARKED = ("switch", "checkbox", "radio")


@dataclass(frozen=True, slots=True)
class Shape:
    role: str
    box: Rect
    words: str
    x: int
    size: int


@dataclass(frozen=True, slots=True)
class Picture:
    id: str
    width: int
    height: int
    text: str
    image: str = ""
    """A data URL."""
    shapes: tuple[Shape, ...] = ()


class Gallery:
    """Screens that read the same share a picture, so a screenshot also serves the reads around it."""

    def __init__(self, parts: Sequence[Part], run_dir: Path) -> None:
        files = {
            _key(screen): run_dir / Path(capture.file).name
            for part in parts
            for capture in part.captures
            if capture.file and (screen := part.screens.get(capture.observation))
        }
        kept = list(files)[-MOST_SCREENSHOTS:]
        with ThreadPoolExecutor(4) as pool:
            self._images = dict(zip(kept, pool.map(_thumbnail, (files[key] for key in kept)), strict=True))
        self._pictures: dict[Hashable, Picture] = {}

    def of(self, screen: Observed) -> Picture:
        key = _key(screen)
        if key not in self._pictures:
            width, height = (max(1, side) for side in screen.size)
            image = self._images.get(key, "")
            shapes = () if image else _wireframe(screen)
            self._pictures[key] = Picture(
                f"s{len(self._pictures)}", width, height, screen.text, image, shapes
            )
        return self._pictures[key]

    @property
    def used(self) -> list[Picture]:
        return list(self._pictures.values())


def _key(screen: Observed) -> Hashable:
    # Screens with no tree all read the same, though their pixels differ.
    return (screen.size, screen.text, screen.controls) if screen.controls else id(screen)


def _thumbnail(path: Path) -> str:
    """Empty if the file is gone or cut short, as after a crash."""
    small = BytesIO()
    try:
        with Image.open(path, formats=("PNG", "JPEG")) as image:
            image.thumbnail((LONGER_SIDE, LONGER_SIDE), reducing_gap=1.0)
            image.convert("RGB").save(small, "WEBP", quality=70, method=1)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return ""
    return f"data:image/webp;base64,{b64encode(small.getvalue()).decode()}"


def _wireframe(screen: Observed) -> tuple[Shape, ...]:
    width, height = screen.size
    largest = round(width / 17 if height > width else width / 55)
    boxes = [(role, words, Rect(*bounds)) for role, words, bounds in screen.controls if role != "list"]
    # Large ones first, so that none hides what lies within it.
    boxes = sorted((box for box in boxes[:MOST_SHAPES] if box[2].area), key=lambda box: -box[2].area)
    return tuple(_shape(role, words, box, largest, width) for role, words, box in boxes)


def _shape(role: str, words: str, box: Rect, largest: int, screen_width: int) -> Shape:
    if role in _MARKED and box.width < 1.5 * box.height and box.left < screen_width / 2:
        # A bare tick box on the left has its words beside it.
        size = max(1, min(largest, box.height))
        return Shape(role, box, _cut(words, 12), box.right + size // 2, size)
    snug = round(box.width / (_ems(words) + 1))
    size = max(1, min(largest, round(box.height * 0.8), max(snug, round(largest * 0.6))))
    inset = 0 if role == "text" and box.left > size // 2 else size // 2
    room = box.width - inset - (2.5 * size if role in _MARKED else 0)
    return Shape(role, box, _cut(words, room / size), box.left + inset, size)


def _ems(text: str) -> float:
    return sum(1.0 if unicodedata.east_asian_width(c) in "WF" else 0.5 for c in text[:120])


def _cut(words: str, ems: float) -> str:
    """As much as fits on one line; nothing, if that would be a stub."""
    if _ems(words) <= ems + 0.5:
        return words[:120]
    kept = int(len(words[:120]) * ems / _ems(words)) - 1
    return f"{words[:kept].rstrip()}…" if kept >= 3 else ""
