"""A view's candidates, looked up the ways that the policy needs, and the choices made from them."""

from collections import defaultdict
from collections.abc import Iterable

from taploop.core.goals import Choice
from taploop.screen.tree import Direction
from taploop.screen.view import Candidate, Control, Kind, View

DONE, BLOCKED = "DONE", "BLOCKED"
Move = Candidate | str
"""A candidate, DONE or BLOCKED."""
CERTAIN = 0.98
"""The probability given to what a rule decides, such as Back for "go back"."""


class Options:
    def __init__(self, view: View) -> None:
        self.view = view
        self._by_control: dict[Control, list[Candidate]] = defaultdict(list)
        for candidate in view.candidates:
            if candidate.control:
                self._by_control[candidate.control].append(candidate)

    def of_kind(self, kind: Kind) -> list[Candidate]:
        return [candidate for candidate in self.view.candidates if candidate.kind == kind]

    def first(self, kind: Kind) -> Candidate | None:
        return next(iter(self.of_kind(kind)), None)

    def on(self, control: Control, *kinds: Kind, text: str | None = None) -> Candidate | None:
        """The control's candidate of the first of `kinds` that it has."""
        own = [c for c in self._by_control.get(control, ()) if c.text is None or c.text == text]
        return next((c for kind in kinds for c in own if c.kind == kind), None)

    def controls(self, *kinds: Kind) -> list[Control]:
        return [control for control, own in self._by_control.items() if any(c.kind in kinds for c in own)]

    def touchable(self) -> list[Control]:
        """With those that cannot be touched now, so that a step that names one lands on no neighbour."""
        inert = (c for c in self.view.controls if not c.enabled or c.selected or c.checked is not None)
        return list(dict.fromkeys([*self.controls("tap", "long_press"), *inert]))

    def fields(self) -> list[Control]:
        """With those that take no text until they are tapped."""
        fields = (control for control in self.view.controls if control.role == "field")
        return list(dict.fromkeys([*self.controls("type", "set"), *fields]))

    def scrolls(self, direction: Direction) -> list[Candidate]:
        """The largest list first."""
        found = [c for c in self.of_kind("scroll") if c.direction == direction]
        return sorted(found, key=lambda c: -c.control.bounds.area if c.control else 0)

    def ruled(self, move: Move, reason: str = "") -> Choice:
        return self.chosen(move, [(move, CERTAIN)], reason)

    def chosen(self, move: Move | None, shares: Iterable[tuple[Move, float]], reason: str = "") -> Choice:
        """Whatever `shares` leave over goes to BLOCKED."""
        probabilities = dict.fromkeys([*(c.id for c in self.view.candidates), DONE, BLOCKED], 0.0)
        for other, share in shares:
            probabilities[other if isinstance(other, str) else other.id] += share
        probabilities[BLOCKED] += max(0.0, 1 - sum(probabilities.values()))
        if isinstance(move, Candidate):
            return Choice("act", move, probabilities, reason=reason)
        return Choice("done" if move == DONE else "blocked", None, probabilities, reason=reason)
