"""Values that are typed on the device and appear nowhere else. Text refers to one as ${NAME}."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from operator import is_

from taploop.core.places import among
from taploop.core.redaction import echo_pattern, is_remnant, letters
from taploop.core.steps import map_text
from taploop.errors import InputError, NotSent
from taploop.screen.tree import NO_MARKUP, Node, Screen

MAX_LENGTH = 4096
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_REFERENCE = re.compile(rf"\$\{{({_NAME})\}}")


class Secrets:
    def __init__(self, values: Mapping[str, str] | None = None, bound: Mapping[str, str] | None = None):
        """`bound` gives, by name, the one app or site where a secret may be typed."""
        self._values, self._bound = dict(values or {}), dict(bound or {})
        self._default: tuple[str, ...] = ()
        self._exposed: set[str] = set()
        self._masked = lru_cache(maxsize=4096)(self._mask)  # Most texts come back in every read.
        for name, value in self._values.items():
            _check_name(name)
            if not isinstance(value, str) or not 0 < len(value) <= MAX_LENGTH:
                raise InputError(f"The secret {name} must be a text of 1 to {MAX_LENGTH:,} characters.")
        if strangers := sorted(self._bound.keys() - self._values.keys()):
            raise InputError(f"{strangers[0]} is bound to an app but is not a secret. Give it a value.")

    @classmethod
    def from_environment(cls, specs: Iterable[str], environ: Mapping[str, str]) -> "Secrets":
        """A spec is NAME or NAME@app-or-site."""
        values: dict[str, str] = {}
        bound: dict[str, str] = {}
        for spec in specs:
            name, at, place = (part.strip() for part in spec.partition("@"))
            _check_name(name)
            if not environ.get(name):
                raise InputError(f"The secret {name} has no value. Set the environment variable {name}.")
            if at and (not place or bound.setdefault(name, place) != place):
                raise InputError(f"Bind the secret {name} to one app or site, as in {name}@example.com.")
            values[name] = environ[name]
        return cls(values, bound)

    def __repr__(self) -> str:
        return f"Secrets({', '.join(self._values)})"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._values)

    def check_references(self, text: str) -> None:
        for name in _REFERENCE.findall(text):
            if name not in self._values:
                raise InputError(f"${{{name}}} is not a declared secret. Add --secret {name}.")

    def resolve(self, app_id: Callable[[str], str]) -> None:
        """Turn the everyday app names in NAME@app into packages."""
        self._bound = {name: app_id(place) for name, place in self._bound.items()}

    def bind_default(self, apps: Sequence[str]) -> None:
        """Where a secret that has no app yet may first be typed. From then on it belongs to that app."""
        self._default = tuple(apps)

    def reveal(self, text: str, app: str) -> str:
        """The text to type in `app`. Undeclared references stay as they are."""
        for name in self._named_in(text):
            places = (self._bound[name],) if name in self._bound else self._default
            if not app or (places and not among(app, places)):
                raise NotSent(
                    f"${{{name}}} was not typed: it is for {' or '.join(places) or 'one app'}, and this is "
                    f"{app or 'an unknown one'}. If it belongs here, use --secret {name}@{app or 'APP'}."
                )
        for name in self._named_in(text):
            self._bound.setdefault(name, app)
        return _REFERENCE.sub(lambda found: self._values.get(found[1], found[0]), text)

    def typed(self, text: str, app: str, masked_field: bool) -> None:
        """Note that `text`, still with its references, goes into a field of `app`."""
        if not masked_field and self._named_in(text):
            self._exposed.add(app)

    def withholds(self, app: str) -> bool:
        """Whether a screenshot of `app` could show a secret. An unknown app may be any of them."""
        return app in self._exposed if app else bool(self._exposed)

    def mask(self, text: str) -> str:
        return self._masked(text) if self._values and text else text

    def mask_screen(self, screen: Screen) -> Screen:
        """The same object if it shows no secret."""
        if not self._values:
            return screen
        boxes = self._boxes(screen)
        windows = tuple(replace(w, root=self._mask_node(w.root, boxes)) for w in screen.windows)
        unchanged = all(new.root is old.root for new, old in zip(windows, screen.windows, strict=True))
        url, title, *downloads = texts = [self.mask(t) for t in (screen.url, screen.title, *screen.downloads)]
        if unchanged and texts == [screen.url, screen.title, *screen.downloads]:
            return screen
        return replace(screen, windows=windows, url=url, title=title, downloads=tuple(downloads))

    def shows(self, screen: Screen) -> bool:
        """Whether a secret can be read on this screen, be it the device's own or its masked copy."""
        if not self._values:
            return False
        nodes = (node for window in self.mask_screen(screen).windows for node in window.root.walk())
        return any(
            self._named_in(f"{node.text} {node.description} {node.hint}")
            for node in nodes
            if not node.password
        )

    def _mask(self, text: str) -> str:
        return self._echoes.sub(lambda echo: f"${{{echo.lastgroup}}}" if echo.lastgroup else echo[0], text)

    def _named_in(self, text: str) -> list[str]:
        return [name for name in _REFERENCE.findall(text) if name in self._values]

    @cached_property
    def _echoes(self) -> re.Pattern[str]:
        """References come first, so that masking twice changes nothing; then the longest value."""
        names = sorted(self._values, key=lambda name: -len(self._values[name]))
        references = [rf"\$\{{{name}\}}" for name in names]
        echoes = [f"(?P<{name}>{echo_pattern(self._values[name])})" for name in names]
        return re.compile("|".join(references + echoes), re.IGNORECASE)

    def _boxes(self, screen: Screen) -> dict[int, str]:
        """By node id, the secret that a row of boxes spells out between them, as for a one-time code."""
        rows: defaultdict[tuple[int, int, str], list[Node]] = defaultdict(list)
        for window in screen.windows:
            for node in window.root.walk():
                if node.text:
                    rows[node.bounds.top, node.bounds.bottom, node.class_name].append(node)
        found: dict[int, str] = {}
        for name, value in self._values.items():
            whole = letters(value)
            for row in (row for row in rows.values() if len(row) > 1):
                parts = [(node, letters(node.text)) for node in row]
                parts = [(node, part) for node, part in parts if len(part) == 1 or (part and part in whole)]
                if len(parts) > 1 and "".join(part for _, part in parts) == whole:
                    found |= {id(node): name for node, _ in parts}
        return found

    def _mask_node(self, node: Node, boxes: Mapping[int, str]) -> Node:
        said = (node.text, node.description, node.hint, node.resource_id, *node.options)
        masked = tuple(map(self.mask, said))
        if id(node) in boxes:
            masked = (f"${{{boxes[id(node)]}}}", "", *masked[2:])
        elif node.editable and masked[0] == node.text != node.hint:
            remnants = (name for name, value in self._values.items() if is_remnant(node.text, value))
            masked = (next((f"part of ${{{name}}}" for name in remnants), node.text), *masked[1:])
        children = tuple(self._mask_node(child, boxes) for child in node.children)
        markup = node.markup if node.markup is NO_MARKUP else map_text(node.markup, self.mask)
        if (masked, markup) == (said, node.markup) and all(map(is_, children, node.children)):
            return node
        text, description, hint, resource_id = masked[:4]
        return replace(
            node,
            text=text,
            description=description,
            hint=hint,
            resource_id=resource_id,
            options=masked[4:],
            markup=markup,
            children=children,
        )


def _check_name(name: str) -> None:
    # The message leaves the name out: a value given here by mistake must not be printed.
    if not re.fullmatch(_NAME, name):
        raise InputError(
            "A secret is named by its environment variable, in letters, digits and underscores. "
            "Put the value in a variable, and give that variable's name."
        )
