"""Whether a field holds what was typed. Either value may be a secret, so no outcome quotes them."""

import re
import unicodedata
from decimal import Decimal

from taploop.core.actions import Outcome

_MASK = re.compile(r"([•●*]+.?)?", re.DOTALL)  # The last character may show, or nothing at all.
_LOST_IN_DUMPS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufdd0-\ufddf\ufffe-\U0010ffff]")
_AMOUNT = re.compile(r"(-?)[$€£¥₹]? ?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?[$€£¥₹%]?")
_SEPARATORS = re.compile(r"(?<=.)-|[ ()/]")  # A leading minus is a sign.


def read_back(wanted: str, found: str | None, password: bool = False) -> Outcome:
    """`found` is what the field shows now, or None if the field is gone."""
    if found is None:
        return Outcome("unverifiable", "the field left the screen")
    if password and (found or wanted) and _MASK.fullmatch(found):
        return Outcome("unverifiable", "a password field hides its text")
    if found == wanted:
        return Outcome("verified")
    if password:
        return _mismatch(wanted, found)
    if found == _as_dumped(wanted):
        return Outcome("unverifiable", "the screen's tree cannot show emoji or control characters")
    if _same_but_for_format(_folded(wanted), _folded(found)):
        return Outcome("reformatted", "the field shows the text in its own format")
    return _mismatch(wanted, found)


def _mismatch(wanted: str, found: str) -> Outcome:
    if not found:
        return Outcome("mismatch", "the field is empty")
    length = "shorter" if len(found) < len(wanted) else "longer" if len(found) > len(wanted) else "other"
    return Outcome("mismatch", f"the field holds {length} text than was typed")


def _as_dumped(text: str) -> str:
    """Android's dumpers write a dot for each UTF-16 unit that they think unfit for XML."""
    return _LOST_IN_DUMPS.sub(lambda lost: ".." if lost[0] > "\uffff" else ".", text)


def _folded(text: str) -> str:
    visible = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join(visible.casefold().split())


def _same_but_for_format(wanted: str, found: str) -> bool:
    if wanted == found:
        return True
    # "007" is a code and not an amount: it must keep its zeros.
    if (
        (amount := _amount(wanted)) is not None
        and amount == _amount(found)
        and not re.match(r"0\d\d", wanted)
    ):
        return True
    # A field may regroup digits as it likes, but among letters a missing space is a lost key.
    grouped = wanted if any(map(str.isalpha, wanted)) else _SEPARATORS.sub("", wanted)
    return any(map(str.isdigit, wanted)) and grouped == _SEPARATORS.sub("", found)


def _amount(text: str) -> Decimal | None:
    match = _AMOUNT.fullmatch(text)
    return Decimal(match[1] + match[2].replace(",", "")) if match else None
