"""What a control holds, and whether that is the value asked for. Values are compared whole."""

import re
import unicodedata
from dataclasses import replace

from taploop.core.steps import Target, Value
from taploop.language.vocabulary import fold, keywords, listed, stem_set
from taploop.language.words import occurrences, plain, same, segments, stems, words
from taploop.screen.view import Control, View
from taploop.verify.presence import affirms
from taploop.verify.quantities import Quantity, besides_quantities, quantities
from taploop.verify.rows import line_of, value_beside

_SHORT = 4
"""A second line of more words than this describes a setting, and is not its value."""
_BOUND = re.compile(
    r"(?:[<>≤≥~≈]|\b(?:up to|at least|at most|(?:less|more) than|under|over|about|approx\.?)) ?[$€£¥₹]?\d"
    r"|\d\+(?!\d)",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"(\w+): ([^,|·•;\n]*[^,|·•;\s])")


def value_of(control: Control, view: View) -> str | None:
    """Its own value, its second line, or the text that it is the caption of."""
    if control.password or control.value is not None:
        return None if control.password else control.value
    own = ", ".join(filter(None, (*segments(control.name)[2:], control.detail)))
    if own or control.role != "text":
        return own or None
    other = value_beside(control, view)
    if other is None or other.password or other.checked is not None:
        return None
    return other.name if other.value is None else other.value


def without_struck_figures(view: View) -> View:
    """A price that is struck through is no longer the price."""

    def standing(control: Control) -> Control | None:
        if not any(map(str.isdigit, struck := control.markup.struck)):
            return control
        name = "" if control.name in struck else " ".join(control.name.replace(struck, "", 1).split())
        return replace(control, name=name) if name else None

    return replace(view, controls=tuple(filter(None, map(standing, view.controls))))


def after_label(label: str, text: str) -> str | None:
    """The value in a text such as "Status: paid" or "Total $50"."""
    for part in re.split(r"\s*[|·•;\n]\s*|[,.] (?=[\w ]+: )", text):
        cuts = (found for found in re.finditer(r": *| (?:is )?(?=[-−(]?[$€£¥₹#]?-?\d)| is ", part))
        if cut := next((cut for cut in cuts if stems(part[: cut.start()]) == stems(label) != ()), None):
            return part[cut.end() :] or None
    return None


def is_on(control: Control, view: View) -> bool | None:
    """By its own mark, by a line that says "Off", or by the one nameless switch on its line."""
    if control.checked is not None:
        return None if control.markup.mixed else control.checked
    lines = [*segments(control.name)[1:], *segments(value_of(control, view) or "")]
    written = {state == "on" for state in ("on", "off") if any(map(listed(f"screen.{state}").names, lines))}
    if len(written) == 1:
        return written.pop()
    marks = [other for other in line_of(control, view) if other.checked is not None]
    return marks[0].checked if len(marks) == 1 and (marks[0].guessed or not marks[0].name) else None


def stated_quantity(text: str) -> Quantity | None:
    found = quantities(text)
    return found[0] if len(found) == 1 else None


def is_bare(text: str) -> bool:
    """`text` is quantities and nothing else."""
    return not words(besides_quantities(text))


def compare(condition: Value, text: str, *, entered: bool = False) -> bool | None:
    """`entered`: the text is all that a field or picker holds, so anything else is surely not it."""
    wanted, partial = condition.value, condition.operator == "contains"
    if condition.verbatim:
        wanted, text = (unicodedata.normalize("NFC", each) for each in (wanted, text))
        return _inside(wanted, text) if partial else wanted == text
    if condition.operator in ("starts", "ends"):
        wanted, text = plain(wanted), plain(text).strip()
        edge = text.startswith(wanted) if condition.operator == "starts" else text.endswith(wanted)
        return edge and _inside(wanted, text)
    if _is_qualified(text) and not (entered or _is_qualified(wanted)):
        return None
    if condition.operator in ("=", "contains") and _reads_as(condition, text, entered):
        return True
    versioned = condition.operator == "=" and "version" in words(condition.target.text)  # 2.1 is not 2.10.
    stated = None if versioned else stated_quantity(wanted)
    by_amount = _by_amount(condition, stated, text) if stated and (is_bare(text) or not entered) else None
    if by_amount is not None:
        return by_amount
    if condition.operator not in ("=", "contains") or (
        stated and text and not condition.quoted and not _like(wanted, text)
    ):
        return None
    literal = condition.quoted or not re.fullmatch(r"[a-z]+(?: .*)?", wanted)
    if entered:
        return False if literal else None
    if occurrences(wanted, text) or occurrences(text, wanted):
        return None
    return False if len(words(text)) <= _SHORT and (literal or len(words(wanted)) == 1) else None


def _is_qualified(text: str) -> bool:
    """It gives only a bound or an estimate, as "< 5" does, or is crossed out, as "✗ Included" is."""
    crossed = text.startswith(("✗", "✘", "❌")) and not listed("screen.errors").first(fold(text))
    return crossed or _BOUND.search(text) is not None


def _like(wanted: str, text: str) -> bool:
    """Whether two texts differ only in their numbers, as May 1 and May 2 do."""
    return words(besides_quantities(text)) == words(besides_quantities(wanted)) or (
        is_bare(wanted) and wanted.isdecimal() and not quantities(text)
    )


def _inside(part: str, text: str) -> bool:
    """As a substring, but never as a piece of a longer number."""
    before = r"(?<![\d-])(?<!\d[.,])" * bool(re.match(r"[$€£¥₹]?\d", part))
    return re.search(before + re.escape(part) + r"(?![.,]?\d)" * part[-1:].isdigit(), text) is not None


def _reads_as(condition: Value, text: str, entered: bool) -> bool:
    wanted, partial = condition.value, condition.operator == "contains"
    if entered and (condition.quoted or "@" in wanted or partial) and any(map(str.isalpha, wanted)):
        wanted, held = (" ".join(plain(each).split()) for each in (wanted, text))
        return _inside(wanted, held) if partial else wanted == held
    # In "Model: 490 MB | Tokenizer: 11 MB", the second figure belongs to another label.
    others = {v for label, v in _LABELLED.findall(text) if not occurrences(label, condition.target.text)}
    if any(same(part, wanted) and part not in others for part in ([text] if entered else segments(text))):
        return True
    return partial and not (is_bare(wanted) and quantities(wanted)) and affirms(text, wanted)


def _by_amount(condition: Value, stated: Quantity, text: str) -> bool | None:
    units = set(stems(besides_quantities(condition.value))) - stem_set("fillers")
    if not units <= set(stems(f"{text} {condition.target.phrase} long")):
        return None  # "3 songs" says nothing of 3 albums.
    operator = "=" if condition.operator == "contains" else condition.operator
    figures = [shown for shown in quantities(text) if stated.comparable(shown)]
    answers = {stated.met_by(shown, operator) for shown in figures}
    if True in answers and condition.operator == "contains":
        return True
    return answers.pop() if len(answers) == 1 else None


def counted(condition: Value, view: View) -> list[tuple[str, bool | None]]:
    """For "at least 3 results" and "$5": each text with such a figure, and whether it fits."""
    stated, noun = stated_quantity(condition.value), keywords(besides_quantities(condition.value))
    if stated is None or (stated.kinds == {"number"} and not noun):
        return []
    operator = "=" if condition.operator == "contains" else condition.operator
    parts = [part for control in view.controls for part in segments(control.own_words)]
    return [
        (part if noun else shown.text, stated.met_by(shown, operator))
        for part in parts
        for shown in quantities(part)
        if stated.comparable(shown) and stems(plain(part).partition(shown.text)[2])[: len(noun)] == noun
    ]


def is_generic(target: Target) -> bool:
    """Whether its words only say what sort of value is meant, as in "Ann's number"."""
    return set(stems(target.text)) <= stem_set("fillers", "kinds", "sorts", "nouns")
