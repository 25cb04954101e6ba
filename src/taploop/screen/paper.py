"""A screen as the Jev-Mobile paper shows it: the raw tree, and candidates from explicit flags."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from taploop.screen.labels import screen_text
from taploop.screen.see import action_on, global_actions, numbered, scroll_key, shown
from taploop.screen.survey import Survey, survey
from taploop.screen.text import id_name, one_line, printable, quoted, shortened
from taploop.screen.tree import Direction, Node, Rect, Screen
from taploop.screen.view import Candidate, Control, Offer, View

_FLAGS = (
    "clickable", "long_clickable", "editable", "scrollable", "checkable", "checked", "selected",
    "focusable", "focused", "password",
)  # fmt: skip
_STEPS: dict[Direction, tuple[int, int]] = {"down": (0, 1), "up": (0, -1), "right": (1, 0), "left": (-1, 0)}


def see_raw(screen: Screen, offer: Offer = Offer()) -> View:  # noqa: B008
    seen = survey(screen)
    nodes = [] if screen.unreadable else list(_walk(screen))
    lines = [f"{'  ' * depth}[{index}] {_attributes(node)}" for index, (depth, node) in enumerate(nodes)]
    text = "\n".join([f"App: {one_line(screen.app)}", *lines]) if nodes else screen_text(seen, [])
    actions = [*_flagged([node for _, node in nodes], seen, offer)]
    actions += (action for action in global_actions(seen, offer) if action.kind != "hide_keyboard")
    return View(text, numbered(actions), tuple(element.control for element in seen.elements), screen)


def _walk(screen: Screen) -> Iterator[tuple[int, Node]]:
    pending = [(0, window.root) for window in reversed(screen.windows)]
    while pending:
        depth, node = pending.pop()
        yield depth, node.masked()
        pending += [(depth + 1, child) for child in reversed(node.children)]


def _class(node: Node) -> str:
    return one_line(node.class_name.rpartition(".")[2]) or "View"


def _attributes(node: Node) -> str:
    words = {"text": node.text, "desc": node.description, "hint": node.hint, "id": id_name(node.resource_id)}
    parts = [_class(node), *(f"{name}={quoted(printable(value))}" for name, value in words.items() if value)]
    parts += (flag for flag in _FLAGS if getattr(node, flag))
    parts += [] if node.enabled else ["disabled"]
    return " ".join([*parts, "[{},{}][{},{}]".format(*node.bounds)])


def _flagged(nodes: list[Node], seen: Survey, offer: Offer) -> Iterator[Candidate]:
    elements = (*(element for _, element in seen.scrolls), *seen.elements)
    known = {_identity(element.box.node): (element.control, element.key) for element in elements}
    # A tree does not report focus if it has no such flags at all, or none set while a keyboard shows.
    reports_focus = any(node.focused or (node.focusable and not seen.keyboard) for node in nodes)
    for index, node in enumerate(nodes):
        rect = node.bounds.clip(seen.layout.rect)
        flagged = node.clickable or node.long_clickable or node.editable or node.scrollable
        if not (flagged and node.enabled and rect.area):
            continue
        words = (node.text, node.description, node.hint, id_name(node.resource_id), _class(node))
        name = shortened(next(filter(None, map(one_line, words))), 80)
        label = f"{name} [{index}]"
        point = node.touch if node.touch and seen.layout.rect.holds(node.touch) else rect.centre
        found = known.pop(_identity(node), None)
        control, key = found or (_stand_in(node, rect, name), f"node|{index}")
        act = partial(action_on, control, key)
        if node.clickable or node.editable:
            yield act("tap", f"{'Focus' if node.editable else 'Tap'} {label}", point)
        if node.long_clickable:
            yield act("long_press", f"Long press {label}", point)
        if node.editable and (node.focused or not reports_focus):
            for text in dict.fromkeys(offer.texts):
                yield act("type", f"Type {shown(text)} into {label}", point, text)
        for direction, (across, down) in _STEPS.items() if node.scrollable else ():
            (x, y), dx, dy = rect.centre, across * (rect.width * 3 // 10), down * (rect.height * 3 // 10)
            scroll = act("scroll", f"Scroll {direction} {label}", (x + dx, y + dy))
            yield replace(scroll, direction=direction, end=(x - dx, y - dy), key=scroll_key(key, direction))


def _identity(node: Node) -> object:
    """Masking a password makes a copy of its node."""
    return (node.bounds, node.resource_id) if node.password else id(node)


def _stand_in(node: Node, rect: Rect, name: str) -> Control:
    """A control for a node that `see` leaves out, such as one under the keyboard."""
    said = (one_line(part.masked().words) for part in islice(node.walk(), 20))
    return Control(
        role="field" if node.editable else "list" if node.scrollable else "button",
        bounds=rect,
        name=next(filter(None, said), name),
        resource_id=one_line(node.resource_id),
        checked=node.checked if node.checkable else None,
        password=node.password,
    )
