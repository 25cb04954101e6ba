"""What a run may do, and what the guard says when an action goes past that."""

from dataclasses import dataclass

from taploop.core.steps import Step
from taploop.errors import InputError

KINDS = ("pay", "wipe", "send", "call", "delete", "install", "permission", "account")
"""The gravest first."""


@dataclass(frozen=True, slots=True)
class Policy:
    steps: tuple[Step, ...] = ()
    """The user's own task or steps. Never a model's."""
    allow: frozenset[str] = frozenset()
    """The kinds that need no approval."""
    apps: tuple[str, ...] = ()
    """The packages or sites that the run is confined to; empty for all."""
    since: int = 0
    """How many actions came before `steps`, and so cannot have used them up."""
    earlier: tuple[Step, ...] = ()
    """The steps for those actions. They can name a person, and ask for nothing more."""

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.allow) - set(KINDS)):
            raise InputError(f"{unknown[0]!r} is not a kind of action to allow. Use {', '.join(KINDS)}.")


@dataclass(frozen=True, slots=True)
class Objection:
    kind: str
    """One of `KINDS`, or "app" for an action outside the run's apps."""
    what: str
    """The action, for a person to read."""
    approvable: bool = True
