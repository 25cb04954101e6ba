"""`${NAME}` in a flow, and the way back from a value to its name in a recording."""

import re
from collections.abc import Mapping

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
REFERENCE = re.compile(r"\$\{([^{}]*)\}")
Variables = Mapping[str, str]


def fill(text: str, variables: Variables) -> str:
    """References to anything else, such as a secret, stay."""
    return REFERENCE.sub(lambda found: variables.get(found[1], found[0]), text)


def used(text: str, variables: Variables) -> dict[str, str]:
    return {name: variables[name] for name in REFERENCE.findall(text) if name in variables}


def unfill(text: str, variables: Variables) -> str:
    """`text` with a reference wherever a value stands as whole words, in any case."""
    names = sorted((name for name, value in variables.items() if value), key=lambda n: -len(variables[n]))
    values = (rf"(?<![a-z0-9])(?P<{name}>{re.escape(variables[name])})(?![a-z0-9])" for name in names)
    pattern = re.compile("|".join((r"\$\{\w+\}", *values)), re.IGNORECASE)
    return pattern.sub(lambda found: f"${{{found.lastgroup}}}" if found.lastgroup else found[0], text)


class Template:
    """Writes what one step saw so that it still fits when the variables have other values."""

    def __init__(self, words: str, variables: Variables) -> None:
        fixed = REFERENCE.sub(" ", words)
        self._own = used(words, variables)
        # Under "Tap Save", Save is the button's own name, even if a variable happens to hold that word.
        self._free = {n: value for n, value in variables.items() if unfill(fixed, {n: value}) == fixed}

    def text(self, text: str) -> str:
        """For what was typed."""
        return unfill(text, self._own)

    def label(self, text: str, typed: str = "") -> str:
        """For a screen's words. A variable that the step does not name counts only if it is all of them."""
        free = {name: value for name, value in self._free.items() if value not in typed}
        written = unfill(text, {name: value for name, value in free.items() if name in self._own})
        whole = (f"${{{name}}}" for name, value in free.items() if value == written)
        return next(whole, written)
