"""Where each node shows, what lies over it, and where a finger can reach it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from taploop.screen.passwords import masked
from taploop.screen.spatial import Index, around, contains, spot
from taploop.screen.tree import Node, Point, Rect, Screen
from taploop.screen.widgets import Widget, widget_of
from taploop.screen.windows import Layer, stack_of

SLIVER = 6
"""A gap between two controls that is thinner than this, in pixels, is no place for a finger."""
CROWD = 24
"""The most rectangles weighed at one place, which keeps a pile of thousands from taking quadratic time."""
TRIES = 40
MAX_PATH = 80
PANEL = 0.3
"""A control with more than this share of the screen is a surface that holds things, not a thing."""
SCROLLING: frozenset[Widget] = frozenset({"pager", "strip", "list", "scroll", "web"})
_DIALOG_IDS = (":id/parentPanel", ":id/design_bottom_sheet")


@dataclass(slots=True, eq=False)
class Box:
    """A node that shows."""

    node: Node
    rect: Rect
    """Its bounds, cut to the screen and to the ancestors that clip it."""
    widget: Widget
    layer: Layer
    parent: "Box | None"
    scroller: "Box | None"
    """The nearest ancestor that scrolls, or could."""
    in_web: bool
    takes_touch: bool
    index: int
    path: tuple[int, ...] = ()
    """The indexes from the root down to its own, of at most `MAX_PATH` groups."""
    item: int | None = None
    """The index of the nearest row or card on that path."""
    end: int = 0
    """Its descendants have the indexes from its own up to this one."""
    z: int = 0
    children: list["Box"] = field(default_factory=list)

    @property
    def says(self) -> bool:
        return bool(self.node.text or self.node.description or self.node.hint)

    def within(self, other: "Box") -> bool:
        return other.index <= self.index < other.end

    def ancestors(self) -> Iterator["Box"]:
        box = self.parent
        while box:
            yield box
            box = box.parent


class Layout:
    def __init__(self, screen: Screen) -> None:
        self.size = screen.size
        self.rect = Rect(0, 0, *screen.size)
        self._area = max(1, self.rect.area)
        self.stack = stack_of(screen)
        self.boxes: list[Box] = []
        """In reading order."""
        self.drawer: Box | None = None
        for layer in self.stack.layers:
            self._place(layer)
        for box in reversed(self.boxes):
            box.end = box.children[-1].end if box.children else box.index + 1
        touchable = [box for box in self._painted() if box.takes_touch]
        self.touchable = Index(touchable, [box.rect for box in touchable])
        self.dialog = self.stack.dialog or self._inner_dialog(touchable)

    def share(self, rect: Rect) -> float:
        return rect.area / self._area

    def reach(self, box: Box, aim: Point | None = None) -> Point | None:
        """A point where a touch goes to `box`: `aim` or its centre if possible, clear of other controls."""
        if box.node.touch:
            return box.node.touch if self.rect.holds(box.node.touch) else None
        if aim and box.rect.holds(aim) and not self.obstacle(box, aim, wary=True):
            return aim
        return self._search(box, wary=True) or self._search(box, wary=False)

    def reach_plain(self, box: Box) -> Point | None:
        """A point on a node that declares no tap, unless a control beneath it would take the touch."""
        point = self.reach(box)
        if point is None or box.node.touch:
            return point
        others = islice(self.touchable.over(spot(point)), CROWD)
        taken = any(other.layer is box.layer and self.share(other.rect) < PANEL for other in others)
        return None if taken else point

    def obstacle(self, box: Box, point: Point, *, wary: bool = False) -> Rect | None:
        """What would take a touch meant for `box`. With `wary`, also what might."""
        for cover in box.layer.covers:
            if cover.holds(point):
                return cover
        for other in islice(self.touchable.over(spot(point)), CROWD):
            if other.layer is not box.layer or box.within(other):
                continue
            if (
                other.within(box)
                or self.lies_over(other, box)
                or (wary and not contains(other.rect, box.rect))
            ):
                return other.rect
        return None

    def lies_over(self, top: Box, box: Box) -> bool:
        """Whether `top` is drawn over `box`, where neither holds the other.

        Without a drawing order, a tree is sorted by place and not by depth, so coming later is only a hint.
        """
        if top.z < box.z:
            return False
        if (top.node.drawing_order and box.node.drawing_order) or top.rect.area <= box.rect.area:
            return True
        if top.scroller and not box.within(top.scroller):  # Rows pass beneath a toolbar.
            return False
        blank = not (top.children or top.says or top.widget == "button")
        if blank:  # A scrim, or else the backdrop of a few controls.
            return self.share(top.rect) > PANEL
        return not top.in_web  # A page stacks its parts by style, which the tree does not show.

    def under_window(self, box: Box) -> bool:
        """Whether the keyboard, a bar or another window hides all of it."""
        return not box.node.touch and any(contains(cover, box.rect) for cover in box.layer.covers)

    def lid(self, box: Box) -> Box | None:
        """The control in the same window that lies over all of it."""
        if box.node.touch:
            return None
        for other in islice(self.touchable.over(spot(box.rect.centre)), CROWD):
            apart = other.layer is box.layer and not box.within(other) and not other.within(box)
            if apart and contains(other.rect, box.rect) and self.lies_over(other, box):
                return other
        return None

    def _inner_dialog(self, touchable: list[Box]) -> Rect | None:
        """A dialog that shares the page's window: marked as one, or behind a scrim that buries controls."""
        for box in self.boxes:
            if box.widget == "dialog" or box.node.resource_id.endswith(_DIALOG_IDS):
                return box.rect
        scrim = next((box for box in reversed(touchable) if self.share(box.rect) > 0.75), None)
        if scrim and scrim is not touchable[-1] and not scrim.says:
            buried = (box for box in touchable[:CROWD] if box.rect != scrim.rect and self.lid(box) is scrim)
            return scrim.rect if any(buried) else None
        return None

    def _search(self, box: Box, *, wary: bool) -> Point | None:
        free = [box.rect]
        thin = min(SLIVER, box.rect.width, box.rect.height)
        for _ in range(TRIES):
            if not free:
                break
            rect = free.pop()
            obstacle = self.obstacle(box, rect.centre, wary=wary)
            if obstacle is None:
                return rect.centre
            free += (part for part in around(rect, obstacle) if min(part.width, part.height) >= thin)
            free.sort(key=lambda part: part.area)
        return None

    def _place(self, layer: Layer) -> None:
        root = layer.window.root
        pending: list[tuple[Node, Box | None, Rect]] = [(root, None, self.rect)]
        while pending:
            node, parent, clip = pending.pop()
            rect = node.bounds.clip(self.rect if node.touch else clip)
            children = node.children
            if rect.right > rect.left and rect.bottom > rect.top:
                parent = self._add(masked(node), rect, layer, parent)
                clip = rect if _clips(parent) else clip
                if parent.widget == "drawer" and _has_open_drawer(node):
                    self.drawer, children = parent, (_drawer_of(node),)
            pending += [(child, parent, clip) for child in reversed(children)]

    def _add(self, node: Node, rect: Rect, layer: Layer, parent: Box | None) -> Box:
        widget = "slider" if node.span else widget_of(node.class_name)
        scroller = parent and (
            parent if parent.node.scrollable or parent.widget in SCROLLING else parent.scroller
        )
        in_web = parent is not None and (parent.in_web or parent.widget == "web")
        takes_touch = bool(
            node.clickable or node.long_clickable or node.editable or node.options or widget == "slider"
        )
        box = Box(node, rect, widget, layer, parent, scroller, in_web, takes_touch, len(self.boxes))
        box.path = (*parent.path[:MAX_PATH], box.index) if parent else (box.index,)
        listed = node.markup.item if node.markup else parent is not None and parent.widget == "list"
        box.item = box.index if listed else parent.item if parent else None
        self.boxes.append(box)
        if parent:
            parent.children.append(box)
        return box

    def _painted(self) -> Iterator[Box]:
        """Number the boxes from back to front."""
        pending = [box for box in reversed(self.boxes) if box.parent is None]
        for z in range(len(self.boxes)):
            box = pending.pop()
            box.z = z
            yield box
            children = box.children
            if len(children) > 1 and all(child.node.drawing_order for child in children):
                children = sorted(children, key=lambda child: child.node.drawing_order)
            pending += reversed(children)


def _clips(box: Box) -> bool:
    """Native groups clip their children. Compose, Flutter and web nodes do so only if they scroll."""
    return box.node.scrollable or box.parent is None or not (box.in_web or box.widget == "virtual")


def _drawer_of(layout: Node) -> Node:
    return min(
        (child for child in layout.children if child.bounds.area), key=lambda child: child.bounds.width
    )


def _has_open_drawer(layout: Node) -> bool:
    """An open drawer takes all input, while the page behind it stays in the tree."""
    if sum(1 for child in layout.children if child.bounds.area) < 2:
        return False
    drawer, whole = _drawer_of(layout).bounds, layout.bounds
    return whole.width * 0.2 < drawer.width < whole.width and drawer.height > whole.height * 0.7
