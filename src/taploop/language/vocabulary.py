"""The word lists of vocabulary.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, reduce
from importlib.resources import files
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

from taploop.language.words import Words, skeleton, stems, words

Tag = TypeVar("Tag")
_LONGEST_TEXT = 2000


class Found(NamedTuple, Generic[Tag]):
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

    def at(self, words: Words, start: int = 0) -> Found[Tag] | None:
        longest = self._longest.get(words[start], 0) if start < len(words) else 0
        for end in range(min(len(words), start + longest), start, -1):
            if words[start:end] in self._tags:
                return Found(start, end, self._tags[words[start:end]])
        return None

    def scan(self, words: Words) -> Iterator[Found[Tag]]:
        start = 0
        while start < len(words):
            match = self.at(words, start)
            if match:
                yield match
            start = match.end if match else start + 1

    def first(self, words: Words) -> Found[Tag] | None:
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

    def names(self, text: str) -> bool:
        """Whether all of `text` is one of these phrases."""
        return fold(text) in self._tags

    def respace(self, words: Words) -> Words:
        """Read "S E N D" or "placeorder" as the phrase that it spells."""
        return self._joined.get("".join(words), words)


class Act(NamedTuple):
    name: str
    kind: str
    use: str
    """The list of the act's table that the phrase is from."""


@lru_cache(4096)
def fold(text: str) -> Words:
    """The form in which phrases are matched: without articles and the like."""
    return tuple(word for word in skeleton(text[:_LONGEST_TEXT]) if word not in _articles())


@cache
def entry(name: str) -> Any:
    """A list or table, such as "request.taps"."""
    return reduce(dict.__getitem__, name.split("."), _vocabulary())


@cache
def acts(*uses: str) -> Phrases[Act]:
    tables = entry("acts").items()
    return Phrases({Act(name, t["kind"], use): t[use] for use in uses for name, t in tables if use in t})


@cache
def listed(name: str) -> Phrases[str]:
    """A list of phrases, or a table of lists tagged by their keys."""
    return Phrases(entry(name) if isinstance(entry(name), dict) else {name: entry(name)})


@cache
def stem_set(*names: str) -> frozenset[str]:
    """The words of these lists in the `words` table."""
    return frozenset(stem for name in names for stem in stems(entry("words")[name]))


@cache
def word_set(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in words(entry("words")[name]))


def sorts_in(words: Words) -> set[str]:
    """The sorts of thing that the words mention: a note, a contact, the camera."""
    return {found.tag for found in listed("things").scan(words)}


def keywords(text: str, *without: str) -> Words:
    """The stems that tell one control from another, less those of these lists. All, if none is left."""
    meant = tuple(stem for stem in stems(text) if stem not in stem_set("fillers"))
    return tuple(stem for stem in meant if stem not in stem_set(*without)) or meant or stems(text)


@lru_cache(8192)
def meanings(text: str) -> dict[str, frozenset[int]]:
    """For each of the text's stems that has synonyms, their lines. A longer phrase wins over its words."""
    every, found = stems(text), defaultdict(list)
    for at, first in enumerate(every):
        for phrase, line in _synonyms().get(first, ()):
            for stem in phrase if every[at : at + len(phrase)] == phrase else ():
                found[stem].append((len(phrase), line))
    return {stem: frozenset(line for size, line in own if size == max(own)[0]) for stem, own in found.items()}


def says(text: str, stem: str, source: str) -> bool:
    """Whether `text` holds a stem of `source`, or what it means there."""
    senses = meanings(source).get(stem, frozenset())
    return stem in stems(text) or any(senses & own for own in meanings(text).values())


def is_common(stem: str) -> bool:
    """Whether any list holds it, which a person's name seldom is."""
    return stem in _all_stems()


@cache
def _all_stems() -> frozenset[str]:
    return frozenset(stems(repr([entry(name) for name in ("words", "synonyms", "guard", "things")])))


@cache
def _synonyms() -> dict[str, list[tuple[Words, int]]]:
    by_first_stem = defaultdict(list)
    for line, synonyms in enumerate(entry("synonyms")):
        for phrase in map(stems, synonyms.split(",")):
            by_first_stem[phrase[0]].append((phrase, line))
    return dict(by_first_stem)


def _expand(text: str) -> Iterator[Words]:
    for phrase in re.split(r"[,\n]", text):
        slots = [[fold(choice) for choice in slot.split("/")] for slot in phrase.split()]
        yield from filter(None, (sum(choices, ()) for choices in product(*slots)))


@cache
def _articles() -> frozenset[str]:
    return frozenset(skeleton(entry("articles")))


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
