"""A verdict and what it rested on, as plain data that a replay file can keep."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from taploop.screen.view import Control


@dataclass(frozen=True, slots=True)
class Evidence:
    """One thing seen on a screen. Every field is text, and an empty one says nothing."""

    text: str
    """Some words of the screen, or a control's name."""
    state: str = ""
    """Such as on, off, selected, empty, open, absent or containing. With none, and no value: shown."""
    value: str = ""
    row: str = ""
    """Words of the control's row, which tell it from others of its name."""

    @classmethod
    def of(cls, control: Control, state: str = "", value: str = "") -> "Evidence":
        return cls(control.name, state, value, control.context.partition(", ")[0] if control.position else "")

    def __str__(self) -> str:
        row = f' beside "{self.row}"' if self.row else ""
        verb = "contains" if self.state == "containing" else "shows"
        says = f'{verb} "{self.value}"' if self.value else f"is {self.state or 'shown'}"
        return f'"{self.text}"{row} {says}'


@dataclass(frozen=True, slots=True)
class Judgement:
    holds: bool | None
    """None for "cannot tell"."""
    evidence: tuple[Evidence, ...] = ()
    """What the screen shows, whether for the condition or against it."""
    unseen: bool = False
    """What it speaks of is not in view, so the rest of the screen may say otherwise."""

    def __bool__(self) -> bool:
        return self.holds is True

    def __str__(self) -> str:
        return "; ".join(map(str, self.evidence))

    def denied(self) -> "Judgement":
        return self if self.holds is None else replace(self, holds=not self.holds)


UNSURE = Judgement(None)
UNSEEN = Judgement(None, unseen=True)


def agreed(judgements: Iterable[Judgement]) -> Judgement:
    """The verdict of those that have one, unless they differ."""
    sure = [judgement for judgement in judgements if judgement.holds is not None]
    return sure[0] if len({judgement.holds for judgement in sure}) == 1 else UNSURE


def all_of(judgements: Iterable[Judgement]) -> Judgement:
    parts = list(judgements)
    if false := [part for part in parts if part.holds is False]:
        return min(false, key=lambda part: part.unseen)
    unseen = any(part.unseen for part in parts)
    if not parts or not all(parts):
        return Judgement(None, unseen=unseen)
    return Judgement(True, tuple(dict.fromkeys(item for part in parts for item in part.evidence)), unseen)
