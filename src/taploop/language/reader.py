"""What the encoder reads in a step whose wording the grammar is not sure of."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from taploop.core.steps import Step, Target
from taploop.language import grammar
from taploop.language.targets import called, read_target, row_name
from taploop.language.vocabulary import stem_set, word_set
from taploop.language.words import stems

SURE = 0.8
"""The probability from which a reading is used."""
_WORD = re.compile(r"\S+?(?=[.,:;]?(?:\s|$))")
"""A span never cuts an address or a number in two."""


class Span(NamedTuple):
    start: int
    end: int
    chance: float


class Marked(NamedTuple):
    """Each span is the likeliest one, and empty if the step has no such part."""

    verb: str
    """Empty if none is sure."""
    value: Span
    target: Span
    row: Span


def with_text(step: Step) -> Step:
    """With the text that the encoder marks. The grammar's readings stay, for a screen with their field."""
    marked = mark(step.said)
    if not (marked and (own := _typing(step, marked))):
        return step
    if step.target.named and step.value and (own.value or "").startswith(f"{step.value} "):
        return step  # "Type Ada in Accra" may name a field that is further on.
    readings = [replace(each, readings=()) for each in (step, *step.readings)]
    alike = (each for each in readings if (each.value or "").removesuffix(".") == own.value)
    own = replace(next(alike, own), value=own.value)
    return replace(own, readings=tuple(r for r in readings if r.target.text not in ("", own.target.text)))


def with_typing(goal: Step) -> Step:
    """A free goal such as "Add Ann as the recipient" types, but only on a screen that has that field."""
    marked = mark(goal.said) if grammar.MAY_TYPE.match(goal.said) and not goal.hedged else None
    own = marked and marked.verb == "type" and _typing(replace(goal, verb="type"), marked)
    return replace(goal, readings=(own,)) if own and own.target.text else goal


def with_target(step: Step) -> Step:
    """With the target and row that the encoder marks. The grammar's readings are still tried first."""
    target = step.target
    in_form = target.within == ("form",) and target.place != (None, None)  # The marks would drop the form.
    plain = in_form or (not target.within and target.text.count(" ") < 2)
    if plain or target.exact or target.nth or len(target.within) > 1 or step.verb in ("free", "set"):
        return step
    marked = mark(step.said)
    if not (marked and marked.target.end) or min(marked.target.chance, marked.row.chance) < SURE:
        return step
    name, row = (step.said[span.start : span.end] for span in (marked.target, marked.row))
    after = step.said[marked.target.end :].strip()
    own = called(name, after.partition(" ")[0])
    if not own.text or _loses_words(target, name, row, after):
        return step
    own = replace(
        own, within=(row_name(row),) * bool(row), place=target.place, side=target.side if row else None
    )
    return replace(step, target=replace(own, readings=(*target.readings, replace(target, readings=()))))


def _loses_words(target: Target, name: str, row: str, after: str) -> bool:
    """Whether the marks leave out more than a kind, a place or a purpose, or any proper name or number."""
    proper = grammar.NAME.findall(" ".join((target.text, *target.within)))
    before = target.text.partition(name)[0] if name in target.text else ""
    after = after.partition(" ")[0] if target.place != (None, None) else grammar.AIM.split(after)[0]
    idle = stem_set("fillers", "widgets", "kinds", "sorts", "nouns", "looks", "beside").union(stems(row))
    return any(word not in f"{name} {row}" for word in proper) or not idle >= set(stems(f"{before} {after}"))


def _typing(step: Step, marked: Marked) -> Step | None:
    value, field = marked.value, marked.target
    text = step.said[value.start : value.end]
    if not text or value.chance < SURE or grammar.NO_VALUE.fullmatch(text):
        return None
    # Words go on to the end or to a field or a purpose. Only an address or a number stands by itself.
    ends = grammar.AFTER_QUERY if step.verb == "search" else grammar.AFTER_TEXT
    if not (ends.match(step.said, value.end) or re.search(r"[@\d]\S*$", text)):
        return None
    # After the text, a field's words run on to its place and its row.
    words = step.said[field.start : None if field.start >= value.end else min(field.end, value.start)]
    target = read_target(grammar.SIGN_OFF.sub("", words)) if words else Target()
    return Step(step.verb, step.said, target, text)


@lru_cache(256)
def mark(step: str) -> Marked | None:
    """None for a step that the encoder cannot read whole."""
    import numpy as np  # Most steps never need it.

    from taploop.language.encoder import MARKS, MAX_TOKENS, VERBS, encode, softmax, tokenizer, tokens

    own = tokens(step, tokenizer())
    if len(own) >= MAX_TOKENS or own[-2].end < len(step.rstrip()):
        return None
    read = encode(step)
    verbs, marks = softmax(read.verbs[0]), softmax(read.marks)
    words = [word.span() for word in _WORD.finditer(step)]
    inside = np.array([[start <= token.start < token.end <= end for token in own] for start, end in words])
    shares = (inside @ marks / np.maximum(1, inside.sum(1, keepdims=True))).clip(1e-6, 1 - 1e-6)

    names = shares[:, MARKS.index("target")]
    for at in reversed(range(len(words))):  # A last word for its kind is no part of a name.
        if step[slice(*words[at])] in word_set("widgets", "kinds"):
            names[at] = min(names[at], names[at + 1] if at + 1 < len(words) else 1e-6)

    def likeliest(name: str) -> Span:
        share = shares[:, MARKS.index(name)]
        sums = np.append(0, np.log(share / (1 - share)).cumsum())
        odds = np.triu(np.exp(sums[None] - sums[:, None]), 1)
        first, after = divmod(int(odds.argmax()), len(sums))
        if odds.max() < 1:
            return Span(0, 0, float(1 / (1 + odds.sum())))
        return Span(words[first][0], words[after - 1][1], float(odds.max() / (1 + odds.sum())))

    return Marked(VERBS[verbs.argmax()] if verbs.max() >= SURE else "", *map(likeliest, MARKS[1:]))
