"""The replay file: what a passing flow did, in words that outlast a release."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import TypeAdapter, ValidationError

from taploop.agent.values import names_in
from taploop.errors import InputError
from taploop.flows.flow import FlowStep
from taploop.flows.source import Node, Place, parse_yaml, read_yaml
from taploop.outputs import Output
from taploop.screen.tree import Direction
from taploop.screen.view import Kind
from taploop.verify.judgement import Evidence

FORMAT = 1
MAX_KEPT = 50  # Entries for one step in a loop or a branch.
REPLAY = Output("replay file", rb"(?ms)# Written by `taploop test`|.*^format:.*^steps:")
WIDGET = "widget"
"""The role of a recorded `set` that code carries out again, with whatever gestures it then takes."""
_KEY = attrgetter("kind", "template", "under")
_HEADING = "# Written by `taploop test`. Commit it beside its flow; delete it to record afresh.\n"


@dataclass(frozen=True, slots=True)
class RecordedAction:
    """One action, and its control as a person would describe it."""

    action: Kind
    role: str = ""
    name: str = ""
    pixels: str = ""
    text: str | None = None
    direction: Direction | None = None
    """Of a scroll. For another action, the way that was scrolled to find its control."""
    turns: Literal["on", "off"] | None = None
    """For a widget, `on` adds the value to those that it holds."""
    id: str = ""
    row: tuple[str, ...] = ()
    """Words beside the control that tell it from its twins."""
    position: str = ""
    """Among twins that nothing else tells apart."""
    nth: int = 0
    """Among the things of its kind, where the step asked for "the second" or "the last" one."""
    side: Direction | None = None
    drop_row: tuple[str, ...] = ()
    """A drag ends on the control that `text` names, in this row and on this side of it."""
    dialog: str = ""
    unlike: tuple[str, ...] = ()
    """Look-alikes that stood beside it, which therefore cannot be it under a new name."""
    optional: bool = False

    @property
    def placed(self) -> bool:
        return bool(self.position or self.nth)

    def __str__(self) -> str:
        if not self.role:
            return f'the action "{" ".join(filter(None, (self.action, self.text, self.direction)))}"'
        row = f' beside "{", ".join(self.row)}"' if self.row else ""
        dialog = f' in the dialog "{self.dialog}"' if self.dialog else ""
        return f'the {self.role} "{self.name or self.id}"{row}{dialog}'


@dataclass(frozen=True, slots=True)
class RecordedGoal:
    """The actions for one goal. A `do` step's goals are its own words, and are not written again."""

    goal: str = ""
    expect: str = ""
    actions: tuple[RecordedAction, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    do: str = ""
    run: str = ""
    check: str = ""
    under: tuple[str, ...] = ()  # The branches and loops that the step lies in.
    only_if: dict[str, str] = field(default_factory=dict)
    """Variables with whose other values the step may mean something else."""
    goals: tuple[RecordedGoal, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    unlike: tuple[str, ...] = ()
    """For an optional step: the dialogs that a model has seen, and found not to be meant."""

    @classmethod
    def of(
        cls, step: FlowStep, goals: tuple[RecordedGoal, ...] = (), evidence: tuple[Evidence, ...] = ()
    ) -> "Entry":
        """A variable that leaves no trace in the actions or the evidence ties the entry to its value."""
        traces = repr([*evidence, *(goal.actions for goal in goals)])
        names = names_in(step.template, step.variables)
        only_if = {name: step.variables[name] for name in names if f"${{{name}}}" not in traces}
        words: dict[str, Any] = {step.kind: step.template}
        return cls(**words, under=step.under, only_if=only_if, goals=goals, evidence=evidence)

    @property
    def actions(self) -> tuple[RecordedAction, ...]:
        return tuple(action for goal in self.goals for action in goal.actions)

    def is_for(self, step: FlowStep) -> bool:
        return getattr(self, step.kind, None) == step.template and self.under == step.under


_ENTRY = TypeAdapter(Entry)


def namesakes(step: FlowStep, steps: Sequence[FlowStep]) -> list[int]:
    return [each.number for each in steps if _KEY(each) == _KEY(step)]


def merged(steps: Sequence[FlowStep], old: Sequence[Entry], ran: Sequence[tuple[int, Entry]]) -> list[Entry]:
    """`ran` has this run's entries, by step. Those for a branch or a turn that it did not take are kept."""
    entries: list[Entry] = []
    for step in steps:
        own = namesakes(step, steps) if step.under else []
        if "repeat" not in step.under and {*own} <= dict(ran).keys():
            entries += (entry for number, entry in ran if number == step.number)
        elif step.number == own[0]:
            kept = [entry for entry in old if entry.is_for(step)]
            new = {repr(entry): entry for number, entry in ran if number in own and entry not in kept}
            entries += [*new.values(), *kept][:MAX_KEPT]
    return entries


def read_recording(path: Path) -> list[Entry]:
    if not path.exists():
        return []
    try:
        return _entries(read_yaml(path))
    except InputError as error:
        raise InputError(f"{error} Delete this replay file to record afresh.") from None


def write_recording(path: Path, entries: list[Entry]) -> None:
    """Writes only what `read_recording` will take."""
    data = {"format": FORMAT, "steps": [_plain(entry) for entry in entries]}
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf)
    try:
        _entries(parse_yaml(content := (_HEADING + text).encode(), path))
    except InputError as error:
        raise InputError(f"No replay is written, since it could not be read again. {error}") from None
    REPLAY.write(path, content)


def _entries(whole: Node) -> list[Entry]:
    keys = whole.pairs("A replay file")
    version = keys.get("format", Node("none", Place(whole.place.file)))
    if version.data != str(FORMAT):
        raise version.place.mistake(f"This taploop reads format {FORMAT}, not {version.data}; a newer may.")
    return [_entry(item) for item in keys["steps"].items()] if "steps" in keys else []


def _plain(entry: Entry) -> dict[str, Any]:
    """The one goal of a `do` step is written as its actions alone."""
    data: dict[str, Any] = _ENTRY.dump_python(entry, mode="json", exclude_defaults=True)
    if entry.do and len(entry.goals) == 1:
        data["actions"] = data.pop("goals")[0].get("actions", [])
    return data


def _entry(item: Node) -> Entry:
    data = item.plain()
    if isinstance(data, dict) and "actions" in data:
        data["goals"] = [{"actions": data["actions"]}]
    try:
        return _ENTRY.validate_python(data)
    except ValidationError as error:
        problem = error.errors()[0]
        raise item.place.mistake(f"{'.'.join(map(str, problem['loc'][-2:]))}: {problem['msg']}.") from None


class _Dumper(yaml.SafeDumper):
    def represent_data(self, data: Any) -> yaml.Node:
        node = super().represent_data(data)
        if isinstance(node, yaml.MappingNode):  # One line for each action.
            node.flow_style = "action" in data or "text" in data
        elif isinstance(node, yaml.ScalarNode) and not str(data).isprintable():
            node.style = '"'  # The only style that keeps every kind of line break.
        return node
