"""Which part of a screenshot could show a secret, and painting it over."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO

from taploop.agent.secret_fields import Sighting
from taploop.agent.secret_notes import Notes
from taploop.core.actions import Screenshot
from taploop.core.places import is_launcher
from taploop.core.secrets import Secrets
from taploop.errors import ReadFailed
from taploop.screen.tree import Rect, Screen
from taploop.screen.view import View
from taploop.screen.windows import keys_of

WITHHELD = "It could show a secret."
BLOCK = 16
"""A JPEG spreads each pixel over a block of this size."""
_OVER_ANY_APP = re.compile(r"^(android|com\.android\.systemui)$|permissioncontroller|intentresolver")
_RECENTS = re.compile(r"snapshot|thumbnail|recents|overview|task_view")


@dataclass(frozen=True, slots=True)
class Cover:
    size: tuple[int, int] = (0, 0)
    boxes: frozenset[Rect] = frozenset()
    whole: bool = False
    missing: bool = False
    """A secret was typed on this page or app, in a field that the tree does not have now."""
    moved: float = 0.0
    """When a field with a secret last came or went."""

    def over(self, screenshot: Screenshot) -> Screenshot:
        if not self.boxes:
            return screenshot
        try:
            source = screenshot.image()
            image = source.convert("RGB")
        except OSError:
            raise ReadFailed("The device's screenshot is damaged: try again.") from None
        scale = image.width / self.size[0]
        if abs(image.height / scale - self.size[1]) > 2 / min(scale, 1):  # The tree does not say where.
            raise ReadFailed(WITHHELD)
        for box in self.boxes:
            low = [int(edge * scale - 2) // BLOCK * BLOCK - 2 for edge in box[:2]]
            high = [int(edge * scale + 2) // BLOCK * BLOCK + BLOCK + 2 for edge in box[2:]]
            image.paste("black", (low[0], low[1], high[0], high[1]))
        image.save(data := BytesIO(), source.format, quality=90, compress_level=1)
        return Screenshot(data.getvalue())


def cover_for(view: View, sighting: Sighting, notes: Notes, secrets: Secrets) -> Cover | None:
    """None where there is no secret to show. `notes` are those of `sighting`, brought up to date."""
    screen, app = view.screen, view.screen.app
    nodes = screen.nodes()
    # Revealed or not, as the tree may not say, and the last character shows for a moment.
    fields = [node.bounds for node in nodes if node.password and node.text]
    if not (fields or secrets.names or notes.fields or notes.exposed):
        return None
    found = {note.field: each for note, each in sighting.fields.items() if each}
    fields += [field.bounds for each in found.values() for field in each if field.password or field.text]
    unseen = [note for note in notes.fields if note.field not in found]
    references = {f"${{{name}}}" for name in (*secrets.names, *(note.name for note in sighting.fields))}
    open_nodes = (node for node in nodes if not (node.editable and node.bounds in fields))
    said = " ".join(f"{node.text} {node.description} {node.hint}" for node in open_nodes)
    exposed = {each for each, _ in notes.exposed}
    unsure = exposed | {note.app for note in unseen if note.place == "behind"}
    recents = is_launcher(app) and any(_RECENTS.search(node.resource_id) for node in nodes)
    whole = (
        any(reference in said for reference in references)
        or secrets.withholds(app)
        or any(note.place == "front" for note in unseen)
        or bool(unsure & {"", app, *(window.app for window in screen.windows if window.kind == "app")})
        or bool(unsure and (recents or not app))
        or bool(exposed and _OVER_ANY_APP.search(app))
    )
    # From edge to edge, since a field may be as wide as its text.
    boxes = {field._replace(left=0, right=screen.size[0]) for field in fields}
    if fields or notes.exposed or any(note.place == "front" for note in notes.fields):
        boxes |= set(_echoes(screen, fields))
    missing = any(note.app == app for note in unseen)
    moved = max((note.moved for note in notes.fields), default=0.0)
    return Cover(screen.size, frozenset(boxes), whole, missing, moved)


def _echoes(screen: Screen, fields: list[Rect]) -> Iterator[Rect]:
    """The keyboard, with its suggestions and pressed keys, and a field's pop-ups."""
    behind = False
    for window in screen.windows:
        nodes = list(window.root.walk())
        if window.kind == "keyboard":
            keys = None if any(node.editable for node in nodes) else keys_of(window.root, screen.size)
            yield (keys or window.root.bounds)._replace(left=0, right=screen.size[0])
        elif any(node.editable and node.bounds in fields for node in nodes):
            behind = True
        elif behind and window.kind == "app":
            yield window.root.bounds
