"""A flow's set-up steps, from their keys to what a device takes."""

import json
import re

from taploop.devices.setup import ON_APPS, WITH_FILES, Setup, is_remote
from taploop.flows.flow import Flow, FlowStep
from taploop.flows.source import Node


def read_setup(flow: Flow, step: FlowStep) -> Setup:
    def argument(node: Node) -> object:
        typed = not node.quoted and re.fullmatch(r"true|false|-?(0|[1-9]\d{0,17})(\.\d+)?", str(node.data))
        return json.loads(typed[0]) if typed else step.fill(node.text("An argument", may_be_empty=True))

    def value(key: str, node: Node) -> object:
        if key == "arguments":
            return {name: argument(each) for name, each in node.pairs("`arguments`").items()}
        if key == "into":
            return node.plain(step.fill)
        text = Node(step.fill(node.text(f"`{key}`")), node.place).text(f"With its variables, `{key}`")
        local = key in WITH_FILES and not (key == "install" and is_remote(text))
        return folder / text if local or (kind, key) == ("download", "to") else text

    kind, folder = step.kind, step.place.file.parent
    given = (own := {**(step.arguments or Node("", step.place)).pairs(kind)}).pop(kind)
    if kind == "launch" and isinstance(given.data, dict):
        own, given = own | given.data, Node("true", step.place)
    bare = kind in (*ON_APPS, "reload", "download") and str(given.data).lower() == "true"
    values = [value(kind, each) for each in ([] if bare else given.items() or [given])]
    keys = {key: value(key, node) for key, node in own.items()} | {"timeout": step.timeout}
    return Setup.of(kind, *values, usual_app=flow.app, **keys)
