"""The kinds of flow step. Loading, mistakes, running and the JSON Schema all follow from `KINDS`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from taploop.errors import InputError
from taploop.flows.source import Place
from taploop.language.schema import TAKES, VERBS, StepSpelling
from taploop.phone import Phone

Schema = Mapping[str, Any]
Call = Callable[[Phone], str | None]
"""Carries a step out, during `phone.running`. It may return a note for the step's line."""

TEXT: Schema = {"type": ["string", "number", "boolean"]}
"""An editor takes 7 for a number, although a flow keeps it as text."""
TRUTH: Schema = {"type": ["string", "boolean"]}
NUMBER: Schema = {"type": ["string", "number"], "pattern": r"^\d+(\.\d+)?$|\$\{", "minimum": 0}
PAIRS: Schema = {"type": ["object", "null"], "additionalProperties": {"anyOf": [TEXT, {"type": "null"}]}}
TARGET, STEPS, CONDITION = ({"$ref": f"#/$defs/{name}"} for name in ("target", "steps", "condition"))


@dataclass(frozen=True, slots=True)
class Kind:
    help: str
    value: Schema = field(default_factory=lambda: TEXT)
    takes: Mapping[str, Schema] = field(default_factory=dict)
    """The keys that may stand beside it, besides `optional` and `timeout`."""
    needs: tuple[str, ...] = ()
    checks: bool = False
    """It only looks, so it may be a condition."""
    call: Callable[[dict[str, Any], Place], Call] | None = None
    """Takes the step's keys, with their variables filled in, and raises `InputError` for a mistake.
    It is called when the flow is loaded, and again just before what it returns is."""
    takes_read: bool = False
    """The call's keys may hold a value that was read from the screen."""
    sets_up: bool = False
    """It needs no open app, so a flow's app is opened only after such steps."""


def mapping(keys: Mapping[str, Schema], *required: str) -> Schema:
    return {"type": "object", "properties": keys, "required": [*required], "additionalProperties": False}


def _typed(verb: str) -> Kind:
    """From the one step schema, which `phone.do` and MCP read too."""
    fields = {each.alias or name: each for name, each in StepSpelling.model_fields.items()}
    keys = [key for key in (verb, TAKES.get(verb)) if key]
    shapes = {key: TARGET if "TargetSpelling" in str(fields[key].annotation) else TEXT for key in keys}
    needs = tuple(key for key in keys[1:] if key != "into")
    return Kind(fields[verb].description or "", shapes.pop(verb), shapes, needs)


def _screenshot(keys: dict[str, Any], _: Place) -> Call:
    if not re.fullmatch(r"\w[\w .-]{0,49}", name := str(keys["screenshot"]).strip()):
        raise InputError("A screenshot's name is no path: use up to 50 letters, digits, spaces, `.` or `-`.")

    def take(phone: Phone) -> str:
        run = phone.running
        assert run and run.journal.ledger
        run.settle()
        if not (picture := run.watch.capture()):
            return f"There is no screenshot: {run.watch.withheld}"
        ledger, suffix = run.journal.ledger, "png" if picture.data[1:4] == b"PNG" else "jpg"
        file = f"shot-{len([*ledger.run_dir.glob('shot-*')]) + 1}-{name}.{suffix}"
        ledger.attach(file, picture.data)
        return str(ledger.run_dir / file)

    return take


_HELD: Schema = {"anyOf": [TEXT, PAIRS]}
KINDS: dict[str, Kind] = {
    "do": Kind("A step in plain words."),
    "run": Kind("A task for the planner."),
    "check": Kind("A statement in plain words.", checks=True),
    "see": Kind("The screen shows these whole words.", checks=True),
    "not_see": Kind("Nothing that can be scrolled to holds these words.", checks=True),
    "field": Kind("What a field or labelled row holds.", _HELD, {"is": TEXT, "contains": TEXT}, checks=True),
    "switch": Kind("How a switch, checkbox or radio button stands.", _HELD, {"is": TRUTH}, checks=True),
    "on": Kind("This switch is on.", checks=True),
    "off": Kind("This switch is off.", checks=True),
    "include": Kind("The steps of another file.", takes={"vars": PAIRS}),
    "if": Kind("A statement, or a check step.", CONDITION, {"then": STEPS, "else": STEPS}, ("then",)),
    "repeat": Kind(
        "A count, or {while: a condition}.",
        {"anyOf": [NUMBER, mapping({"while": CONDITION}, "while")]},
        {"steps": STEPS, "max": NUMBER},
        ("steps",),
    ),
    "screenshot": Kind("Keep a picture of the screen, under this name.", call=_screenshot),
    **{verb: _typed(verb) for verb in VERBS},
}
STEP_KEYS = {"optional": TRUTH, "timeout": NUMBER}
FLOW_KEYS: dict[str, Schema] = {
    **dict.fromkeys(("steps", "before", "after"), STEPS),
    **dict.fromkeys(("app", "url", "name", "description"), TEXT),
    **{key: {"type": ["string", "array", "null"], "items": TEXT} for key in ("secrets", "tags")},
    "vars": PAIRS,
    "timeout": NUMBER,
    "restart": TRUTH,
}
