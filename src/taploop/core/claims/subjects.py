"""Which controls a statement speaks of, and what they show."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from taploop.core.claims.words import DENIALS, said, same, segments, terms, words
from taploop.screen.view import Control, Role, View

Similar = Callable[[str, Sequence[str]], Sequence[float]]
"""How close in meaning a phrase is to each of some names, from 0 to 1."""

ROLES: dict[str, tuple[Role, ...]] = {
    "button": ("button",), "icon": ("button", "image"), "link": ("button", "text"), "tab": ("tab",),
    "field": ("field",), "input": ("field",), "box": ("field", "checkbox"), "slider": ("slider",),
    "switch": ("switch", "checkbox"), "toggle": ("switch", "checkbox"), "checkbox": ("switch", "checkbox"),
    "radio": ("radio",), "picker": ("picker",), "dropdown": ("picker",),
}  # fmt: skip
PLACES = terms("screen page view dialog menu app window panel section form popup")
GENERIC = frozenset(ROLES) | terms(
    "option setting row item entry label text value number level amount message word heading control "
    "use enable allow turn enter type called named"
)
GRAMMAR = GENERIC | PLACES | terms("is are was were has have been shows says set there")
"""Words of a statement that no screen need hold."""
_ANY_FIELD = terms("text field input box")
_OPPOSITES = [
    terms(group)
    for group in (
        "dark light", "night day", "am pm", "show hide", "start stop end", "first last",
        "min max", "minimum maximum",
        "ascending descending", "upload download", "incoming outgoing", "send receive", "old new",
        "enable disable", "allow block", "lock unlock", "mute unmute", "left right", "top bottom",
        "public private", "small large", "auto manual", "login logout", "read unread", "home work",
        "sound vibrate", "wifi mobile bluetooth", "second minute hour day week month year",
        "monday tuesday wednesday thursday friday saturday sunday",
    )
]  # fmt: skip
_CLOSE, _LEAD = 0.8, 0.04
"""A paraphrase must be this close to a name, and this much closer than to any other."""
_ROW_KINDS = terms("folder file note contact task playlist song")
_HALF_DAYS = {"am", "pm"}
_TITLE_BAND = 0.08


class Reading:
    """One screen, searched by name. With `similar`, names may also be partial or paraphrased."""

    def __init__(self, view: View, similar: Similar | None = None) -> None:
        self.view = view
        self.similar = similar
        self.controls = [control for control in view.controls if control.role != "list"]

    @property
    def legible(self) -> bool:
        """Text that is not here is really not on the screen."""
        screen = self.view.screen
        return any(map(said, self.controls)) and not screen.unreadable and not screen.busy

    @cached_property
    def titles(self) -> list[Control]:
        """The controls that say which screen this is: its heading and its selected tabs."""
        top = min((c.bounds.top for c in self.controls), default=0)  # A dialog starts lower down.
        band = top + self.view.screen.size[1] * _TITLE_BAND
        texts = (c for c in self.controls if c.role == "text" and any(map(str.isalpha, c.name)))
        heading = [c for c in texts if c.bounds.centre[1] < band][:1]
        return heading + [c for c in self.controls if c.selected and c.role == "tab"]

    @cached_property
    def ambient(self) -> frozenset[str]:
        """Words that go without saying here, as "alarm" does in a list of alarms."""
        return frozenset[str]().union(*(terms(c.name) for c in self.titles))

    def named(self, subject: str, among: Iterable[Control] | None = None) -> list[Control]:
        """The controls that `subject` names best."""
        controls = self.controls if among is None else list(among)
        if terms(subject) and terms(subject) <= _ANY_FIELD:
            fields = [c for c in controls if c.role == "field"]
            if len(fields) == 1:
                return fields
        ranked = [(rank, c) for c in controls if (rank := self._rank(subject, c))]
        best = max((rank for rank, _ in ranked), default=0)
        found = [c for rank, c in ranked if rank == best] or self._paraphrased(subject, controls)
        roles = [role for term in terms(subject) for role in ROLES.get(term, ())]
        return [c for c in found if c.role in roles] or found

    def _rank(self, subject: str, control: Control) -> int:
        wanted, name = core(subject), core(control.name)
        if same(subject, control.name):
            return 5
        if not wanted or not name:
            return 0
        if wanted == name:
            return 4
        if wanted - _ROW_KINDS == name:  # "The Download folder".
            return 3
        around = terms(f"{control.name}\n{control.detail}\n{control.context}")
        if wanted <= around | self.ambient and not _opposed(subject, control.name):
            own = [core(part) for part in segments(control.name)]
            if any(part - _HALF_DAYS and part - _HALF_DAYS <= wanted for part in own):
                return 3
            if control.checked is not None and core(control.context) == wanted and name <= self.ambient:
                return 3
            if self.similar and wanted & name:
                return 2 if wanted <= name else 1
            if (
                self.similar
                and wanted & self.ambient
                and wanted - self.ambient in map(core, segments(control.detail))
            ):
                return 1  # "The gym alarm", where the row's name is a time and its second line says Gym.
        return 0

    def _paraphrased(self, subject: str, controls: list[Control]) -> list[Control]:
        # The embedder knows English. To it, any two words in another script look alike.
        names = list(dict.fromkeys(c.name for c in controls if re.search("[a-zA-Z]{2}", c.name)))
        phrase = " ".join(word for word in subject.split() if core(word))
        if not (self.similar and names and re.search("[a-zA-Z]{2}", phrase)):
            return []
        (best, name), *others = sorted(zip(self.similar(phrase, names), names, strict=True), reverse=True)
        if best < _CLOSE or (others and best - others[0][0] < _LEAD) or _opposed(subject, name):
            return []
        return [c for c in controls if c.name == name and _particulars(subject) <= self._around(c)]

    def _around(self, control: Control) -> frozenset[str]:
        return terms(f"{said(control)}\n{control.context}") | self.ambient

    def beside(self, control: Control) -> list[Control]:
        """The controls that share a line with `control`, left to right."""
        box = control.bounds
        line = [
            c
            for c in self.controls
            if c is not control
            and c.bounds.top <= box.centre[1] < c.bounds.bottom
            and box.top <= c.bounds.centre[1] < box.bottom
        ]
        return sorted(line, key=lambda c: c.bounds.left)

    def captioned(self, caption: Control) -> Control | None:
        """What a bare caption stands for: the next thing on its line, else the one hugging it below."""
        box = caption.bounds
        if after := [c for c in self.beside(caption) if c.bounds.left >= box.centre[0]]:
            return after[0]
        column = [
            c for c in self.controls if c is not caption and abs(c.bounds.left - box.left) <= box.height
        ]
        above = min(
            (box.top - c.bounds.bottom for c in column if c.bounds.centre[1] < box.top), default=box.height
        )
        below = [
            c
            for c in column
            if c.bounds.centre[1] >= box.bottom and c.bounds.top - box.bottom < min(above, box.height)
        ]
        return min(below, key=lambda c: c.bounds.top, default=None)

    def row_mark(self, control: Control) -> Control | None:
        """The one switch in the row of `control`, if it has no name of its own to belong to."""
        rows = (c.bounds for c in self.controls if c.bounds.clip(control.bounds) == control.bounds)
        row = max(
            rows,
            key=lambda box: box.area if box.height <= 4 * control.bounds.height else 0,
            default=control.bounds,
        )
        line = self.beside(control)
        marks = [
            c for c in self.controls if c.checked is not None and (row.holds(c.bounds.centre) or c in line)
        ]
        if len(marks) == 1 and core(marks[0].name) <= self.ambient | core(control.name):
            return marks[0]
        return None

    def within(self, row: str) -> "Reading":
        """Just the controls of the row with these words; all of them if there are no words."""
        if not row:
            return self
        controls = tuple(c for c in self.controls if same(c.context or c.detail, row))
        return Reading(replace(self.view, controls=controls), self.similar)

    def row(self, control: Control) -> str:
        """The words that tell `control` from others of its name, if there are any."""
        twins = sum(c.name == control.name and c.role == control.role for c in self.controls) > 1
        return control.context or control.detail if twins else ""


def core(phrase: str) -> frozenset[str]:
    """The words of `phrase` that say which thing it is, not what kind of thing."""
    return terms(phrase) - GENERIC or terms(phrase) - frozenset(ROLES)


def _opposed(subject: str, name: str) -> bool:
    """Embeddings put "light theme" right next to "dark theme"."""
    a, b = terms(subject), terms(name)
    denied = DENIALS | {"disable", "hide", "block", "mute"}
    if denied.isdisjoint(words(subject)) != denied.isdisjoint(words(name)):
        return True
    return any((a - b) & group and (b - a) & group for group in _OPPOSITES)


def _particulars(subject: str) -> frozenset[str]:
    """Owners and numbers, which have no paraphrase: Ann is not nearly Bob."""
    return terms(" ".join(re.findall(r"\w+(?=['’]s\b)|\S*\d\S*", subject)))
