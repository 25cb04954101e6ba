"""From the script's answers to one tree, with every frame in its place."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from taploop.devices.browser.document import Document, Documents
from taploop.screen.tree import NO_MARKUP, Markup, Node, Point, Rect

_CLASSES = {
    "Dialog": "android.app.Dialog",
    "Tab": "android.app.ActionBar$Tab",
    "WebView": "android.webkit.WebView",
}
_AS_GIVEN = frozenset({
    "text", "description", "hint", "resource_id", "clickable", "long_clickable", "editable", "scrollable",
    "checkable", "checked", "selected", "enabled", "focused", "password",
})  # fmt: skip

Raw = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Place:
    """A document, and where its own coordinates lie on the screen."""

    document: Document
    x: float = 0
    y: float = 0
    scale: float = 1

    def on_screen(self, x: float, y: float) -> Point:
        return round(self.x + x * self.scale), round(self.y + y * self.scale)

    def local(self, point: Point) -> tuple[float, float]:
        return (point[0] - self.x) / self.scale, (point[1] - self.y) / self.scale

    def rect(self, box: list[float]) -> Rect:
        return Rect(*self.on_screen(*box[:2]), *self.on_screen(*box[2:]))

    def enter(self, documents: Documents, frame: Raw) -> "Place | None":
        document = documents.inside(self.document, frame["index"])
        x, y = self.x + frame["x"] * self.scale, self.y + frame["y"] * self.scale
        return Place(document, x, y, self.scale * frame["scale"]) if document else None


@dataclass(frozen=True, slots=True)
class Area:
    """Something that scrolls, as its document knows it."""

    node: Node
    place: Place
    index: int


class Reading:
    """One read of a page."""

    def __init__(self, documents: Documents, since_action: float) -> None:
        self._documents = documents
        self._since_ms = since_action * 1000
        self.busy = False
        self.url = self.title = ""
        self.areas: list[Area] = []
        self.answers: list[Raw] = []
        self._sites: list[str] = []
        """The origins of the documents being read, outermost first."""
        raw = self._read(documents.top)
        # A zoomed page shows only a part of its layout, and the screen is that part.
        self.top = Place(documents.top, -raw["bounds"][0], -raw["bounds"][1])
        self.root = self._node(raw, self.top, self.top.rect(raw["bounds"]))

    def _read(self, document: Document) -> Raw:
        answer = document.ask("read", self._since_ms)
        self.answers.append(answer)
        self.busy |= answer["busy"]
        if not self.url:  # A frame's are not the page's.
            self.url, self.title = answer["url"], answer["title"]
        # A frame that its parent wrote has no address of its own, and is its parent's.
        inherited = self._sites and not answer["origin"].startswith("http")
        self._sites.append(self._sites[-1] if inherited else answer["origin"])
        return dict(answer["root"])

    def _node(self, raw: Raw, place: Place, frame: Rect) -> Node:
        bounds = place.rect(raw["bounds"]).clip(frame)
        children = (self._node(child, place, frame) for child in raw.get("children", ()))
        marks = {"marks": tuple(dict.fromkeys(map(tuple, raw["marks"])))} if raw.get("marks") else {}
        node = Node(
            bounds,
            _CLASSES.get(raw["widget"]) or f"android.widget.{raw['widget']}",
            focusable=raw.get("usable", False),
            touch=place.on_screen(*raw["touch"]) if "touch" in raw else None,
            more=frozenset(raw["more"]) if "more" in raw else None,
            span=tuple(raw["span"]) if "span" in raw else None,
            options=tuple(raw.get("options", ())),
            site=self._sites[-1] if self._sites[-1] != self._sites[0] else "",
            markup=Markup(**said) if (said := (raw.get("markup") or {}) | marks) else NO_MARKUP,
            children=tuple(self._framed(raw["frame"], place, bounds) if "frame" in raw else children),
            **{name: raw[name] for name in _AS_GIVEN & raw.keys()},
        )
        if "area" in raw:
            self.areas.append(Area(node, place, raw["area"]))
        return node

    def _framed(self, frame: Raw, outer: Place, bounds: Rect) -> Iterator[Node]:
        """A frame's content, but for what the document around it covers."""
        from playwright.sync_api import Error

        depth = len(self._sites)
        try:
            place = outer.enter(self._documents, frame)
            root = place and self._node(self._read(place.document), place, bounds)
        except Error:  # It is between two documents, which is no reason to lose the page around it.
            self.busy, root = True, None
        del self._sites[depth:]
        if root:
            points = [node.touch for node in root.walk() if node.touch]
            exposed = outer.document.ask("exposed", frame["index"], [outer.local(p) for p in points])
            yield from _uncovered(root, {p for p, shows in zip(points, exposed, strict=True) if not shows})


def _uncovered(node: Node, covered: set[Point]) -> Iterator[Node]:
    children = tuple(kept for child in node.children for kept in _uncovered(child, covered))
    if node.touch not in covered and node.bounds.area:
        yield replace(node, children=children)
    elif node.scrollable and children:
        yield replace(node, children=children, touch=None)
    else:
        yield from children
