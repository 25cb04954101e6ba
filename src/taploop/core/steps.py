"""Steps and conditions, as typed values. `taploop.language` makes them from words."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar

from taploop.screen.tree import Direction
from taploop.screen.view import Control

T = TypeVar("T")
Verb = Literal[
    "tap", "long_press", "open", "select", "turn", "type", "search", "send", "set",
    "scroll", "press", "wait", "check",
    "swipe", "double_tap", "drag", "pinch", "refresh", "read", "keep", "zoom", "free",
]  # fmt: skip
ENTERING = ("type", "set", "search", "send")
"""The verbs whose value goes into a control."""
Attribute = Literal["on", "selected", "enabled", "usable", "focused", "empty", "open", "invalid", "expanded"]
"""`enabled` is `on` for a switch and `usable` for a button."""
Operator = Literal["=", "contains", "starts", "ends", ">", ">=", "<", "<="]


@dataclass(frozen=True, slots=True)
class Target:
    text: str = ""
    id: str = ""
    role: str = ""
    """A key of `roles` in the vocabulary, or one of app, dialog, error, header, keyboard, title and url."""
    within: tuple[str, ...] = ()
    """The names of its row, card or section."""
    inside: str = field(default="", kw_only=True)
    """The id of a container that it lies in."""
    nth: int = 0
    """Counted from 1, or back from -1."""
    every: bool = False
    place: tuple[int | None, int | None] = (None, None)
    """Across and down the screen: -1 for left or top, 0 for the middle, 1 for right or bottom."""
    side: Direction | None = None
    """Where it lies, seen from what `within` names."""
    exact: bool = False
    """Only this very name will do."""
    partial: bool = field(default=False, kw_only=True)
    """With `exact`, any name that holds these whole words will do."""
    named: bool = False
    """`text` is written as a name, with a capital or in quotes, and not as a description."""
    phrase: str = ""
    """`text` with the words for its kind, as in "the Buy button"."""
    readings: tuple["Target", ...] = ()
    """Other ways to read the same words, which are tried first: "Save for later" may be one name."""
    pointed: Control | None = None
    """The very control, as a planner saw it."""
    guess: str = ""
    """If a planner guessed the name: the task, whose words the real name may add to it."""

    @property
    def located(self) -> bool:
        return bool(self.nth or self.within or self.inside or self.place != (None, None))

    def __str__(self) -> str:
        name = f'"{(self.text or self.id)[:80]}"' if self.text or self.id else f"the {self.role or 'control'}"
        return " in ".join((name, *(f'"{row[:80]}"' for row in (*self.within, self.inside) if row)))


@dataclass(frozen=True, slots=True)
class Shown:
    target: Target
    present: bool = True
    said: str = ""
    as_value: "Value | None" = None
    """The other reading of "Status is Missing"."""


@dataclass(frozen=True, slots=True)
class State:
    target: Target
    attribute: Attribute = "on"
    holds: bool = True
    said: str = ""
    as_value: "Value | None" = None
    """The other reading of "Status is Active"."""


@dataclass(frozen=True, slots=True)
class Value:
    target: Target
    value: str
    operator: Operator = "="
    holds: bool = True
    quoted: bool = False
    verbatim: bool = False
    """Compare letter for letter, case and all."""
    said: str = ""


@dataclass(frozen=True, slots=True)
class Free:
    said: str


Condition = Shown | State | Value | Free


@dataclass(frozen=True, slots=True)
class Step:
    verb: Verb
    said: str
    target: Target = field(default_factory=Target)
    value: str | None = None
    """The text to type, the value to set, the key to press, a gesture's way, or `on` or `off`."""
    drop: Target | None = field(default=None, kw_only=True)
    expect: tuple[Condition, ...] = ()
    """What holds once it is done. For `check` and `wait`, all that there is to it."""
    author: Literal["user", "model"] = "user"
    direction: Direction | None = None
    amount: float = 0
    """How many times to scroll, with infinity for "to the end", or how many seconds to wait."""
    command: str = ""
    """The verb of a free goal such as "delete the note", which a tap on the note does not carry out."""
    particulars: tuple[str, ...] = ()
    """The names, numbers and further clauses of a free goal, each of which an action must answer."""
    hedged: bool = False
    """A free goal sets a condition or forbids something, which only a hosted chooser can weigh."""
    parts: tuple["Step", ...] = ()
    """The steps that it stands for if its target is a list, as in "Select Oslo and Lima"."""
    readings: tuple["Step", ...] = ()
    """Other places where unquoted text may end. The one whose target is on the screen is meant."""
    rest_of: Target | None = None
    """The label that these words may only be the end of, as in "Tap Save and add another"."""


def map_text(value: T, change: Callable[[str], str]) -> T:
    """A step or condition with `change` applied to each of its texts."""
    item: Any = value
    if isinstance(item, str):
        item = change(item)
    elif isinstance(item, tuple):
        item = tuple(map_text(part, change) for part in item)
    elif isinstance(item, dict):
        item = {key: change(part) if isinstance(part, str) else part for key, part in item.items()}
    elif is_dataclass(item) and not isinstance(item, type):
        item = replace(item, **{f.name: map_text(getattr(item, f.name), change) for f in fields(item)})
    changed: T = item
    return changed
