"""What a plain-language step asks for, read by code. English, with everyday Chinese and Japanese."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Literal

from taploop.core import grammar
from taploop.core.goals import Goal
from taploop.core.wording import clauses, hide_quotes, quotes
from taploop.core.words import telling
from taploop.errors import InputError
from taploop.screen.tree import Direction

MAX_STEP = 20_000
"""Characters in one task, step or statement."""

Verb = Literal["tap", "hold", "type", "set", "scroll"] | grammar.Key
"""`type` needs a field; `set` may be typed, slid to or picked; `gesture` is one that no device makes."""


@dataclass(frozen=True, slots=True)
class Intent:
    said: str
    """The step, less its courtesies and the text to type."""
    verb: Verb = "tap"
    target: str = ""
    """The words for the control, less the verb and the words for where it is."""
    wording: str = ""
    """`target` with those words left in, for they may be part of a name."""
    text: str | None = None
    """The text to type or the value to set, exactly as written."""
    guessed: bool = False
    """`target` may be the end of the text instead, as in "type weather in Accra"."""
    searches: bool = False
    state: bool | None = None
    """Whether the control should end up on."""
    picks: bool = False
    """It chooses from what is listed: nothing is typed, and `state` matters only if the control has one."""
    direction: Direction | None = None
    to_end: bool = False
    app: str = ""
    """The name in "open the X app" or a bare "open X"."""
    app_only: bool = False
    """The words leave no doubt that `app` is an app, and no control."""
    ordinal: int | None = None
    """Counted from 1, or back from -1."""
    place: tuple[int | None, int | None] = (None, None)
    """Across and down the screen: -1 for left or top, 0 for the middle, 1 for right or bottom."""
    near: str = ""
    """The words for a neighbour, as in "next to Wi-Fi"."""
    side: Direction | None = None
    """Where the control lies, seen from that neighbour."""
    every: bool = False
    """It is meant for each control that fits, as in "both fields"."""

    @property
    def holds(self) -> bool:
        return self.verb == "hold"

    @property
    def literal(self) -> bool:
        """It has a verb for using a screen, as in "tap Delete", unlike the wish "get rid of it"."""
        return self.wording.split() != self.said.split()

    @property
    def located(self) -> bool:
        return self.ordinal is not None or self.place != (None, None) or bool(self.near)


def in_sequence(goals: Sequence[Goal], last: tuple[str, ...] = ()) -> list[Goal]:
    """Each goal, told the words of the one that follows it."""
    following = [*((goal.text,) for goal in goals[1:]), last]
    return [replace(goal, then=then) for goal, then in zip(goals, following, strict=False)]


def goals_of(step: str) -> tuple[Goal, ...]:
    """The goals in one step that a user wrote, each with its text to type."""
    if not step.strip():
        raise InputError('A step is empty; say what to do, such as "Open Settings".')
    if len(step) > MAX_STEP:
        raise InputError(f"A step is {len(step):,} characters long; shorten it to {MAX_STEP:,}.")
    texts = ((part, read_step(part).text) for part in _parts(step))
    return tuple(Goal(part, () if text is None else (text,)) for part, text in texts)


@lru_cache(64)
def intents_of(goal: Goal) -> tuple[Intent, ...]:
    """A goal's actions in order. Whatever its wording, each of `goal.texts` is typed by one of them."""
    parts = _parts(goal.text)
    intents = [read_step(part) for part in parts]
    unplaced = [text for text in goal.texts if all(text != intent.text for intent in intents)]
    if not unplaced:
        return tuple(intents)
    loose = [i for i, intent in enumerate(intents) if intent.text not in goal.texts]
    speaks_of_text = (
        i for i in loose if intents[i].verb in ("type", "set") or unplaced[0] in intents[i].said
    )
    no_touch = (i for i in loose if intents[i].verb == "tap" and not grammar.PRESS.match(intents[i].said))
    at = next(chain(speaks_of_text, no_touch), None)
    if at is None:  # Only touches are spelled out: type after opening something, and before submitting it.
        at = len(intents) if intents[-1].app or intents[-1].text else len(intents) - 1
        return (*intents[:at], *(_typing(text, "", unplaced) for text in unplaced), *intents[at:])
    typed = [_typing(text, parts[at], unplaced) for text in unplaced]
    if len(typed) == 1 and intents[at].verb in ("type", "set") and intents[at].target:
        typed = [replace(intents[at], text=unplaced[0], guessed=False)]
    return (*intents[:at], *typed, *intents[at + 1 :])


@lru_cache(256)
def read_step(text: str) -> Intent:
    """Read one action. Words that no pattern knows are a tap on whatever they describe."""
    said = text.strip()
    said = said[lead.end() :] if (lead := grammar.COURTESY.match(said)) else said
    hidden = hide_quotes(said)
    for verb, pattern in grammar.KEYS.items():
        if match := pattern.fullmatch(grammar.SIGN_OFF.sub("", hidden)):
            return Intent(said, verb, _named(match, said))
    return _scroll(said, hidden) or _entry(said, hidden) or _touch(grammar.SIGN_OFF.sub("", said))


def _parts(step: str) -> list[str]:
    """The clauses of a step, with "it" spelled out: "find X and tap it" is one tap on X."""
    parts: list[str] = []
    for clause in clauses(step.strip()):
        hidden = hide_quotes(clause)
        if message := grammar.MESSAGE.fullmatch(hidden):
            box = _group(message, clause, "box") or "message"
            parts += [f"Type {_group(message, clause, 'value')} in the {box} box", "Send"]
            continue
        if (again := grammar.REPEATED.fullmatch(hidden)) and read_step(clause).text is None:
            count = again["count"].casefold()
            parts += [_group(again, clause, "step")] * (grammar.COUNTS.get(count) or int(count))
            continue
        pronoun = grammar.ON_IT.fullmatch(clause)
        if pronoun and parts:
            before = read_step(parts[-1])
            clause = f"{pronoun['verb']} {before.text or before.target}"
            if grammar.FIND.match(parts[-1]):
                parts.pop()
        if not (parts and read_step(parts[-1]).searches and read_step(clause).verb == "enter"):
            parts.append(clause)  # A search presses Enter by itself.
    return parts


def _typing(text: str, clause: str, texts: list[str]) -> Intent:
    """Type a text that the wording does not mark out. The words beside it name its field."""
    pieces = re.split(r",\s|\sand\s", clause)
    own = [piece for piece in pieces if text and text in piece]
    if not own and len(pieces) == len(texts):
        own = [pieces[texts.index(text)]]
    words = own[0] if own else clause
    for other in filter(None, texts):
        words = words.replace(other, " ")
    return _aimed(Intent(words, "type", text=text, searches=read_step(clause).searches), words)


def _group(match: re.Match[str], said: str, name: str) -> str:
    """A group of a match on the hidden text, in the words that were said."""
    return said[slice(*match.span(name))] if match.groupdict().get(name) else ""


def _scroll(said: str, hidden: str) -> Intent | None:
    verb = grammar.SCROLL.search(hidden)
    if not verb:
        return None
    # "From right to left" goes left, and to no end. Spaces keep the places of the other words.
    hidden = grammar.STARTING.sub(lambda start: " " * len(start[0]), hidden)
    sought = grammar.SOUGHT.search(hidden)
    target = _group(sought, said, "target").rstrip(".") if sought else ""
    end = grammar.END.search(hidden)
    rest = hidden[: sought.start()] if sought and not end else hidden
    direction = next(_sides(rest), None) or next(_sides(hidden), None)
    if direction and verb["finger"] and (grammar.FINGER_WAY.search(rest) or grammar.STARTING.search(said)):
        direction = grammar.OPPOSITE[direction]
    elif verb["finger"] and direction in ("up", "down") and not end and grammar.PAGING.search(hidden):
        direction = "left" if direction == "up" else "right"
    if end or grammar.VAGUE.search(hide_quotes(target)):
        target = ""
    return Intent(said, "scroll", target, direction=direction, to_end=bool(end))


def _sides(words: str) -> Iterator[Direction]:
    for patterns in (grammar.SIDES, grammar.IMPLIED_SIDES):
        found = {
            match.start(): side for side, pattern in patterns.items() if (match := pattern.search(words))
        }
        yield from (found[at] for at in sorted(found))


def _entry(said: str, hidden: str) -> Intent | None:
    found = ((verb, p.fullmatch(hidden)) for verb, patterns in grammar.ENTRIES.items() for p in patterns)
    verb, match = next(((verb, match) for verb, match in found if match), (None, None))
    if not (verb and match):
        return None
    value, searches = _group(match, said, "value"), bool(_group(match, said, "search"))
    text, field = _text_in(value, ends_step=said.endswith(value), is_prose=verb == "type" and not searches)
    if verb == "set" and text is None:
        return None
    field = " ".join((_group(match, said, "search") or _group(match, said, "kind"), field))
    field += " " + _group(match, said, "field")
    if verb == "set" and value.casefold().rstrip(".") in ("on", "off"):
        return _aimed(Intent(said, state=value.casefold().startswith("on")), field)
    if verb == "type" and text:
        said = f"{said[: match.start('value')]} {value.replace(text, '')} {said[match.end('value') :]}"
    guessed, picks = bool(_group(match, hidden, "guess")), bool(_group(match, hidden, "picks"))
    intent = Intent(" ".join(said.split()), verb, text=text, guessed=guessed, searches=searches, picks=picks)
    return _aimed(intent, field)


def _text_in(value: str, ends_step: bool, is_prose: bool) -> tuple[str | None, str]:
    """The text itself, if there is one, and the words around it that name its field."""
    if around := grammar.AROUND_QUOTE.fullmatch(hide_quotes(value)):
        start, end = around.span("quote")
        return value[start + 1 : end - 1], f"{around['before']} {around['after']}"
    if grammar.NO_VALUE.fullmatch(value):
        return None, value
    if ends_step and not (is_prose and " " in value):  # Only a sentence keeps the step's full stop.
        value = re.sub(r"(?<=[^\s.])[.。]$", "", value)
    labelled = grammar.LABELLED.fullmatch(value) or grammar.INTRODUCED.fullmatch(value)
    return (labelled["value"], labelled["field"]) if labelled else (value, "")


def _touch(said: str) -> Intent:
    hidden = hide_quotes(said)
    if match := grammar.HOLD.fullmatch(hidden):
        return _aimed(Intent(said, "hold"), _named(match, said))
    if match := grammar.MEANS.fullmatch(hidden):
        return _aimed(Intent(said), _named(match, said))
    for state, pattern in grammar.STATES.items():
        if match := pattern.fullmatch(hidden):
            return _aimed(Intent(said, state=state), _named(match, said))
    if match := grammar.PICK.fullmatch(hidden):
        return _aimed(Intent(said, state=True, picks=True), _named(match, said))
    if grammar.CLOSE.fullmatch(hidden):
        return _aimed(Intent(said, state=False, picks=True), said)
    if match := grammar.OPEN.fullmatch(hidden):
        return _opening(match, said)
    match = grammar.TAP.fullmatch(hidden)
    return _aimed(Intent(said), _named(match, said) if match else said)


def _opening(match: re.Match[str], said: str) -> Intent:
    name = _named(match, said)
    intent = Intent(said, state=True, picks=True) if match["on"] else Intent(said)
    sure = any(match.group("launch", "called", "app", "zh_app", "ja_app"))
    if sure or (len(name.split()) <= 3 and not grammar.NO_APP.search(hide_quotes(name))):
        intent = replace(intent, app=(quotes(name) or (name,))[0], app_only=sure)
    return _aimed(intent, name)


def _named(match: re.Match[str], said: str) -> str:
    """A pattern has a group for the target in each word order: target, target2 and so on."""
    groups = sorted(name for name in match.groupdict() if name.startswith("target"))
    return " ".join(filter(None, (_group(match, said, name) for name in groups)))


def _aimed(intent: Intent, words: str) -> Intent:
    """Take the words for a place, an order and a neighbour out of those for the control."""
    wording = words = " ".join(words.split())
    near = ""
    across = down = ordinal = side = None
    if (match := grammar.PURPOSE.search(hide_quotes(words))) and telling(words[: match.start()]):
        words = words[: match.start()]
    for match in reversed(list(grammar.PLACE.finditer(hide_quotes(words)))):
        across = next((x for x, pattern in grammar.ACROSS.items() if pattern.search(match[0])), across)
        down = next((y for y, pattern in grammar.DOWN.items() if pattern.search(match[0])), down)
        words = words[: match.start()] + " " + words[match.end() :]
    if intent.verb in ("tap", "hold") and (match := grammar.WITHIN.search(hide_quotes(words))):
        words = words[: match.start()]
    if match := grammar.NEAR.search(hide_quotes(words)):
        near = _group(match, words, "near") or _group(match, words, "near2")
        relation = match["relation"] or match["relation2"]
        side = next((side for side, pattern in grammar.BESIDE.items() if pattern.search(relation)), None)
        words = words[: match.start()] + " " + words[match.end() :]
    if match := grammar.ORDINAL.search(hide_quotes(words)):
        word = next(filter(None, match.groups())).casefold()
        ordinal = int(word) if word.isdecimal() else grammar.ORDINALS[word]
        words = words[: match.start()] + " " + words[match.end() :]
    if ordinal is not None and (match := grammar.COUNTED_FROM.search(hide_quotes(wording))):
        ordinal, across, down = -ordinal if match["end"] else ordinal, None, None
    return replace(
        intent,
        target=" ".join(grammar.LINKING.sub("", words).split()),
        ordinal=ordinal,
        place=(across, down),
        near=near.strip(),
        side=side,
        wording=wording,
        every=bool(grammar.EVERY.search(hide_quotes(words))),
    )
