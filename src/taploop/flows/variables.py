"""`${NAME}` in a flow, and the way back from a value to its name in a recording."""

import re
import secrets
from collections.abc import Collection, Mapping

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
REFERENCE = re.compile(r"\$\{([^{}]*)\}")
Variables = Mapping[str, str]
UNIQUE = "qzxvkwjb"
"""Stands for `${UNIQUE}` in a loaded flow, until a run has its own value."""
_DISTINCT = 3
"""A value that was read, and is this long, is not taken to stand in a screen's words by chance."""


def new_unique() -> str:
    """One word that any name may hold. With no vowel, `s` or `d`, it is never a real word or its ending."""
    return "".join(secrets.choice("bcfghjkmnpqrtvwxz") for _ in UNIQUE)


def fill(text: str, variables: Variables) -> str:
    """References to anything else, such as a secret, stay."""
    return REFERENCE.sub(lambda found: variables.get(found[1], found[0]), text)


def used(text: str, variables: Variables) -> dict[str, str]:
    return {name: variables[name] for name in REFERENCE.findall(text) if name in variables}


def unfill(text: str, variables: Variables) -> str:
    """`text` with a reference wherever a value stands as whole words, in any case."""
    names = sorted((name for name, value in variables.items() if value), key=lambda n: -len(variables[n]))
    edges = {name: ("", "") if name == "UNIQUE" else ("(?<![a-z0-9])", "(?![a-z0-9])") for name in names}
    values = {name: f"(?P<{name}>{re.escape(variables[name])})".join(edges[name]) for name in names}
    like_references = [values.pop(name) for name in names if REFERENCE.search(variables[name])]
    pattern = re.compile("|".join((*like_references, r"\$\{\w+\}", *values.values())), re.IGNORECASE)
    return pattern.sub(lambda found: f"${{{found.lastgroup}}}" if found.lastgroup else found[0], text)


class Template:
    """Writes what one step saw so that it still fits when the variables have other values."""

    def __init__(self, words: str, variables: Variables, passing: Collection[str] = ()) -> None:
        """`passing` names the values that are new in each run. They count even where `words` lack them."""
        fixed = REFERENCE.sub(" ", words)
        # Under "Tap Save", Save is the button's own name, even if a variable happens to hold that word.
        self._free = {n: value for n, value in variables.items() if unfill(fixed, {n: value}) == fixed}
        distinct = {n: value for n, value in self._free.items() if n in passing and len(value) >= _DISTINCT}
        self._own = used(words, variables) | distinct

    def text(self, text: str) -> str:
        """For what was typed."""
        return unfill(text, self._own)

    def label(self, text: str, typed: str = "") -> str:
        """For a screen's words. A variable that the step does not name counts only if it is all of them."""
        free = {name: value for name, value in self._free.items() if value not in typed}
        written = unfill(text, {name: value for name, value in free.items() if name in self._own})
        whole = (f"${{{name}}}" for name, value in free.items() if value == written)
        return next(whole, written)
