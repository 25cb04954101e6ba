"""Looking for prices, phone numbers and the phrases of the vocabulary's `guard` table in a text."""

import re

from taploop.language.vocabulary import fold, listed
from taploop.language.words import Words

_PHONE_NUMBER = re.compile(r"[+(]*\d(?:[\s().\-\u2010-\u2015]*\d){5,14}")


def mentions(name: str, *texts: str) -> bool:
    """Whether any of the texts holds a phrase of the list of that name."""
    return any(listed(f"guard.{name}").first(fold(text)) for text in texts)


def begins(name: str, *texts: str) -> bool:
    return any(listed(f"guard.{name}").at(fold(text)) for text in texts)


def is_only(name: str, *texts: str) -> bool:
    return any(listed(f"guard.{name}").spans(fold(text)) for text in texts)


def split_id(resource_id: str) -> str:
    """Unlike `id_words`, it keeps short ids such as "to" and "cc"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", resource_id.rpartition("/")[2])


def has_price(words: Words) -> bool:
    return any(map(str.isdigit, words)) and ("$" in words or bool(listed("guard.currencies").first(words)))


def unpriced(words: Words) -> Words:
    return listed("guard.currencies").strip(tuple(w for w in words if w != "$" and not w.isdigit()))


def is_phone_number(text: str) -> bool:
    return _PHONE_NUMBER.fullmatch(text.strip("\u202a\u202c\u200e ")) is not None
