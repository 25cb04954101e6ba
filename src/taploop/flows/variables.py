"""`${NAME}` in a flow, and the way back from a value to its name in a recording."""

import re
import secrets
from collections.abc import Collection, Mapping

from taploop.agent.values import REFERENCE, names_in

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
Variables = Mapping[str, str]
UNIQUE = "qzxvkwjb"  # Stands for ${UNIQUE} in a loaded flow, until a run has its own value.


def new_unique() -> str:
    """One word that any name may hold. With no vowel, `s` or `d`, it is never a real word or its ending."""
    return "".join(secrets.choice("bcfghjkmnpqrtvwxz") for _ in UNIQUE)


def unfill(text: str, variables: Variables) -> str:
    """`text` with a reference wherever a value stands as whole words, in any case."""
    names = sorted((name for name, value in variables.items() if value), key=lambda n: -len(variables[n]))
    whole = {name: "{}" if name == "UNIQUE" else "(?<![a-z0-9]){}(?![a-z0-9])" for name in names}
    values = (whole[name].format(f"(?P<{name}>{re.escape(variables[name])})") for name in names)
    pattern = re.compile("|".join((*values, r"\$\{\w+\}")), re.IGNORECASE)
    return pattern.sub(lambda found: f"${{{found.lastgroup}}}" if found.lastgroup else found[0], text)


class Template:
    """Writes what one step saw so that it still fits when the variables have other values."""

    def __init__(self, words: str, variables: Variables, passing: Collection[str] = ()) -> None:
        fixed = REFERENCE.sub(" ", words)
        # Under "Tap Save", Save is the button's own name, even if a variable happens to hold that word.
        self._free = {n: value for n, value in variables.items() if unfill(fixed, {n: value}) == fixed}
        # What is new in each run counts in any step, unless it is so short that it may show by chance.
        distinct = (name for name in passing if len(self._free.get(name, "")) > 2)
        self._own = {name: variables[name] for name in (*names_in(words, variables), *distinct)}

    def text(self, text: str) -> str:
        """For what was typed."""
        return unfill(text, self._own)

    def label(self, text: str, typed: str = "") -> str:
        """For a screen's words. A variable that the step does not name counts only if it is all of them."""
        free = {name: value for name, value in self._free.items() if value not in typed}
        written = unfill(text, {name: value for name, value in free.items() if name in self._own})
        whole = (f"${{{name}}}" for name, value in free.items() if value == written)
        return next(whole, written)
