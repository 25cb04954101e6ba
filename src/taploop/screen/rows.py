"""A screen's text for the planner: a line for each row, and an id for each thing in it."""

import sys
from itertools import accumulate, takewhile, zip_longest

from taploop.screen.labels import POINTER, SIDES, line, screen_text
from taploop.screen.outline import Outline
from taploop.screen.survey import survey
from taploop.screen.text import quoted, shortened
from taploop.screen.tree import Rect
from taploop.screen.view import Control, View

MAX_OPTIONS = 30
MAX_WORDS = 160
"""Characters of one text that is out of view."""


def planner_text(view: View) -> str:
    seen = survey(view.screen)
    return screen_text(seen, seen.scrolls, row_lines(view, ids=True))


def row_lines(view: View, *, ids: bool = False) -> list[str]:
    options = {element.control: element.box.node.options for element in survey(view.screen).elements}
    lines: list[str] = []
    last: Control | None = None
    for number, control in enumerate(view.controls, 1):
        text = f"{POINTER}{number} " * ids + line(control) + listed(options.get(control, ()))
        if last and last.bounds.level_with(control.bounds) and last.bounds.left < control.bounds.left:
            lines[-1] += f" | {text}"
        else:
            lines.append(text)
        last = control
    return lines


def outline_text(outline: Outline | None, view: View, limit: int = sys.maxsize) -> str:
    """The closed dropdowns, then what is out of view. Each part has a share of `limit`."""
    pieces, screen = outline.pieces if outline else [], Rect(0, 0, *view.screen.size)
    shown = {word for control in view.controls for word in control.own_words.replace(",", "").split()}
    known = {element.box.node.options for element in survey(view.screen).elements}
    closed = (piece.options for piece in reversed(pieces) if piece.options)
    menus = {options[1:]: options[0] for options in closed if options[1:] not in known}
    parts = {"Closed lists": [f"{_brief(menus[items])}{listed(items)}" for items in reversed(menus)]}
    last = None
    for piece, after in zip_longest(pieces, pieces[1:]):
        words = piece.texts[0] if piece.named and piece.texts else ""
        in_view = screen.holds(piece.bounds.centre) and shown.issuperset(words.replace(",", "").split())
        repeated = after and after.texts and after.bounds.contains(piece.bounds) and words in after.texts[0]
        away = piece.folded or (piece.side and not in_view)
        if away and (piece.about or (words and not repeated)):
            where = "In collapsed sections" if piece.folded else SIDES[piece.side or "down"].capitalize()
            lines = parts.setdefault(where, [])
            text = f"{piece.about} {_brief(words) * bool(words)}".strip()
            if lines and last and last.bounds.level_with(piece.bounds) and not piece.folded:
                lines[-1] += f" | {text}"
            else:
                lines.append(text)
            last = piece
    room, text = limit, ""
    for left, (name, lines) in enumerate(sorted(parts.items(), key=lambda part: sum(map(len, part[1])))):
        sizes = takewhile((room // (len(parts) - left)).__ge__, accumulate(len(line) + 1 for line in lines))
        kept = lines[: len(list(sizes))]
        more = [f"({len(lines) - len(kept)} more lines)"] * (len(kept) < len(lines))
        text += "\n".join([f"{name}:", *kept, *more, ""]) * bool(lines)
        room = limit - len(text)
    return text.strip()


def _brief(text: str) -> str:
    return quoted(shortened(text, MAX_WORDS))


def listed(options: tuple[str, ...]) -> str:
    shown = ", ".join(quoted(shortened(option, 60)) for option in options[:MAX_OPTIONS])
    more = f" and {len(options) - MAX_OPTIONS} more" * (len(options) > MAX_OPTIONS)
    return f" options: {shown}{more}" if options else ""
