"""Numbers with their units, so that 5 minutes equals 5:00 and differs from 5 seconds."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from taploop.core.steps import Operator
from taploop.language.vocabulary import entry
from taploop.language.words import plain

_COMPARE: dict[Operator, Callable[[float, float], bool]] = {
    ">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le,
}  # fmt: skip

_UNITS = {
    name: (kind, float(size))
    for kind, sizes in entry("units").items()
    for size, names in sizes.items()
    for name in names.split()
}
_CURRENCIES = frozenset({"dollars", "euros", "pounds", "yen", "rupees"})
_SPELLED: dict[str, int] = entry("numbers")
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_SPELLED_RUN = re.compile(r"\b(?:{0})(?:[ -](?:{0}))?\b".format("|".join(_SPELLED)))
_QUANTITY = re.compile(
    r"(?P<code>\+?\(\d+\)[\d -]*\d|\+\d[\d ()-]{6,}\d|\d+(?:[-/]\d+)+|\d+(?:\.\d+){2,}|\d{3,}(?: \d{3,})+)"
    r"|(?<![\d:])(?:(?P<early>上午|下午|午前|午後)\s*)?(?P<clock>\d\d?(?::\d\d){1,2}|\d\d?(?=\s*[ap]\.?m\b))(?!\d)"
    r"(?:[\s,]*(?P<half>[ap])\.?m\b\.?)?"
    r"|(?<![a-z\d])(?P<sign>-)?(?:(?P<currency>[$€£¥₹])\s?(?P<owed>-)?)?(?P<number>\d+(?:[.,]\d+)*)"
    rf"(?![.,]?\d)(?:[ -]?(?P<unit>{_UNIT})(?![a-z])|(?P<suffix>[a-z]+))?"
)
_JOINER = re.compile(r"[\s,]*(?:and\s*)?")


@dataclass(frozen=True, slots=True)
class Quantity:
    text: str
    readings: frozenset[tuple[str, float]]
    """Each kind and amount that the text may mean: 7:30 is a morning, an evening or a duration."""
    number: float | None = None
    """The number as written, if there is just one."""

    def amounts(self, kind: str) -> set[float]:
        if kind == "number":
            return set() if self.number is None else {self.number}
        return {amount for reading, amount in self.readings if reading == kind}

    @property
    def kinds(self) -> set[str]:
        return {kind for kind, _ in self.readings}

    def comparable(self, shown: "Quantity") -> bool:
        currencies = self.kinds <= _CURRENCIES and shown.kinds <= _CURRENCIES
        return currencies or any(shown.amounts(kind) for kind in self.kinds)

    def met_by(self, shown: "Quantity", comparison: Operator = "=") -> bool | None:
        """None if the two are of different kinds, or if it depends on how `shown` is read."""
        if not self.comparable(shown):
            return None
        by_kind = [
            {self._admits(kind, amount, comparison) for amount in shown.amounts(kind)} for kind in self.kinds
        ]
        answers = set[bool]().union(*by_kind)
        if {True} in by_kind and (comparison == "=" or False not in answers):
            return True
        return None if True in answers else False

    def _admits(self, kind: str, amount: float, comparison: Operator) -> bool:
        if comparison == "=":
            return amount in self.amounts(kind)
        return all(_COMPARE[comparison](amount, stated) for stated in self.amounts(kind))


@lru_cache(maxsize=4096)
def quantities(text: str) -> tuple[Quantity, ...]:
    """Those in `text`. Phone numbers, dates and versions are words, not quantities."""
    text = _in_figures(text)
    found: list[Quantity] = []
    end, larger = 0, 0.0
    for match in _QUANTITY.finditer(text):
        quantity = _clock(match) if match["clock"] else _measure(match) if match["number"] else None
        kind, size = _UNITS.get(match["unit"], ("", 0.0))
        gap = text[end : match.start()]
        if quantity and kind == "duration" and size < larger and _JOINER.fullmatch(gap):
            first = found.pop()  # "1 h 30 min" is one duration.
            total = sum(first.amounts(kind)) + sum(quantity.amounts(kind))
            quantity = Quantity(first.text + gap + quantity.text, frozenset({(kind, total)}))
        if quantity:
            found.append(quantity)
        end, larger = match.end(), size if quantity and kind == "duration" else 0.0
    return tuple(found)


def besides_quantities(text: str) -> str:
    return _QUANTITY.sub(lambda m: m["code"] or " ", _in_figures(text))


def _in_figures(text: str) -> str:
    text = re.sub(
        r"\ban? (?=(?:hour|minute|day|week)\b)", "1 ", plain(text).replace("half an hour", "30 min")
    )
    return _SPELLED_RUN.sub(_in_digits, text)


def _in_digits(match: re.Match[str]) -> str:
    numbers = [_SPELLED[name] for name in re.split("[ -]", match[0])]
    return str(sum(numbers)) if len(numbers) == 1 or numbers[0] >= 20 > numbers[1] else match[0]


def _clock(match: re.Match[str]) -> Quantity:
    parts = [int(part) for part in match["clock"].split(":")]
    hours, minutes, seconds = [*parts, 0, 0][:3]
    rest = minutes * 60 + seconds
    if match["half"] or match["early"]:
        late = match["half"] == "p" or match["early"] in ("下午", "午後")
        return Quantity(match[0], frozenset({("time", (hours % 12 + 12 * late) * 3600 + rest)}))
    readings = {("duration", hours * 3600 + rest if len(parts) == 3 else hours * 60 + minutes)}
    if hours < 24:
        either_half = hours <= 12 and not match["clock"].startswith("0")
        readings |= {
            ("time", h * 3600 + rest) for h in ((hours % 12, hours % 12 + 12) if either_half else (hours,))
        }
    return Quantity(match[0], frozenset(readings))


def _measure(match: re.Match[str]) -> Quantity | None:
    digits = match["number"]
    if re.fullmatch(r"[\d.]+,\d\d?", digits):  # 1.200,50
        digits = digits.replace(".", "").replace(",", ".")
    if digits.count(".") > 1 or len(digits) > 15:  # A float would round a card number.
        return None
    number = float(digits.replace(",", "")) * (-1 if match["sign"] or match["owed"] else 1)
    kind, size = _UNITS.get(match["currency"] or match["unit"], (match["suffix"] or "number", 1))
    return Quantity(match[0], frozenset({(kind, round(number * size, 6))}), number)
