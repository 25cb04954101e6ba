"""From a plain-language step to `Step`s. A small grammar for clear wording; the rest is a free goal."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from taploop.core.steps import ENTERING, Condition, Free, Shown, State, Step, Target, Value
from taploop.errors import InputError
from taploop.language import grammar, reader
from taploop.language.clauses import QUOTE, Quoted, clauses, unwrapped
from taploop.language.conditions import LONGEST, read_statement
from taploop.language.keys import key_named
from taploop.language.targets import MAX_SPLITS, read_target, row_name
from taploop.language.vocabulary import stem_set
from taploop.language.words import is_unspaced, stems
from taploop.screen.tree import OPPOSITE, WAYS

MAX_STEP = 20_000
"""Characters in one task, step or statement."""


@lru_cache(256)
def read_steps(text: str) -> tuple[Step, ...]:
    if not text.strip():
        raise InputError('A step is empty; say what to do, such as "Open Settings".')
    if len(text) > MAX_STEP:
        raise InputError(f"A step is {len(text):,} characters long; shorten it to {MAX_STEP:,}.")
    steps: list[Step] = []
    for clause in clauses(text):
        times, again = 1, grammar.REPEATED.fullmatch(clause)
        if again and read_step(again["step"]).verb in ("tap", "press"):
            clause, times = again["step"], _count(again["count"])
        step = read_step(clause)
        if steps and steps[-1].verb == "search" and step.value == "enter":
            continue  # A search presses Enter by itself.
        if steps and steps[-1].verb == "tap" and (label := _one_label(steps[-1], step, text)):
            steps[-1] = replace(steps[-1], readings=(replace(steps[-1], target=label),))
            step = replace(step, rest_of=label)
        if steps and step.verb != "check":
            step = _referring(step, clause, steps)
        steps += [step] * times
    return tuple(steps)


def _one_label(tap: Step, then: Step, text: str) -> Target | None:
    """Only the screen tells whether "Tap Save and add another" is two steps or one button."""
    joined = re.search(rf"{re.escape(tap.target.text)},? (?:and|&) {re.escape(then.said)}", text)
    return read_target(grammar.SIGN_OFF.sub("", joined[0])) if joined and tap.target.text else None


def read_goal(text: str, texts: Sequence[str] = ()) -> tuple[Step, ...]:
    """A planner's goal. Whatever its wording, each of `texts` is typed by one of the steps."""
    steps = list(read_steps(text[:MAX_STEP])) if text.strip() else []
    placed = {reading.value for step in steps if step.verb != "free" for reading in (step, *step.readings)}
    if unplaced := [each for each in texts if each not in placed]:
        loose = [
            i for i, step in enumerate(steps) if step.value not in texts and step.verb in (*ENTERING, "free")
        ]
        if loose:
            at = max(loose, key=lambda i: (unplaced[0] in steps[i].said, steps[i].verb != "free"))
            steps[at : at + 1] = (_typing(steps[at], each, unplaced) for each in unplaced)
        else:  # Type after opening something, and before submitting it.
            at = len(steps) - bool(steps and steps[-1].verb in ("tap", "press"))
            steps[at:at] = (Step("type", text, value=each) for each in unplaced)
    return tuple(replace(step, author="model") for step in steps)


def read_outcome(text: str) -> tuple[Condition, ...]:
    """What must hold once a task is done, as far as its words leave no doubt."""
    if not text.strip() or len(text) > LONGEST or grammar.UNCERTAIN.search(Quoted(text).hidden):
        return ()
    steps = read_steps(re.split(r"(?i)\b(?:then|after that|afterwards|finally),? (?=\S)", text)[-1])
    orders = [step for step in steps if step.verb != "check"]
    # Beside an order, a statement tells how things were before. A later step may undo an earlier one.
    conditions = (c for step in orders or steps for c in step.expect if not isinstance(c, Free))
    return tuple({stems(condition.target.text): condition for condition in conditions}.values())


def read_step(clause: str) -> Step:
    quoted = Quoted(clause.strip())
    text = unwrapped(quoted.hidden)
    said = quoted.show(text)
    bare = grammar.SIGN_OFF.sub("", text)
    # A label or a text to type may end in a question mark, and so may "Can you tap Save?".
    asks = text.endswith(("?", "？")) and text == quoted.hidden and not grammar.TAKES_ANY_TEXT.match(text)
    if asks or any(form.pattern.fullmatch(text) for form in grammar.STATEMENTS):
        return Step("check", said, expect=read_statement(said))
    for key, pattern in grammar.KEYS.items():
        if pattern.fullmatch(bare):
            return Step("press", said, value=key)
    named = grammar.NAMED_KEY.fullmatch(bare)
    is_key = named and (named["key"] or not grammar.OFTEN_A_LABEL.fullmatch(named["name"]))
    if named and is_key and (name := key_named(named["name"])):  # A keypad on the screen may have it too.
        return Step("press", said, Target() if named["key"] else read_target(named["name"]), name)
    for forms, read in _READERS:
        for verb, _, pattern in forms:
            # Text to type keeps its last words, and a sentence its full stop.
            if found := pattern.fullmatch(text if read is _entry else bare):
                parts = {name: part for name, part in found.groupdict().items() if part}
                step = read(Step(verb, said), parts, quoted)
                return reader.with_text(step) if _is_loose(step, parts.get("rest", "")) else step
    if grammar.CLAIM.search(bare):
        return Step("check", said, expect=read_statement(said))
    if emptied := grammar.EMPTIED.fullmatch(bare):
        typing = Step("type", said, read_target(quoted.show(emptied["field"])), "")
        return replace(_free(said, bare, quoted), readings=(typing,))
    return reader.with_typing(_free(said, bare, quoted))


def _is_loose(step: Step, rest: str) -> bool:
    """Whether nothing says where, among several words, a text to type begins and ends."""
    unmarked = " " in rest and not re.search(rf"{QUOTE}|\$\{{|\n| into ", rest)
    return step.verb in ("type", "search") and unmarked and not step.parts


Parts = dict[str, str]


def _touch(step: Step, parts: Parts, quoted: Quoted) -> Step:
    words = " ".join(filter(None, (parts.get("target"), parts.get("row") and f"in {parts['row']}")))
    target = read_target(quoted.show(words))
    step = replace(step, target=replace(target, role="app") if "app" in parts else target)
    if step.verb not in ("turn", "select"):
        return replace(step, value=parts.get("back", "").strip().lower() or None)
    on, items = "off" not in parts, re.split(r",? and |, ", words)
    listed = (_turned(replace(step, target=read_target(quoted.show(item))), on) for item in items)
    return replace(_turned(step, on), parts=tuple(listed) if len(items) > 1 else ())


def _gesture(step: Step, parts: Parts, quoted: Quoted) -> Step:
    if step.verb == "drag":  # Either name may hold a "to" of its own, so each is a reading.
        links = islice(grammar.DROP.finditer(parts["rest"]), MAX_SPLITS)
        first, *others = (_dragged(step, link, quoted) for link in links)
        return replace(first, readings=tuple(others))
    way = {"swipe": parts.get("way", "left").lower(), "pinch": "out" if "out" in parts else "in"}
    target = read_target(quoted.show(parts["target"])) if "target" in parts else Target()
    return replace(step, target=target, value=way.get(step.verb), amount=3 * ("triple" in parts))


def _dragged(step: Step, link: re.Match[str], quoted: Quoted) -> Step:
    halves = link.string[: link.start()], link.string[link.end() :]
    target, drop = (read_target(quoted.show(half)) for half in halves)
    return replace(step, target=target, drop=drop, direction=WAYS.get(link.lastgroup or ""))


def _turned(step: Step, on: bool) -> Step:
    state = State(step.target, "on" if step.verb == "turn" else "selected", on, step.said)
    return replace(step, value="on" if on else "off", expect=(state,))


def _entry(step: Step, parts: Parts, quoted: Quoted) -> Step:
    """Unquoted text may end at any "in" or "to", so each is a reading."""
    value, field = parts.get("value", ""), parts.get("field", "")
    field = "name" if field.lower() == "call" else field
    if "owner" in parts:  # "Name the file X" is for a field called Name, or File name.
        in_full = _entered(step, value, f"{parts['owner']} {field}", quoted)
        return replace(_entered(step, value, field, quoted), readings=(in_full,))
    if "rest" not in parts:
        return _entered(step, value, field, quoted) if "value" in parts or step.verb == "type" else step
    rest = parts["rest"]
    joint = re.compile(" into ") if step.verb == "type" and " into " in rest else grammar.LINKS[step.verb]
    links = list(joint.finditer(rest))
    if step.verb != "set" and (quote := grammar.QUOTED_TEXT.search(rest)):
        links = [link for link in links if link.start() >= quote.end()][:1]
    halves = [(rest[: link.start()], rest[link.end() :]) for link in links[-MAX_SPLITS:]]
    if step.verb == "set":
        readings = [_entered(step, to, re.sub(r" from \S+$", "", field), quoted) for field, to in halves]
    else:
        readings = [_entered(step, value, field, quoted, ends=False) for value, field in reversed(halves)]
    if not readings:
        return _entered(step, rest, "", quoted)
    # "Ada in First name and Lovelace in Last name" is two steps, if the screen has both fields.
    pairs = [grammar.LINKS["type"].split(piece, maxsplit=1) for piece in re.split(",? and |, ", rest)]
    listed = step.verb == "type" and len(pairs) > 1 and all(len(pair) == 2 for pair in pairs)
    each = tuple(_entered(step, pair[0], pair[1], quoted, ends=False) for pair in pairs) if listed else ()
    return replace(readings[0], readings=tuple(readings[1:]), parts=each)


def _entered(step: Step, value: str, field: str, quoted: Quoted, ends: bool = True) -> Step:
    """`ends`: the value is the end of the step, whose full stop only a sentence keeps."""
    text: str | None = value
    if around := grammar.AROUND_QUOTE.fullmatch(value):
        text = quoted.unquote(around["quote"])
        called = grammar.TEXT_ITSELF.sub("", around["before"] + around["after"])
        # In 'the name "A" and the code "B" into the fields', each text says which field is its own.
        unspecific = not field or (field.endswith("fields") and not read_target(field).every)
        field = called if called.strip() and unspecific else field
    elif grammar.NO_VALUE.fullmatch(value) and not (step.verb == "search" and " " in value):
        text, field = None, field or value
    else:
        value = re.sub(r"(?: instead|,? please)\.?$", "", value) if ends else value
        if ends and not (step.verb == "type" and " " in value):
            value = re.sub(r"(?<=[^\s.])[.。]$", "", value)
        if labelled := grammar.LABELLED.fullmatch(value):
            value = labelled["value"]
            field = field or grammar.TEXT_ITSELF.sub("", labelled["field"] or labelled["word"])
        text = quoted.show(value)
    step = replace(step, target=read_target(quoted.show(grammar.SIGN_OFF.sub("", field.strip()))), value=text)
    if step.verb != "set" or text is None:
        return step
    if text.lower() in ("on", "off") and not around:
        return _turned(replace(step, verb="turn"), text.lower() == "on")
    return replace(step, expect=(Value(step.target, text, said=step.said),))


def _scroll(step: Step, parts: Parts, quoted: Quoted) -> Step:
    rest, amount = parts.get("rest", ""), 1.0
    if times := grammar.TIMES.search(rest):
        rest, amount = rest.replace(times[0], ""), _count(times["count"])
    rest = re.sub(
        r"\bfrom (?:the )?(?:top|bottom|left|right) to (?:the )?(top|bottom|left|right)", r"\1", rest
    )
    sought = None if (end := grammar.END.search(rest)) else grammar.SOUGHT.search(rest)
    way, wanted = (rest[: sought.start()], sought["target"]) if sought else (rest, "")
    pane = grammar.PANE.search(way)
    sides = (side for words in (way, wanted) for side, named in grammar.SIDES.items() if named.search(words))
    direction = next(sides, None) if not wanted or grammar.VAGUE.search(wanted) or way.strip() else None
    if direction and "finger" in parts and grammar.FINGER_WAY.search(way):
        direction = OPPOSITE[direction]
    elif "finger" in parts and not end and grammar.PAGING.search(rest):
        direction = "left" if direction == "up" else "right"
    if pane:
        step = replace(step, value=row_name(quoted.show(pane["pane"])))
    step = replace(step, direction=direction, amount=math.inf if end else amount)
    if not wanted or grammar.VAGUE.search(wanted):
        return step
    return replace(step, target=(target := read_target(quoted.show(wanted))), expect=(Shown(target),))


def _wait(step: Step, parts: Parts, quoted: Quoted) -> Step:
    if "until" not in parts:
        return replace(step, amount=float(parts.get("amount", 0)) * (60 if "minutes" in parts else 1))
    conditions = read_statement(until := quoted.show(parts["until"]))
    if isinstance(conditions[0], Free):
        conditions = (Shown(read_target(until)),)
    return replace(step, expect=conditions)


def _free(said: str, text: str, quoted: Quoted) -> Step:
    """Code can still tell its verb, and which of its words an action must answer."""
    verb, _, rest = grammar.PARTICLE.sub("", text).partition(" ")
    stem = next(iter(stems(verb)), "")
    idle = stem in stem_set("fillers", "widgets", "kinds", "sorts", "looks", "viewing") or is_unspaced(stem)
    commands = stem in stem_set("on_items", "commits", "commands") or (stem.isalpha() and not idle)
    target = read_target(quoted.show(text))
    readings = list(target.readings)
    if target.within and not re.search(" (?:next to|beside|near|above|below|under) ", text):
        readings.append(target)
        target = replace(readings[0], phrase=quoted.show(text), nth=target.nth, place=target.place)
    if commands and rest:
        readings += _controls_for(verb, stem, rest, quoted)
    particulars = [p for p in grammar.PARTICULAR.findall(text) if not set(stems(p)) <= stem_set("fillers")]
    particulars += (quoted.unquote(text).lower() for text in grammar.DICTATED.findall(text))
    step = Step(
        "free",
        said,
        replace(target, named=False, readings=tuple(readings)),
        command=stem if commands else "",
        particulars=tuple(map(quoted.unquote, particulars)),
        hedged=grammar.HEDGED.search(text) is not None,
    )
    if made := grammar.MADE.fullmatch(text):
        what, amount = made["what"] or made["what2"], made["amount"] or made["amount2"]
        return replace(step, expect=(Value(read_target(what), amount, said=said),))
    return step


def _controls_for(verb: str, stem: str, rest: str, quoted: Quoted) -> Iterator[Target]:
    """The controls that would carry out a command on `rest`."""
    if stem in stem_set("reversals"):  # As in "Mute the shutter sound".
        yield Target(row_name(quoted.show(rest)), role="switch")
    if stem == "sort" and (key := re.search(r"\bby (.+)", rest)):  # A column's header sorts by it.
        yield Target(quoted.unquote(key[1]), role="header")
    item = quoted.show(re.sub(r"^(?:to|for|on|with) ", "", rest))
    yield Target(verb, within=(row_name(item),))
    if (placed := read_target(item)).within and placed.text:  # As in "Snooze Walk dog under Today".
        yield Target(verb, within=(placed.text, *placed.within))


def _referring(step: Step, clause: str, earlier: list[Step]) -> Step:
    """Spell out "it" and "its". After "find X", a tap is on X or in its row."""
    before = earlier[-1]
    subject, finds = before.target, before.verb == "scroll" and grammar.FIND.match(before.said)
    if step.target.text.lower() == "it" and step.verb not in ("free", "set"):
        target = subject if before.verb != "search" else read_target(f'"{before.value}"')
    elif subject.text and (finds or re.search(r"(?i)\b(?:its|their) ", clause)) and not step.target.within:
        target = replace(step.target, within=subject.within or (subject.text,), readings=())
    else:
        return step
    if finds:
        earlier.pop()
    return aimed(step, target)


def aimed(step: Step, target: Target, **more: Any) -> Step:
    """With another target, in what it expects too. `more` are other fields of both."""
    expect = tuple(c if isinstance(c, Free) else replace(c, target=target, **more) for c in step.expect)
    return replace(step, target=target, expect=expect, **more)


def _typing(step: Step, text: str, texts: Sequence[str]) -> Step:
    """Type a text that the wording does not mark out. Words beside it may name its field."""
    if step.verb == "free":
        called = re.search(rf"{re.escape(text)}['\"]? (?:as|into|in) ([^,]+?)(?:,| and |$)", step.said)
        return Step("type", step.said, read_target(called[1]) if called else Target(), text)
    fields = re.split(r",\s|\sand\s", step.target.phrase or step.said.partition(" ")[2])
    target = read_target(fields[texts.index(text)]) if len(fields) == len(texts) > 1 else step.target
    return Step(step.verb, step.said, target, text)


def _count(word: str) -> int:
    return grammar.COUNTS.get(word.lower()) or int(word)


_READERS: list[tuple[list[grammar.Form], Callable[[Step, Parts, Quoted], Step]]] = [
    (grammar.WAITS, _wait),
    (grammar.GESTURES, _gesture),
    (grammar.SCROLLS, _scroll),
    (grammar.ENTRIES, _entry),
    (grammar.TOUCHES, _touch),
]
