"""Which windows a person can use, and what lies over them."""

from dataclasses import dataclass

from taploop.screen.tree import Node, Rect, Screen, Window
from taploop.screen.widgets import widget_of

BAR = 0.1
"""No status, navigation or task bar is thicker than this share of the screen's longer side."""


@dataclass(frozen=True, slots=True)
class Layer:
    window: Window
    covers: tuple[Rect, ...]
    """What lies in front of it."""


@dataclass(frozen=True, slots=True)
class Stack:
    layers: tuple[Layer, ...]
    """The windows that take touches, back to front."""
    keyboard: Rect | None
    dialog: Rect | None


def content(root: Node) -> list[Rect]:
    """Where a window has words or controls."""
    nodes = (node for node in root.walk() if node.clickable or node.words)
    return [node.bounds for node in nodes if node.bounds.area]


def is_bar(root: Node, size: tuple[int, int]) -> bool:
    """Whether a System UI window keeps to the screen's edges, unlike a shade, lock screen or dialog."""
    width, height = size
    edge = int(max(size) * BAR)
    side = edge if width > height else 0
    middle = Rect(side, edge, width - side, height - edge)
    return not any(rect.clip(middle).area for rect in content(root))


def keys_of(root: Node, size: tuple[int, int]) -> Rect | None:
    """The area under a keyboard, whose window may be far larger than its keys."""
    bounds = root.bounds
    if bounds.height < size[1] * 0.7:
        return bounds if bounds.area else None
    tops = [rect.top for rect in content(root) if rect.height < size[1] * 0.7]
    return bounds._replace(top=min(tops)) if tops else None


def is_modal(window: Window, behind: Window, size: tuple[int, int]) -> bool:
    """Whether a window takes all input from the one behind it, unlike a bubble, banner or split screen."""
    bounds = window.root.bounds
    if not bounds.clip(behind.root.bounds).area:
        return False
    central = bounds.holds((size[0] // 2, size[1] // 2))
    if central and content(window.root):
        return True
    sheet = bounds.width > size[0] * 0.9 and bounds.top > size[1] // 2
    return (window.app == behind.app or sheet) and any(node.clickable for node in window.root.walk())


def stack_of(screen: Screen) -> Stack:
    size = screen.size
    keyboards = (keys_of(w.root, size) for w in screen.windows if w.kind == "keyboard")
    keyboard = max(filter(None, keyboards), key=lambda rect: rect.area, default=None)
    covers = [keyboard] if keyboard else []
    usable: list[Window] = []
    for window in screen.windows:
        root = window.root
        if window.kind == "system" and is_bar(root, size):
            # A thin window covers all its area. A larger one is see-through but for its buttons.
            thin = min(root.bounds.width, root.bounds.height) <= max(size) * BAR
            covers += [root.bounds] if thin else [node.bounds for node in root.walk() if node.clickable]
        elif window.kind != "keyboard" and root.bounds.area:
            modal = usable and is_modal(window, usable[0], size)
            if modal and not (keyboard and _suggests(root, usable[0].root)):
                usable.clear()
            usable.append(window)
    fronts = [window.root.bounds if content(window.root) else None for window in usable[1:]]
    layers = (Layer(window, (*covers, *filter(None, fronts[i:]))) for i, window in enumerate(usable))
    back = usable[0].root.bounds if usable else None
    floats = back and (back.top > size[1] * 0.15 or (back.left > 0 and back.top > 0))
    return Stack(tuple(layers), keyboard, back if floats else None)


def _suggests(popup: Node, page: Node) -> bool:
    """A bare list over a focused field holds suggestions, and leaves the page usable."""
    widgets = {widget_of(node.class_name) for node in popup.walk()}
    bare_list = "list" in widgets and not widgets & {"button", "field"}
    return bare_list and any(node.editable and node.focused for node in page.walk())
