"""YAML as it was typed: every value is text, and knows its file and line."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from taploop.errors import InputError

MAX_BYTES = 2**20
MAX_VALUES = 100_000
"""Counted with each alias written out."""
MAX_DEPTH = 20
_CUT = re.compile(r" +(#[^\s#].*?)(?=[ \t]+#\s|[ \t]*[\r\n\0])")
"""YAML would cut "Order #123 confirmed" to "Order". A comment has a space after its sign."""


class Mistake(InputError):
    """Its message begins with a file and a line."""


@dataclass(frozen=True, slots=True)
class Place:
    file: Path
    line: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def mistake(self, what: str) -> Mistake:
        return Mistake(f"{self}: {what}")


@dataclass(frozen=True, slots=True)
class Node:
    data: "str | list[Node] | dict[str, Node]"
    place: Place
    """For the value of a key, the key's line."""
    quoted: bool = False

    def text(self, what: str, *, may_be_empty: bool = False) -> str:
        if not isinstance(self.data, str):
            raise self.place.mistake(
                f"{what} must be one text. If it holds `: `, `[` or `{{`, put it in quotes."
            )
        if not (may_be_empty or self.data.strip()):
            raise self.place.mistake(f"{what} is empty. If it begins with `# `, put it in quotes.")
        return self.data

    def items(self) -> "list[Node]":
        """One thing counts as a list of one, and nothing as a list of none."""
        return self.data if isinstance(self.data, list) else [self] * (self.data != "")

    def pairs(self, what: str) -> "dict[str, Node]":
        if self.data and not isinstance(self.data, dict):
            raise self.place.mistake(f"{what} must be written as `name: value` lines.")
        return self.data if isinstance(self.data, dict) else {}

    def plain(self, change: Callable[[str], str] = str) -> Any:
        if isinstance(self.data, dict):
            return {key: node.plain(change) for key, node in self.data.items()}
        return change(self.data) if isinstance(self.data, str) else [item.plain(change) for item in self.data]


def read_yaml(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}).") from None
    return parse_yaml(data, path)


def parse_yaml(data: bytes, path: Path) -> Node:
    if len(data) > MAX_BYTES:
        raise Place(path).mistake(f"The file is over {MAX_BYTES:,} bytes. Split it up.")
    try:
        documents = [node for node in yaml.compose_all(data, yaml.BaseLoader) if node.value != ""]
    except yaml.MarkedYAMLError as error:
        raise _malformed(path, data, error) from None
    except yaml.reader.ReaderError as error:
        place = Place(path, data.count(b"\n", 0, error.position) + 1)
        raise place.mistake("This is not plain text in UTF-8. Save the file as UTF-8.") from None
    except RecursionError:
        raise Place(path).mistake(f"The file is nested more than {MAX_DEPTH} deep.") from None
    if len(documents) > 1:
        raise _place(path, documents[1]).mistake("A file holds one flow. Remove the `---`.")
    return (
        _node(documents[0], _place(path, documents[0]), 0, count(1)) if documents else Node("", Place(path))
    )


def suggestion(word: str, known: Collection[str]) -> str:
    near = difflib.get_close_matches(word, known, 1)
    return f" Did you mean `{near[0]}`?" if near else ""


def _malformed(path: Path, data: bytes, error: yaml.MarkedYAMLError) -> InputError:
    # A quote or bracket that is never closed is noticed only at the end of the file.
    unclosed = re.search("quoted|flow|simple key", error.context or "")
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    if "'\\t'" in (error.problem or ""):
        advice = "Use spaces, not tabs."
    elif re.search(rb"(^ *|[:-])\xc2\xa0", data, re.MULTILINE):
        advice = "The file holds no-break spaces, as text copied from a web page does. Type them again."
    else:
        advice = "Check the indentation. Put quotes around a text that holds `: ` or starts with a sign."
    return Place(path, mark.line + 1 if mark else 1).mistake(f"This is not YAML ({error.problem}). {advice}")


def _node(node: yaml.Node, place: Place, depth: int, counter: Iterator[int]) -> Node:
    if next(counter) > MAX_VALUES or depth > MAX_DEPTH:
        raise place.mistake(f"With its aliases, the file has over {MAX_VALUES:,} values or is too deep.")
    if isinstance(node, yaml.ScalarNode):
        return Node(_text(node, place), place, bool(node.style))
    if isinstance(node, yaml.SequenceNode):
        return Node([_node(item, _place(place.file, item), depth + 1, counter) for item in node.value], place)
    pairs: dict[str, Node] = {}
    for key, value in node.value:
        line = _place(place.file, key)
        if (name := _node(key, line, depth + 1, counter).text("A key")) in pairs:
            first = pairs[name].place.line
            raise line.mistake(f"`{name}` is already given on line {first}. Each step begins with `- `.")
        pairs[name] = _node(value, line, depth + 1, counter)
    return Node(pairs, place)


def _text(node: yaml.ScalarNode, place: Place) -> str:
    file, end = node.end_mark.buffer or "", node.end_mark.pointer or 0
    written = file[node.start_mark.pointer : end]
    if written.startswith(("!", "&")):
        raise place.mistake("YAML drops a first word that begins with `!` or `&`. Put the text in quotes.")
    if not node.style and re.search(r"[\r\n] +- ", written):
        raise place.mistake("The next step is indented too far, so YAML reads it as more of this text.")
    if node.style or not (cut := _CUT.match(file, end)):
        return str(node.value)
    return str(node.value + cut[0]) if node.value else cut[1]


def _place(path: Path, node: yaml.Node) -> Place:
    return Place(path, node.start_mark.line + 1)
