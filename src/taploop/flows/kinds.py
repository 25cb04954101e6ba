"""The kinds of flow step. Their keys, the mistakes in those and the JSON Schema follow from `KINDS`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from taploop.devices.setup import SETUPS
from taploop.language.schema import TAKES, VERBS, StepSpelling, TargetSpelling, roles

DRAFT = "https://json-schema.org/draft/2019-09/schema"
Schema = Mapping[str, Any]
TEXT: Schema = {"type": ["string", "number", "boolean", "null"]}  # What an editor takes 7, no or ~ for.
TRUTH: Schema = {"type": ["string", "boolean"]}
NUMBER: Schema = {"type": ["string", "number"], "pattern": r"^\d+(\.\d+)?$|\$\{", "minimum": 0}
PAIRS: Schema = {"type": ["object", "null"], "additionalProperties": TEXT}
TARGET, STEPS, CONDITION = ({"$ref": f"#/$defs/{name}"} for name in ("target", "steps", "condition"))


@dataclass(frozen=True, slots=True)
class Kind:
    help: str
    value: Schema = field(default_factory=lambda: TEXT)
    takes: Mapping[str, Schema] = field(default_factory=dict)  # The keys that may stand beside it.
    needs: tuple[str, ...] = ()
    checks: bool = False  # It may be a condition.


def mapping(keys: Mapping[str, Schema], *required: str) -> Schema:
    return {"type": "object", "properties": keys, "required": [*required], "additionalProperties": False}


def _typed(verb: str) -> Kind:
    fields = {each.alias or name: each for name, each in StepSpelling.model_fields.items()}
    keys = [key for key in (verb, TAKES.get(verb)) if key]
    shapes = {key: TARGET if "TargetSpelling" in str(fields[key].annotation) else TEXT for key in keys}
    return Kind(fields[verb].description or "", shapes.pop(verb), shapes, tuple(shapes.keys() - {"into"}))


def _set_up(name: str) -> Kind:
    """`flows/setup.py` reads and plays these, since they depend on the flow's app."""
    takes = {key: {"into": TARGET, "arguments": PAIRS}.get(key, TEXT) for key in SETUPS[name]}
    value = {"anyOf": [TEXT, mapping(takes) if name == "launch" else {"type": "array", "items": TEXT}]}
    return Kind("A set-up step.", value, takes)


_HELD, _IN = ({"anyOf": [TEXT, keys]} for keys in (PAIRS, mapping({"id": TEXT}, "id")))
_TURNS: Schema = {"anyOf": [NUMBER, mapping({"while": CONDITION}, "while")]}
KINDS: dict[str, Kind] = {
    "do": Kind("A step in plain words."),
    "run": Kind("A task for the planner."),
    "check": Kind("A statement in plain words.", checks=True),
    "see": Kind("The screen shows these whole words, or this control or id.", TARGET, checks=True),
    "not_see": Kind("Nothing that can be scrolled to holds these words, or is this.", TARGET, checks=True),
    "field": Kind("What a field or labelled row holds.", _HELD, {"is": TEXT, "contains": TEXT}, checks=True),
    "switch": Kind("How a switch, checkbox or radio button stands.", _HELD, {"is": TRUTH}, checks=True),
    "on": Kind("This switch is on.", checks=True),
    "off": Kind("This switch is off.", checks=True),
    "platform": Kind("Only as a condition: android, web or ios.", checks=True),
    "include": Kind("The steps of another file.", takes={"vars": PAIRS}),
    "if": Kind("A statement, or a check step.", CONDITION, {"then": STEPS, "else": STEPS}, ("then",)),
    "repeat": Kind("A count, or {while: a condition}.", _TURNS, {"steps": STEPS, "max": NUMBER}, ("steps",)),
    "screenshot": Kind("Keep a picture of the screen, under this name."),
    **{verb: _typed(verb) for verb in VERBS},
    **{name: _set_up(name) for name in SETUPS},
}
COMMANDS = ("screenshot", *SETUPS)
"""The kinds that name no control and check nothing, and whose keys are read again at their turn."""
STEP_KEYS = {"optional": TRUTH, "timeout": NUMBER}
FLOW_KEYS: dict[str, Schema] = {
    **dict.fromkeys(("steps", "before", "after"), STEPS),
    **dict.fromkeys(("app", "url", "name", "description", "sign_in"), TEXT),
    **{key: {"type": ["string", "array", "null"], "items": TEXT} for key in ("secrets", "tags")},
} | {"vars": PAIRS, "timeout": NUMBER, "restart": TRUTH, "desktop": TRUTH}


def json_schema() -> Schema:
    def any_of(names: Iterable[str]) -> Schema:
        own = {name: {name: {**KINDS[name].value, "description": KINDS[name].help}} for name in names}
        steps = (mapping({**own[n], **KINDS[n].takes, **STEP_KEYS}, n, *KINDS[n].needs) for n in own)
        return {"anyOf": [{"type": "string"}, *steps]}

    target = {key: {**own, **TEXT} for key, own in TargetSpelling.model_json_schema()["properties"].items()}
    parts = {
        "target": {"anyOf": [TEXT, mapping(target | {"role": {"enum": roles()}, "in": _IN})]},
        "condition": any_of(name for name in KINDS if KINDS[name].checks),
        "step": any_of(name for name in KINDS if name != "platform"),
        "steps": {"anyOf": [step := {"$ref": "#/$defs/step"}, {"type": "array", "items": step}]},
    }
    return {"$schema": DRAFT, **mapping(FLOW_KEYS, "steps"), "$defs": parts}
