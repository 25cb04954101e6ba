"""The guard's word lists, and text reduced to the form in which they are matched."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

Words = tuple[str, ...]
Tag = TypeVar("Tag")

UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
"""Thai, kana, Han and Hangul, where each character is matched as a word."""
_WORD = re.compile(rf"[{UNSPACED}$]|\d+|[^\W\d_{UNSPACED}]+")
_UNSEEN = re.compile(
    "['’`\u00ad\u0300-\u036f\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
_ALIKE = str.maketrans("аеорсухіѕԁјкмнтвαεοινρτκı€£¥₹₩₽", "aeopcyxisdjkmhtbaeoivptki$$$$$$")
_LONGEST_TEXT = 2000


def spell(text: str) -> Words:
    """The words of a text, whatever their case, width, accents, hidden marks or look-alike letters."""
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKD", text[:_LONGEST_TEXT]).casefold())
    return tuple(_WORD.findall(unicodedata.normalize("NFC", plain).translate(_ALIKE).replace("&", " and ")))


@lru_cache(maxsize=4096)
def fold(text: str) -> Words:
    """As `spell`, without articles and the like."""
    fillers = _fillers()
    return tuple(word for word in spell(text) if word not in fillers)


def is_unspaced(word: str) -> bool:
    return re.match(f"[{UNSPACED}]", word) is not None


class Match(NamedTuple, Generic[Tag]):
    start: int
    end: int
    tag: Tag


class Phrases(Generic[Tag]):
    """Phrases, each with a tag. Where two overlap, the earlier wins, and then the longer."""

    def __init__(self, lists: Mapping[Tag, str]):
        self._tags: dict[Words, Tag] = {}
        self._longest: dict[str, int] = {}
        for tag, text in lists.items():
            for phrase in _expand(text):
                self._tags.setdefault(phrase, tag)
                self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))
        self._joined = {"".join(phrase): phrase for phrase in self._tags}

    def at(self, words: Words, start: int = 0) -> Match[Tag] | None:
        longest = self._longest.get(words[start], 0) if start < len(words) else 0
        for end in range(min(len(words), start + longest), start, -1):
            if words[start:end] in self._tags:
                return Match(start, end, self._tags[words[start:end]])
        return None

    def scan(self, words: Words) -> Iterator[Match[Tag]]:
        start = 0
        while start < len(words):
            match = self.at(words, start)
            if match:
                yield match
            start = match.end if match else start + 1

    def first(self, words: Words) -> Match[Tag] | None:
        return next(self.scan(words), None)

    def strip(self, words: Words) -> Words:
        """The words that belong to none of these phrases."""
        taken = {index for match in self.scan(words) for index in range(match.start, match.end)}
        return tuple(word for index, word in enumerate(words) if index not in taken)

    def skip(self, words: Words) -> Words:
        """The words after any of these phrases at the start."""
        while match := self.at(words):
            words = words[match.end :]
        return words

    def spans(self, words: Words) -> bool:
        return bool(words) and not self.skip(words)

    def respace(self, words: Words) -> Words:
        """Read "S E N D" or "placeorder" as the phrase that it spells."""
        return self._joined.get("".join(words), words)


class Act(NamedTuple):
    name: str
    kind: str
    use: str
    """The list in acts.toml that the phrase is from."""


@cache
def acts(*uses: str) -> Phrases[Act]:
    tables = _load("acts.toml").items()
    return Phrases({Act(name, t["kind"], use): t[use] for use in uses for name, t in tables if use in t})


@cache
def listed(name: str) -> Phrases[str]:
    """A list in words.toml, such as "request.taps", or a table of lists tagged by their keys."""
    entry: Any = _load("words.toml")
    for key in name.split("."):
        entry = entry[key]
    return Phrases(entry if isinstance(entry, dict) else {name: entry})


def sorts_in(words: Words) -> set[str]:
    """The sorts of thing that the words mention: a note, a contact, the camera."""
    return {match.tag for match in listed("things").scan(words)}


def _expand(text: str) -> Iterator[Words]:
    for phrase in re.split(r"[,\n]", text):
        slots = [[fold(choice) for choice in slot.split("/")] for slot in phrase.split()]
        yield from filter(None, (sum(choices, ()) for choices in product(*slots)))


@cache
def _fillers() -> frozenset[str]:
    return frozenset(spell(_load("words.toml")["fillers"]))


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))
