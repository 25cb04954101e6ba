"""The quotes and clauses of a step."""

import re

_QUOTE = re.compile(
    r"""(?<![A-Za-z\d])".*?"(?![A-Za-z\d])
      | (?<![A-Za-z\d])'.*?'(?![A-Za-z\d])
      | “.*?” | ‘.*?’(?![A-Za-z\d]) | 「.*?」 | 『.*?』 | 【.*?】 | «.*?» | `.*?`""",
    re.VERBOSE | re.DOTALL,
)
HIDDEN = "\ue000"
"""Stands for each character of a quote, so that no pattern reads the words inside it."""

_PRESS = r"click|tap|press|hit"
_OTHER = (
    r"select|choose|pick|type|enter|input|fill|open|launch|scroll|swipe|go|navigate|search|check|uncheck|tick"
    r"|untick|turn|switch|toggle|enable|disable|set|change|hide|dismiss|wait|long[- ]press"
)
_JOIN = re.compile(
    rf"""(?: ,?\s+and\s+then,?\s+ | [,.;]?\s+(?i:then|after\ that),?\s+ | ,?\s+and\s+ | [,;]\s+ | \.\s+ | \s*\n\s* )
         (?= (?P<press>(?i:{_PRESS})\s+\S | (?:submit|save|send|confirm)\ (?:it|the\ form)\W*$ | submit\W*$)
           | (?i:{_OTHER})\s+\S | (?P<more>(?:[\w-]+\ ){{0,4}}{HIDDEN}) )
      | (?: [，,；]?\s*(?:然后|接着|并且?|再)|[，；]) (?=点击|点一下|按|选择|输入|打开)""",
    re.VERBOSE,
)
_TYPING = re.compile(r"(?:type|enter|input|write)\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:in|into|on|under|from|at|when|if|once|after|to)\b|在", re.IGNORECASE)
_NAMES_FIELD = re.compile(r"\s(?:in|into|as)\s")


def hide_quotes(text: str) -> str:
    """`text` with every quote blanked out, at the same length."""
    return _QUOTE.sub(lambda quote: HIDDEN * len(quote[0]), text)


def quotes(text: str) -> tuple[str, ...]:
    return tuple(quote[0][1:-1] for quote in _QUOTE.finditer(text))


def clauses(step: str) -> list[str]:
    """The single actions in `step`. A label such as "Save and close" and bare text to type stay whole."""
    hidden, parts, start, verb = hide_quotes(step), [], 0, ""
    for join in _JOIN.finditer(hidden):
        left = verb + hidden[start : join.start()]
        if _separates(left, join):
            parts.append(verb + step[start : join.start()])
            # In 'Enter the name "A" and the city "B"', the second half borrows its verb.
            start, verb = join.end(), left.split()[0] + " " if join["more"] is not None else ""
    return [*parts, verb + step[start:]]


def _separates(left: str, join: re.Match[str]) -> bool:
    typing = _TYPING.match(left)
    if join["more"] is not None:
        return bool(typing) and HIDDEN in left and join[0].strip(", ") in ("and", "")
    if _LEAD_IN.match(left) and not re.search(rf"\b(?:{_PRESS}|{_OTHER})\b|输入|点击", left):
        return False
    if join[0].strip() == "and" and (join.string[join.end()].isupper() or " " not in left):
        return False
    in_bare_text = typing and HIDDEN not in left and not _NAMES_FIELD.search(left)
    return bool(left.strip()) and (not in_bare_text or join["press"] is not None or "then" in join[0])
