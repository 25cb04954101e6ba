"""How far the words of one text are found in another."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from taploop.language.vocabulary import keywords
from taploop.language.words import Words, is_unspaced, stems

MAX_CHARACTERS = 240


@dataclass(frozen=True, slots=True)
class Phrase:
    stems: Words
    keys: Words

    def holds(self, stem: str) -> float:
        """1 for the stem itself, and less for a slip of spelling or a part of a compound."""
        if stem in self.stems:
            return 1.0
        joined = "".join(self.stems)
        if is_unspaced(stem):
            return sum(character in joined for character in stem) / len(stem) * 0.6
        long = len(stem) >= 4 and stem.isalpha()
        return 0.8 * (long and (stem in joined or any(_alike(stem, key) for key in self.keys)))

    def share_in(self, other: "Phrase", weight: Callable[[str], float] = lambda _: 1.0) -> float:
        held = sum(weight(key) * other.holds(key) for key in self.keys) if other.stems else 0.0
        return held and held / sum(map(weight, self.keys))


@lru_cache(8192)
def phrase(text: str) -> Phrase:
    return Phrase(stems(text[:MAX_CHARACTERS]), keywords(text[:MAX_CHARACTERS], "widgets"))


@lru_cache(8192)
def _alike(a: str, b: str) -> bool:
    if len(b) < 4 or a[0] != b[0]:
        return False
    return a.startswith(b) or (abs(len(a) - len(b)) <= 2 and SequenceMatcher(None, a, b).ratio() >= 0.82)
