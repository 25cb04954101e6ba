"""Text as a reader compares it: whole words, whatever their case, width and punctuation."""

import re
import unicodedata
from functools import lru_cache

from taploop.screen.view import Control

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# A number is one word with its sign and separators, so that 5 is not in -5, 1.5, 5:30 or 5-0100.
_WORD = re.compile(
    rf"(?:(?<![\w)])-)?\d+(?:[.,:/-]\d+)*|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+(?:'t\b)?|[$€£¥₹%\U0001f300-\U0001faff]"
)
_PLAIN = str.maketrans({"’": "'", "−": "-", "‐": "-", "‑": "-", "&": " and "})
_GROUPING = re.compile(r"(?<=\d)(?:-|,(?=\d{3}))")
_SPELLINGS = [
    (re.compile(source), target)
    for source, target in (
        (r"\b(wi|e)[- ](fi|mail)\b", r"\1\2"),
        (r"\b([ap])\.m\b", r"\1m"),
        (r"(?<![\d:])(\d\d?) ?([ap]m)\b", r"\1:00 \2"),
        (r"(?<![\d:])0(?=\d:)", ""),
    )
]
_SEGMENT = re.compile(r"\s*(?:\n|[|·•;]|[,:.]\s|\s[-–—/]\s)\s*")

FILLER = frozenset(_WORD.findall("the a an my your its this that of for to in on at as s and with now still"))
DENIALS = frozenset(
    _WORD.findall("no not never cannot can't couldn't didn't isn't wasn't won't don't unable failed 不未没无")
)


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold()


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    return tuple(_GROUPING.sub("", word) for word in _WORD.findall(plain(text)))


def stem(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """The words that carry meaning, with "Wi-Fi" as "wifi", "9 AM" as "9:00 am" and plurals as singulars."""
    text = plain(text)
    for pattern, target in _SPELLINGS:
        text = pattern.sub(target, text)
    return frozenset(stem(word) for word in words(text) if word not in FILLER)


def same(a: str, b: str) -> bool:
    return "".join(words(a)) == "".join(words(b)) if words(a) else a.strip() == b.strip()


def find(phrase: str, text: str) -> int | None:
    """The index of the word of `text` at which `phrase` stands, however either is spaced."""
    wanted, have = "".join(words(phrase)), words(text)
    if not wanted:
        return 0 if phrase.strip() and phrase.strip() in text else None
    if wanted in "".join(have):
        for start in range(len(have)):
            run, end = "", start
            while end < len(have) and len(run) < len(wanted) and wanted.startswith(run):
                run, end = run + have[end], end + 1
            if run == wanted:
                return start
    return None


def has(text: str, phrase: str) -> bool:
    return find(phrase, text) is not None


def affirms(text: str, phrase: str) -> bool:
    """`text` holds `phrase`, and is not "Not saved" to its "Saved"."""
    start = find(phrase, text)
    return start is not None and DENIALS.isdisjoint(words(text)[max(0, start - 3) : start])


def segments(text: str) -> list[str]:
    """`text`, and the parts that its punctuation sets apart."""
    return list(dict.fromkeys(filter(None, (text, *_SEGMENT.split(text)))))


def said(control: Control) -> str:
    """All of a control's own words."""
    return "\n".join(filter(None, (control.name, control.detail, control.value)))
