"""YAML as it was typed: every value is text, and knows its file and line."""

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from taploop.errors import InputError

MAX_BYTES = 2**20
MAX_VALUES = 100_000
"""Counted with each alias written out."""
MAX_DEPTH = 20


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
class Value:
    data: "str | list[Value] | dict[str, Value]"
    place: Place
    """For the value of a key, the key's line."""

    def text(self, what: str, *, may_be_empty: bool = False) -> str:
        if not isinstance(self.data, str):
            raise self.place.mistake(
                f"{what} must be one text. If it holds `: `, `[` or `{{`, put it in quotes."
            )
        if not (may_be_empty or self.data.strip()):
            raise self.place.mistake(f"{what} is empty. If it begins with `#`, put it in quotes.")
        return self.data

    def items(self) -> "list[Value]":
        """One thing counts as a list of one, and nothing as a list of none."""
        return self.data if isinstance(self.data, list) else [self] * (self.data != "")

    def pairs(self, what: str) -> "dict[str, Value]":
        """Accepts the pairs as a list too, with a dash before each."""
        found: dict[str, Value] = {}
        for item in self.items():
            if not isinstance(item.data, dict):
                raise item.place.mistake(f"{what} must be written as `name: value` lines.")
            found |= item.data
        return found

    def plain(self) -> object:
        if isinstance(self.data, dict):
            return {key: value.plain() for key, value in self.data.items()}
        return [item.plain() for item in self.data] if isinstance(self.data, list) else self.data


def read_yaml(path: Path) -> Value:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}).") from None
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
        raise Place(path, documents[1].start_mark.line + 1).mistake(
            "A file holds one flow. Remove the `---`."
        )
    return _Reader(path).value(documents[0]) if documents else Value("", Place(path))


def suggestion(word: str, known: Collection[str]) -> str:
    near = difflib.get_close_matches(word, known, 1)
    return f" Did you mean `{near[0]}`?" if near else ""


def _malformed(path: Path, data: bytes, error: yaml.MarkedYAMLError) -> InputError:
    # A quote or bracket that is never closed is noticed only at the end of the file.
    unclosed = re.search("quoted|flow|simple key", error.context or "")
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    if "'\\t'" in (error.problem or ""):
        advice = "Indent with spaces, not tabs."
    elif re.search(rb"(^ *|[:-])\xc2\xa0", data, re.MULTILINE):
        advice = "The file holds no-break spaces, as text copied from a web page does. Type them again."
    else:
        advice = "Check the indentation. Put quotes around a text that holds `: ` or starts with a sign."
    return Place(path, mark.line + 1 if mark else 1).mistake(f"This is not YAML ({error.problem}). {advice}")


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._values = 0

    def value(self, node: yaml.Node, depth: int = 0, place: Place | None = None) -> Value:
        place = place or self._place(node)
        self._values += 1
        if self._values > MAX_VALUES or depth > MAX_DEPTH:
            raise place.mistake(
                f"With its aliases, the file has over {MAX_VALUES:,} values or is over {MAX_DEPTH} deep."
            )
        if isinstance(node, yaml.SequenceNode):
            return Value([self.value(item, depth + 1) for item in node.value], place)
        if isinstance(node, yaml.MappingNode):
            return Value(self._pairs(node, depth), place)
        if not node.tag.startswith("tag:yaml.org"):
            raise place.mistake("YAML drops a first word that begins with `!`. Put the text in quotes.")
        # YAML would cut "Order #123 confirmed" to "Order". A comment has a space after its sign.
        rest = (node.end_mark.buffer or "")[node.end_mark.pointer :].partition("\n")[0]
        cut = (
            re.match(r" +#[^\s#].*?(?=\s+#\s|\s*\0|\s*$)", rest)
            if not getattr(node, "style", None) and node.value
            else None
        )
        return Value(node.value + (cut[0] if cut else ""), place)

    def _pairs(self, node: yaml.MappingNode, depth: int) -> dict[str, Value]:
        pairs: dict[str, Value] = {}
        for key, value in node.value:
            place = self._place(key)
            name = self.value(key, depth + 1).text("A key")
            if name in pairs:
                raise place.mistake(
                    f"`{name}` is already given on line {pairs[name].place.line}. Each step begins with `- `."
                )
            pairs[name] = self.value(value, depth + 1, place)
        merged = pairs.pop("<<", None)
        return merged.pairs("`<<`") | pairs if merged else pairs

    def _place(self, node: yaml.Node) -> Place:
        return Place(self._path, node.start_mark.line + 1)
