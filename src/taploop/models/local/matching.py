"""How far the words of one text are found in another."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from taploop.language.vocabulary import keywords, meanings, stem_set
from taploop.language.words import is_unspaced, stems
from taploop.screen.view import Control

MAX_CHARACTERS = 240

FILLER, WIDGETS, KINDS = stem_set("fillers"), stem_set("widgets"), stem_set("widgets", "kinds")
_SHAPES = {
    "email": r"\w@\w+\.\w",
    "time": r"\b\d{1,2}:\d\d\b",
    "date": r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d|\b\d{1,4}[./-]\d\d?[./-]\d{2}",
    "price": r"[$€£¥₹] ?\d",
    "url": r"https?://|\bwww\.",
}

Features = dict[str, float]


@dataclass(frozen=True, slots=True)
class Phrase:
    words: tuple[str, ...]
    keys: tuple[str, ...]
    senses: dict[str, frozenset[int]]
    meanings: frozenset[int]
    joined: str

    def holds(self, word: str) -> bool:
        return word in self.words

    def nearly_holds(self, word: str, source: "Phrase") -> float:
        """1 for the word itself, and less for its synonym, a slip of spelling or a compound."""
        if word in self.words:
            return 1.0
        if not self.meanings.isdisjoint(source.senses.get(word, ())):
            return 0.9
        if is_unspaced(word):
            return sum(character in self.joined for character in word) / len(word) * 0.6
        if len(word) >= 4 and word.isalpha():
            return 0.8 * (word in self.joined or any(_alike(word, other) for other in self.keys))
        return 0.0

    def share_in(self, other: "Phrase", weight: Callable[[str], float] = lambda _: 1.0) -> float:
        total = sum(map(weight, self.keys))
        return sum(weight(key) for key in self.keys if key in other.words) / total if total else 0.0

    def loose_share_in(self, other: "Phrase", weight: Callable[[str], float] = lambda _: 1.0) -> float:
        if not (self.keys and other.words):
            return 0.0
        held = (weight(key) * other.nearly_holds(key, self) for key in self.keys)
        return sum(held) / sum(map(weight, self.keys))


@lru_cache(8192)
def phrase(text: str) -> Phrase:
    text = text[:MAX_CHARACTERS]
    senses = meanings(text)
    shapes = " ".join(kind for kind, pattern in _SHAPES.items() if re.search(pattern, text))
    return Phrase(
        stems(text),
        keywords(text, "widgets"),
        senses,
        frozenset[int]().union(*senses.values(), *meanings(shapes).values()),
        "".join(stems(text)),
    )


def own_words(control: Control) -> Phrase:
    return phrase(f"{control.name} {control.detail} {control.value or ''}")


def id_words(control: Control) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", control.resource_id.rpartition("/")[2])


@lru_cache(8192)
def _alike(a: str, b: str) -> bool:
    if len(b) < 4 or a[0] != b[0]:
        return False
    return a.startswith(b) or (abs(len(a) - len(b)) <= 2 and SequenceMatcher(None, a, b).ratio() >= 0.82)
