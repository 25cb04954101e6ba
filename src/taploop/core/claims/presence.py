"""Claims that some text, control or screen is there, or is not."""

import re

from taploop.core.claims.evidence import UNSURE, Evidence, Judgement, agreed
from taploop.core.claims.quantities import besides_quantities, quantities
from taploop.core.claims.statements import Claim, split_comparison
from taploop.core.claims.subjects import GRAMMAR, PLACES, ROLES, Reading, core
from taploop.core.claims.words import DENIALS, affirms, has, plain, said, same, segments, stem, terms, words
from taploop.screen.view import Control

_WRAPPED = re.compile(
    r"(?i)(?:(?:the|an?) )?(?:(?:text|(?<=the )words?|message|label|heading|title"
    r"|(?:\w+ ){1,2}(?:called|named|titled|labell?ed|saying)) )?"
    r"(.+?)(?: (?:text|message|label|heading|title|option|item|entry|row|setting|" + "|".join(ROLES) + r"))?"
)
_ERROR = re.compile(r"(?<!no )(?<!0 )\berrors?\b|错误|エラー")
_TROUBLE = re.compile(
    r"\b(?:invalid|incorrect|wrong|fail\w*|unable|denied|required|must|can[' ]?n?o?t|could ?n[o']t|"
    r"(?:not|isn't|doesn't|don't) (?:a )?(?:valid|found|allowed|match|responding)|try again|retry|oops|sorry|"
    r"problem|too (?:short|long|many)|already|stopp\w+|expired|please enter)\b|失败|失敗|无法|できません"
)
_REFUSAL = re.compile(r"\b(?:invalid|incorrect|wrong|failed|unable to|could ?n[o']t)\b|失败|失敗")
_PICTORIAL = (
    PLACES
    | ROLES.keys()
    | terms("image picture photo list result spinner banner toast warning alert map chart")
)


def judge_shown(claim: Claim, reading: Reading) -> Judgement:
    subject = claim.subject
    quoted = len(claim.quotes) == 1 and claim.quotes[0]
    if subject == quoted:
        return _text(subject, claim, reading, literal=True)
    if core(subject) == {"keyboard"} and any(w.kind == "keyboard" for w in reading.view.screen.windows):
        return Judgement(True, (Evidence("keyboard", "open"),))
    if core(subject) == {"keyboard"}:
        return Judgement(False, (Evidence("keyboard", "closed"),)) if reading.legible else UNSURE
    if core(subject) == {"error"}:
        return _error(reading)
    if (figure := _figure(claim, reading)).holds is not None:
        return figure
    if (whole := _text(subject, claim, reading, literal=False)).holds is not None:
        return whole
    if terms(subject) & PLACES - terms(quoted or ""):
        return judge_open(claim, reading)
    match = _WRAPPED.fullmatch(subject)
    inner = match[1] if match else subject
    if quoted and core(subject) - core(quoted) <= reading.ambient | terms("note contact file task"):
        inner = quoted
    literal = claim.literal(inner) and (inner == quoted or not terms(inner) & _PICTORIAL)
    verdict = _text(inner, claim, reading, literal=literal)
    return _by_name(subject, reading) if verdict.holds is None else verdict


def judge_open(claim: Claim, reading: Reading) -> Judgement:
    """A screen is open if its title says so. A row that leads to it does not."""
    if core(claim.subject) == {"keyboard"}:
        return judge_shown(claim, reading)
    name = " ".join(word for word in claim.subject.split() if not terms(word) & PLACES)
    for title in reading.named(claim.subject, reading.titles) or reading.named(name, reading.titles):
        if core(title.name) - PLACES <= core(name) or reading.similar:
            return Judgement(True, (Evidence(title.name, "open"),))
    tabs = [control for control in reading.named(name) if control.role == "tab"]
    if tabs and any(c.role == "tab" and c.selected for c in reading.beside(tabs[0])):
        return Judgement(False, (Evidence(tabs[0].name, "unselected"),))
    return UNSURE


def judge_said(text: str, reading: Reading) -> Judgement:
    """The screen says just this. A switch's label or a button says nothing of how things are."""
    for control in reading.controls:
        lines = [control.detail, control.name if control.role == "text" else ""]
        if control.checked is None and any(
            same(part, text) and "?" not in part for line in lines for part in segments(line)
        ):
            return Judgement(True, (Evidence(text),))
    return UNSURE


def judge_reworded(claim: Claim, reading: Reading) -> Judgement:
    """One control holds all the words of the clause: "The week starts on Sunday". Likely, never sure."""
    wanted = terms(claim.text) - GRAMMAR
    for control in reading.controls if claim.state in (None, "said") and claim.comparison == "=" else ():
        held = terms(said(control))
        if len(wanted & held) < 2 or not wanted <= held | reading.ambient or (held ^ wanted) & DENIALS:
            continue
        if control.checked is not None and core(control.name) <= wanted:
            return Judgement(control.checked, (Evidence(control.name, "on" if control.checked else "off"),))
        order = [stem(word) for word in words(said(control)) if stem(word) in wanted]
        in_order = [*dict.fromkeys(order)] == [
            *dict.fromkeys(stem(w) for w in words(claim.text) if stem(w) in order)
        ]
        informs = control.role == "text" or control.detail or quantities(control.name)
        if control.checked is None and in_order and informs and "?" not in said(control):
            return Judgement(True, (Evidence(control.name),))
    return UNSURE


def _text(phrase: str, claim: Claim, reading: Reading, *, literal: bool) -> Judgement:
    if not phrase:
        return UNSURE
    texts = [said(control) for control in reading.controls]
    quoted = phrase in claim.quotes
    holding = [text for text in texts if has(text, phrase)]
    if not quoted and any(c.checked is False and same(c.name, f"show {phrase}") for c in reading.controls):
        return UNSURE  # "Word count is shown" may speak of that setting, which is off.
    if any(quoted or affirms(line, phrase) for text in holding for line in text.split("\n")):
        return Judgement(True, (Evidence(phrase),))
    if any(has(text, f"no {phrase}") for text in holding):
        return Judgement(False, (Evidence(f"no {phrase}"),))
    if holding or not literal or not reading.legible:
        return UNSURE
    if has(" ".join(texts), phrase):
        return UNSURE  # It runs over several controls, which may or may not read as one line.
    if not quoted and (_nearly(phrase, texts) or (reading.similar and reading.named(phrase))):
        return UNSURE
    return Judgement(False, (Evidence(phrase, "absent"),))


def _nearly(phrase: str, texts: list[str]) -> bool:
    """Bare words may be a loose description of something that is there, or a count of things."""
    wanted = terms(phrase)
    counts = re.match(r"\d+ [a-z]", plain(phrase)) or (quantities(phrase) and not re.search(r"\d", phrase))
    logic = wanted & {"or", "all", "only", "both"}
    return bool(counts or logic) or any(2 * len(wanted & terms(text)) >= len(wanted) for text in texts)


def _figure(claim: Claim, reading: Reading) -> Judgement:
    """ "$5 is shown" by "$5.00"; "there are at least 3 results" by "12 results"."""
    text, comparison = split_comparison(claim.subject)
    found, noun = quantities(text), terms(besides_quantities(text))
    if len(found) != 1 or (found[0].kinds == {"number"} and not noun) or claim.quotes:
        return UNSURE
    stated, verdicts = found[0], []
    for part in (part for control in reading.controls for part in segments(said(control))):
        figures = [shown for shown in quantities(part) if stated.comparable(shown)]
        if noun and (
            len(figures) != 1
            or not all(
                has(part, f"{figures[0].text} {n}") or has(part, f"{figures[0].text} {n}s") for n in noun
            )
        ):
            continue
        verdicts += [
            Judgement(stated.met_by(shown, comparison), (Evidence(shown.text),)) for shown in figures
        ]
    if comparison == "=" and (met := [verdict for verdict in verdicts if verdict.holds]):
        return met[0]
    return UNSURE if any(verdict.holds is None for verdict in verdicts) else agreed(verdicts)


def _error(reading: Reading) -> Judgement:
    lines = [
        line for c in reading.controls for line in (c.name if c.role == "text" else "", c.detail) if line
    ]
    for line in lines:
        if _ERROR.search(plain(line)) or _REFUSAL.search(plain(line)):
            return Judgement(True, (Evidence(line),))
    texts = (plain(said(control)) for control in reading.controls)
    if not reading.legible or any(_TROUBLE.search(text) or _ERROR.search(text) for text in texts):
        return UNSURE
    return Judgement(False, (Evidence("error", "absent"),))


def _by_name(subject: str, reading: Reading) -> Judgement:
    found: list[Control] = [c for c in reading.named(subject) if core(subject) - reading.ambient]
    found = [
        c
        for c in found
        if reading.similar or core(subject) <= terms(f"{said(c)}\n{c.context}") | reading.ambient
    ]
    return Judgement(True, (Evidence(found[0].name, row=reading.row(found[0])),)) if found else UNSURE
