"""Where a tree leaves open what is written, and the tree with what a screenshot shows there."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher, get_close_matches
from importlib.util import find_spec
from typing import Any

from taploop.core.secrets import Secrets
from taploop.screen.elements import Element
from taploop.screen.layout import Box, Layout
from taploop.screen.named import letters
from taploop.screen.survey import survey
from taploop.screen.text import lines
from taploop.screen.tree import Node, Rect, Screen

INSTALLED = find_spec("rapidocr") is not None
Read = Callable[[Rect], list[Node] | None]


@dataclass(frozen=True, slots=True)
class TextReader:
    names: tuple[str, ...]
    secrets: Secrets
    missing: bool = True
    """The tree lacks what is sought. Otherwise only whether it is covered is in doubt."""

    def __call__(self, screen: Screen, crop: Callable[[Rect], Any]) -> Screen:
        def rebuilt(node: Node) -> Node:
            return new.get(id(node)) or replace(node, children=tuple(map(rebuilt, node.children)))

        if not (new := self._changes(screen, lambda at: self._read(crop(at), at)) if INSTALLED else {}):
            return screen
        return replace(screen, windows=tuple(replace(w, root=rebuilt(w.root)) for w in screen.windows))

    def hint(self, screen: Screen) -> str:
        helps = self.missing and not INSTALLED and bool(self._changes(screen, lambda _: []))
        return " To read text that only the pixels show, install the extra `vision`." * helps

    def _read(self, image: Any, region: Rect) -> list[Node] | None:
        """None if it is like any eight characters of a secret, since masking misses one that is misread."""
        from taploop.models import ocr  # Pillow is slow to load.

        texts = ocr.read(image.tobytes(), image.size, region) if image else None
        said = letters("".join(text.text for text in texts or ()))
        for secret in map(letters, self.secrets.values.values()):
            runs = [said[at : at + min(len(secret), 8)] for at in range(len(said))]
            if any(get_close_matches(secret[at:][:8], runs, 1, 0.75) for at in range(len(secret[7:]) or 1)):
                return None
        return texts

    def _changes(self, screen: Screen, read: Read) -> dict[int, Node]:
        """New nodes, by the `id` of those that they replace."""
        seen, wanted, new = survey(screen), set(map(letters, self.names)), {}
        for box in seen.layout.boxes if self.missing else ():
            if _is_surface(box, seen.layout) and (found := read(box.rect)) is not None:
                worded = [e.box.rect for e in seen.elements if e.box.apart_from(box) and not e.guessed]
                free = (t for t in found if not any(t.bounds.clip(other).area for other in worded))
                own = tuple(t for t in free if not seen.layout.obstacle(box, t.bounds.centre))
                new[id(box.node)] = replace(box.node, children=own)
        for element in (*seen.elements, *seen.doubted):
            node = element.box.node
            for line in lines(node.description)[1:] if self.missing and element.merged else ():
                if letters(line) in wanted and (found := read(element.box.rect)) is not None:
                    places = [t.bounds for t in found if letters(t.text) == letters(line)]
                    parts = [Node(at, description=line, pixels="text") for at in places if len(places) == 1]
                    new[id(node)] = replace(node, children=(*node.children, *parts))
            if letters(element.name) in wanted and _is_covered(element, seen.layout, read):
                new[id(node)] = Node(Rect(0, 0, 0, 0))
        return new


def _is_surface(box: Box, layout: Layout) -> bool:
    """Not a picture, whose words are not the app's, nor a margin, nor the backdrop of the tree's texts."""
    own = box.widget in ("canvas", "web") or bool(box.node.markup and box.node.markup.canvas)
    plain = box.widget in ("virtual", "") and not (box.has_words or box.node.markup or layout.dialog)
    if box.children or not (own or (plain and layout.share(box.rect) >= 0.6)):
        return False
    over = [o for o in layout.boxes if o.has_words and o.apart_from(box) and box.rect.holds(o.rect.centre)]
    return len(over) <= 8 * own and (layout.dialog or box.rect).contains(box.rect)


def _is_covered(element: Element, layout: Layout, read: Read) -> bool:
    """A layer may lie over it, and its words do not show. A web view gives an icon's label as its text."""
    box, name = element.box, letters(element.name)
    later = (top for top in layout.controls_at(box.rect.centre, box.layer) if top.z > box.z)
    layered = any(top.apart_from(box) and top.rect.contains(box.rect) for top in later)
    legible = len(name) > 1 and name.isascii() and not (box.node.touch or box.in_web)
    if not (layered and legible and any(letters(p.node.text) == name for p in (box, *element.members))):
        return False
    texts = read(box.rect) if element.point or layout.reach_through(box) else None
    shared = (SequenceMatcher(None, name, letters(t.text)).find_longest_match().size for t in texts or ())
    return texts is not None and max(shared, default=0) < min(len(name) / 2, 5)
