"""Screenshots."""

import io
import textwrap
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from taploop.practice.widgets import Rect, Widget, Window


class Theme(NamedTuple):
    background: str
    panel: str
    text: str
    faint: str
    accent: str


LIGHT = Theme("#fbfaff", "#e3e6f0", "#1b1c20", "#6c707b", "#2f5fd0")
DARK = Theme("#121318", "#2b2e37", "#e6e6ee", "#9da1ad", "#9db8ff")


class Shape(NamedTuple):
    """A rounded rectangle, or a text if it has `words`. `size` is its corner radius, or its font size."""

    box: Rect
    colour: str
    words: str = ""
    size: int = 0
    centred: bool = False


def shapes_of(windows: Sequence[Window], size: tuple[int, int], theme: Theme) -> tuple[Shape, ...]:
    unit = max(1, min(size) // 108)
    shapes = [Shape(Rect(0, 0, *size), theme.background)]
    for window in windows:
        if window.root.box.top > 0:
            shapes.append(Shape(window.root.box, theme.panel))
        for widget in window.root.walk():
            shapes += _shapes(widget, theme, unit)
    return tuple(mark for mark in shapes if mark.box.width > 0 and mark.box.height > mark.size)


@lru_cache(maxsize=4)
def picture(shapes: tuple[Shape, ...], size: tuple[int, int], kind: str) -> bytes:
    """The shapes on black, as a PNG or a JPEG."""
    image = Image.new("RGB", size)
    draw = ImageDraw.Draw(image)
    for box, colour, words, extent, centred in shapes:
        if not words:
            draw.rounded_rectangle(box, extent, colour)
            continue
        columns, rows = max(1, box.width * 2 // extent), box.height // extent
        lines = [line for part in words[:400].splitlines() for line in textwrap.wrap(part, columns)][:rows]
        at = ((box.left + box.right) // 2 if centred else box.left, (box.top + box.bottom) // 2)
        draw.text(at, "\n".join(lines), colour, _font(extent), anchor="mm" if centred else "lm")
    file = io.BytesIO()
    image.save(file, kind, compress_level=1, quality=80)
    return file.getvalue()


def _shapes(widget: Widget, theme: Theme, unit: int) -> list[Shape]:
    box, kind = widget.box, widget.kind.rpartition(".")[2]
    inner = Rect(box.left + unit, box.top + 2 * unit, box.right - unit, box.bottom - 2 * unit)
    line = box._replace(left=box.left + 4 * unit)
    x, y = (box.left + box.right) // 2, (box.top + box.bottom) // 2
    if widget.entry:
        colour = theme.text if widget.entry.text else theme.faint
        return [Shape(inner, theme.panel, size=unit), Shape(line, colour, widget.value or " ", 4 * unit)]
    if widget.slide:
        track = Rect(box.left, y - unit, box.right, y + unit)
        filled = track._replace(right=box.left + round(box.width * float(widget.text) / widget.maximum))
        return [Shape(track, theme.panel), Shape(filled, theme.accent)]
    if kind == "ImageView":
        return [Shape(inner, theme.panel, size=2 * unit)]
    if kind == "ProgressBar":
        return [Shape(Rect.around(x, y, 5 * unit, 5 * unit), theme.accent, size=5 * unit)]
    if widget.checked is not None and not widget.text:
        track = Rect.around(x, y, 6 * unit, 3 * unit)
        knob = Rect.around(x + (3 if widget.checked else -3) * unit, y, 2 * unit, 2 * unit)
        colour = theme.accent if widget.checked else theme.faint
        return [Shape(track, colour, size=3 * unit), Shape(knob, theme.background, size=2 * unit)]
    if widget.tap and widget.words and not widget.children:
        lit = widget.checked or widget.selected
        patch, ink = (theme.accent, theme.background) if lit else (theme.panel, theme.accent)
        words, size = (widget.text, 4 * unit) if widget.text else (widget.description, 3 * unit)
        return [Shape(inner, patch, size=2 * unit), Shape(inner, ink, words, size, centred=True)]
    colour = theme.faint if widget.id.endswith("summary") else theme.text
    size = (6 if widget.id.endswith(("toolbar_title", "alertTitle")) else 4) * unit
    if kind.endswith("TouchHelper"):
        return [Shape(box, theme.accent if widget.selected else colour, widget.description, size, True)]
    return [Shape(line, colour, widget.text, size)] if widget.text else []


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
