"""The keys of a flow file, and the ways in which one step may be written."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from taploop.flows.flow import FlowStep, StepKind
from taploop.flows.source import Value, suggestion

MAX_TIMEOUT = 3600


def _spellings(*groups: str) -> dict[str, str]:
    """The first word of each group is the name that the others mean."""
    return {word: group.split()[0] for group in groups for word in group.split()}


FLOW_KEYS = _spellings(
    "steps", "app app_id appid package", "url", "name title", "description", "vars variables", "secrets",
    "timeout", "restart",
)  # fmt: skip
_KINDS = _spellings(
    "do", "run", "check", "see visible wait_for", "field", "switch toggle checkbox", "on checked",
    "off unchecked", "include flow", "not_see see_not dont_see don't_see no_see absent gone not_visible",
)  # fmt: skip
_OPTIONS = _spellings("optional", "timeout within", "is value equals state", "contains", "vars with", "name")
STEP_KEYS = _KINDS | _OPTIONS
_TAKES = {"field": ("is", "contains"), "switch": ("is",), "include": ("vars",)}
_TRUTH = dict.fromkeys(("true", "yes", "on", "checked"), True) | dict.fromkeys(
    ("false", "no", "off", "unchecked"), False
)
_SECONDS = re.compile(r"(\d+(?:[.,]\d+)?) ?(ms|s|secs?|seconds?)?")

Keys = dict[str, Value]


def known_keys(pairs: Keys, spellings: Mapping[str, str]) -> Keys:
    """`pairs` under each key's usual name."""
    found: Keys = {}
    for key, value in pairs.items():
        word = re.sub(r"[\s-]+", "_", key.strip().lower())
        if word not in spellings:
            advice = suggestion(word, spellings) or f" Use {', '.join(dict.fromkeys(spellings.values()))}."
            raise value.place.mistake(f"`{key}` is not a key here.{advice}")
        if found.setdefault(spellings[word], value) is not value:
            raise value.place.mistake(f"`{spellings[word]}` is given twice.")
    return found


def step_keys(item: Value) -> tuple[str, Keys]:
    """A step's kind and its keys. Bare words are a `do`."""
    if isinstance(item.data, list):
        raise item.place.mistake("A step cannot be a list. Write it as `- do: Tap Sign in`.")
    if isinstance(item.data, str) and (
        glued := re.match(r"(do|run|check|see|not_see|include):[^ ]", item.data)
    ):
        raise item.place.mistake(f"Put a space after `{glued[1]}:`.")
    keys = known_keys(item.data, STEP_KEYS) if isinstance(item.data, dict) else {"do": item}
    keys.pop("name", None)  # A title, for the reader.
    kinds = [key for key in keys if key in _KINDS]
    if not kinds and "optional" in keys and str(keys["optional"].data).lower() not in _TRUTH:
        kind, inner = step_keys(keys["optional"])
        return kind, keys | inner | {"optional": Value("true", item.place)}
    if not kinds and "is" in keys and isinstance(keys["is"].data, dict):
        keys["field"], kinds = keys.pop("is"), ["field"]
    if len(kinds) != 1:
        raise item.place.mistake(
            f"One step has both `{kinds[0]}` and `{kinds[1]}`. Begin each with `- `."
            if kinds
            else "A step needs one of do, run, check, see, not_see, field, switch and include."
        )
    for key, value in keys.items():
        if key not in (*kinds, "optional", "timeout", *_TAKES.get(kinds[0], ())):
            raise value.place.mistake(f"`{key}` does not go with `{kinds[0]}`.")
    return kinds[0], keys


def steps_of(kind: str, keys: Keys, blank: FlowStep) -> list[FlowStep]:
    """The steps that one entry stands for, their variables not yet filled. `blank` holds the defaults."""
    subject = keys[kind]
    if kind in ("on", "off"):
        blank = replace(blank, kind="switch", value=kind)
    else:
        blank = replace(blank, kind=cast(StepKind, kind))
    if kind not in ("field", "switch"):
        texts = subject.items() or [subject]
        return [replace(blank, template=text.text(f"`{kind}`"), place=text.place) for text in texts]
    return [
        replace(blank, template=name, value=value.text("The value", may_be_empty=True), partial=partial)
        for name, value, partial in _expectations(kind, keys)
    ]


def _expectations(kind: str, keys: Keys) -> list[tuple[str, Value, bool]]:
    subject = keys[kind]
    if subject.data and not isinstance(subject.data, str) and keys.keys().isdisjoint(("is", "contains")):
        pairs = subject.pairs(f"`{kind}`")
        name = next((pairs[key] for key in ("name", "label", kind) if key in pairs), None)
        wanted = {_OPTIONS.get(key, key): value for key, value in pairs.items() if value is not name}
        if name and wanted.keys() == {"on"}:
            wanted = {"is": wanted["on"]}
        if not (name and wanted and wanted.keys() <= {"is", "contains"}):
            return [(label, value, False) for label, value in pairs.items()]
        subject, keys = name, wanted
    found = [key for key in ("is", "contains") if key in keys]
    if not found:
        example = "on" if kind == "switch" else "Ann"
        raise subject.place.mistake(f"Say what the {kind} must be, with a line such as `is: {example}`.")
    return [(subject.text(f"`{kind}`"), keys[key], key == "contains") for key in found]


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
