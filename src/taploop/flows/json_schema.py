"""The JSON Schema of a flow file, for editors."""

from taploop.flows.kinds import FLOW_KEYS, KINDS, STEP_KEYS, TEXT, Kind, Schema, mapping
from taploop.language.schema import TargetSpelling, roles


def json_schema() -> Schema:
    def spelled(name: str, kind: Kind) -> Schema:
        keys = {name: {**kind.value, "description": kind.help}, **kind.takes, **STEP_KEYS}
        return mapping(keys, name, *kind.needs)

    fields = TargetSpelling.model_json_schema()["properties"]
    target = {key: {**own, **TEXT} for key, own in fields.items()} | {"role": {"enum": roles()}}
    step = {"$ref": "#/$defs/step"}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "taploop flow",
        **mapping(FLOW_KEYS, "steps"),
        "$defs": {
            "target": {"anyOf": [TEXT, mapping(target)]},
            "condition": {"anyOf": [TEXT, *(spelled(*each) for each in KINDS.items() if each[1].checks)]},
            "step": {"anyOf": [TEXT, *(spelled(*each) for each in KINDS.items())]},
            "steps": {"anyOf": [{"type": "array", "items": step, "minItems": 1}, step]},
        },
    }
