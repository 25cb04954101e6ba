"""The accessibility forest that AndroidWorld's forwarder sends, to a `Screen`."""

from dataclasses import replace
from typing import Any

from taploop.errors import ReadFailed
from taploop.screen.parse import MAX_DEPTH
from taploop.screen.tree import Direction, Node, Rect, Screen, Window
from taploop.screen.widgets import widget_of
from taploop.screen.windows import is_bar, stack_of

Forest = Any
"""android_env's `AndroidAccessibilityForest`."""

APPLICATION, INPUT_METHOD, SYSTEM, ACCESSIBILITY_OVERLAY, DIVIDER = 1, 2, 3, 4, 5
OVERLAY_APP = "com.example.androidworld"  # Shows task names, scores and the last answer over other apps.

# Ids of Android's `AccessibilityAction`s.
CLEAR_FOCUS, FORWARD, BACKWARD = 0x2, 0x1000, 0x2000
SCROLLS: dict[int, Direction] = {0x1020038: "up", 0x1020039: "left", 0x102003A: "down", 0x102003B: "right"}
PAGES: dict[int, Direction] = {0x1020046: "up", 0x1020047: "down", 0x1020048: "left", 0x1020049: "right"}
_DIRECTED = SCROLLS | PAGES


def to_screen(forest: Forest, upright: tuple[int, int]) -> Screen | None:
    """`upright` is the display's size before rotation. None if no window shows, as between two apps."""
    sources = sorted(forest.windows, key=lambda source: source.layer)
    shown = [(source, window) for source in sources if (window := _window(source))]
    if not shown:
        return None
    size = _size([_rect(source.bounds_in_screen) for source in sources], upright)
    screen = Screen(size, tuple(_classified(window, source, size) for source, window in shown))
    layers = stack_of(screen).layers
    return replace(screen, app=(layers[0].window if layers else screen.windows[0]).app)


def _window(source: Any) -> Window | None:
    nodes = source.tree.nodes
    if not nodes or source.window_type in (ACCESSIBILITY_OVERLAY, DIVIDER):
        return None
    top, app = nodes[0], nodes[0].package_name
    if app == OVERLAY_APP and source.window_type != APPLICATION:
        return None
    found = _visible(top.unique_id, {node.unique_id: node for node in nodes}, 1)
    if not found:
        return None
    root = found[0] if top.is_visible_to_user else Node(_rect(source.bounds_in_screen), children=found)
    return Window(root, app) if root.bounds.area else None


def _classified(window: Window, source: Any, size: tuple[int, int]) -> Window:
    if source.window_type == INPUT_METHOD:
        # A keyboard's root may fill the screen, but its window is only where it takes touches.
        keys = window.root.bounds.clip(_rect(source.bounds_in_screen))
        return Window(replace(window.root, bounds=keys) if keys.area else window.root, window.app, "keyboard")
    if source.window_type == SYSTEM and is_bar(window.root, size):
        return replace(window, kind="system")
    return window


def _size(windows: list[Rect], upright: tuple[int, int]) -> tuple[int, int]:
    """Rotation is not in the forest. A window that slides in lies past the edge, but is no wider."""
    width, height = upright
    turned = max(rect.width for rect in windows) > width and max(rect.height for rect in windows) <= width
    return (height, width) if turned else upright


def _visible(id: int, unused: dict[int, Any], depth: int) -> tuple[Node, ...]:
    """The node, or what shows of its descendants if it does not show itself."""
    if depth > MAX_DEPTH:
        raise ReadFailed(f"The screen's tree is nested deeper than the limit of {MAX_DEPTH} levels.")
    if (source := unused.pop(id, None)) is None:
        return ()
    children = tuple([node for child in source.child_ids for node in _visible(child, unused, depth + 1)])
    return (_node(source, children),) if source.is_visible_to_user else children


def _node(source: Any, children: tuple[Node, ...]) -> Node:
    actions = {action.id for action in source.actions}
    editable = source.is_editable or widget_of(source.class_name) == "field"
    node = Node(
        bounds=_rect(source.bounds_in_screen),
        class_name=source.class_name,
        text="" if editable and source.text == source.hint_text else source.text,  # Empty, it shows its hint.
        description=source.content_description or ("" if source.text else source.tooltip_text),
        hint=source.hint_text,
        resource_id=source.view_id_resource_name,
        clickable=source.is_clickable,
        long_clickable=source.is_long_clickable,
        editable=editable,
        scrollable=source.is_scrollable,
        checkable=source.is_checkable,
        checked=source.is_checked,
        selected=source.is_selected,
        enabled=source.is_enabled,
        focusable=source.is_focusable,
        focused=source.is_focused or CLEAR_FOCUS in actions,  # The forwarder never sets the flag.
        password=source.is_password,
        drawing_order=source.drawing_order,
        children=children,
    )
    return (replace(node, more=_more(node, actions)) if node.scrollable else node).masked()


def _more(node: Node, actions: set[int]) -> frozenset[Direction] | None:
    """A view lists only the ways that it can still scroll. Lists name no axis, just forward and backward."""
    if named := frozenset(_DIRECTED[action] for action in actions & _DIRECTED.keys()):
        return named
    ends = {BACKWARD: 0, FORWARD: 1}
    return frozenset(axis[ends[way]] for way in actions & ends.keys() for axis in _axes(node)) or None


def _axes(node: Node) -> list[tuple[Direction, Direction]]:
    rects, widget = [child.bounds for child in node.children], widget_of(node.class_name)
    in_a_row = len(rects) > 1 and max(rect.top for rect in rects) < min(rect.bottom for rect in rects)
    side_by_side = in_a_row and max(rect.left for rect in rects) >= min(rect.right for rect in rects)
    if widget in ("pager", "strip") or (side_by_side and widget == "list"):
        return [("left", "right")]
    if widget not in ("scroll", "web", "wheel") and (side_by_side or rects == [node.bounds]):
        return [("up", "down"), ("left", "right")]  # One page of a pager, or of a feed.
    return [("up", "down")]


def _rect(bounds: Any) -> Rect:
    return Rect(bounds.left, bounds.top, bounds.right, bounds.bottom)
