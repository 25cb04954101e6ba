"""Claims that some text, control or screen is there, or is not."""

import re

from taploop.core.claims.evidence import UNSURE, Evidence, Judgement, agreed
from taploop.core.claims.quantities import besides_quantities, quantities
from taploop.core.claims.statements import Claim, split_comparison
from taploop.core.claims.subjects import GRAMMAR, PLACES, ROLES, Reading, core
from taploop.core.claims.words import (
    DENIALS,
    affirms,
    find,
    has,
    plain,
    said,
    same,
    segments,
    stem,
    terms,
    words,
)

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
_ABOUT_SHOWING = re.compile(r"(?i)(?:show|hide|display) ")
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
    if _only_mentioned(subject, reading):
        return UNSURE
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
        if core(title.name) - PLACES <= core(name):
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
        informs = control.role == "text" or control.detail or quantities(control.name)
        if (
            control.checked is None
            and informs
            and _in_order(claim.text, said(control))
            and "?" not in said(control)
        ):
            return Judgement(True, (Evidence(control.name),))
    return UNSURE


def _in_order(a: str, b: str) -> bool:
    """Their common words come in the same order: "Paris to Rome" is not "Rome to Paris"."""
    common = terms(a) & terms(b)
    first, second = ([*dict.fromkeys(w for w in map(stem, words(text)) if w in common)] for text in (a, b))
    return first == second


def _text(phrase: str, claim: Claim, reading: Reading, *, literal: bool) -> Judgement:
    if not phrase:
        return UNSURE
    texts = [said(control) for control in reading.controls]
    quoted = phrase in claim.quotes
    holding = [text for text in texts if has(text, phrase)]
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


def _only_mentioned(subject: str, reading: Reading) -> bool:
    """The words are just in a "Show word count" setting, or just in the box that searches for them."""
    holding = [c for c in reading.controls if terms(subject) and terms(subject) <= terms(said(c))]
    return bool(holding) and all(
        (c.checked is not None and _ABOUT_SHOWING.match(c.name) and not has(subject, c.name))
        or (c.role == "field" and "search" in terms(c.name) - terms(subject) and has(c.value or "", subject))
        for c in holding
    )


def _nearly(phrase: str, texts: list[str]) -> bool:
    """Bare words may be a loose description of something that is there, or a count of things."""
    wanted = terms(phrase)
    counts = re.match(r"\d+ [a-z]", plain(phrase)) or (quantities(phrase) and not re.search(r"\d", phrase))
    logic = wanted & {"or", "all", "only", "both"}
    needed = len(wanted) / 2 if " " in phrase else len(wanted)
    return bool(counts or logic) or any(len(wanted & terms(text)) >= needed for text in texts)


def _figure(claim: Claim, reading: Reading) -> Judgement:
    """Finds "$5" in "$5.00", and "at least 3 results" in "12 results"."""
    text, comparison = split_comparison(claim.subject)
    found, noun = quantities(text), terms(besides_quantities(text))
    if len(found) != 1 or (found[0].kinds == {"number"} and not noun) or claim.quotes:
        return UNSURE
    stated = found[0]
    verdicts = [
        Judgement(stated.met_by(shown, comparison), (Evidence(part if noun else shown.text),))
        for control in reading.controls
        for part in segments(said(control))
        for shown in quantities(part)
        if stated.comparable(shown) and _counts(shown.text, noun, part)
    ]
    if comparison == "=" and (met := [verdict for verdict in verdicts if verdict.holds]):
        return met[0]
    return UNSURE if any(verdict.holds is None for verdict in verdicts) else agreed(verdicts)


def _counts(figure: str, noun: frozenset[str], text: str) -> bool:
    """In `text`, `noun` comes straight after `figure`."""
    start = find(figure, text)
    after = words(text)[start + len(words(figure)) :] if start is not None else ()
    return noun == terms(" ".join(after[: len(noun)]))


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
    found = reading.named(subject) if core(subject) - reading.ambient else []
    return Judgement(True, (Evidence(found[0].name, row=reading.row(found[0])),)) if found else UNSURE
