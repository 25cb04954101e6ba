"""The keys of a flow file, and the steps that each entry stands for."""

import re
from collections.abc import Callable, Collection
from typing import cast

from taploop.core.steps import Condition, Shown, State, Step, Target, Value, map_text
from taploop.flows.flow import StepKind
from taploop.flows.source import Node, suggestion
from taploop.flows.variables import REFERENCE
from taploop.language.clauses import Quoted
from taploop.language.conditions import read_statement
from taploop.language.schema import VERBS, read_typed
from taploop.language.steps import read_steps
from taploop.language.targets import read_target

MAX_TIMEOUT = 3600
FLOW_KEYS = ("steps", "app", "url", "name", "description", "vars", "secrets", "timeout", "restart")
_KINDS = ("do", "run", "check", "see", "not_see", "field", "switch", "on", "off", "include", *VERBS)
_TAKES = {"field": ("is", "contains"), "switch": ("is",), "include": ("vars",)}
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Keys = dict[str, Node]
Fill = Callable[[str], str]
Reading = tuple[StepKind, str, tuple[Step, ...]]
"""A step's kind, its words as written, and what they say."""


def known_keys(pairs: Keys, known: Collection[str]) -> Keys:
    for key, node in pairs.items():
        if key not in known:
            advice = suggestion(key.lower(), known) or f" Use {', '.join(known)}."
            raise node.place.mistake(f"`{key}` is not a key here.{advice}")
    return pairs


def step_keys(item: Node) -> tuple[str, Keys]:
    """A step's kind and its keys. Bare words are a `do`."""
    if isinstance(item.data, list):
        raise item.place.mistake("A step cannot be a list. Write it as `- do: Tap Sign in`.")
    if isinstance(item.data, str):
        if glued := re.match(rf"({'|'.join(_KINDS)}):[^ ]", item.data):
            raise item.place.mistake(f"Put a space after `{glued[1]}:`.")
        return "do", {"do": item}
    keys = known_keys(item.data, (*_KINDS, "optional", "timeout", "is", "contains", "vars", "into", "to"))
    if not (kinds := [key for key in keys if key in _KINDS]):
        raise item.place.mistake(f"A step needs one of {', '.join(_KINDS)}.")
    kind, *others = kinds
    if others:
        raise item.place.mistake(f"One step has both `{kind}` and `{others[0]}`. Begin each with `- `.")
    takes = ("into", "to") if kind in VERBS else _TAKES.get(kind, ())
    for key, node in keys.items():
        if key not in (kind, "optional", "timeout", *takes):
            raise node.place.mistake(f"`{key}` does not go with `{kind}`.")
    return kind, keys


def readings(kind: str, keys: Keys, fill: Fill) -> list[Reading]:
    if kind in VERBS:
        typed = {key: node for key, node in keys.items() if key in (kind, "into", "to")}
        written = read_typed({key: node.plain() for key, node in typed.items()}).said
        return [("do", written, (read_typed({key: node.plain(fill) for key, node in typed.items()}),))]
    if kind in ("field", "switch", "on", "off"):
        return [_holding(kind, name, key, node, fill) for name, key, node in _expectations(kind, keys)]
    # Words copied from a page may hold no-break spaces. Only those in quotes are meant.
    quoted = Quoted(keys[kind].text(f"`{kind}`"))
    words = quoted.show(quoted.hidden.replace("\xa0", " "))
    if not fill(words).strip():
        raise keys[kind].place.mistake("With its variables filled in, the step is empty.")
    return [(cast(StepKind, kind), words, _said(kind, words, fill))]


def truth(node: Node, what: str) -> bool:
    if (word := node.text(what).strip().lower()) not in _TRUTH:
        raise node.place.mistake(f"{what} must be true or false (or on or off), not `{node.data}`.")
    return _TRUTH[word]


def seconds(node: Node) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?", text := node.text("`timeout`")) or float(text) > MAX_TIMEOUT:
        raise node.place.mistake(f"`timeout` must be seconds from 0 to {MAX_TIMEOUT}, such as 10 or 0.5.")
    return float(text)


def _said(kind: str, words: str, fill: Fill) -> tuple[Step, ...]:
    """Words are read before their variables are filled in, so that a value is never an instruction."""
    said = fill(words).strip()
    if kind in ("see", "not_see"):
        return (Step("check", said, expect=(Shown(Target(said, exact=True), kind == "see"),)),)
    if kind == "check":
        statement = read_statement(said if REFERENCE.fullmatch(words.strip()) else words)
        return (Step("check", said, expect=map_text(statement, fill)),)
    steps: list[Step] = []
    for step in read_steps(words):
        # Where the variable is the verb, as in "Turn ${TO} Wi-Fi", only the filled words can be read.
        reread = step.verb == "free" and fill(step.said).strip()
        steps += read_steps(reread) if reread else [map_text(step, fill)]
    return tuple(steps)


def _holding(kind: str, name: str, key: str, node: Node, fill: Fill) -> Reading:
    wanted, target = node.text("The value", may_be_empty=True), read_target(fill(name))
    if re.fullmatch(r"[a-z]+(?:_\w+)+", target.text):
        target = Target(id=target.text, exact=True)
    if kind == "field":
        words = f'{name} {key} "{wanted}"'
        condition: Condition = Value(target, fill(wanted), "=" if key == "is" else "contains", verbatim=True)
    else:
        on = truth(Node(fill(wanted), node.place), "A switch's state")
        words, condition = f"{name} is {'on' if on else 'off'}", State(target, "on", on)
    return "field" if kind == "field" else "switch", words, (Step("check", fill(words), expect=(condition,)),)


def _expectations(kind: str, keys: Keys) -> list[tuple[str, str, Node]]:
    """Each is a control's name, `is` or `contains`, and a value."""
    subject, given = keys[kind], [key for key in ("is", "contains") if key in keys]
    if kind in ("on", "off"):
        return [(subject.text(f"`{kind}`"), "is", Node(kind, subject.place))]
    if given:
        return [(subject.text(f"`{kind}`"), key, keys[key]) for key in given]
    if subject.data and isinstance(subject.data, dict):
        return [(name, "is", node) for name, node in subject.data.items()]
    example = "on" if kind == "switch" else "Ann"
    raise subject.place.mistake(f"Say what the {kind} must be, with a line such as `is: {example}`.")
