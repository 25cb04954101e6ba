"""The keys of a flow file, and the steps that each entry stands for."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from taploop.agent.values import REFERENCE
from taploop.core.steps import Condition, Shown, State, Step, Target, Value, map_text
from taploop.errors import InputError
from taploop.flows.flow import FlowStep
from taploop.flows.kinds import COMMANDS, KINDS, STEP_KEYS
from taploop.flows.source import Node, suggestion
from taploop.language.clauses import Quoted
from taploop.language.conditions import read_statement
from taploop.language.schema import VERBS, read_typed, spell
from taploop.language.steps import read_steps
from taploop.language.targets import read_target

MAX_TIMEOUT = 3600
MAX_TURNS = 1000
_EVERY_KEY = (*KINDS, *STEP_KEYS, *dict.fromkeys(key for kind in KINDS.values() for key in kind.takes))
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Keys = dict[str, Node]
Fill = Callable[[str], str]
Reading = tuple[str, str, tuple[Step, ...]]
"""A step's kind, its words as written, and what they say."""


def known_keys(pairs: Keys, known: Collection[str]) -> Keys:
    for key, node in pairs.items():
        if key not in known:
            advice = suggestion(key.lower(), known) or f" Use {', '.join(known)}."
            raise node.place.mistake(f"`{key}` is not a key here.{advice}")
    return pairs


def step_keys(item: Node, bare: str = "do") -> tuple[str, Keys]:
    """A step's kind and its keys. Words alone are of the kind `bare`."""
    if isinstance(item.data, list):
        raise item.place.mistake("A step cannot be a list. Write it as `- do: Tap Sign in`.")
    if isinstance(item.data, str):
        if glued := re.match(rf"({'|'.join(KINDS)}):[^ ]", item.data):
            raise item.place.mistake(f"Put a space after `{glued[1]}:`.")
        return bare, {bare: item}
    keys = known_keys(item.data, _EVERY_KEY)
    beside = {key for name in keys if name in KINDS for key in KINDS[name].takes}
    if not (kinds := [key for key in keys if key in KINDS and key not in beside]):
        raise item.place.mistake(f"A step needs one of {', '.join(KINDS)}. Only its first key follows `- `.")
    kind, *others = kinds
    if others:
        raise item.place.mistake(f"One step has both `{kind}` and `{others[0]}`. Begin each with `- `.")
    for key, node in keys.items():
        if key not in (kind, *STEP_KEYS, *KINDS[kind].takes):
            raise node.place.mistake(f"`{key}` does not go with `{kind}`.")
    if missing := [key for key in KINDS[kind].needs if key not in keys]:
        raise item.place.mistake(f"`{kind}` needs `{missing[0]}`, in line with it.")
    return kind, keys


def flow_steps(kind: str, keys: Keys, blank: FlowStep, fill: Fill) -> list[FlowStep]:
    """What an entry that holds no other steps stands for."""
    own = Node({key: node for key, node in keys.items() if key not in STEP_KEYS}, blank.place)
    if kind in COMMANDS:
        given = own.plain(fill)[kind]  # Filled here too, so that an undefined variable shows.
        if kind == "screenshot" and not re.fullmatch(r"\w[\w .-]{0,49}", str(given).strip()):
            raise InputError("A screenshot's name is no path: use up to 50 letters, digits, spaces, . or -.")
        written = spell({kind: ""} | own.plain()).removeprefix(f"{kind}: ")
        return [replace(blank, kind=kind, template=written, arguments=own)]
    if kind in VERBS:
        written, typed = read_typed(own.plain()).said, read_typed(own.plain(fill))
        return [replace(blank, kind="do", template=written, steps=(typed,), exact=True)]
    return [replace(blank, kind=k, template=words, steps=said) for k, words, said in _read(kind, keys, fill)]


def _read(kind: str, keys: Keys, fill: Fill) -> list[Reading]:
    if kind in ("field", "switch", "on", "off"):
        return [_holding(kind, name, key, node, fill) for name, key, node in _expectations(kind, keys)]
    if kind == "platform":
        if fill(name := keys[kind].text("`platform`")).strip().lower() not in ("android", "web", "ios"):
            raise keys[kind].place.mistake(f"`platform` is android, web or ios, not `{name}`.")
        return [(kind, name, ())]
    if kind in ("see", "not_see") and isinstance(keys[kind].data, dict):
        shown = Shown(read_typed({"tap": keys[kind].plain(fill)}, kind).target, kind == "see")
        return [(kind, said := f"{{{spell(keys[kind].plain())}}}", (Step("check", said, expect=(shown,)),))]
    # Words copied from a page may hold no-break spaces. Only those in quotes are meant.
    quoted = Quoted(keys[kind].text(f"`{kind}`"))
    words = quoted.show(quoted.hidden.replace("\xa0", " "))
    if not fill(words).strip():
        raise keys[kind].place.mistake("With its variables filled in, the step is empty.")
    return [(kind, words, _said(kind, words, fill))]


def truth(node: Node, what: str) -> bool:
    if (word := node.text(what).strip().lower()) not in _TRUTH:
        raise node.place.mistake(f"{what} must be true or false (or on or off), not `{node.data}`.")
    return _TRUTH[word]


def seconds(node: Node) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?", text := node.text("`timeout`")) or float(text) > MAX_TIMEOUT:
        raise node.place.mistake(f"`timeout` must be seconds from 0 to {MAX_TIMEOUT}, such as 10 or 0.5.")
    return float(text)


def turns(node: Node, fill: Fill, most: int | None = None) -> int:
    text, most = fill(node.text("The count")).strip(), MAX_TURNS if most is None else most
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) > most:
        raise node.place.mistake(f"Give a count up to {most}, not `{text}`. A condition follows `while:`.")
    return int(text)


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
        reread = step.verb == "free" and not step.rest_of and fill(step.said).strip()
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
