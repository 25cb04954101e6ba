"""Screenshots."""

import io
import textwrap
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from taploop.practice.widgets import Box, Widget, Window


class Theme(NamedTuple):
    paper: str
    panel: str
    ink: str
    faint: str
    accent: str


LIGHT = Theme("#fbfaff", "#e3e6f0", "#1b1c20", "#6c707b", "#2f5fd0")
DARK = Theme("#121318", "#2b2e37", "#e6e6ee", "#9da1ad", "#9db8ff")


class Mark(NamedTuple):
    """A rounded patch of colour, or words if it has any."""

    box: Box
    colour: str
    words: str = ""
    size: int = 0
    centred: bool = False


def marks_of(windows: Sequence[Window], size: tuple[int, int], theme: Theme) -> tuple[Mark, ...]:
    unit = max(1, min(size) // 108)
    marks = [Mark(Box(0, 0, *size), theme.paper)]
    for window in windows:
        if window.root.box.top > 0:
            marks.append(Mark(window.root.box, theme.panel))
        for widget in window.root.walk():
            marks += _marks(widget, theme, unit)
    return tuple(mark for mark in marks if mark.box.width > 0 and mark.box.height > mark.size)


@lru_cache(maxsize=4)
def picture(marks: tuple[Mark, ...], size: tuple[int, int], kind: str) -> bytes:
    """The marks on black, as a PNG or a JPEG."""
    image = Image.new("RGB", size)
    draw = ImageDraw.Draw(image)
    for box, colour, words, measure, centred in marks:
        if not words:
            draw.rounded_rectangle(box, measure, colour)
            continue
        columns, rows = max(1, box.width * 2 // measure), box.height // measure
        lines = [line for part in words[:400].splitlines() for line in textwrap.wrap(part, columns)][:rows]
        at = ((box.left + box.right) // 2 if centred else box.left, (box.top + box.bottom) // 2)
        draw.text(at, "\n".join(lines), colour, _font(measure), anchor="mm" if centred else "lm")
    file = io.BytesIO()
    image.save(file, kind, compress_level=1, quality=80)
    return file.getvalue()


def _marks(widget: Widget, theme: Theme, unit: int) -> list[Mark]:
    box, kind = widget.box, widget.kind.rpartition(".")[2]
    inner = Box(box.left + unit, box.top + 2 * unit, box.right - unit, box.bottom - 2 * unit)
    line = box._replace(left=box.left + 4 * unit)
    x, y = (box.left + box.right) // 2, (box.top + box.bottom) // 2
    if widget.entry:
        colour = theme.ink if widget.entry.text else theme.faint
        return [Mark(inner, theme.panel, size=unit), Mark(line, colour, widget.entry.shown or " ", 4 * unit)]
    if widget.slide:
        track = Box(box.left, y - unit, box.right, y + unit)
        filled = track._replace(right=box.left + round(box.width * float(widget.text) / 100))
        return [Mark(track, theme.panel), Mark(filled, theme.accent)]
    if kind == "ImageView":
        return [Mark(inner, theme.panel, size=2 * unit)]
    if kind == "ProgressBar":
        return [Mark(Box(-5 * unit, -5 * unit, 5 * unit, 5 * unit).shift(x, y), theme.accent, size=5 * unit)]
    if widget.checked is not None and not widget.text:
        track = Box(-6 * unit, -3 * unit, 6 * unit, 3 * unit).shift(x, y)
        knob = Box(-2 * unit, -2 * unit, 2 * unit, 2 * unit).shift(
            x + (3 if widget.checked else -3) * unit, y
        )
        colour = theme.accent if widget.checked else theme.faint
        return [Mark(track, colour, size=3 * unit), Mark(knob, theme.paper, size=2 * unit)]
    if widget.tap and widget.words and not widget.children:
        lit = widget.checked or widget.selected
        patch, ink = (theme.accent, theme.paper) if lit else (theme.panel, theme.accent)
        words, size = (widget.text, 4 * unit) if widget.text else (widget.description, 3 * unit)
        return [Mark(inner, patch, size=2 * unit), Mark(inner, ink, words, size, centred=True)]
    colour = theme.faint if widget.id.endswith("summary") else theme.ink
    size = (6 if widget.id.endswith(("toolbar_title", "alertTitle")) else 4) * unit
    return [Mark(line, colour, widget.text, size)] if widget.text else []


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
