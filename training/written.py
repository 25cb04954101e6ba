"""Reads training/data, all of which a language model wrote and labelled. Its README gives the formats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from taploop.language.encoder import RISKS, VERBS
from taploop.screen.text import id_words
from taploop.screen.tree import Rect, Screen
from taploop.screen.view import Candidate, Control, View

DATA = Path(__file__).with_name("data")
_CONTROL = re.compile(r"(?:\[(switch|checkbox|radio|tab|field|text|id)\] )?(.*?)(?: :: (.*))?")
_SPAN = re.compile(r"\[([vtr]):(.*?)\]")
_MARKS = {"v": "value", "t": "target", "r": "row"}


@dataclass(frozen=True)
class Written:
    """A screen, and the steps on it with the number of the control that each means, if any."""

    controls: list[Control]
    steps: list[tuple[str, int | None]]

    @property
    def view(self) -> View:
        taps = (
            Candidate(str(n), "tap", c.name, c.bounds.centre, control=c) for n, c in enumerate(self.controls)
        )
        return View("", tuple(taps), tuple(self.controls), Screen((1080, 2400), ()))


@dataclass(frozen=True)
class Marked:
    verbs: tuple[str, ...]
    """It has one of these."""
    parts: list[tuple[str, tuple[str, ...]]]
    """Its text in pieces, each with the marks that it may have."""


def screens() -> Iterator[Written]:
    for block in "\n".join(_lines("screens")).removeprefix("# ").split("\n# "):
        controls, steps = [], []
        for line in block.splitlines()[1:]:
            if line.startswith("- "):
                steps += ((step, None) for step in line[2:].split(" | "))
                continue
            label, *own = line.split(" | ")
            steps += ((step, len(controls)) for step in own)
            controls.append(_control(label, len(controls)))
        yield Written(controls, steps)


def split() -> tuple[list[Written], list[Written]]:
    """The encoder's screens, and one in ten that it never sees, from which the ranker learns its worth."""
    parts: tuple[list[Written], list[Written]] = [], []
    for screen in screens():
        parts[crc32(screen.steps[0][0].encode()) % 10 == 0].append(screen)
    return parts


def marked_steps() -> Iterator[Marked]:
    for line in _lines("steps"):
        verb, _, step = line.partition(" ")
        assert verb in VERBS, line
        pieces = _SPAN.split(step)
        parts = [(pieces[0], ("",))]
        for mark, inside, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            parts += [(inside, (_MARKS[mark],)), (after, ("",))]
        yield Marked((verb,), parts)


def risks() -> Iterator[tuple[str, str, str]]:
    """The kind, the label and the words around it."""
    for line in _lines("risks"):
        kind, label, around = (part.strip() for part in f"{line}|".split("|")[:3])
        assert kind in RISKS, line
        yield kind, label, around


def synonyms() -> list[list[str]]:
    return [line.split(", ") for line in _lines("synonyms")]


def _control(label: str, number: int) -> Control:
    role, name, detail = _CONTROL.fullmatch(label).groups()
    bounds = Rect(0, 200 + 140 * number, 1080, 340 + 140 * number)
    if role == "id":
        id = name.replace(" ", "_")
        return Control("button", bounds._replace(right=140), id_words(id), resource_id=id, guessed=True)
    checked = False if role in ("switch", "checkbox", "radio") else None
    return Control(role or "button", bounds, name, detail or "", checked=checked)


def _lines(folder: str) -> Iterator[str]:
    for path in sorted((DATA / folder).glob("*.txt")):
        yield from filter(None, map(str.strip, path.read_text(encoding="utf-8").splitlines()))
