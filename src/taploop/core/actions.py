"""What comes back from a device."""

from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING, Literal

from taploop.screen.change import Change
from taploop.screen.view import Candidate

if TYPE_CHECKING:
    from PIL.Image import Image

Delivery = Literal["sent", "unknown", "verified", "reformatted", "unverifiable", "mismatch"]
"""`unknown`: the reply was lost. The last four say how a typed or set value read back."""


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Delivery = "sent"
    detail: str = ""


@dataclass(frozen=True, slots=True)
class ActionRecord:
    """An action that was really sent, and what code saw follow from it."""

    action: Candidate
    outcome: Outcome = field(default_factory=Outcome)
    effect: Change | None = None
    """None until the screen has been read again."""
    crash: str = ""
    """Why the effect is no sign that the action worked, such as a crash."""

    @property
    def changed(self) -> bool:
        return self.effect is not None and self.effect.meaningful

    @property
    def change(self) -> str:
        return "" if self.effect is None else str(self.effect)

    def __str__(self) -> str:
        status = "" if self.outcome.status == "sent" else self.outcome.status
        notes = "; ".join(filter(None, (status, self.outcome.detail, self.crash, self.change)))
        return f"{self.action.label} -> {notes}" if notes else self.action.label


@dataclass(frozen=True, slots=True)
class Screenshot:
    """An image as the device encoded it. Its size in pixels need not be the tree's."""

    data: bytes = field(repr=False)

    def image(self) -> "Image":
        from PIL import Image  # Most steps never decode a screenshot.

        return Image.open(BytesIO(self.data))
