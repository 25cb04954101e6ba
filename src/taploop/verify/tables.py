"""The cell that a column's header and a row's words name."""

from taploop.core.steps import Target
from taploop.language.words import same
from taploop.screen.view import Control, View
from taploop.verify.match import anchors
from taploop.verify.rows import line_of


def cells(target: Target, view: View) -> list[Control]:
    """One for each row that fits. A comparison table has its items in columns, so both ways are tried."""
    if not target.text:
        return []
    found = _marked(target.text, target.within, view)
    if found or len(target.within) != 1:
        return found
    (row,) = target.within
    return _marked(row, (target.text,), view) or _aligned(target.text, row, view)


def _marked(header: str, rows: tuple[str, ...], view: View) -> list[Control]:
    column = [cell for cell in view.controls if cell.markup.column and same(cell.markup.column, header)]
    for row in rows if column else ():
        items = {anchor.item for anchor in anchors(row, view)}
        column = [cell for cell in column if cell.item in items]
    if len({cell.item for cell in column}) == 1:
        return column[:1]
    return column if rows else []


def _aligned(header: str, row: str, view: View) -> list[Control]:
    """With no markup, a header stands right over the cell, and another on its line over the row's name."""
    return [
        cell
        for top in view.controls
        if top.role == "text" and same(top.name, header)
        for anchor in anchors(row, view)
        if top.bounds.bottom <= anchor.bounds.top and any(_in_column(o, anchor) for o in line_of(top, view))
        for cell in line_of(anchor, view)
        if _in_column(top, cell) and not cell.markup.column
    ]


def _in_column(a: Control, b: Control) -> bool:
    return min(abs(a.bounds.left - b.bounds.left), abs(a.bounds.right - b.bounds.right)) <= 2
