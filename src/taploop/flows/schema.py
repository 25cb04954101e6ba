"""The keys of a flow file, and the steps that each entry stands for."""

import re
from collections.abc import Callable, Collection
from typing import cast

from taploop.core.steps import Shown, State, Step, Target, map_text
from taploop.core.steps import Value as Holds
from taploop.flows.flow import StepKind
from taploop.flows.source import Value, suggestion
from taploop.flows.variables import REFERENCE
from taploop.language.clauses import Quoted
from taploop.language.conditions import read_statement
from taploop.language.schema import VERBS, read_typed
from taploop.language.steps import read_steps
from taploop.language.targets import read_target

MAX_TIMEOUT = 3600
FLOW_KEYS = ("steps", "app", "url", "name", "description", "vars", "secrets", "timeout", "restart")
_KINDS = ("do", "run", "check", "see", "not_see", "field", "switch", "on", "off", "include", *VERBS)
_TAKES = {"field": ("is", "contains"), "switch": ("is",), "include": ("vars",)} | dict.fromkeys(
    VERBS, ("into", "to")
)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SECONDS = re.compile(r"(\d+(?:[.,]\d+)?) ?(ms|s|secs?|seconds?)?")

Keys = dict[str, Value]
Entry = tuple[StepKind, str, tuple[Step, ...]]
"""A step's kind, its words as written, and what they say."""


def known_keys(pairs: Keys, known: Collection[str]) -> Keys:
    """`pairs`, whatever the case and spacing of each key."""
    found: Keys = {}
    for key, value in pairs.items():
        if (word := re.sub(r"[\s-]+", "_", key.strip().lower())) not in known:
            advice = suggestion(word, known) or f" Use {', '.join(known)}."
            raise value.place.mistake(f"`{key}` is not a key here.{advice}")
        if found.setdefault(word, value) is not value:
            raise value.place.mistake(f"`{word}` is given twice.")
    return found


def step_keys(item: Value) -> tuple[str, Keys]:
    """A step's kind and its keys. Bare words are a `do`."""
    if isinstance(item.data, list):
        raise item.place.mistake("A step cannot be a list. Write it as `- do: Tap Sign in`.")
    if isinstance(item.data, str):
        if glued := re.match(rf"({'|'.join(_KINDS)}):[^ ]", item.data):
            raise item.place.mistake(f"Put a space after `{glued[1]}:`.")
        return "do", {"do": item}
    keys = known_keys(item.data, (*_KINDS, "optional", "timeout", "is", "contains", "vars", "into", "to"))
    if len(kinds := [key for key in keys if key in _KINDS]) != 1:
        raise item.place.mistake(
            f"One step has both `{kinds[0]}` and `{kinds[1]}`. Begin each with `- `."
            if kinds
            else f"A step needs one of {', '.join(_KINDS)}."
        )
    for key, value in keys.items():
        if key not in (*kinds, "optional", "timeout", *_TAKES.get(kinds[0], ())):
            raise value.place.mistake(f"`{key}` does not go with `{kinds[0]}`.")
    return kinds[0], keys


def entries(kind: str, keys: Keys, fill: Callable[[str], str]) -> list[Entry]:
    """Words are read before their variables are filled in, so that a value is never an instruction."""
    subject = keys[kind]
    if kind in VERBS:
        step = read_typed({key: value.plain() for key, value in keys.items() if key in (kind, "into", "to")})
        return [("do", step.said, (map_text(step, fill),))]
    if kind in ("field", "switch", "on", "off"):
        return [_holding(kind, name, key, value, fill) for name, key, value in _expectations(kind, keys)]
    return [
        _in_words(cast(StepKind, kind), text.text(f"`{kind}`"), fill) for text in subject.items() or [subject]
    ]


def truth(value: Value, what: str) -> bool:
    if (word := value.text(what).strip().lower()) not in _TRUTH:
        raise value.place.mistake(f"{what} must be true or false (or on or off), not `{value.data}`.")
    return _TRUTH[word]


def seconds(value: Value) -> float:
    found = _SECONDS.fullmatch(value.text("`timeout`").strip().lower())
    number = float(found[1].replace(",", ".")) / (1000 if found[2] == "ms" else 1) if found else -1
    if not 0 <= number <= MAX_TIMEOUT:
        raise value.place.mistake(f"`timeout` must be seconds from 0 to {MAX_TIMEOUT}, such as 10 or 500ms.")
    return number


def _in_words(kind: StepKind, words: str, fill: Callable[[str], str]) -> Entry:
    quoted = Quoted(
        words
    )  # Words copied from a page may hold no-break spaces. Only those in quotes are meant.
    words = quoted.show(quoted.hidden.replace("\xa0", " "))
    said = fill(words).strip()
    if not said:
        return kind, words, ()
    if kind in ("see", "not_see"):
        return kind, words, (Step("check", said, expect=(Shown(Target(said, exact=True), kind == "see"),)),)
    if kind == "check":
        whole = REFERENCE.fullmatch(words.strip())
        return (
            kind,
            words,
            (Step("check", said, expect=map_text(read_statement(said if whole else words), fill)),),
        )
    # Where the variable is the verb, as in "Turn ${TO} Wi-Fi", only the filled words can be read.
    steps = (
        read_steps(fill(s.said)) if s.verb == "free" and fill(s.said).strip() else (map_text(s, fill),)
        for s in read_steps(words)
    )
    return kind, words, tuple(step for own in steps for step in own)


def _holding(kind: str, name: str, key: str, value: Value, fill: Callable[[str], str]) -> Entry:
    wanted, target = value.text("The value", may_be_empty=True), read_target(fill(name))
    target = Target(id=target.text, exact=True) if re.fullmatch(r"[a-z]+(?:_\w+)+", target.text) else target
    if kind == "field":
        words = f'{name} {key} "{wanted}"'
        holds = Holds(target, fill(wanted), "=" if key == "is" else "contains", verbatim=True)
        return "field", words, (Step("check", fill(words), expect=(holds,)),)
    on = truth(Value(fill(wanted), value.place), "A switch's state")
    words = f"{name} is {'on' if on else 'off'}"
    return "switch", words, (Step("check", fill(words), expect=(State(target, "on", on),)),)


def _expectations(kind: str, keys: Keys) -> list[tuple[str, str, Value]]:
    subject, given = keys[kind], [key for key in ("is", "contains") if key in keys]
    if kind in ("on", "off"):
        return [
            (name.text(f"`{kind}`"), "is", Value(kind, subject.place))
            for name in subject.items() or [subject]
        ]
    if subject.data and not isinstance(subject.data, str) and not given:
        return [(name, "is", value) for name, value in subject.pairs(f"`{kind}`").items()]
    if not given:
        example = "on" if kind == "switch" else "Ann"
        raise subject.place.mistake(f"Say what the {kind} must be, with a line such as `is: {example}`.")
    return [(subject.text(f"`{kind}`"), key, keys[key]) for key in given]
