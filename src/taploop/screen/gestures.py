"""Gestures and keys that a step or a planner asks for by name. No screen offers them by itself."""

import re
from dataclasses import replace

from taploop.screen.elements import Element
from taploop.screen.labels import title
from taploop.screen.layout import Box
from taploop.screen.scrolls import EDGE
from taploop.screen.see import shown
from taploop.screen.survey import Survey, survey
from taploop.screen.tree import TOWARDS, Direction, Point, Rect, Screen
from taploop.screen.view import Candidate, Control, Kind, View

GESTURES: tuple[Kind, ...] = ("swipe", "double_tap", "drag", "pinch")
STROKE = 0.6
"""A swipe's share of its row. Lists act on one that passes the middle."""
SHORTEST_STROKE = 0.3
"""Its least share of the screen."""
_HANDLE = re.compile("drag|reorder|grip", re.IGNORECASE)


def key(name: str) -> Candidate:
    return Candidate("key", "key", f"Press {name}", text=name, key=f"key|{name}")


def tap(view: View, control: Control, point: Point | None = None) -> Candidate:
    """On a part of a widget, whether or not the screen offers it."""
    action = _on(view, control, "tap", "Tap {}")
    return replace(action, point=point or action.point)


def typing(view: View, field: Control, text: str) -> Candidate:
    """A text that the goal does not hold as it is: a part of it, or the value to put back."""
    return _on(view, field, "type", f"Type {shown(text)} into {{}}", text)


def double_tap(view: View, control: Control | None) -> Candidate:
    """With no `control`, this and the others act on the middle of the screen."""
    return _on(view, control, "double_tap", "Double-tap {}")


def pinch(view: View, control: Control | None, way: str) -> Candidate:
    """`out` parts the fingers. One moves between `point` and `end`, and the other mirrors it."""
    action, area = _on(view, control, "pinch", f"Pinch {way} on {{}}", way), _clear_of_edges(view)
    area = area.clip(control.bounds) if control and area.clip(control.bounds).area else area
    return replace(action, point=area.centre, end=(area.left + area.width // 10, area.centre[1]))


def drag(view: View, control: Control, drop: Control, side: Direction | None = None) -> Candidate:
    """To the middle of `drop`, or to that `side` of it. A row that has a handle is taken by that."""
    (x, y), (across, down), box = drop.bounds.centre, TOWARDS[side] if side else (0, 0), drop.bounds
    action = _on(view, control, "drag", f"Drag {{}} to {drop}", drop.name)
    row, below = row_of(view.screen, control), row_of(view.screen, drop)
    handles = [c.bounds for c in view.controls if row.contains(c.bounds) and c != control and _is_handle(c)]
    if len(handles) == 1:
        action = replace(action, point=handles[0].centre)
        x, box = (handles[0].centre[0], below) if below[::2] == row[::2] else (x, box)
    end = x + across * box.width * 2 // 5, y + down * box.height * 2 // 5
    return replace(action, end=end, direction=side)


def swipe(view: View, control: Control | None, way: Direction) -> Candidate:
    """The finger moves that `way`: along the control's row, or up or down from the control."""
    action = _on(view, control, "swipe", f"Swipe {way} on {{}}", way)
    seen, room = survey(view.screen), _clear_of_edges(view)
    (x, y), (across, down) = action.point or room.centre, TOWARDS[way]
    element = _element(seen, control)
    span = _row(element.box) if element and across else element.box.rect if element else room
    span = span.clip(room) if span.clip(room).area else span
    if across:
        starts = [(span.centre[0] - across * span.width * share // 100, y) for share in (40, 33, 25, 15, 0)]
        x, y = next((start for start in starts if _is_free(seen, span, start)), (x, y))
    elif span.height > room.height // 2:
        y = span.centre[1] - down * span.height * 2 // 5
    width, height = view.screen.size
    along, side = (span.width, width) if across else (span.height, height)
    length = round(max(STROKE * along, SHORTEST_STROKE * side))
    end = min(max(x + across * length, 1), width - 2), min(max(y + down * length, 1), height - 2)
    return replace(action, point=(x, y), end=end)


def row_of(screen: Screen, control: Control) -> Rect:
    element = _element(survey(screen), control)
    return _row(element.box) if element else control.bounds


def _on(view: View, control: Control | None, kind: Kind, label: str, text: str | None = None) -> Candidate:
    seen = survey(view.screen)
    if not (element := _element(seen, control)):
        label = label.replace("{}", "the screen", 1)
        return Candidate(kind, kind, label, seen.layout.rect.centre, text, key=f"{kind}|screen|{text}")
    point = element.point or element.box.node.touch or element.box.rect.centre
    label = label.replace("{}", title(element, view.screen.size, brief=True), 1)
    return Candidate(kind, kind, label, point, text, control=control, key=f"{kind}|{element.key}|{text}")


def _element(seen: Survey, control: Control | None) -> Element | None:
    return next((element for element in seen.elements if element.control == control), None)


def _row(box: Box) -> Rect:
    """Its nearest row or card, else the widest ancestor that is not much higher than it."""
    line = [box, *box.ancestors()]
    item = (each for each in line if each.index == box.item)
    low = [each for each in line if each.rect.height <= 4 * box.rect.height and not each.node.scrollable]
    return next(item, max(low, key=lambda each: each.rect.width, default=box)).rect


def _is_handle(control: Control) -> bool:
    small = control.role in ("button", "image") and control.bounds.width < 2 * control.bounds.height
    return small and _HANDLE.search(f"{control.name} {control.resource_id}") is not None


def _is_free(seen: Survey, row: Rect, point: Point) -> bool:
    """A switch, slider or field in the row would take a swipe that starts on it."""
    parts = (e.control for e in seen.elements if e.control.role not in ("text", "image"))
    return not any(part.bounds.holds(point) and part.bounds.width < row.width / 2 for part in parts)


def _clear_of_edges(view: View) -> Rect:
    width, height = view.screen.size
    return Rect(int(width * EDGE), int(height * EDGE), int(width * (1 - EDGE)), int(height * (1 - EDGE)))
