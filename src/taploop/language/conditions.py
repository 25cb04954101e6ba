"""From a statement or a question to `Condition`s, all of which must hold."""

import re
from dataclasses import replace
from functools import lru_cache

from taploop.core.steps import Attribute, Condition, Free, Operator, Shown, State, Target, Value
from taploop.language.clauses import CHECK, QUOTE, Quoted, pattern
from taploop.language.targets import read_target
from taploop.language.words import is_unspaced

LONGEST = 1000
"""Characters in a statement. A longer one is no single claim, and is left to a model."""

_SIDES: dict[Attribute | None, tuple[str, str]] = {
    "on": ("on|checked|ticked|activated|allowed", "off|unchecked|unticked|deactivated"),
    "selected": ("selected|chosen|active|highlighted", "unselected|deselected|inactive"),
    "enabled": ("enabled", "disabled"),
    "usable": ("usable|clickable|tappable", "greyed out|grayed out"),
    "focused": ("focused|focussed|in focus", "unfocused"),
    "empty": ("empty|blank|cleared", "filled|filled in"),
    "open": ("open|opened|loaded", "closed|dismissed"),
    "expanded": ("expanded", "collapsed"),
    "invalid": ("invalid|marked invalid", "valid"),
    None: (
        "shown|showing|visible|displayed|present|listed|there|here",
        "gone|hidden|absent|missing|invisible",
    ),
}
ATTRIBUTES = {
    word: (attribute, not denies)
    for attribute, sides in _SIDES.items()
    for denies, side in enumerate(sides)
    for word in side.split("|")
}
"""Each word's attribute, or None for being shown, and whether the word affirms it."""
_OPERATORS: dict[Operator, str] = {
    ">=": "at least|no less than|no fewer than|>=",
    "<=": "at most|no more than|<=",
    ">": "(?:more|greater|higher|later|longer|larger|bigger) than|over|above|after|>",
    "<": "(?:less|fewer|lower|earlier|shorter|smaller) than|under|below|before|<",
    "=": "exactly|equal to",
}
_SCREEN = r"(?:the |this )?(?:current )?(?:screen|page|display|list|app|it)"
_SHOWS = r"shows?|displays?|says?|reads?|contains?|includes?|lists|has|holds"
_VERBS = "show|display|contain|say|read|list|include|appear|exist|equal|start|begin|end"
_WORDS = "|".join(ATTRIBUTES)
_REWRITES = [
    (pattern(source), target)
    for source, target in (
        (rf"^(?:{CHECK}|check|confirm|see (?:if|whether))(?: that)?:? (?!is |are )|^确保", ""),
        (r", (?:(?:is|are|does)(?:n['’]t)? (?:it|they)|right|correct)$", ""),
        (r"\b(is|are|does|do|should|has|have)n['’]t\b", r"\1 not"),
        (r"\b(?:cannot|can['’]t)\b", "can not"),
        (r"\bthere['’]s\b|^(?:is|are) there\b", "there is"),
        (r"\bno longer\b", "not"),
        (r"(?<= )(?:now|still|currently|already) (?=\S)| any ?more$", ""),
        (rf"^(is|are) (.+?) ((?:not )?(?:\w+ed (?=o))?(?:{_WORDS})|(?:set to )?(?:[$€£]?\d.*"
         rf"|{QUOTE}))$", r"\2 \1 \3"),
        (r"^(?:does|do) (.+?) (show|display|contain|say|read|include) ", r"\1 \2s "),
        (r"^(?:can|do) (i|you|we) see ", r"\1 see "),
        (r"\b(?:should|must|can|has|have)( not)? be(?:en)?\b", r"is\1"),
        (r"\b(?:remains|stays|to be)\b", "is"),
        (r"\b(?:turned|switched|toggled) (on|off)$", r"\1"),
        (rf"\b(?:does|do|should|must|to)( not)? ({_VERBS})\b", r"\1 \2s"),
        (r"\b(?:does|do|should|must)( not)? have\b", r"\1 has"),
        (r" +", " "),
        (r"^(?:i am|i'm|we are|we're|you are|(?:the )?user is)( not)? (?:on|in|at) (.+)", r"\2 is\1 open"),
        (rf"(?<! is)(?<! are)(?<! not) (?:on|in) (?:{_SCREEN}|view)$", ""),
        (rf" (?:on|in) (?:{_SCREEN}|view)$", " shown"),
        (r" (not )?(?:appears?|exists?|shows? up)(?: |$)", r" is \1shown "),
        (r" (?:has |have )?disappear(?:s|ed)?$", " is gone"),
        (r" is the (selected|chosen|active) \w+$", r" is \1"),
        (r" has focus$", " is focused"),
        (r" (not )?(?:has|shows) an error(?: message)?$", r" is \1invalid"),
        (r" (?:has|shows) no errors?$", " is not invalid"),
        (rf"^{_SCREEN} is (not )?invalid$", r"error is \1shown"),
        (r"^(?:当前|现在)?在(.+?)(?:标签页|页面|界面)$", r"\1 is open"),
        (r"^(?:屏幕上?|页面上?|界面上?)?(?:没有|不|未)(?:显示|出现)(.+)"
         r"|^(?:画面に)?(.+)[がは]表示されてい(?:ない|ません)$", r"\1\2 is gone"),
        (r"^(?:屏幕上?|页面上?|界面上?)?(?:显示|出现)了?(.+)|^(?:画面に)?(.+)[がは]表示されてい(?:る"
         r"|ます)$", r"\1\2 is shown"),
    )
]  # fmt: skip
_EXISTS = pattern(
    rf"(?:there (?:is|are)|(?:i|you|we|the user) (?:can |do |should )?(?P<unseen>not )?sees?"
    rf"|{_SCREEN} (?P<not>not )?(?:{_SHOWS})) (?P<subject>.+?)(?: (?:shown|visible|displayed))?"
)
_STATE = pattern(rf"(?P<subject>.+?) (?:is|are) (?P<not>not )?(?:set to )?(?P<word>{_WORDS})")
_VALUE = pattern(
    r"(?P<subject>.+?) (?:(?:is|are|=) (?P<not>not )?(?:set (?:to|for|at) |(?:shown|displayed) as "
    r"|at (?=\d))?"
    rf"|(?P<never>not )?(?P<verb>{_SHOWS}|equals|(?:starts|begins|ends) with) )(?P<value>.+)"
)
_OPEN_QUESTION = pattern(r"(?:how|what|which|who|where|when|why) .*\?")
"""Its answer is not yes or no."""
_VERBLESS = pattern(rf" ((?:not )?(?:{_WORDS})$|set (?:to|for) )")
_AND = pattern(r"(,? (?:and|but|while) |[;,.] )")
_SPECIAL = pattern(
    r"(?:(?:the|an?|any) )?(?:(?P<error>errors?(?: messages?)?|alerts?)|(?P<keyboard>(?:soft )?keyboard)"
    r"|(?P<dialog>dialog|pop-?up|modal)|(?:(?:current |page(?:'s)? )?(?:(?P<url>url)|(?P<title>title"
    r"|heading))))"
)


@lru_cache(256)
def read_statement(statement: str) -> tuple[Condition, ...]:
    if len(statement) > LONGEST or _OPEN_QUESTION.fullmatch(statement):
        return (Free(statement),)
    quoted = Quoted(statement)
    first, *rest = _AND.split(" ".join(quoted.hidden.split()).rstrip(".!?。？"))
    clauses = [first]
    for at in range(0, len(rest), 2):
        # Split where both sides are claims: "Date and time is shown" stays whole.
        if _claim(clauses[-1], quoted) and _claim("".join(rest[at + 1 :]), quoted):
            clauses.append(rest[at + 1])
        else:
            clauses[-1] += rest[at] + rest[at + 1]
    found: list[Condition] = []
    for clause in clauses:
        claims = _claim(clause, quoted) or _claim(_VERBLESS.sub(r" is \1", clause, count=1), quoted)
        said = quoted.unquote(_REWRITES[0][0].sub("", clause))
        found += (replace(claim, said=said) for claim in claims or [Free("")])
    return tuple(found)


def _claim(clause: str, quoted: Quoted) -> list[Condition]:
    for source, target in _REWRITES:
        clause = source.sub(target, clause).strip()
    if re.fullmatch(QUOTE, clause):
        return [Shown(_subject(clause, quoted))]
    plural = re.search(r"(?i)\b(?:are|both)\b", clause) is not None
    if found := _EXISTS.fullmatch(clause):
        return _states(found["subject"], None, not (found["not"] or found["unseen"]), False, quoted)
    if found := _STATE.fullmatch(clause):
        attribute, affirms = ATTRIBUTES[found["word"].lower()]
        states = _states(found["subject"], attribute, affirms != bool(found["not"]), plural, quoted)
        return [
            replace(c, as_value=Value(c.target, found["word"], holds=not found["not"]))
            for c in states
            if isinstance(c, Shown | State)
        ]
    if not (found := _VALUE.fullmatch(clause)):
        return []
    value, operator = _comparison(found["value"])
    if (verb := (found["verb"] or "").lower()).endswith(" with"):
        value, operator = found["value"], "ends" if verb.startswith("ends") else "starts"
    if operator == "=" and re.match("contain|include|has|list|show|display", verb):
        operator = "contains"
    value = re.sub(rf"(?i)^the (?:\w+ ){{1,2}}(?={QUOTE}$)", "", value)
    holds, is_quote = not (found["not"] or found["never"]), re.fullmatch(QUOTE, value) is not None
    return [Value(_subject(found["subject"], quoted), quoted.unquote(value), operator, holds, is_quote)]


def _states(
    subject: str, attribute: Attribute | None, holds: bool, plural: bool, quoted: Quoted
) -> list[Condition]:
    amount, operator = _comparison(subject)
    if attribute is None and amount != subject:
        return [Value(Target(), quoted.unquote(amount), operator, holds)]
    if none := re.fullmatch(r"(?i)(?:no|not an?|not any) (.+)", subject):
        if attribute not in (None, "open"):
            return []  # "No switch is on" speaks of every switch, not of one.
        subject, holds = none[1], not holds
    listed = plural or re.fullmatch(rf"{QUOTE}(?:,? (?:and )?{QUOTE})+", subject)
    subjects = filter(None, re.split(r"(?i)^both |,? and |, ", subject)) if listed else [subject]
    targets = [_subject(each, quoted) for each in subjects]
    return [State(target, attribute, holds) if attribute else Shown(target, holds) for target in targets]


def _comparison(text: str) -> tuple[str, Operator]:
    for operator, words in _OPERATORS.items():
        if found := re.fullmatch(
            rf"(?i)(?:{words})(?: |(?<=\W))((?=[-$€£¥₹]?\d|{QUOTE}|\w+(?: \w+)?$).+)", text
        ):
            return found[1], operator
    return text, "="


def _subject(words: str, quoted: Quoted) -> Target:
    target = read_target(quoted.show(words))
    if special := _SPECIAL.fullmatch(words):
        return replace(target, role=special.lastgroup or "")
    unspaced = is_unspaced(words) and not words.endswith(("页面", "界面", "画面"))
    exact = re.search(QUOTE, words) is not None and not target.within
    return replace(target, named=target.named or unspaced, exact=exact)
