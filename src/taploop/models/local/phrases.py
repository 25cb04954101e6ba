"""How far the words of one text are found in another."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from taploop.language.vocabulary import keywords, meanings
from taploop.language.words import Words, is_unspaced, stems

MAX_CHARACTERS = 240
_SHAPES = {
    "email": r"\w@\w+\.\w",
    "time": r"\b\d{1,2}:\d\d\b",
    "price": r"[$€£¥₹] ?\d",
    "url": r"https?://|\bwww\.",
}


@dataclass(frozen=True, slots=True)
class Phrase:
    stems: Words
    keys: Words
    senses: dict[str, frozenset[int]]
    meanings: frozenset[int]

    def holds(self, stem: str, source: "Phrase") -> float:
        """1 for a stem of `source` itself, and less for its synonym, a slip of spelling or a compound."""
        if stem in self.stems:
            return 1.0
        if not self.meanings.isdisjoint(source.senses.get(stem, ())):
            return 0.9
        joined = "".join(self.stems)
        if is_unspaced(stem):
            return sum(character in joined for character in stem) / len(stem) * 0.6
        close = (
            len(stem) >= 4
            and stem.isalpha()
            and (stem in joined or any(_alike(stem, key) for key in self.keys))
        )
        return 0.8 * close

    def share_in(self, other: "Phrase", weight: Callable[[str], float] = lambda _: 1.0) -> float:
        held = sum(weight(key) * other.holds(key, self) for key in self.keys) if other.stems else 0.0
        return held and held / sum(map(weight, self.keys))


@lru_cache(8192)
def phrase(text: str) -> Phrase:
    text = text[:MAX_CHARACTERS]
    shapes = " ".join(kind for kind, pattern in _SHAPES.items() if re.search(pattern, text))
    every = frozenset[int]().union(*meanings(text).values(), *meanings(shapes).values())
    return Phrase(stems(text), keywords(text, "widgets"), meanings(text), every)


@lru_cache(8192)
def _alike(a: str, b: str) -> bool:
    if len(b) < 4 or a[0] != b[0]:
        return False
    return a.startswith(b) or (abs(len(a) - len(b)) <= 2 and SequenceMatcher(None, a, b).ratio() >= 0.82)
