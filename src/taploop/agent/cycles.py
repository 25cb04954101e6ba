"""Noticing that a chooser goes round in circles within one goal."""

from collections import Counter
from collections.abc import Sequence

from taploop.core.actions import ActionRecord
from taploop.screen.change import signature
from taploop.screen.view import Candidate, View

MAX_CHOICES = 30
MAX_ON_SAME_TEXT, MAX_ON_SAME_LAYOUT = 2, 5
"""A running timer changes the text each time. The layout is blind to that, and to a time being set."""


class Cycles:
    def __init__(self, sent: Sequence[ActionRecord]) -> None:
        self._sent = sent
        self._tried = Counter[tuple[str | int, str]]()

    def note(self, action: Candidate, view: View) -> None:
        self._tried.update([(view.text, action.key), (signature(view), action.key)])

    def closed_by(self, action: Candidate, view: View) -> str:
        """Why sending `action` on this screen is of no use. Empty if it may be."""
        futile = self._sent and not self._sent[-1].changed and self._sent[-1].action.key == action.key
        repeated = (
            self._tried[view.text, action.key] >= MAX_ON_SAME_TEXT
            or self._tried[signature(view), action.key] >= MAX_ON_SAME_LAYOUT
        )
        circles = action.kind != "wait" and (futile or repeated)
        return f"{action.label} was chosen again and leads nowhere new" if circles else ""
