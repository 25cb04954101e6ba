"""Following one text field from screen to screen, while the keyboard shifts the layout."""

from dataclasses import dataclass

from taploop.core.actions import Outcome
from taploop.devices.readback import read_back
from taploop.screen.tree import Node, Screen
from taploop.screen.view import Candidate


@dataclass(frozen=True, slots=True)
class Field:
    app: str
    node: Node
    twins: tuple[Node, ...]
    """Every field of its class and id, itself included. Many apps give their fields no id."""

    @classmethod
    def aimed_at(cls, action: Candidate, screen: Screen) -> "Field | None":
        """The field under the action's point, else the only one in its control (a picker's, say)."""
        fields = _fields(screen)
        under = [each for each in fields if action.point and each[1].bounds.holds(action.point)]
        if control := action.control:
            inside = [each for each in fields if control.bounds.holds(each[1].bounds.centre)]
            exact = [each for each in inside if each[1].bounds == control.bounds]
            under = exact or under or (inside if len(inside) == 1 else [])
        if not under:
            return None
        app, node = under[-1]
        return cls(app, node, _twins(app, node, screen))

    def on(self, screen: Screen) -> Node | None:
        """The same field on a later screen; None unless that is certain."""
        twins = _twins(self.app, self.node, screen)
        if len(twins) == len(self.twins):
            place = next(place for place, twin in enumerate(self.twins) if twin is self.node)
            found = [twins[place]]
        elif any(twin.focused and twin is not self.node and self._resembles(twin) for twin in self.twins):
            found = [twin for twin in twins if twin.bounds == self.node.bounds]
        else:  # Some have scrolled away, but none like it had the focus, so the tap gave it.
            found = [twin for twin in twins if twin.focused]
        return next(filter(self._resembles, found), None)

    def read_back(self, text: str, screen: Screen) -> Outcome:
        now = self.on(screen)
        # An empty field shows its hint, and older dumps do not say which text is a hint.
        may_be_hint = now and text == now.hint and (text or now.text not in ("", self.node.text))
        if may_be_hint:
            return Outcome("unverifiable", "the field's text cannot be told from its hint")
        return read_back(text, now.text if now else None, self.node.password)

    def _resembles(self, other: Node) -> bool:
        """It lies where this field did, or has only moved up or down."""
        node = self.node
        same_name = other.hint == node.hint and other.description == node.description
        same_place = other.bounds == node.bounds or (same_name and other.bounds.left == node.bounds.left)
        # With no twin to mistake it for, a field may also grow or change its hint when focused.
        alone = len(self.twins) == 1 and bool(other.resource_id or other.bounds.clip(node.bounds).area)
        return other.password == node.password and (same_place or alone)


def _fields(screen: Screen) -> list[tuple[str, Node]]:
    windows = (window for window in screen.windows if window.kind != "keyboard")
    return [(window.app, node) for window in windows for node in window.root.walk() if node.editable]


def _twins(app: str, node: Node, screen: Screen) -> tuple[Node, ...]:
    kind = (app, node.class_name, node.resource_id)
    return tuple(
        other for owner, other in _fields(screen) if (owner, other.class_name, other.resource_id) == kind
    )
