"""The grammar of a statement: which thing, and what is said of it."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from taploop.core.claims.quantities import Comparison

State = Literal["shown", "on", "selected", "enabled", "usable", "focused", "empty", "open", "said"]
"""`enabled` is `on` for a switch and `usable` for a button. `said`: a clause that was not understood."""

_STATE_WORDS: dict[State, tuple[str, str]] = {
    "on": ("on|turned on|switched on|toggled on|checked|ticked|activated",
           "off|turned off|switched off|toggled off|unchecked|unticked|deactivated"),
    "selected": ("selected|chosen|active|highlighted", "unselected|deselected|inactive"),
    "enabled": ("enabled", "disabled"),
    "usable": ("usable|clickable|tappable", "greyed out|grayed out"),
    "focused": ("focused|focussed|in focus", "unfocused"),
    "empty": ("empty|blank|cleared", "filled|filled in"),
    "open": ("open|opened|loaded", "closed|dismissed"),
    "shown": ("shown|showing|visible|displayed|present|listed|there|here|seen",
              "gone|hidden|absent|missing|invisible"),
}  # fmt: skip
STATES = {
    word: (state, bool(denies))
    for state, sides in _STATE_WORDS.items()
    for denies, side in enumerate(sides)
    for word in side.split("|")
}
"""Each word's state, and whether it denies that state."""
_COMPARISONS: dict[str, Comparison] = {
    "at least": ">=", "no less than": ">=", "no fewer than": ">=", ">=": ">=",
    "at most": "<=", "no more than": "<=", "<=": "<=",
    "more than": ">", "greater than": ">", "higher than": ">", "later than": ">", "longer than": ">",
    "larger than": ">", "bigger than": ">", "smaller than": "<",
    "over": ">", "above": ">", "after": ">", ">": ">",
    "less than": "<", "fewer than": "<", "lower than": "<", "earlier than": "<", "shorter than": "<",
    "under": "<", "below": "<", "before": "<", "<": "<", "exactly": "=", "equal to": "=",
}  # fmt: skip

QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”|「([^」]*)」|『([^』]*)』|`([^`]*)`|(?<!\w)[\'‘](.*?)[\'’](?!\w)')
_HELD = re.compile("\ue000(\\d+)\ue001")
_SCREEN = r"(?:the |this )?(?:current )?(?:screen|page|display|list|app|it)"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_VERBS = "show|display|contain|say|read|list|include|appear|exist|equal"
_REWRITES = [
    (_pattern(source), target)
    for source, target in (
        (r"^(?:check that|(?:verify|assert|ensure|make sure|expect)(?: that)?) (?!is |are )", ""),
        (r"\b(is|are|does|do|should|has|have)n['’]t\b", r"\1 not"),
        (r"\b(?:cannot|can['’]t)\b", "can not"),
        (r"\bthere['’]s\b", "there is"),
        (r"\bno longer\b", "not"),
        (r"(?<= )(?:now|still|currently|already) (?=\S)| any ?more$", ""),
        (r"\b(?:should|must|can|has|have)( not)? be(?:en)?\b", r"is\1"),
        (r"\b(?:remains|stays)\b", "is"),
        (rf"\b(?:does|do|should|must)( not)? ({_VERBS})\b", r"\1 \2s"),
        (r"\b(?:does|do|should|must)( not)? have\b", r"\1 has"),
        (r" +", " "),
        (r"^(?:i am|i'm|we are|we're|you are|(?:the )?user is)( not)? (?:on|in|at) (.+)", r"\2 is\1 open"),
        (rf"(?<! is)(?<! are)(?<! not) (?:on|in) (?:{_SCREEN}|view)$", ""),
        (rf" (?:on|in) (?:{_SCREEN}|view)$", " shown"),
        (r" (not )?(?:appears?|exists?)(?: |$)", r" is \1shown "),
        (r" (?:has |have )?disappear(?:s|ed)$", " is gone"),
        (r" has focus$", " is focused"),
    )
]  # fmt: skip
_SHOWS = r"shows?|displays?|says?|reads?|contains?|includes?|lists|has|holds"
_EXISTS = _pattern(
    rf"(?:there (?:is|are)|(?:i|you|we|the user) (?:can |do |should )?(?P<unseen>not )?sees?"
    rf"|{_SCREEN} (?P<not>not )?(?:{_SHOWS})) (?P<subject>.+?)(?: (?:shown|visible|displayed))?"
)
_STATE = _pattern(rf"(?P<subject>.+?) (?:is|are) (?P<not>not )?(?:set to )?(?P<state>{'|'.join(STATES)})")
_VALUE = _pattern(
    rf"(?P<subject>.+?) (?:(?:is|are|=|equals) (?P<not>not )?"
    r"(?:set (?:to|for|at) |(?:shown|displayed) as |at (?=\d))?"
    rf"|(?P<never>not )?(?P<verb>{_SHOWS}|equals) )(?P<value>.+)"
)
_COMPARED = _pattern(rf"({'|'.join(_COMPARISONS)}) ?(?=[-$€£¥₹]?\d|\w+$|\w+ \w+$)(.+)")
_NONE = _pattern(r"(?:no|not an?|not any|any) (.+)")
_UNSPACED = _pattern(
    r"(?:屏幕上?|页面上?|界面上?|画面に)?(?:(?P<not>没有|不|未)?(?:显示|出现)了?(?P<after>.+)"
    r"|(?P<before>.+?)[がは](?:表示されてい(?:る|ます|(?P<nai>ない|ません))))"
)
_VERBLESS = _pattern(rf" ((?:not )?(?:{'|'.join(STATES)})$|set (?:to|for) )")
_AND = _pattern(r"(,? (?:and|but|while) |[;,.] )")


@dataclass(frozen=True, slots=True)
class Claim:
    subject: str
    state: State | None = None
    """None if the claim is about `value`."""
    value: str = ""
    comparison: Comparison = "="
    partial: bool = False
    """`value` may be just a part of what the subject shows."""
    negated: bool = False
    quotes: tuple[str, ...] = ()
    """The parts of the statement that stood in quotation marks."""
    text: str = ""
    """The whole clause, which a screen may hold word for word."""

    def literal(self, phrase: str) -> bool:
        """`phrase` gives a screen's very words, where "the login form" only describes something."""
        article = re.match(r"(?i)(?:the|an?|my|some|any\w*|every\w*|all|no\w*ing) ", phrase + " ")
        described = re.match(r"[a-z]+ ", phrase) or re.fullmatch(
            r"[a-z]+|.+(?:页面|界面|按钮|画面|ボタン)", phrase
        )
        return phrase in self.quotes or not (article or described)


def read_claims(statement: str) -> list[Claim]:
    """The statement's clauses, all of which must hold."""
    quotes: list[str] = []

    def hold(match: re.Match[str]) -> str:
        quotes.append(match[match.lastindex or 0])
        return f"\ue000{len(quotes) - 1}\ue001"

    def restore(text: str) -> str:
        return _HELD.sub(lambda held: quotes[int(held[1])], text).strip()

    masked = QUOTED.sub(hold, statement.replace("\ue000", ""))
    claims = []
    for clause in _clauses(" ".join(masked.split()).rstrip(".!。")):
        claim = _claim(clause) or _claim(_VERBLESS.sub(r" is \1", clause, count=1)) or Claim(clause, "said")
        held = tuple(quotes[int(index)].strip() for index in _HELD.findall(clause))
        subject, value, text = restore(claim.subject), restore(claim.value), restore(clause)
        claims.append(replace(claim, subject=subject, value=value, quotes=held, text=text))
    return claims


def _clauses(text: str) -> list[str]:
    """Split where both sides are claims, so that "Date and time is shown" stays whole."""
    first, *rest = _AND.split(text)
    clauses = [first]
    for index in range(0, len(rest), 2):
        if _claim(clauses[-1]) and _claim("".join(rest[index + 1 :])):
            clauses.append(rest[index + 1])
        else:
            clauses[-1] += rest[index] + rest[index + 1]
    return clauses


def _claim(clause: str) -> Claim | None:
    if _HELD.fullmatch(clause):
        return Claim(clause, "shown")
    for pattern, target in _REWRITES:
        clause = pattern.sub(target, clause).strip()
    if match := _UNSPACED.fullmatch(clause):
        return Claim(match["after"] or match["before"], "shown", negated=bool(match["not"] or match["nai"]))
    if match := _EXISTS.fullmatch(clause):
        return _of(match["subject"], "shown", bool(match["not"] or match["unseen"]))
    if match := _STATE.fullmatch(clause):
        state, denies = STATES[match["state"].lower()]
        return _of(match["subject"], state, denies != bool(match["not"]))
    if match := _VALUE.fullmatch(clause):
        value, comparison = split_comparison(match["value"])
        partial = (
            (match["verb"] or "").lower().startswith(("contain", "include", "has", "list", "show", "display"))
        )
        return Claim(match["subject"], None, value, comparison, partial, bool(match["not"] or match["never"]))
    return None


def split_comparison(text: str) -> tuple[str, Comparison]:
    match = _COMPARED.fullmatch(text)
    return (match[2], _COMPARISONS[match[1].lower()]) if match else (text, "=")


def _of(subject: str, state: State, negated: bool) -> Claim | None:
    none = _NONE.fullmatch(subject)
    if none and split_comparison(subject)[0] == subject:
        # "No switch is on" speaks of every switch, not of one.
        return Claim(none[1], state, negated=True) if state in ("shown", "open") else None
    return Claim(subject, state, negated=negated)
