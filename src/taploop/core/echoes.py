"""The ways in which an app, a URL or a log may show a value that was typed."""

import html
import json
import re
import unicodedata

_SHORTEST_PART = 4
"""Fewer characters than this turn up in ordinary text by chance."""
_TELLING_START = 12
"""A start this long gives the value away even with no ellipsis after it."""
_ELLIPSIS_NEXT = r"(?=\s?(?:…|\.\.\.))"
_ELLIPSIS_LAST = r"(?:(?<=…)|(?<=\.\.\.))"


def letters(text: str) -> str:
    """What is left of a text without its case, width, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).lower()))


def echo_pattern(value: str) -> str:
    """A regular expression, to be used without regard to case, for the value in any of its forms."""
    core = value.strip() or value
    if len(core) < _SHORTEST_PART:
        return rf"(?<![a-z0-9]){re.escape(core)}(?![a-z0-9])"
    characters = [_spellings(character) for character in core]
    forms = ["".join(characters), _regrouped(core), _cut_at_end(characters), _cut_at_start(characters)]
    return "|".join(filter(None, forms))


def is_remnant(text: str, value: str) -> bool:
    """Whether a field's text is the value cut short, or with some keys lost."""
    rest = iter(value)
    enough = len(text) >= max(_SHORTEST_PART, len(value) / 2)
    return enough and all(character in rest for character in text)


def _spellings(character: str) -> str:
    forms = {character, "".join(f"%{byte:02x}" for byte in character.encode(errors="surrogatepass"))}
    if not (character.isascii() and character.isalnum()):
        forms |= {
            json.dumps(character)[1:-1],
            ascii(character)[1:-1],
            html.escape(character),
            f"&#{ord(character)};",
            f"\\u{ord(character):04x}",
            f"\\{character}",
            unicodedata.normalize("NFD", character),
            unicodedata.normalize("NFKC", character),
            character.upper(),
        }
    if character.isspace():
        forms |= {" ", "+"}
    # One spelling for each case: two that match the same text would make a failing search exponential.
    distinct = {form.lower(): form for form in sorted(forms)}.values()
    return f"(?:{'|'.join(map(re.escape, sorted(distinct, key=len, reverse=True)))})"


def _regrouped(value: str) -> str:
    """Spaced or punctuated anew, like a card or phone number."""
    kept = letters(value)
    if len(kept) < _SHORTEST_PART:
        return ""
    if len(kept) > 6:
        return r"[\W_]{0,3}".join(kept)
    # A short code must not swallow a time, a price or the keys of a number pad.
    return rf"(?<![a-z0-9])(?<!\d ){'[ -]?'.join(kept)}(?![a-z0-9]| \d)"


def _cut_at_end(characters: list[str]) -> str:
    start, middle = characters[:_SHORTEST_PART], characters[_SHORTEST_PART:_TELLING_START]
    return "".join(
        (
            *start,
            *(f"(?:{character}|{_ELLIPSIS_NEXT})" for character in middle),
            *(f"{character}?" for character in characters[_TELLING_START:]),
        )
    )


def _cut_at_start(characters: list[str]) -> str:
    lost, end = characters[:-_SHORTEST_PART], characters[-_SHORTEST_PART:]
    return "".join((_ELLIPSIS_LAST, *(f"(?:{character}|{_ELLIPSIS_LAST})" for character in lost), *end))
