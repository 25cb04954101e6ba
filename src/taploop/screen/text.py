"""Turning what a node says into words that are safe to print and worth reading."""

import json
import re
from functools import lru_cache

PASSWORD_HINT = re.compile(
    r"Password|PIN|(Enter|Confirm|New|Current)( \w+)? [Pp]assword|(请输入)?密码|パスワード"
)
_ESCAPE_CODES = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_LINE_BREAKS = re.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
# Controls, direction marks, lone surrogates, icon fonts and tag characters. Joiners stay: scripts need them.
_UNREADABLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\uf8ff\ufeff\ufffc\U000e0000-\U000e007f\U000f0000-\U0010ffff]"
)
_ID_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+")
_ID_NOISE = re.compile(
    r"btn|button|i[bcmv]|img|image|imageview|icon|[et]v|et|txt|text|textview|edittext|view|progressbar|[lrfc]l|layout|"
    r"container|holder|wrapper|frame|root|item|action|widget|id|src|fab|cb|[a-z]|\d+"
)
_JSON = json.JSONEncoder(ensure_ascii=False)


def printable(text: str) -> str:
    """`text` without escape codes and invisible characters. Its spaces and line breaks stay."""
    if text.isprintable():
        return text
    return _UNREADABLE.sub("", _LINE_BREAKS.sub("\n", _ESCAPE_CODES.sub("", text)))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def lines(text: str) -> list[str]:
    return [line for part in printable(text).split("\n") if (line := " ".join(part.split()))]


def quoted(text: str) -> str:
    """In quotation marks that nothing inside can close."""
    return _JSON.encode(text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def id_name(resource_id: str) -> str:
    """`com.app:id/save` is `save`."""
    return one_line(resource_id.rpartition(":id/")[2])


@lru_cache(maxsize=2048)
def id_words(resource_id: str) -> str:
    """`com.app:id/btnAddContact` is `add contact`. An obfuscated or generated id has no words."""
    name = id_name(resource_id)
    if "obfuscated" in name or (re.search(r"[0-9a-f]{12}|^[a-z]\d\w?$|^\w\w?$", name) and name != "ok"):
        return ""
    parts = [part.lower() for part in _ID_PARTS.findall(name)]
    words = [part for part in parts if not _ID_NOISE.fullmatch(part)]
    return " ".join([*words, "floating button"] if "fab" in parts else words)
