"""The fields that hold a secret: known again by later commands, which may not have the secret itself."""

import re
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from math import dist
from zlib import crc32

from taploop.agent.masking import mask_screen
from taploop.agent.secret_notes import Note, Notes, stored
from taploop.core.redaction import SHORTEST_PART, is_remnant, letters
from taploop.core.secrets import MAX_LENGTH, Secrets
from taploop.screen.change import loading
from taploop.screen.survey import survey
from taploop.screen.tree import MASK, Node, Point, Screen
from taploop.screen.view import View

LANDMARKS = 6
MOST_FIELDS = 100
_SYSTEM_UI = "com.android.systemui"


@dataclass(frozen=True, slots=True)
class Sighting:
    """What one read shows of a device's noted fields."""

    notes: Notes
    fields: dict[Note, list[Node]]
    """As the device gave them. More than one for a note whose field cannot be told from others."""


class SecretFields:
    def __init__(self, identify: Callable[[], str], secrets: Secrets, typed: Collection[str]) -> None:
        """`typed` are the texts that have been typed, with their references."""
        self._identify, self._secrets, self._typed = identify, secrets, typed

    def note(self, name: str, screen: Screen, point: Point | None, password: bool) -> None:
        """Before the secret `name` is typed at `point`. `screen` is masked, so the note has nothing of it."""
        fields = _fields(screen, screen.app)
        under = [field for field in fields if point and field.bounds.holds(point)]
        field = next(reversed(under or [field for field in fields if field.focused]), None)
        own = _key(field) if field else (0, ())
        # A code may spread over the row of boxes that it is typed into.
        others = {_key(each) for each in fields if not (field and _boxes(field, each))} - {own, (0, ())}
        near = sorted(_words(screen), key=lambda node: dist(node.bounds.centre, point or (0, 0)))
        form = tuple(dict.fromkeys(_digest(node.words) for node in near))[:LANDMARKS]
        earlier = self.find(screen)  # A plain field that holds a secret already reads as a password field.
        noted = [note for note, found in earlier.fields.items() if field in found]
        plain = any(not note.passwords for note in noted)
        before = {_digest(text) for each in fields for text in (each.text, each.hint) if text != MASK}
        before.update(*(note.before for note in noted))
        hidden = sum(each.password for each in fields) if password and not plain else 0
        note = Note(
            name,
            screen.app,
            own,
            tuple(others)[:MOST_FIELDS],
            form,
            tuple(before)[:MOST_FIELDS],
            hidden,
            self._secrets.id,
            time.time(),
        )
        earlier.notes.with_note(note).save(self._identify())

    def find(self, screen: Screen) -> Sighting:
        notes = stored(self._identify)
        return Sighting(notes, {note: _matches(note, screen) for note in notes.fields})

    def hide(self, screen: Screen, sighting: Sighting) -> Screen:
        """`screen`, masked, with each field that holds a secret as a password field."""
        hidden, learned = set(), {}
        for note, fields in sighting.fields.items():
            held = [field for field in fields if not field.password and self._holds(note, field)]
            held = [field for field in held if not self._maskable(note, field.text)]
            hidden |= set(map(id, held))
            if len(fields) == len(held) == 1 and len(held[0].text) >= SHORTEST_PART:
                learned[note.name] = held[0].text[:MAX_LENGTH]
        # A keyboard suggests what was typed.
        if sighting.notes.exposed or any(note.place == "front" for note in sighting.fields):
            keys = (node for w in screen.windows if w.kind == "keyboard" for node in w.root.walk())
            hidden |= {id(key) for key in keys if len(key.words) > 1}
        if hidden:
            windows = (replace(window, root=_hidden(window.root, hidden)) for window in screen.windows)
            screen = replace(screen, windows=tuple(windows))
        # What a revealed field shows, the rest of the screen may repeat.
        return mask_screen(mask_screen(screen, self._secrets), Secrets(learned))

    def follow(self, view: View, sighting: Sighting) -> Notes:
        """Bring the notes up to date with a read, and drop those whose field has been emptied."""
        followed = (self._followed(note, fields, view) for note, fields in sighting.fields.items())
        notes = replace(sighting.notes, fields=tuple(filter(None, followed)))
        if notes != sighting.notes:
            notes.save(self._identify())
        return notes

    def _followed(self, note: Note, fields: list[Node], view: View) -> Note | None:
        screen, now = view.screen, note
        if fields:
            now = replace(note, place="front")
            kind = "password" if all(field.password for field in fields) else "plain"
            if any(self._holds(note, field) for field in fields):
                now = replace(now, filled=kind)
            # A tree can lag behind the typing, and some phones give no text for a password field.
            elif note.filled == kind and len(fields) == 1 and _on_form(note, screen):
                return None
        elif _obscured(view, note.app):
            return note
        elif screen.app == note.app:
            now = replace(note, place="front" if _on_form(note, screen) else "gone")
        elif note.place == "front":
            now = replace(note, place="behind")
        return now if now.place == note.place else replace(now, moved=time.time())

    def _holds(self, note: Note, field: Node) -> bool:
        """Whether it has text, other than what its form had before or what was typed in the clear."""
        typed = {letters(text) for text in self._typed if "${" not in text} - {""}
        return (
            bool(field.text) and _digest(field.text) not in note.before and letters(field.text) not in typed
        )

    def _maskable(self, note: Note, text: str) -> bool:
        """Whether masking by value is enough, which leaves the field's text to be checked."""
        if self._secrets.mask(text) == f"${{{note.name}}}":
            return True
        if note.passwords or note.author != self._secrets.id:
            return False
        value = self._secrets.values[note.name]
        return text not in value or is_remnant(text, value)


def _obscured(view: View, app: str) -> bool:
    """Whether a page of `app` that the tree leaves out may show: behind a dialog or the shade, or loading."""
    screen = view.screen
    unread = screen.app == app and (screen.unreadable or loading(view))
    return bool(unread or screen.app in ("", _SYSTEM_UI) or survey(screen).dialog)


def _matches(note: Note, screen: Screen) -> list[Node]:
    """Revealing a password can change its field's kind, label or id, or put another field in its place."""
    fields = _fields(screen, note.app)
    on_form, (own_id, own_label) = bool(fields) and _on_form(note, screen), note.key
    none_revealed = on_form and 0 < note.passwords <= sum(field.password for field in fields)

    def may_be(field: Node) -> bool:
        resource_id, label = key = _key(field)
        same_id, akin = 0 != own_id == resource_id, not (label and own_label) or bool({*label} & {*own_label})
        if key in note.others or (
            none_revealed and not (field.password or same_id or label == own_label != ())
        ):
            return False
        return label == own_label != () or same_id + akin + on_form >= 2

    return list(filter(may_be, fields)) or _read_only(note, screen)


def _read_only(note: Note, screen: Screen) -> list[Node]:
    """A field that can no longer be edited reads as a button or a text, with the same id or label."""
    if note.app not in ("", screen.app) or not _on_form(note, screen):
        return []
    own_id, own_label = note.key
    new = (node for node in _words(screen) if node.text and _digest(node.text) not in note.before)
    keys = ((node, _digest(node.resource_id), _label(node.description or node.hint)) for node in new)
    return [node for node, its_id, label in keys if 0 != own_id == its_id or label == own_label != ()]


def _on_form(note: Note, screen: Screen) -> bool:
    shown = {_digest(node.words) for node in _words(screen)}
    return len(shown.intersection(note.form)) * 2 > len(note.form) or not (shown or note.form)


def _fields(screen: Screen, app: str) -> list[Node]:
    """With no `app`, those of any. A keyboard that fills the screen has a copy of the field."""
    windows = (w for w in screen.windows if w.kind == "app" and (not app or app in (w.app, screen.app)))
    return [node for window in windows for node in window.root.walk() if node.editable]


def _words(screen: Screen) -> list[Node]:
    roots = (window.root for window in screen.windows if window.kind == "app")
    return [node for root in roots for node in root.walk() if node.words and not node.editable]


def _key(field: Node) -> tuple[int, tuple[int, ...]]:
    return _digest(field.resource_id), _label(field.hint)


def _label(text: str) -> tuple[int, ...]:
    return tuple(map(_digest, re.findall(r"\w+", text.lower())[:LANDMARKS]))


def _digest(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _boxes(field: Node, other: Node) -> bool:
    ours, theirs = field.bounds, other.bounds
    return ours.level_with(theirs) and max(ours.width, theirs.width) < 2 * ours.height


def _hidden(node: Node, hidden: set[int]) -> Node:
    copy = replace(node, children=tuple(_hidden(child, hidden) for child in node.children))
    if id(node) not in hidden:
        return copy
    if node.editable:
        return replace(copy, password=True).masked()
    return replace(copy, text=MASK, description="")
